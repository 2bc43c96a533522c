"""Cards, intents and fights in words."""
