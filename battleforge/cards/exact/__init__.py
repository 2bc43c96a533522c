"""The exact chance of winning a small encounter."""
