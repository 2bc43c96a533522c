"""What every editor has: undo, saving, drafts, a status line, and a table for a board."""

import hashlib
import json
from functools import partial
from html import escape
from typing import Any

from ipywidgets import Widget

from battleforge.core.errors import UsageError
from battleforge.core.models import shown
from battleforge.core.shapes import Picture
from battleforge.core.words import counted, with_article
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
    set_visible,
    still_beside,
)
from battleforge.widgets.session import Session
from battleforge.widgets.studio.prompt import Prompt
from battleforge.widgets.studio.recovery import Recovery
from battleforge.widgets.studio.saving import Saver

PLAYTEST, REPLAY = "playtest", "replay"


class Shell(Box):
    """A subclass builds its desk around `_status`, and then calls `_furnish`."""

    def __init__(self, session: Session[Any]) -> None:
        super().__init__()
        self._session = session
        self._recovery = Recovery(session)
        self._boards: dict[str, Widget] = {}
        self._showing: str | None = None  # which board, if not the desk
        self._status = HTML().add_class("bf-status")

    def _show_desk(self) -> None:
        raise NotImplementedError

    def _heading(self) -> str:
        raise NotImplementedError

    def _hint(self) -> str:
        """What the status line says when there is no news."""
        raise NotImplementedError

    def _still(self) -> Picture | None:
        return None

    @property
    def value(self) -> Any:
        """Setting it is an edit like any other, and can be undone."""
        return self._session.edits.handed_out(self._session.document)

    @value.setter
    def value(self, design: object) -> None:
        session = self._session
        if not isinstance(design, type(session.opened)):
            kind = with_article(session.opened.NOUN)
            raise UsageError(f"This editor holds {kind}, so it cannot take {shown(design)}.")
        session.do(partial(session.edit, lambda _: homes.rehomed(design, session.loaded)))

    def _furnish(self, desk: Box, playtest: Act | None, css: str = "") -> None:
        session, saver = self._session, Saver(self._session)

        def tool(label: str, act: Act, kind: str, **options: str) -> Button:
            return button(label, partial(session.do, act), **options).add_class(kind)

        self._title = HTML().add_class("bf-grow")
        self._undo = tool("Undo", partial(session.step, -1), "bf-undo", tooltip="Ctrl+Z")
        self._redo = tool("Redo", partial(session.step, 1), "bf-redo", tooltip="Ctrl+Shift+Z")
        self._resume = tool("Back to match", partial(self._show, PLAYTEST), "bf-resume")
        self._back = tool("Back to editing", self._leave_board, "bf-go", button_style="primary")
        self._editing_tools = box(
            "bf-line-up",
            self._undo,
            self._redo,
            tool("Save", saver.save, "bf-save", tooltip="Ctrl+S"),
            tool("Save as", saver.save_as, "bf-save-as"),
            self._resume,
            *([tool("Playtest", playtest, "bf-go", button_style="primary")] if playtest else []),
        )
        self._prompt = Prompt(session, lambda: self._recovery.offer)
        self._desk, self._table = desk, box("bf-table")
        sheet = resource("board.css") + resource("studio/studio.css") + css
        script = escape(resource("studio/studio.js"))
        self.children = [
            hidden_html(f'<style onload="{script}">{sheet}</style>{PAGE_REMEDIES}'),
            button("", session.end_gesture).add_class("bf-new-gesture").add_class("bf-hidden"),
            box("bf-toolbar", self._title, self._editing_tools, self._back),
            self._prompt.widget,
            self._desk,
            self._table,
        ]
        self.add_class("bf-studio")
        session.on_change, session.on_failure = self._refresh, self._show_status
        self._refresh()

    def _refresh(self) -> None:
        try:
            self._show_desk()
            self._prompt.refresh()
            self._show_toolbar()
        finally:
            self._recovery.keep()
        self._show_status()

    def _show_status(self) -> None:
        self._status.value = (self._session.notice or Notice(self._hint())).html()

    def _show_toolbar(self) -> None:
        session, title = self._session, self._heading()
        path = homes.home_path(session.loaded)
        state = "no file yet" if path is None else path.name
        if session.document != session.loaded:
            state = f"unsaved changes, {state}"
        if self._showing is not None:
            title, state = self._showing.capitalize(), "edits do not change this match"
        self._title.value = f'<b class="bf-title">{escape(title)}</b> <span>{escape(state)}</span>'
        self._undo.disabled, self._redo.disabled = (not session.can_step(way) for way in (-1, 1))
        set_visible(self._resume, PLAYTEST in self._boards)
        for widget in (self._editing_tools, self._desk):
            set_visible(widget, self._showing is None)
        for widget in (self._back, self._table):
            set_visible(widget, self._showing is not None)

    def _require_playable(self) -> None:
        if self.value.validate():
            raise UsageError("This cannot be played until the listed problems are fixed.")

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

    def __repr__(self) -> str:
        """With a digest of the design, so that a notebook's test notices any change to it."""
        document = self.value
        digest = hashlib.sha256(json.dumps(document.to_data()).encode()).hexdigest()[:8]
        problems = counted(len(document.validate()), "problem")
        return f"{type(self).__name__}({document!r}, {problems}, {digest})"

    def _repr_mimebundle_(self, **options: Any) -> object:
        return still_beside(super()._repr_mimebundle_(**options), repr(self), self._still())
