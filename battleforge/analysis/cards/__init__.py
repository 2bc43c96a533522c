"""Analysis of card encounters."""

# Importing registers this game with the `by_game` functions.
from battleforge.analysis.cards import arena, engine, parameters  # noqa: F401
