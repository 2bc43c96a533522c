"""What every game's view has: a canvas, a status line, a log, undo, replays and a file."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ipywidgets import Widget

from battleforge.core.protocols import Match, with_setup
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.controls import HTML, Button
from battleforge.widgets.match_file import MatchFile
from battleforge.widgets.parts import (
    Act,
    Notice,
    box,
    button,
    macros,
    repeating,
    resource,
    set_visible,
    start_task,
)
from battleforge.widgets.play_session import PlaySession
from battleforge.widgets.playtest_keeper import PlaytestKeeper
from battleforge.widgets.replay_controls import ReplayControls
from battleforge.widgets.root import Root

S = TypeVar("S", bound=PlaySession[Any])

MOST_LOG_LINES = 1_000

_macros = macros("log.html")


class MatchView(Root[S]):
    """A match to play by clicking. `match` is the match as it stands.

    A game lays out these parts with its own, and says how they look and what clicks mean.
    """

    LABEL: str  # starts its repr, which saved notebooks hold

    def __init__(self, session: S, canvas: PictureCanvas) -> None:
        super().__init__(session)
        self._canvas = canvas
        self._task: asyncio.Task[None] | None = None  # whatever goes on by itself
        self._logged: object = None
        canvas.on_key_down(self._on_key)
        self._log = HTML().add_class("bf-log")
        self._undo = self._button("Undo", partial(self._jump, partial(session.step, -1)))
        self._redo = self._button("Redo", partial(self._jump, partial(session.step, 1)))
        repeating(self._undo).add_class("bf-undo")
        repeating(self._redo).add_class("bf-redo")
        restart = self._button("Restart", partial(self._jump, session.restart))
        self._playing = box("bf-buttons", self._undo, self._redo, restart)
        self._file = MatchFile(session, self._do, self._resume)
        self._keeper = PlaytestKeeper(session, self._do)
        self._file_rows = self._keeper.widget, self._file.widget
        self._replay_controls = ReplayControls(self._on_seek)
        self._take_over = self._button("Take over from here", session.take_over)
        self._watch = self._button("Back to the replay", partial(self._jump, session.watch))
        self._return = self._button("Back to my play", session.return_to_play)
        ways = box("bf-buttons", self._take_over, self._return, self._watch).add_class("bf-ways")
        self._replay_rows = self._replay_controls, ways

    @property
    def match(self) -> Any:
        return with_setup(self._session.match, self._session.setup)

    @property
    def is_replay(self) -> bool:
        return self._session.is_watching

    def _keep_in(self, folder: Path | None) -> None:
        self._keeper.start(folder)

    def _show(self) -> None:
        """Bring the game's own parts up to date."""
        raise NotImplementedError

    def _log_lines(self) -> list[tuple[str, str, bool]]:
        """For each action: the colour of whoever made it, its words, and whether it is minor."""
        raise NotImplementedError

    def _start_automatic(self) -> None:
        """Start whatever now happens by itself, with `_start`."""

    def _lay_out(self, *parts: Widget, css: str = "") -> None:
        self._fill(resource("board.css") + resource("match_view.css") + css, *parts)
        self.add_class("bf-board")
        self._do(self._session.caveat)

    def _button(self, label: str, act: Act, **options: str) -> Button:
        return button(label, partial(self._do, act), **options)

    def _do(self, act: Act) -> None:
        """Carry out what a person asked for, and show whatever it has to say."""
        self._session.notice = None
        self._file.drop_question()
        with self._session.reporting():
            if said := act():
                self._session.notice = Notice(said)
            if not self.is_replay and (self._task is None or self._task.done()):
                self._start_automatic()

    def _start(self, work: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """False outside a notebook, where nothing can go on by itself."""

        async def reported() -> None:
            with self._session.reporting():
                await work()

        self._task = start_task(reported)
        return self._task is not None

    def _stop(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._task = None

    def _jump(self, change: Act) -> str | None:
        """Make a change after which whatever is going on by itself no longer applies."""
        self._stop()
        return change()

    def _on_key(self, key: str, *_modifiers: bool) -> None:
        if key == "Escape":
            self._do(self._session.cancel)
        elif self.is_replay:
            self._replay_controls.on_key(key)

    def _on_seek(self, position: int) -> None:
        if self.is_replay:
            self._do(partial(self._session.seek, position))

    def _resume(self, match: Match) -> str:
        said = self._session.resume(match)
        self._stop()  # only now, since a match may be refused
        return said

    def _refresh(self) -> None:
        session = self._session
        self._show()
        self._canvas.keep_escape(session.can_cancel)
        match = session.match  # its opening may be told too, and so a log alone is not enough
        if (logged := (match.log, match.seed, match.first, match.design)) != self._logged:
            lines = self._log_lines()[: -MOST_LOG_LINES - 1 : -1]
            self._log.value, self._logged = str(_macros["log"](lines)), logged
        self._undo.disabled, self._redo.disabled = (not session.can_step(way) for way in (-1, 1))
        for widget in (self._replay_controls, self._take_over):
            set_visible(widget, self.is_replay)
        set_visible(self._playing, not self.is_replay)
        self._file.refresh()
        self._keeper.refresh()
        set_visible(self._return, session.has_play_set_aside)
        set_visible(self._watch, session.recording and not self.is_replay)
        if self.is_replay:
            self._replay_controls.show(len(self.match.history), len(session.recording) - 1)
        else:
            self._replay_controls.pause()
        self._show_status()

    def _replay_hint(self) -> str:
        if self.match.log:
            return self._last_words()
        return "A replay. Press Play, step, or drag the slider."

    def _last_words(self) -> str:
        return str(self.match.log[-1])

    def close(self) -> None:
        if hasattr(self, "_replay_controls"):
            self._stop()
            self._replay_controls.pause()
        super().close()

    def __repr__(self) -> str:
        return f"{self.LABEL}({self.match!r})"
