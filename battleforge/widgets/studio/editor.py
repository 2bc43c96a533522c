"""The editor widget: it wires a game's workbench to the shell and the live panel."""

from functools import partial

from battleforge.core.drawing.shapes import Picture
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design
from battleforge.core.text.words import capitalised
from battleforge.widgets.parts import Notice, box, set_class, watch_views
from battleforge.widgets.playing import play
from battleforge.widgets.studio.balance import BalancePanel, has_outcome
from battleforge.widgets.studio.base_editor import PLAYTEST, REPLAY, Shell
from battleforge.widgets.studio.editor_parts import CHANGES, Workbench
from battleforge.widgets.studio.live import Live

FORMS_HINT = "A changed value is marked, and the arrow beside it resets it."


class Editor(Shell):
    """The design studio. `value` is the design as it stands."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(session := bench.session)
        self._bench, opened = bench, session.opened
        self._live = Live(opened, self._on_news) if isinstance(opened, Design) else None
        self._balance = BalancePanel(
            bench.metrics, lambda winner: session.do(partial(self._watch, winner))
        )
        stage = [bench.stage.widget] if bench.stage else []
        desk = box("bf-desk", self._status, *stage, bench.tabs.widget, self._balance.widget)
        set_class(desk, "bf-forms-alone", not stage)
        watch_views(self, self._on_views)
        self._furnish(desk, self._start_playtest if self._live else None, bench.css)

    def _show_desk(self) -> None:
        session = self._session
        if self._live is not None:
            self._live.follow(session.document, is_settled=not session.is_drawing)
        self._show_results()
        self._bench.tabs.counts[CHANGES] = len(session.changes)
        self._bench.tabs.refresh()

    def _heading(self) -> str:
        document = self._session.document
        is_design = isinstance(document, Design)
        return str(document.title) if is_design else f"{capitalised(document.NOUN)} {document.id}"

    def _hint(self) -> str:
        return self._bench.stage.hint() if self._bench.stage else FORMS_HINT

    def _still(self) -> Picture | None:
        return self._bench.stage.still() if self._bench.stage else None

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
        self._balance.show_warnings(document.warnings())
        if (problems := document.validate()) or live is None:
            self._balance.show_problems(problems, self._bench.aside())
        else:
            self._balance.show_balance(document, live)

    def _start_playtest(self) -> None:
        self._require_playable()
        self._open(PLAYTEST, play(self.value, self._bench.opponent))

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
