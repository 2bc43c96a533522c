"""The view of a fight, and the studio for encounters."""

# Importing registers this game with the `by_game` functions.
from battleforge.widgets.cards import opening  # noqa: F401
from battleforge.widgets.cards.studio import opening as _studio  # noqa: F401
