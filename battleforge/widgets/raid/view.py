"""The view of a raid: it wires a `Playtest` to the scene and its bars, and keeps the clock."""

import asyncio
from functools import partial
from time import monotonic

from battleforge.core.drawing.colours import BLUE, ORANGE
from battleforge.core.drawing.shapes import Picture
from battleforge.raid.picture.floor_plan import Spot
from battleforge.raid.picture.scene import game_picture
from battleforge.widgets.match_view import MatchView
from battleforge.widgets.parts import box, resource, set_visible, watch_views
from battleforge.widgets.raid.bars import ResultsPanel, Shop, TopBar
from battleforge.widgets.raid.playtest import Playtest
from battleforge.widgets.raid.scene import Scene

FRAME_SECONDS = 1 / 32
LEAST_REST_SECONDS = 0.004  # for the buttons, however long a frame took
LONGEST_STEP_SECONDS = 0.25  # while a cell runs, the raid waits and does not leap afterwards
PARTY_ACTIONS = "start", "resolve"
MINOR = "pause", "resume", "speed", "continue"


class RaidView(MatchView[Playtest]):
    LABEL = "RaidTable"

    def __init__(self, playtest: Playtest) -> None:
        self._scene = Scene(playtest, self._on_scene_change, self._on_click)
        super().__init__(playtest, self._scene.canvas)
        top, shop = TopBar(playtest, self._do), Shop(playtest, self._do)
        results = ResultsPanel(playtest, self._do)
        self._bars, self._is_out_of_sight = (top, shop, results), False
        fit = self._button(
            "Fit", self._scene.fit, tooltip="Show as much of the dungeon as the zoom allows"
        )
        self._playing.children = [*self._playing.children, fit]
        side = shop.widget, self._playing, *self._replay_rows, self._log, *self._file_rows
        stage = box("bf-stage", self._status, results.widget, self._canvas)
        watch_views(self, self._on_views)
        self.add_class("bf-fluid").add_class("bf-raid")
        self._lay_out(top.widget, stage, box("bf-side", *side), css=resource("raid/raid.css"))

    def _on_views(self, is_shown: bool) -> None:
        self._is_out_of_sight = not is_shown
        if is_shown:
            self._do(lambda: None)
        else:
            self._stop()

    def _on_scene_change(self, pointed: Spot | None) -> None:
        with self._session.reporting():
            before, self._session.pointed = self._session.pointed, pointed
            if pointed is not None and before not in (None, pointed):
                self._session.notice = None

    def _on_click(self, spot: Spot) -> None:
        self._do(partial(self._session.click, spot))

    def _on_key(self, key: str, *_modifiers: bool) -> None:
        if key == "Escape" or (self.is_replay and key in ("ArrowLeft", "ArrowRight", " ")):
            super()._on_key(key)
        else:
            self._scene.pan_by_key(key)

    @property
    def _is_running(self) -> bool:
        game = self._session.match
        return game.phase == "raid" and not game.is_paused

    def _start_automatic(self) -> None:
        if self._is_running and not self._is_out_of_sight:
            self._start(self._run_clock)

    async def _run_clock(self) -> None:
        last = monotonic()
        while self._is_running:
            await asyncio.sleep(max(LEAST_REST_SECONDS, last + FRAME_SECONDS - monotonic()))
            before, last = last, monotonic()
            self._session.advance(1000 * min(last - before, LONGEST_STEP_SECONDS))
            self._refresh()

    def _show(self) -> None:
        self._scene.show()
        for bar in self._bars:
            bar.refresh()

    def _show_status(self) -> None:
        """The results take the status line's place, unless there is something to say."""
        super()._show_status()
        set_visible(self._status, self.match.phase != "results" or self._session.notice)

    def _hint(self) -> str:
        return self._session.hint() or self._replay_hint()

    def _log_lines(self) -> list[tuple[str, str, bool]]:
        game = self._session.match
        return [
            ((BLUE if each.kind in PARTY_ACTIONS else ORANGE).body, words, each.kind in MINOR)
            for each, words in zip(game.history, game.log, strict=True)
        ]

    def _still(self) -> Picture:
        return game_picture(self._session.match)
