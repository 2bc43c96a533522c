"""What every editor has: undo, saving, drafts, a status line, and room for a match view."""

import hashlib
import json
from functools import partial
from html import escape
from typing import Any

from ipywidgets import Widget

from battleforge.core.errors import UsageError
from battleforge.core.text.words import counted, shown, with_article
from battleforge.files.editing import save_target
from battleforge.widgets import parts
from battleforge.widgets.controls import HTML, Box, Button
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.parts import (
    box,
    button,
)
from battleforge.widgets.root import Root
from battleforge.widgets.studio.prompt import Prompt
from battleforge.widgets.studio.recovery import Recovery
from battleforge.widgets.studio.saving import Saver

PLAYTEST, REPLAY = "playtest", "replay"


class BaseEditor(Root[EditSession[Any]]):
    """A subclass builds its body around `_status`, and then calls `_lay_out`."""

    STALE_ADVICE = "Run the cell again, and it will offer any unsaved work back."

    def __init__(self, session: EditSession[Any]) -> None:
        super().__init__(session)
        self._recovery = Recovery(session)
        self._matches: dict[str, Widget] = {}
        self._showing: str | None = None  # which match, if not the body

    def _show_body(self) -> None:
        raise NotImplementedError

    def _heading(self) -> str:
        raise NotImplementedError

    @property
    def value(self) -> Any:
        """Setting it is an edit like any other, and can be undone."""
        return self._session.edits.as_value(self._session.document)

    @value.setter
    def value(self, design: object) -> None:
        session = self._session
        if not isinstance(design, type(session.opened)):
            kind = with_article(session.opened.NOUN)
            raise UsageError(f"This editor holds {kind}, so it cannot take {shown(design)}.")
        session.do(partial(session.take, design))

    def _standing_question(self) -> Question | None:
        return self._recovery.offer

    def _lay_out(
        self, body: Box, playtest: parts.Act | None, css: str = "", new: parts.Act | None = None
    ) -> None:
        session, saver = self._session, Saver(self._session)

        def tool(label: str, act: parts.Act, kind: str, **options: str) -> Button:
            return button(label, partial(session.do, act), **options).add_class(kind)

        self._title = HTML().add_class("bf-grow")
        self._undo = tool("Undo", partial(session.step, -1), "bf-undo", tooltip="Ctrl+Z")
        self._redo = tool("Redo", partial(session.step, 1), "bf-redo", tooltip="Ctrl+Shift+Z")
        self._resume = tool("Back to match", partial(self._show, PLAYTEST), "bf-resume")
        self._back = tool("Back to editing", self._leave_match, "bf-go", button_style="primary")
        self._editing_tools = box(
            "bf-line-up",
            parts.repeating(self._undo),
            parts.repeating(self._redo),
            *([tool("New", new, "bf-new", tooltip="Start another design")] if new else []),
            button("Save", partial(self._save, saver), tooltip="Ctrl+S").add_class("bf-save"),
            tool("Save as", saver.save_as, "bf-save-as"),
            tool("History", saver.history, "bf-history", tooltip="Earlier versions of the file"),
            self._resume,
        )
        if playtest is not None:
            start = partial(self._ask_to_playtest, playtest)
            go = tool("Playtest", start, "bf-go", button_style="primary")
            self._editing_tools.children += (go,)
        self._prompt = Prompt(session, self._standing_question)
        self._body, self._match_box = body, box("bf-match")
        self._fill(
            parts.resource("board.css")
            + parts.resource("studio/studio.css")
            + parts.resource("studio/rules.css")
            + css,
            button("", session.end_gesture).add_class("bf-new-gesture").add_class("bf-hidden"),
            box("bf-toolbar", self._title, self._editing_tools, self._back),
            self._prompt.widget,
            self._body,
            self._match_box,
            script=parts.resource("studio/studio.js"),
        )
        self.add_class("bf-studio")
        self._refresh()

    def _save(self, saver: Saver) -> None:
        """An open question may be about a copy, so the original is not saved past it."""
        question = self._session.question
        if question is None:
            self._session.do(saver.save)
        elif question.typed is not None:
            self._prompt.submit()
        else:
            self._session.notice = parts.Notice(
                "Not saved yet. First answer the question above.", True
            )
            self._show_status()

    def _refresh(self) -> None:
        try:
            self._recovery.follow()
            self._show_body()
            self._prompt.refresh()
            self._show_toolbar()
        finally:
            self._recovery.keep()
        self._show_status()

    def _show_status(self) -> None:
        super()._show_status()
        self._show_title()

    def _show_title(self) -> None:
        """A match hides the status line, so a notice then shows here."""
        session, title = self._session, self._heading()
        path = save_target.save_path(session.loaded)
        state = "no file yet" if path is None else path.name
        if session.document != session.loaded:
            state = f"unsaved changes, {state}"
        if self._showing is not None:
            title = self._showing.capitalize()
            state = session.notice.text if session.notice else "edits do not change this match"
        parts.set_class(self._title, "bf-notice", self._showing and session.notice)
        self._title.value = f'<b class="bf-title">{escape(title)}</b> <span>{escape(state)}</span>'

    def _show_toolbar(self) -> None:
        session = self._session
        self._undo.disabled, self._redo.disabled = (not session.can_step(way) for way in (-1, 1))
        parts.set_visible(self._resume, PLAYTEST in self._matches)
        for widget in (self._editing_tools, self._body):
            parts.set_visible(widget, self._showing is None)
        for widget in (self._back, self._match_box):
            parts.set_visible(widget, self._showing is not None)

    def _require_playable(self) -> None:
        if self.value.validate():
            raise UsageError("This cannot be played until the listed problems are fixed.")

    def _unfinished_playtest(self) -> str | None:
        """How far it has got, if there is play that replacing it would lose."""
        match = self._matches[PLAYTEST].match if PLAYTEST in self._matches else None
        if match is None or not match.history or match.is_complete:
            return None
        return f"A playtest is in progress, with {counted(len(match.history), 'action')} played."

    def _ask_to_playtest(self, start: parts.Act) -> str | None:
        self._require_playable()
        if (progress := self._unfinished_playtest()) is None:
            return start()
        text, resume = f"{progress} A new one would replace it.", partial(self._show, PLAYTEST)
        return self._session.ask(text, {"Go on with it": resume, "Start a new one": start})

    def _open(self, kind: str, view: Widget) -> None:
        self._hold(kind, view)
        self._show(kind)

    def _hold(self, kind: str, view: Widget) -> None:
        if kind in self._matches:
            parts.close_all(self._matches[kind])
        self._matches[kind] = view

    def _show(self, kind: str) -> None:
        self._showing, self._match_box.children = kind, [self._matches[kind]]
        self._session.question = None

    def _leave_match(self) -> None:
        """A replay that was taken over becomes the match to come back to."""
        is_taken_over = REPLAY in self._matches and not self._matches[REPLAY].is_replay
        if is_taken_over and (progress := self._unfinished_playtest()):
            answers = {
                "Keep the playtest": partial(self._show_editing, keeps_replay=False),
                "Keep this match": partial(self._show_editing, keeps_replay=True),
            }
            self._session.ask(f"{progress} Only one match can be kept.", answers)
        else:
            self._show_editing(keeps_replay=is_taken_over)

    def _show_editing(self, keeps_replay: bool) -> None:
        self._showing, self._match_box.children = None, []
        replay = self._matches.pop(REPLAY, None)
        if replay is not None and keeps_replay:
            self._hold(PLAYTEST, replay)
        elif replay is not None:
            parts.close_all(replay)

    def __repr__(self) -> str:
        """With a digest of the design, so that a notebook's test notices any change to it."""
        document = self.value
        digest = hashlib.sha256(json.dumps(document.to_data()).encode()).hexdigest()[:8]
        problems = counted(len(document.validate()), "problem")
        return f"{type(self).__name__}({document!r}, {problems}, {digest})"
