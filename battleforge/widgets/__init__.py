"""ipywidgets panels and ipycanvas views."""

from battleforge.widgets.editing import edit
from battleforge.widgets.playing import play
from battleforge.widgets.tactics import opening as _tactics  # noqa: F401 - plugs the game in

__all__ = ["edit", "play"]
