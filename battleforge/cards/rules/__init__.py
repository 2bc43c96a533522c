"""The definition of the game. `play` is the way in."""
