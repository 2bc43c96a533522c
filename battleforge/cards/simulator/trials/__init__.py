"""The trial fights in which a bot finds out, from the rules alone, what things are worth."""
