"""The list builder, and the editor of an army catalog."""

# Importing registers this game with the `by_game` functions.
from battleforge.widgets.armies import opening  # noqa: F401
