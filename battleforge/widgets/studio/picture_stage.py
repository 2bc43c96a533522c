"""A stage that only shows its design."""

from collections.abc import Callable
from typing import Any

from battleforge.analysis.running.forecast import Reading
from battleforge.core.drawing.shapes import Picture
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import box


class PictureStage:
    def __init__(
        self, session: EditSession[Any], draw: Callable[[Any, Reading | None], Picture], hint: str
    ) -> None:
        self._session, self._draw, self._hint = session, draw, hint
        self._canvas = PictureCanvas(fits_window=False)
        self.widget = box("bf-map", box("bf-canvas-box", self._canvas.add_class("bf-still")))

    def refresh(self, reading: Reading | None) -> None:
        self._canvas.show(self._draw(self._session.document, reading))

    def hint(self) -> str:
        return self._hint

    def still(self) -> Picture:
        picture: Picture = self._session.document._picture()
        return picture
