"""Simulating a game where one bot plays against the rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT, bad_choice, bot_name, bots_by_team
from battleforge.analysis.engines.engine import Effort, Means, Run, named
from battleforge.analysis.engines.recording import Recording
from battleforge.analysis.engines.survivors import NO_UNITS
from battleforge.analysis.results.band_words import TRAINED
from battleforge.analysis.training.trainer import ready, training_matches
from battleforge.analysis.training.training import Training, basis_of
from battleforge.core.bot_names import DEFAULT_BUDGET, kind_and_budget, kind_of
from battleforge.core.dice import bot_seed, new_seed
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.protocols import Bots, Design, M, built_in_name, require_valid
from battleforge.core.styles import Mix, Style

MAX_DETAIL_ROWS = 100_000_000


class BuiltInBot(NamedTuple):
    kind: str  # its name, without any budget
    budget: int  # 0 for one that does not search
    style: Style  # empty for one that has learnt nothing


class SolitaireEngine(ABC, Generic[M]):
    """A game says how a match is played out, and what to keep of it.

    One with a compiled twin overrides `is_compiled`, `load`, `play` and `replay` for the runs that
    have a `_built_in` bot. A designer's function always goes through `_play_out`.
    """

    VERSIONS: ClassVar[Mapping[str, int]]  # of its built-in bots
    REASONS: ClassVar[Sequence[str]]
    COLUMNS: ClassVar[Sequence[str]]  # its own, of whole numbers
    SLOW_BOTS: ClassVar[Mapping[str, float]] = {}  # by how many times, at the default budget
    TAKES_BUDGETS: ClassVar[bool] = False  # as in "search:600"

    levels: Sequence[str] = ("random", "greedy", "search")
    bands: Sequence[str] = levels
    is_compiled = False
    survivors = NO_UNITS

    def __init__(self, design: Design, run: Run) -> None:
        require_valid(design)
        self._design, self._run, self._player = design, run, design.team_ids[0]
        kind = kind_of if self.TAKES_BUDGETS else str
        given = bots_by_team(run.bots, [self._player], self.VERSIONS, kind)
        self._bot = given.get(self._player, DEFAULT_BOT)
        self.bot_names = {self._player: bot_name(self._bot, self.VERSIONS, kind)}
        self._seeds, self.recording = run.seeds().astype(np.int64), Recording()
        self._rows = self.recording.column((run.n, 4 + len(self.COLUMNS)), np.int64)

    @abstractmethod
    def _usual_effort(self) -> Effort:
        """That of `greedy` in this design, or of the run's bot if that is a function."""

    @abstractmethod
    def _built_in_plan(self, bot: BuiltInBot, match: M, rng: Random) -> Sequence[object]:
        """The actions that it takes before it looks again."""

    @abstractmethod
    def _play_out(self, match: M, rng: Random, index: int | None) -> M:
        """The complete match. Its details go in row `index`, unless that is None."""

    @abstractmethod
    def _row(self, match: M) -> tuple[str, int, Sequence[int]]:
        """The reason, the rounds, and the game's own columns."""

    @abstractmethod
    def _when(self, match: M) -> str: ...

    @property
    def effort(self) -> Effort:
        usual = self._usual_effort()
        kind, budget = kind_and_budget(built_in_name(self._bot))
        slowness = self.SLOW_BOTS.get(kind, 1) * (budget / DEFAULT_BUDGET if budget else 1)
        matches = training_matches(self._design, {self._player: self._bot})
        return usual._replace(
            seconds_per_action=usual.seconds_per_action * max(1, slowness),
            training_seconds=matches * usual.seconds * self.SLOW_BOTS.get(TRAINED, 1),
        )

    def train(self, means: Means) -> Bots:
        self._bot = ready(self._bot, self._design, means)
        return {self._player: self._bot}

    @cached_property
    def _built_in(self) -> BuiltInBot | None:
        """None for a function. It trains if `train` has not, so `__init__` should not ask."""
        if callable(self._bot):
            return None
        basis = basis_of(ready(self._bot, self._design, Means()))
        (style,) = (basis._learnt.mixes[0] if isinstance(basis, Training) else Mix()).styles
        return BuiltInBot(*kind_and_budget(built_in_name(self._bot)), style)

    def _detail_array(self, rows_each: int, columns: int) -> NDArray[np.int64]:
        matches = self._run.n if self._run.details else 0
        if matches * rows_each > MAX_DETAIL_ROWS:
            raise UsageError(
                f"This run's detailed table would have over {MAX_DETAIL_ROWS:,} rows. "
                "Pass units=False, or lower n."
            )
        return self.recording.column((matches, rows_each, columns), np.int64)

    def _plan(self, match: Any, rng: Random) -> Sequence[object]:
        if self._built_in is not None:
            return self._built_in_plan(self._built_in, match, rng)
        assert callable(self._bot)
        return [self._bot(match._reseeded(new_seed(rng)), rng)]

    def _apply(self, match: M, action: object) -> M:
        try:
            return match.apply(action)
        except IllegalActionError as error:
            name = self.bot_names[self._player]
            raise bad_choice(name, self._player, self._when(match), error) from None

    def load(self) -> None:
        """There is nothing to compile."""

    def play(self, matches: range, stop: NDArray[Any]) -> None:
        teams = self._design.team_ids
        for index in matches:
            match = self._complete(index, is_kept=True)
            reason, rounds, own = self._row(match)
            winner = -1 if match.winner is None else teams.index(match.winner)
            self._rows[index] = winner, self.REASONS.index(reason), rounds, len(match.history), *own
            if callable(self._bot):
                self.recording.keep_history(index, match.history)

    def _complete(self, index: int, is_kept: bool) -> M:
        seed = int(self._seeds[index])
        try:
            opening: Any = self._design.start(seed=seed)
            return self._play_out(opening, Random(bot_seed(seed)), index if is_kept else None)
        except Exception as error:
            error.add_note(f"In match {self._run.start + index}: seed={seed}.")
            raise

    def matches(self) -> pd.DataFrame:
        winners, reasons, *numbers = self._rows.T
        columns = {
            "seed": self._seeds,
            "first": named(np.zeros(len(winners), np.int8), [self._player]),
            "winner": named(winners, self._design.team_ids),
            "reason": named(reasons, self.REASONS),
            **dict(zip(("rounds", "actions", *self.COLUMNS), numbers, strict=True)),
        }
        return pd.DataFrame(columns).rename_axis("match")

    def replay(self, index: int) -> M:
        if not callable(self._bot):
            return self._complete(index, is_kept=False)
        match: Any = self._design.start(seed=int(self._seeds[index]))
        for action in self.recording.histories[index]:
            match = match.apply(action)
        return match  # type: ignore[no-any-return]
