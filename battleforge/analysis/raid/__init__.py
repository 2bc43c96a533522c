"""Analysis of dungeon raids."""

# Importing registers this game with the `by_game` functions.
from battleforge.analysis.raid import arena, engine, parameters  # noqa: F401
