"""Playing a training's matches, on this machine's threads or on an executor."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from battleforge.analysis.engines.engine import Means
from battleforge.analysis.running.executors import RemoteExecutor
from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.analysis.running.progress import POLL_SECONDS, progress_bar
from battleforge.analysis.running.scheduler import core_count
from battleforge.analysis.training.arena import (
    Array,
    Pairings,
    Played,
    arena_for,
    is_for_one_player,
    joined,
)
from battleforge.core.protocols import Design

T = TypeVar("T")
SMALLEST_PIECE, REMOTE_PIECE = 40, 400  # matches


class StoppedError(Exception):
    """Whoever asked for the training wants it no longer."""


class Matches:
    def __init__(self, design: Design, means: Means, advance: Callable[[int], object]) -> None:
        self.arena, self.count = arena_for(design), 0
        self.has_one_player = is_for_one_player(design)
        self._design, self._advance, self._shown = design, advance, 0
        self._threads = means.threads or core_count()
        self._remote = None if means.executor is None else RemoteExecutor(means.executor)
        self._pool, self._lock = ThreadPoolExecutor(self._threads), threading.Lock()
        self._stop = np.zeros(1, np.bool_) if means.stop is None else means.stop

    def together(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """The tasks call `play`. While one thinks, or waits for a worker, the others play."""
        with interrupts_held(lambda: self._stop.fill(True)), ThreadPoolExecutor(len(tasks)) as pool:
            futures = [pool.submit(task) for task in tasks]
            while wait(futures, POLL_SECONDS).not_done:
                self._show_progress()
        self._show_progress()
        return [future.result() for future in futures]

    def _show_progress(self) -> None:
        count = self.count
        self._advance(count - self._shown)
        self._shown = count

    def play(self, pairings: Pairings) -> Played:
        count = len(pairings.seeds)
        size = REMOTE_PIECE if self._remote else max(SMALLEST_PIECE, -(-count // self._threads))
        futures = [self._send(pairings.part(slice(at, at + size))) for at in range(0, count, size)]
        while not (self._stop[0] or all(future.done() for future in futures)):
            wait(futures, POLL_SECONDS)
        if self._stop[0]:
            for future in futures:
                future.cancel()
            raise StoppedError
        pieces = [self._remote.receive(each) if self._remote else each.result() for each in futures]
        with self._lock:
            self.count += count
        return joined(pieces)

    def _send(self, pairings: Pairings) -> Future[Any]:
        if self._remote:
            return self._remote.send(_play_on_a_worker, self._design, pairings)
        return self._pool.submit(self.arena.play, pairings, self._stop)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def matches_of(design: Design, means: Means, expected: int) -> Iterator[Matches]:
    with progress_bar(expected, f"Training on {design.id}" * means.progress) as bar:
        matches = Matches(design, means, lambda more: bar.update(min(more, expected - bar.n)))
        try:
            yield matches
        finally:
            matches.close()


def _play_on_a_worker(design: Design, pairings: Pairings) -> Played:
    arena, never = arena_for(design), np.zeros(1, np.bool_)
    arena.load()
    return arena.play(pairings, never)


def new_pairings(
    amounts: Sequence[Array], rng: np.random.Generator, positions: int = 0, per_seed: int = 1
) -> Pairings:
    """Each run of `per_seed` matches has the same luck."""
    count = len(amounts[0])
    seeds = rng.integers(2**48, size=-(-count // per_seed), dtype=np.uint64)
    return Pairings(amounts, np.repeat(seeds, per_seed)[:count], np.arange(count) % 2, positions)
