"""ipywidgets panels and ipycanvas views."""

from battleforge.widgets.armies import opening as _armies  # noqa: F401 - plugs a game in
from battleforge.widgets.cards import opening as _cards  # noqa: F401
from battleforge.widgets.cards.studio import opening as _card_studio  # noqa: F401
from battleforge.widgets.editing import edit
from battleforge.widgets.playing import play
from battleforge.widgets.raid import opening as _raid  # noqa: F401
from battleforge.widgets.tactics.board import opening as _tactics  # noqa: F401

__all__ = ["edit", "play"]
