"""The view of a fight: it wires a `Playtest` to a canvas and buttons."""

import asyncio
from functools import partial
from html import escape

from battleforge.cards.picture.fight import fight_picture
from battleforge.cards.rules.actions import End
from battleforge.core.drawing.colours import BLUE, ORANGE
from battleforge.core.drawing.shapes import Picture
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.cards.playtest import Playtest
from battleforge.widgets.controls import HTML
from battleforge.widgets.match_view import MatchView
from battleforge.widgets.parts import Notice, box

ENEMY_PAUSE_SECONDS = 0.7


class CardView(MatchView[Playtest]):
    LABEL = "CardTable"

    def __init__(self, playtest: Playtest) -> None:
        super().__init__(playtest, PictureCanvas(fits_window=False))
        self._canvas.on_pointer(self._on_hover, self._on_click)
        self._title = HTML()
        self._end = self._button("End turn", playtest.end_turn, button_style="primary")
        self._playing.children = [self._end, *self._playing.children]
        side = self._title, self._playing, *self._replay_rows, self._log, *self._file_rows
        self.add_class("bf-fluid").add_class("bf-cards")
        self._lay_out(box("bf-stage", self._status, self._canvas), box("bf-side", *side))

    def _on_hover(self, x: float, y: float) -> None:
        playtest = self._session
        if (pointed := playtest.point(x, y)) != playtest.pointed:
            with self._session.reporting():
                playtest.pointed = pointed
                if pointed != type(pointed)():
                    self._session.notice = None

    def _on_click(self, x: float, y: float) -> None:
        self._do(partial(self._session.click, self._session.point(x, y)))

    def _start_automatic(self) -> None:
        if self._session.view.is_enemy_acting and not self._start(self._show_enemy_turn):
            self._session.notice = Notice(self._session.let_enemy_act())

    async def _show_enemy_turn(self) -> None:
        await asyncio.sleep(ENEMY_PAUSE_SECONDS)
        self._session.notice = Notice(self._session.let_enemy_act())

    def _show(self) -> None:
        fight, view = self._session.match, self._session.view
        self._canvas.show(fight_picture(fight, view))
        title = escape(fight.design.title)
        self._title.value = f'<div class="bf-title bf-wrapping" title="{title}">{title}</div>'
        self._end.disabled = fight.is_over or view.is_enemy_acting

    def _hint(self) -> str:
        return self._session.hint() or self._replay_hint()

    def _log_lines(self) -> list[tuple[str, str, bool]]:
        fight = self._session.match
        return [
            ((BLUE if isinstance(action, End) else ORANGE).body, words, False)
            for action, words in zip(fight.history, fight.log, strict=True)
        ]

    def _still(self) -> Picture:
        return fight_picture(self._session.match)
