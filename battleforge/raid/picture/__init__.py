"""A dungeon or a game as shapes."""
