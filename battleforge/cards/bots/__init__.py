"""The built-in bots, and the exact solver."""
