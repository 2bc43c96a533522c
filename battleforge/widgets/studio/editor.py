"""The editor widget: it wires a game's `EditorParts` to the toolbar and the live panel."""

from functools import partial

from battleforge.core.drawing.shapes import Picture
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design
from battleforge.core.text.words import capitalised
from battleforge.widgets.parts import Notice, box, set_class, watch_views
from battleforge.widgets.playing import play
from battleforge.widgets.studio.balance import BalancePanel, has_outcome
from battleforge.widgets.studio.base_editor import PLAYTEST, REPLAY, BaseEditor
from battleforge.widgets.studio.editor_parts import CHANGES, EditorParts
from battleforge.widgets.studio.live import LiveSimulation

FORMS_HINT = "A changed value is marked, and the arrow beside it resets it."


class Editor(BaseEditor):
    """The design studio. `value` is the design as it stands."""

    def __init__(self, parts: EditorParts) -> None:
        super().__init__(session := parts.session)
        self._parts, opened = parts, session.opened
        self._live = LiveSimulation(opened, self._on_update) if isinstance(opened, Design) else None
        self._balance = BalancePanel(
            parts.metrics, lambda winner: session.do(partial(self._watch, winner))
        )
        stage = [parts.stage.widget] if parts.stage else []
        body = box("bf-body", self._status, *stage, parts.tabs.widget, self._balance.widget)
        set_class(body, "bf-forms-alone", not stage)
        watch_views(self, self._on_views)
        self._lay_out(body, self._start_playtest if self._live else None, parts.css)

    def _show_body(self) -> None:
        session = self._session
        if self._live is not None:
            self._live.follow(session.document, is_settled=not session.is_drawing)
        self._show_results()
        self._parts.tabs.counts[CHANGES] = len(session.changes)
        self._parts.tabs.refresh()

    def _heading(self) -> str:
        document = self._session.document
        is_design = isinstance(document, Design)
        return str(document.title) if is_design else f"{capitalised(document.NOUN)} {document.id}"

    def _hint(self) -> str:
        return self._parts.stage.hint() if self._parts.stage else FORMS_HINT

    def _still(self) -> Picture | None:
        return self._parts.stage.still() if self._parts.stage else None

    def _on_views(self, is_shown: bool) -> None:
        if is_shown:
            self._session.do(lambda: None)
        elif self._live is not None:
            self._live.stop()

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
        self._balance.show_warnings(document.warnings())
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
