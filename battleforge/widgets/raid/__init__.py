"""The raid scene, and the studio for dungeons."""

# Importing registers this game with the `by_game` functions.
from battleforge.widgets.raid import opening  # noqa: F401
