"""ipywidgets panels and ipycanvas views."""

from battleforge.widgets.editing import edit
from battleforge.widgets.playing import play

__all__ = ["edit", "play"]
