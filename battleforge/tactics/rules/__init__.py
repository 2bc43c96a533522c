"""The definition of the game, in plain Python. `play` is the way in."""
