"""The editor widget: it wires a game's workbench to the toolbar, the live panel and the board."""

import hashlib
import json
from functools import partial
from html import escape
from typing import Any

from ipywidgets import Widget

from battleforge.core.errors import UsageError
from battleforge.core.models import shown
from battleforge.core.protocols import Design
from battleforge.core.words import counted
from battleforge.files import homes
from battleforge.widgets.canvas import PAGE_REMEDIES
from battleforge.widgets.controls import HTML, Box, Button
from battleforge.widgets.parts import (
    Act,
    Notice,
    box,
    button,
    close_all,
    hidden_html,
    resource,
    set_class,
    set_visible,
    still_beside,
    watch_views,
)
from battleforge.widgets.playing import play
from battleforge.widgets.studio.balance import BalancePanel, has_outcome
from battleforge.widgets.studio.live import Live
from battleforge.widgets.studio.prompt import Prompt
from battleforge.widgets.studio.recovery import Recovery
from battleforge.widgets.studio.saving import Saver
from battleforge.widgets.studio.workbench import CHANGES, Workbench

PLAYTEST, REPLAY = "playtest", "replay"
FORMS_HINT = "A changed value is marked, and the arrow beside it resets it."


class Editor(Box):
    """The design studio. `value` is the design as it stands."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._session = bench, bench.session
        self._recovery = Recovery(self._session)
        opened = self._session.opened
        self._live = Live(opened, self._on_news) if isinstance(opened, Design) else None
        self._boards: dict[str, Widget] = {}
        self._showing: str | None = None  # which board, if not the workbench
        self._build()
        self._session.on_change, self._session.on_failure = self._refresh, self._show_status
        watch_views(self, self._on_views)
        self._refresh()

    @property
    def value(self) -> Any:
        """Setting it is an edit like any other, and can be undone."""
        return self._session.document

    @value.setter
    def value(self, design: object) -> None:
        session = self._session
        if not isinstance(design, type(session.opened)):
            kind = type(session.opened).__name__.lower()
            raise UsageError(f"This editor holds a {kind}, so it cannot take {shown(design)}.")
        session.do(partial(session.edit, lambda _: homes.rehomed(design, session.loaded)))

    def _build(self) -> None:
        session, bench, saver = self._session, self._bench, Saver(self._session)

        def tool(label: str, act: Act, kind: str, **options: str) -> Button:
            return button(label, partial(session.do, act), **options).add_class(kind)

        self._title = HTML().add_class("bf-grow")
        self._undo = tool("Undo", partial(session.step, -1), "bf-undo", tooltip="Ctrl+Z")
        self._redo = tool("Redo", partial(session.step, 1), "bf-redo", tooltip="Ctrl+Shift+Z")
        self._resume = tool("Back to match", partial(self._show, PLAYTEST), "bf-resume")
        self._playtest = tool("Playtest", self._start_playtest, "bf-go", button_style="primary")
        self._back = tool("Back to editing", self._leave_board, "bf-go", button_style="primary")
        self._editing_tools = box(
            "bf-line-up",
            self._undo,
            self._redo,
            tool("Save", saver.save, "bf-save", tooltip="Ctrl+S"),
            tool("Save as", saver.save_as, "bf-save-as"),
            self._resume,
            self._playtest,
        )
        self._prompt = Prompt(session, lambda: self._recovery.offer)
        self._status = HTML().add_class("bf-status")
        self._balance = BalancePanel(
            bench.metrics, lambda winner: session.do(partial(self._watch, winner))
        )
        stage = [bench.stage.widget] if bench.stage else []
        self._desk = box("bf-desk", self._status, *stage, bench.tabs.widget, self._balance.widget)
        set_class(self._desk, "bf-forms-alone", not stage)
        self._table = box("bf-table")
        sheet, script = (
            resource("board.css") + resource("studio/studio.css"),
            resource("studio/studio.js"),
        )
        self.children = [
            hidden_html(f'<style onload="{escape(script)}">{sheet}</style>{PAGE_REMEDIES}'),
            button("", session.end_gesture).add_class("bf-new-gesture").add_class("bf-hidden"),
            box("bf-toolbar", self._title, self._editing_tools, self._back),
            self._prompt.widget,
            self._desk,
            self._table,
        ]
        self.add_class("bf-studio")

    def _refresh(self) -> None:
        session = self._session
        try:
            if self._live is not None:
                self._live.follow(session.document, is_settled=not session.is_drawing)
            self._show_results()
            self._bench.tabs.counts[CHANGES] = len(session.changes)
            self._bench.tabs.refresh()
            self._prompt.refresh()
            self._show_toolbar()
        finally:
            self._recovery.keep()
        self._show_status()

    def _on_views(self, is_shown: bool) -> None:
        if is_shown:
            self._session.do(lambda: None)
        elif self._live is not None:
            self._live.stop()

    def _on_news(self) -> None:
        try:
            self._show_results()
        except Exception as error:  # in a task, it would show nowhere
            self._session.notice = Notice.of(error)
        self._show_status()

    def _show_results(self) -> None:
        document, live = self._session.document, self._live
        if self._bench.stage is not None:
            self._bench.stage.refresh(live.reading if live else None)
        if (problems := document.validate()) or live is None:
            self._balance.show_problems(problems)
        else:
            self._balance.show_balance(document, live)

    def _show_status(self) -> None:
        stage = self._bench.stage
        notice = self._session.notice or Notice(stage.hint() if stage else FORMS_HINT)
        self._status.value = notice.html()

    def _show_toolbar(self) -> None:
        session, document = self._session, self._session.document
        path = homes.home_path(session.loaded)
        state = "no file yet" if path is None else path.name
        if document != session.loaded:
            state = f"unsaved changes, {state}"
        title = document.title if isinstance(document, Design) else f"Catalog {document.id}"
        if self._showing is not None:
            title, state = self._showing.capitalize(), "edits do not change this match"
        self._title.value = f'<b class="bf-title">{escape(title)}</b> <span>{escape(state)}</span>'
        self._undo.disabled, self._redo.disabled = (not session.can_step(way) for way in (-1, 1))
        set_visible(self._playtest, self._live)
        set_visible(self._resume, PLAYTEST in self._boards)
        for widget in (self._editing_tools, self._desk):
            set_visible(widget, self._showing is None)
        for widget in (self._back, self._table):
            set_visible(widget, self._showing is not None)

    def _start_playtest(self) -> None:
        if self.value.validate():
            raise UsageError("This cannot be played until the listed problems are fixed.")
        self._open(PLAYTEST, play(self.value, self._bench.opponent))

    def _watch(self, winner: str | None) -> None:
        reading = self._live.reading if self._live else None
        if reading is None:
            raise UsageError("No match has been played yet. Wait a moment.")
        if not has_outcome(reading, winner):
            outcome = "was undecided" if winner is None else f"was won by {winner}"
            raise UsageError(f"None of the {len(reading.matches):,} matches {outcome}.")
        self._open(REPLAY, play(reading.typical(winner)))

    def _open(self, kind: str, board: Widget) -> None:
        self._hold(kind, board)
        self._show(kind)

    def _hold(self, kind: str, board: Widget) -> None:
        if kind in self._boards:
            close_all(self._boards[kind])
        self._boards[kind] = board

    def _show(self, kind: str) -> None:
        self._showing, self._table.children = kind, [self._boards[kind]]

    def _leave_board(self) -> None:
        self._showing, self._table.children = None, []
        replay = self._boards.pop(REPLAY, None)
        if replay is not None and replay.is_replay:
            close_all(replay)
        elif replay is not None:  # it was taken over, and is now the match to come back to
            self._hold(PLAYTEST, replay)

    def close(self) -> None:
        if hasattr(self, "_live"):
            self._on_views(is_shown=False)
        super().close()

    def __repr__(self) -> str:
        """With a digest of the design, so that a notebook's test notices any change to it."""
        document = self._session.document
        digest = hashlib.sha256(json.dumps(document.to_data()).encode()).hexdigest()[:8]
        return f"Editor({document!r}, {counted(len(document.validate()), 'problem')}, {digest})"

    def _repr_mimebundle_(self, **options: Any) -> object:
        picture = self._bench.stage.still() if self._bench.stage else None
        return still_beside(super()._repr_mimebundle_(**options), repr(self), picture)
