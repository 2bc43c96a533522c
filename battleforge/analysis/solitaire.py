"""Simulating a game in plain Python, where one bot plays against the rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT, bad_choice, bot_name, bots_by_team
from battleforge.analysis.engines.engine import Effort, Means, Run, named
from battleforge.analysis.engines.recording import Recording
from battleforge.analysis.engines.survivors import NO_UNITS
from battleforge.core.dice import bot_seed, new_seed
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.protocols import Bots, BuiltIn, Design, M, require_valid

MAX_DETAIL_ROWS = 100_000_000


class SolitaireEngine(ABC, Generic[M]):
    """A game says how a match is played out, and what to keep of it."""

    BOTS: ClassVar[Mapping[str, BuiltIn]]
    REASONS: ClassVar[Sequence[str]]
    COLUMNS: ClassVar[Sequence[str]]  # its own, of whole numbers
    EFFORT: ClassVar[Effort]
    SLOW_BOTS: ClassVar[Mapping[str, float]] = {}  # by how many times

    is_compiled = False
    survivors = NO_UNITS

    def __init__(self, design: Design, run: Run) -> None:
        require_valid(design)
        self._design, self._run, self._player = design, run, design.team_ids[0]
        self._bot = bots_by_team(run.bots, [self._player], self.BOTS).get(self._player, DEFAULT_BOT)
        versions = {name: bot.version for name, bot in self.BOTS.items()}
        self.levels = self.bands = tuple(self.BOTS)
        self.bot_names = {self._player: bot_name(self._bot, versions)}
        slowness = self.SLOW_BOTS.get(self._bot, 1) if isinstance(self._bot, str) else 1
        self.effort = Effort(self.EFFORT.seconds_per_action * slowness, self.EFFORT.usual_actions)
        self._seeds, self.recording = run.seeds().astype(np.int64), Recording()
        self._rows = self.recording.column((run.n, 4 + len(self.COLUMNS)), np.int64)

    @abstractmethod
    def _play_out(self, match: M, rng: Random, index: int | None) -> M:
        """The complete match. Its details go in row `index`, unless that is None."""

    @abstractmethod
    def _row(self, match: M) -> tuple[str, int, Sequence[int]]:
        """The reason, the rounds, and the game's own columns."""

    @abstractmethod
    def _when(self, match: M) -> str: ...

    def train(self, means: Means) -> Bots:
        return self._run.bots

    def _detail_array(self, rows_each: int, columns: int) -> NDArray[np.int64]:
        matches = self._run.n if self._run.details else 0
        if matches * rows_each > MAX_DETAIL_ROWS:
            raise UsageError(
                f"This run's detailed table would have over {MAX_DETAIL_ROWS:,} rows. "
                "Pass units=False, or lower n."
            )
        return self.recording.column((matches, rows_each, columns), np.int64)

    def _plan(self, match: Any, rng: Random) -> Sequence[object]:
        if isinstance(self._bot, str):
            return self.BOTS[self._bot].plan(match, rng)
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
        if isinstance(self._bot, str):
            return self._complete(index, is_kept=False)
        match: Any = self._design.start(seed=int(self._seeds[index]))
        for action in self.recording.histories[index]:
            match = match.apply(action)
        return match  # type: ignore[no-any-return]
