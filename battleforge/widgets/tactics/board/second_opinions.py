"""What the bots think of a match: the Hint button, and a replay's turning points."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from battleforge.analysis.playtests.reviews import Review
from battleforge.analysis.playtests.table import chance_note
from battleforge.analysis.running.background import LongJob
from battleforge.analysis.running.progress import COMPILE_TIME, COMPILING
from battleforge.analysis.running.waiting import Stop
from battleforge.analysis.tactics.review.chances import Chances
from battleforge.analysis.tactics.review.turning_points import review
from battleforge.compiler.cache import is_compiling
from battleforge.core.drawing.colours import team_colours
from battleforge.core.errors import IllegalActionError
from battleforge.core.protocols import Bot, has_player
from battleforge.tactics.bot_names import BEHAVIOUR
from battleforge.tactics.rules.match import Match
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import (
    Act,
    Chip,
    Chips,
    box,
    button,
    in_background,
    macros,
    set_visible,
    start_task,
    telling_of_compiles,
)
from battleforge.widgets.tactics.board import suggestions
from battleforge.widgets.tactics.board.playtest import Playtest

T = TypeVar("T")

HINT_KEY = "h"

_macros = macros(
    "tactics/board/second_opinions.html", colour=suggestions.COLOUR, team_colours=team_colours
)


class _Inquiry(Generic[T]):
    """One question at a time for a bot, which may have to be trained first."""

    def __init__(self, playtest: Playtest, on_answer: Callable[[T], object]) -> None:
        self._playtest, self._on_answer = playtest, on_answer
        self._task: asyncio.Task[None] | None = None
        self.about: Match | None = None  # while it waits for the answer

    def ask(self, match: Match, bot: Bot, question: Callable[[Bot, Stop], T]) -> None:
        playtest, trainings = self._playtest, self._playtest.trainings

        def answer(stop: Stop) -> T:
            return question(trainings.result(bot, match.design), stop)

        async def answered() -> T:
            await trainings.wait_for(bot, match.design)
            playtest.on_change()
            return await in_background(answer)

        async def wait() -> None:
            with playtest.reporting():
                try:
                    self._on_answer(await telling_of_compiles(answered(), playtest.on_change))
                finally:
                    if self._task is asyncio.current_task():
                        self.about = self._task = None

        self.drop()
        self._task = start_task(wait)
        if self._task is None:  # outside a notebook
            self._on_answer(LongJob(answer).future.result())
        else:
            self.about = match

    def drop(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self.about = self._task = None


class HintPanel:
    def __init__(self, playtest: Playtest, press: Callable[[Act], None]) -> None:
        self._playtest = playtest
        self.inquiry = _Inquiry(playtest, playtest.show_suggestion)
        tooltip = f"Show what the expert bot would do next ({HINT_KEY.upper()})"
        self.button = button("Hint", partial(press, self.ask), tooltip=tooltip)
        self.words = HTML()

    def ask(self) -> None:
        playtest, match = self._playtest, self._playtest.match
        playtest.require_persons_turn()
        if match.is_over:
            raise IllegalActionError("The match is over. Undo, to ask what would have been better.")
        if self.inquiry.about is not match and not playtest.show_suggestion():
            bot = suggestions.adviser(match)
            self.inquiry.ask(match, bot, lambda ready, _: suggestions.suggest(match, ready))

    def refresh(self) -> None:
        playtest, match = self._playtest, self._playtest.match
        if self.inquiry.about is not match or playtest.is_bots_turn or playtest.is_watching:
            self.inquiry.drop()
        bot, plan, html = suggestions.adviser(match), playtest.suggested, ""
        if plan:
            html = _macros["hint"](bot, suggestions.suggestion_text(playtest.named, plan), False)
        elif self.inquiry.about is not None:
            is_learning = not playtest.trainings.is_ready(bot, match.design)
            html = _macros["hint"](bot, "", is_learning, COMPILING * is_compiling())
        self.words.value = str(html)
        self.button.disabled = match.is_over or playtest.is_bots_turn
        set_visible(self.words, html)
        set_visible(self.button, not playtest.is_watching)


class TurningPointsPanel:
    def __init__(
        self, playtest: Playtest, press: Callable[[Act], None], seek: Callable[[int], None]
    ) -> None:
        self._playtest = playtest
        # It is of the match as it was opened, and so must not travel on with `board.match`.
        self._review: Review | None = playtest.setup.review
        playtest.setup = playtest.setup._replace(review=None)
        self.inquiry = _Inquiry(playtest, self._keep)
        tooltip = "Let trained bots finish the match from every turn, to see where it was decided"
        self._button = button("", partial(press, self._ask), tooltip=tooltip)
        self._chart, self._points = HTML(), Chips(seek)
        self.widget = box("bf-review", self._button, self._chart, self._points)

    def _keep(self, found: Review) -> None:
        self._review = found

    @property
    def _bot(self) -> str:
        return "trained" if has_player(self._playtest.match.design) else BEHAVIOUR

    def _ask(self) -> None:
        match = self._playtest.whole_match

        def question(bots: Any, stop: Stop) -> Review:
            return review(match, Chances(match.design, bots, stop))

        if self._review is None and self.inquiry.about is None:
            self.inquiry.ask(match, self._bot, question)

    def refresh(self) -> None:
        playtest, found = self._playtest, self._review
        set_visible(self.widget, playtest.is_watching)
        set_visible(self._button, found is None)
        for widget in (self._chart, self._points):
            set_visible(widget, found)
        if found is None:
            self._button.description = self._doing()
        elif playtest.is_watching:
            at = len(playtest.match.history)
            self._chart.value = str(_macros["chances"](found, at, chance_note(found)))
            self._points.show(
                (
                    Chip(each.start.action, str(each), f"{each}. {each.events}")
                    for each in found.points
                ),
                [
                    each.start.action
                    for each in found.points
                    if each.start.action <= at < each.end.action
                ],
            )

    def _doing(self) -> str:
        if (match := self.inquiry.about) is None:
            return "Find the turning points"
        if is_compiling():
            return f"Compiling first, for {COMPILE_TIME}…"
        is_ready = self._playtest.trainings.is_ready(self._bot, match.design)
        return "Playing out each turn…" if is_ready else "Training bots for this design…"
