"""The picture beside the forms: the card or the enemy that is open, or else the whole design."""

from collections.abc import Callable
from typing import Any

from battleforge.cards.model.in_play import encounter_of
from battleforge.cards.picture.overview import card_picture, enemy_picture
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.cards.studio.spreadsheets import SheetButtons
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import box, set_class, set_visible

_DRAWN = {"Cards": card_picture, "Enemies": enemy_picture}


class Preview:
    def __init__(self, session: EditSession[Any], open_entry: Callable[[str], str | None]) -> None:
        """`open_entry` gives the id that is being edited in a table."""
        self._session, self._open_entry = session, open_entry
        self._canvas = PictureCanvas(fits_window=False)
        self._picture, self._sheets = box("bf-card-preview", self._canvas), SheetButtons(session)
        self.widget = box("bf-form", self._sheets.widget, self._picture)

    def show(self, page: str) -> None:
        design = self._session.document
        key = self._open_entry(page.lower()) if page in _DRAWN else None
        self._canvas.show(_DRAWN[page](encounter_of(design), key) if key else design._picture())
        set_class(self._picture, "bf-whole", not key)
        set_visible(self._sheets.widget, page == "Cards")
