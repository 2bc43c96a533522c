"""A simulation that runs in the background, and can be read while its matches come in."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from time import perf_counter, sleep, thread_time
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Engine, Run, engine_for
from battleforge.analysis.results.match_rows import starter_groups, typical_match
from battleforge.analysis.running.background import THREADS, on_own_thread
from battleforge.analysis.running.executors import play_piece
from battleforge.analysis.running.processes import Elsewhere
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.core.protocols import Bots, Design

MATCHES = 5_000
FEWEST_MATCHES = 100
FIRST_MATCHES = 1_000  # every forecast gets this far before any goes further
MOST_WORK_SECONDS = 60.0  # a very slow design stops here, rather than keep a machine busy for hours
PIECE_SECONDS, PYTHON_PIECE_SECONDS, MOST_GROWTH = 0.02, 0.05, 8
FIRST_PIECE_SECONDS = 0.1  # by the estimate for a slow machine: enough to last through a redraw
HEAD_START_SECONDS, STARTING_SECONDS, SHOWING_SECONDS = 0.01, 0.004, 0.02
MOST_PROCESSES = 2  # each costs a second and 100 MB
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
    """One design and its own rows, so that results of two designs cannot mix.

    A worker thread calls `on_mark` as it passes `FIRST_MATCHES`, and as it finishes or fails.
    """

    def __init__(
        self, design: Design, bots: Bots = DEFAULT_BOT, on_mark: Callable[[], object] = bool
    ) -> None:
        self.design, self.on_mark = design, on_mark
        self.error: Exception | None = None
        self._run = Run(MATCHES, 0, bots, details=False)
        self._serial_number = next(_serial_numbers)
        self._engine: Engine | None = None
        self._stop = np.zeros(1, np.bool_)
        self._elsewhere = Elsewhere(self._stop)
        self._lock = threading.Lock()
        self._claimed = self._done = 0  # `_done` counts only matches with no gap before them
        self._running = 0  # pieces
        self._early: dict[int, int] = {}  # pieces that came in ahead of their turn
        self._goal = MATCHES
        self._starters = max(1, len(design.starters))
        self._piece_size = 1
        self._work_seconds = 0.0
        self._reading: Reading | None = None
        # Otherwise the set-up would share the interpreter with a redraw, and the cores stand idle.
        if wait([on_own_thread(self._set_up)], HEAD_START_SECONDS).done:
            sleep(STARTING_SECONDS)  # for the threads to get as far as compiled code

    def _set_up(self) -> None:
        with self._keeping_errors():
            engine = engine_for(self.design, self._run)
            engine.load()
            self._engine = engine
            seconds = FIRST_PIECE_SECONDS if engine.is_compiled else PIECE_SECONDS / 2
            self._piece_size = int(seconds / engine.effort.seconds)
            THREADS.submit(self)

    @property
    def is_finished(self) -> bool:
        return bool(self._stop[0]) or self._done == self._goal

    @property
    def needs_threads(self) -> bool:
        return not self.is_finished

    @property
    def is_in_python(self) -> bool:
        return self._engine is not None and not self._engine.is_compiled

    @property
    def was_cut_short(self) -> bool:
        return self._goal < MATCHES

    @property
    def played(self) -> int:
        return self._done

    @property
    def urgency(self) -> tuple[float, ...]:
        # Whatever has nothing to show yet comes first, since Python's first thousand take seconds.
        has_few = self.is_in_python and self._claimed < FEWEST_MATCHES
        return has_few, self._claimed < FIRST_MATCHES, self._serial_number

    def cancel(self) -> None:
        self._stop[0] = True

    def claim(self) -> range | None:
        with self._lock:
            is_at_mark = self._done < self._claimed == FIRST_MATCHES
            if is_at_mark or self._claimed == self._goal or self._running >= self._most_running():
                return None
            # So that the threads reach the first mark together, and no piece lies across it.
            left = (FIRST_MATCHES if self._claimed < FIRST_MATCHES else self._goal) - self._claimed
            size = min(self._piece_size, max(self._piece_size // 4, left // 2))
            size = min(left, self._starters * max(1, size // self._starters))  # fair to each
            piece = range(self._claimed, min(self._goal, self._claimed + size))
            self._claimed, self._running = piece.stop, self._running + 1
            return piece

    def _most_running(self) -> float:
        if not self.is_in_python:
            return math.inf
        return MOST_PROCESSES if self._done and self._elsewhere.can_send else 1

    def work(self, piece: range) -> None:
        with self._keeping_errors():
            assert self._engine is not None
            clock = perf_counter if self.is_in_python else thread_time  # less the waits for Python
            start = clock()
            self._play(self._engine, piece)
            if self._count(piece, clock() - start):
                self.on_mark()
                sleep(SHOWING_SECONDS)  # leaves the cores to whatever shows the figures

    def _play(self, engine: Engine, piece: range) -> None:
        if engine.is_compiled:
            engine.play(piece, self._stop)
            return
        part = replace(self._run, n=len(piece), start=piece.start)
        recording = self._elsewhere.call(partial(play_piece, self.design, part))
        with self._lock:
            engine.recording.merge(recording, piece.start)

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        """In a thread or a task, an exception would show nowhere."""
        try:
            yield
        except CancelledError:
            pass
        except Exception as error:
            self.error = error
            self.cancel()
            self.on_mark()

    def _count(self, piece: range, seconds: float) -> bool:
        """Whether it has passed a mark."""
        with self._lock:
            if self._stop[0]:  # the piece may have been cut short
                return False
            before, self._running = self._done, self._running - 1
            self._early[piece.start] = piece.stop
            while self._done in self._early:
                self._done = self._early.pop(self._done)
            wanted = PYTHON_PIECE_SECONDS if self.is_in_python else PIECE_SECONDS
            fitting = len(piece) * min(MOST_GROWTH, wanted / max(seconds, 1e-6))
            self._piece_size = int(fitting)
            self._work_seconds += seconds
            if self._work_seconds > MOST_WORK_SECONDS:
                self._goal = self._claimed
            return before < FIRST_MATCHES <= self._done or self._done == self._goal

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
        matches = engine.matches().iloc[:done]
        outcomes = engine.outcomes(matches)

        def among(rows: pd.DataFrame) -> dict[str, Estimate]:
            is_in = np.bincount(rows.index, minlength=done) > 0
            return {k: estimate(each.to_numpy()[is_in[each.index]]) for k, each in outcomes.items()}

        overall = {metric: estimate(each) for metric, each in outcomes.items()}
        by_first = {team: among(rows) for team, rows in starter_groups(matches).items()}
        return Reading(self.design, engine, matches, overall, by_first, is_final)
