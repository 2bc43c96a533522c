"""The view of a fight or a run: it wires a `Playtest` to a canvas and buttons."""

import asyncio
from functools import partial
from html import escape

from battleforge.cards.rules.actions import Action, End
from battleforge.cards.rules.run_match import RunMatch
from battleforge.core.drawing.colours import BLUE, NEUTRAL, ORANGE
from battleforge.core.drawing.shapes import Picture
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.cards.hints import hint
from battleforge.widgets.cards.playtest import Playtest
from battleforge.widgets.controls import HTML
from battleforge.widgets.match_view import MatchView
from battleforge.widgets.parts import ARROWS, Notice, box, set_class

ENEMY_PAUSE_SECONDS = 0.7
END_KEY, NUMBER_KEYS = "e", tuple("1234567890")


class CardView(MatchView[Playtest]):
    LABEL = "CardTable"

    def __init__(self, playtest: Playtest) -> None:
        super().__init__(playtest, PictureCanvas(fits_window=False))
        self._canvas.on_pointer(self._on_hover, self._on_click)
        self._title = HTML()
        self._end = self._button(
            "End turn",
            playtest.end_turn,
            button_style="primary",
            tooltip=f"End the turn ({END_KEY.upper()})",
        )
        self._playing.children = [self._end, *self._playing.children]
        side = self._title, self._playing, *self._replay_rows, self._log, *self._file_rows
        self.add_class("bf-fluid").add_class("bf-cards")
        set_class(self, "bf-run", isinstance(playtest.match, RunMatch))
        self._lay_out(box("bf-stage", self._status, self._canvas), box("bf-side", *side))

    def _on_hover(self, x: float, y: float) -> None:
        playtest = self._session
        if (spot := playtest.drawing.spot_at(x, y)) != playtest.view.pointed:
            with playtest.reporting():
                playtest.point_at(spot)
                if spot is not None:
                    playtest.notice = None

    def _on_click(self, x: float, y: float) -> None:
        self._do(lambda: self._session.click(self._session.drawing.spot_at(x, y)))

    def _on_key(self, key: str, *modifiers: bool) -> None:
        playtest = self._session
        if key == "Escape" or self.is_replay:
            super()._on_key(key, *modifiers)
        elif key in ARROWS:
            self._do(partial(playtest.step_cursor, *ARROWS[key]))
        elif key in NUMBER_KEYS:
            self._do(partial(playtest.press_number, NUMBER_KEYS.index(key) + 1))
        elif key == " ":
            self._do(partial(playtest.press, playtest.view.pointed))
        elif key.lower() == END_KEY:
            self._do(playtest.end_turn)

    def _start_automatic(self) -> None:
        if self._session.view.is_enemy_acting and not self._start(self._show_enemy_turn):
            self._session.notice = Notice(self._session.let_enemy_act())

    async def _show_enemy_turn(self) -> None:
        await asyncio.sleep(ENEMY_PAUSE_SECONDS)
        self._session.notice = Notice(self._session.let_enemy_act())

    def _show(self) -> None:
        self._canvas.show(self._session.drawing.picture)
        title = escape(self._session.match.design.title)
        self._title.value = f'<div class="bf-title bf-wrapping" title="{title}">{title}</div>'
        self._end.disabled = not self._session.can_end_turn

    def _hint(self) -> str:
        return hint(self._session) or self._replay_hint()

    def _log_lines(self) -> list[tuple[str, str, bool]]:
        match = self._session.match
        return [
            (
                (
                    BLUE if action == End() else ORANGE if isinstance(action, Action) else NEUTRAL
                ).body,
                words,
                False,
            )
            for action, words in zip(match.history, match.log, strict=True)
        ]

    def _still(self) -> Picture:
        return self._session.match._picture()
