"""The board for grid tactics, and the studio for scenarios and catalogs."""

# Importing registers this game with the `by_game` functions.
from battleforge.widgets.tactics.board import opening  # noqa: F401
from battleforge.widgets.tactics.studio import opening as _studio  # noqa: F401
