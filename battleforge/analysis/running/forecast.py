"""A simulation that runs in the background, and can be read while its matches come in."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Engine, Run, engine_for
from battleforge.analysis.results.match_rows import starter_groups, typical_match
from battleforge.analysis.running.background import THREADS
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.core.protocols import Bots, Design

MATCHES = 5_000
FIRST_MATCHES = 1_000  # every forecast gets this far before any goes further
MOST_WORK_SECONDS = 60.0  # a very slow design stops here, rather than keep a machine busy for hours
PIECE_SECONDS = 0.02
_SET_UP = range(0)
_serial_numbers = count()


@dataclass(frozen=True)
class Reading:
    """The first matches of one design's run. They are those of `simulate` with the same bots."""

    design: Design
    engine: Engine
    matches: pd.DataFrame
    overall: dict[str, Estimate]
    by_first: dict[str, dict[str, Estimate]]
    is_final: bool

    def typical(self, winner: str | None) -> Any:
        return self.engine.replay(typical_match(self.matches, winner))


class Forecast:
    """One design and its own rows, so that results of two designs cannot mix."""

    def __init__(self, design: Design, bots: Bots = DEFAULT_BOT) -> None:
        self.design, self._bots = design, bots
        self.error: Exception | None = None
        self._serial_number = next(_serial_numbers)
        self._engine: Engine | None = None
        self._stop = np.zeros(1, np.bool_)
        self._lock = threading.Lock()
        self._is_set_up_claimed = False
        self._claimed = self._done = 0  # `_done` counts only matches with no gap before them
        self._early: dict[int, int] = {}  # pieces that came in ahead of their turn
        self._goal = MATCHES
        self._starters = max(1, len(design.starters))
        self._piece_size = self._starters  # or a multiple, so that each begins equally often
        self._work_seconds = 0.0
        self._reading: Reading | None = None
        THREADS.submit(self)

    @property
    def is_finished(self) -> bool:
        return bool(self._stop[0]) or self._done == self._goal

    @property
    def needs_threads(self) -> bool:
        return not self.is_finished and (self._engine is None or self._engine.is_compiled)

    def work_here(self) -> bool:
        """Play a short piece of a game in plain Python, and say whether there was one.

        On a thread of its own it would fight the page's callbacks for the interpreter.
        """
        if self.is_finished or self.needs_threads or (piece := self.claim()) is None:
            return False
        self.work(piece)
        return True

    @property
    def is_set_up(self) -> bool:
        return self._engine is not None

    @property
    def was_cut_short(self) -> bool:
        return self._goal < MATCHES

    @property
    def played(self) -> int:
        return self._done

    @property
    def urgency(self) -> tuple[float, ...]:
        return self._claimed < FIRST_MATCHES, self._serial_number

    def cancel(self) -> None:
        self._stop[0] = True

    def claim(self) -> range | None:
        with self._lock:
            if not self._is_set_up_claimed:
                self._is_set_up_claimed = True
                return _SET_UP
            if self._engine is None or self._claimed == self._goal:
                return None
            piece = range(self._claimed, min(self._goal, self._claimed + self._piece_size))
            self._claimed = piece.stop
            return piece

    def work(self, piece: range) -> None:
        with self._keeping_errors():
            if self._engine is None:
                engine = engine_for(self.design, Run(MATCHES, 0, self._bots, details=False))
                engine.load()
                self._engine = engine
                return
            start = perf_counter()
            self._engine.play(piece, self._stop)
            self._count(piece, perf_counter() - start)

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        """In a thread or a task, an exception would show nowhere."""
        try:
            yield
        except Exception as error:
            self.error = error
            self.cancel()

    def _count(self, piece: range, seconds: float) -> None:
        with self._lock:
            if self._stop[0]:  # the piece may have been cut short
                return
            self._early[piece.start] = piece.stop
            while self._done in self._early:
                self._done = self._early.pop(self._done)
            fitting = min(4 * len(piece), len(piece) * PIECE_SECONDS / max(seconds, 1e-6))
            self._piece_size = self._starters * max(1, int(fitting) // self._starters)
            self._work_seconds += seconds
            if self._work_seconds > MOST_WORK_SECONDS:
                self._goal = self._claimed

    def reading(self) -> Reading | None:
        """None until the first matches are in."""
        with self._lock:
            done, is_final = self._done, self._done == self._goal
        if self._engine is None or done == 0:
            return None
        last = self._reading
        if last is None or (len(last.matches), last.is_final) != (done, is_final):
            with self._keeping_errors():
                self._reading = self._read(self._engine, done, is_final)
        return self._reading

    def _read(self, engine: Engine, done: int, is_final: bool) -> Reading:
        def estimates(rows: pd.DataFrame) -> dict[str, Estimate]:
            return {metric: estimate(each) for metric, each in engine.outcomes(rows).items()}

        matches = engine.matches().iloc[:done]
        by_first = {team: estimates(rows) for team, rows in starter_groups(matches).items()}
        return Reading(self.design, engine, matches, estimates(matches), by_first, is_final)
