"""The editor widget: it wires a game's `EditorParts` to the toolbar and the live panel."""

from functools import partial

from battleforge.core.drawing.pictured import Pictured
from battleforge.core.drawing.shapes import Picture
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design
from battleforge.core.text.words import capitalised
from battleforge.widgets.edit_session import Question
from battleforge.widgets.parts import Notice, box, set_class, set_visible, watch_views
from battleforge.widgets.playing import play
from battleforge.widgets.studio.balance import BalancePanel, has_outcome
from battleforge.widgets.studio.base_editor import PLAYTEST, REPLAY, BaseEditor
from battleforge.widgets.studio.editor_parts import CHANGES, RULES, EditorParts
from battleforge.widgets.studio.live import LiveSimulation


class Editor(BaseEditor):
    """The design studio. `value` is the design as it stands."""

    def __init__(self, parts: EditorParts, is_new: bool = False) -> None:
        """For a new design, it offers the other starting points until the first edit."""
        super().__init__(session := parts.session)
        self._parts, opened = parts, session.opened
        self._live = LiveSimulation(opened, self._on_update) if isinstance(opened, Design) else None
        self._welcome = self._starts("Go on with this one, or start from") if is_new else None
        self._example = box("bf-example")
        self._balance = BalancePanel(
            parts.metrics, lambda winner: session.do(partial(self._watch, winner))
        )
        stage = [parts.stage.widget] if parts.stage else []
        panels = self._example, parts.tabs.widget, self._balance.widget
        body = box("bf-body", self._status, *stage, *panels)
        set_class(body, "bf-forms-alone", not stage)
        watch_views(self, self._on_views)
        playtest = self._start_playtest if self._live else None
        self._lay_out(body, playtest, parts.css, self._offer_starts if parts.starts else None)

    def _starts(self, text: str) -> Question:
        starts = self._parts.starts
        answers = {name: partial(self._ask_to_start, name) for name in starts}
        lines = {name: start.summary for name, start in starts.items()}
        return Question(text, {**answers, "Close": self._close_starts}, None, "Close", lines)

    def _offer_starts(self) -> None:
        self._session.question = self._starts("Start a new design from")

    def _close_starts(self) -> None:
        self._welcome = None

    def _ask_to_start(self, name: str) -> str | None:
        session = self._session

        def start() -> str:
            session.start_from(self._parts.starts[name].make())
            return f"A new design from {name}. Your changes to its rules are saved in its own file."

        self._welcome = None
        if session.document == session.loaded:
            return start()
        text = "Your unsaved changes will be kept as a draft, but Undo will not reach them."
        return session.ask(text, {f"Start from {name}": start})

    def _standing_question(self) -> Question | None:
        if self._session.document != self._session.opened:
            self._welcome = None
        return super()._standing_question() or self._welcome

    def _show_body(self) -> None:
        session = self._session
        if self._live is not None:
            self._live.compare_with(session.opened)
            self._live.follow(session.document, is_settled=not session.is_drawing)
        self._show_results()
        self._parts.tabs.counts[CHANGES] = len(session.changes)
        self._parts.tabs.refresh()
        self._show_example(self._parts.tabs.open_titles)

    def _show_example(self, titles: list[str]) -> None:
        if (example := self._parts.example(titles)) is not None:
            example.show(titles[-1])
            self._example.children = [example.widget]
        set_visible(self._example, example)
        set_class(self._body, "bf-with-example", example)
        set_class(self._body, "bf-writing", example and RULES in titles)

    def _heading(self) -> str:
        document = self._session.document
        is_design = isinstance(document, Design)
        return str(document.title) if is_design else f"{capitalised(document.NOUN)} {document.id}"

    def _hint(self) -> str:
        stage, has_example = self._parts.stage, "bf-with-example" in self._body._dom_classes
        return self._parts.hint if stage is None or has_example else stage.hint()

    def _still(self) -> Picture | None:
        if self._parts.stage is not None:
            return self._parts.stage.still()
        document = self._session.document
        return document._picture() if isinstance(document, Pictured) else None

    def _on_views(self, is_shown: bool) -> None:
        if self._live is not None:
            self._live.set_shown(is_shown)
        if is_shown:
            self._session.do(lambda: None)

    def _on_update(self) -> None:
        try:
            self._show_results()
        except Exception as error:  # in a task, it would show nowhere
            self._session.notice = Notice.of(error)
        self._show_status()

    def _show_results(self) -> None:
        document, live = self._session.document, self._live
        if self._parts.stage is not None:
            self._parts.stage.refresh(live.reading if live else None)
        self._balance.show_warnings([*document.warnings(), *self._parts.warnings()])
        if (problems := document.validate()) or live is None:
            self._balance.show_problems(problems, self._parts.aside())
        else:
            self._balance.show_balance(document, live)

    def _start_playtest(self) -> None:
        self._require_playable()
        self._open(PLAYTEST, play(self.value, self._parts.opponent))

    def _watch(self, winner: str | None) -> None:
        reading = self._live.reading if self._live else None
        if reading is None:
            raise UsageError("No match has been played yet. Wait a moment.")
        if not has_outcome(reading, winner):
            outcome = "was undecided" if winner is None else f"was won by {winner}"
            raise UsageError(f"None of the {len(reading.matches):,} matches {outcome}.")
        self._open(REPLAY, play(reading.typical(winner)))

    def close(self) -> None:
        if hasattr(self, "_live"):
            self._on_views(is_shown=False)
        super().close()
