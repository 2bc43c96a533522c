"""Playing a training's matches, on this machine's threads or on an executor."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from battleforge.analysis.engines.engine import Means
from battleforge.analysis.running.executors import RemoteExecutor, core_count, plays_itself
from battleforge.analysis.running.progress import progress_bar
from battleforge.analysis.running.waiting import StoppedError, at_once, wait_for_all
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
SMALLEST_PIECE, LARGEST_PIECE, LARGEST_REMOTE_PIECE = 40, 500, 2_500  # matches


class Matches:
    def __init__(self, design: Design, means: Means, advance: Callable[[int], object]) -> None:
        self.arena, self.count = arena_for(design), 0
        self.has_one_player = is_for_one_player(design)
        self._design, self._advance, self._shown = design, advance, 0
        self._remote = None if means.executor is None else RemoteExecutor(means.executor)
        self._width = self._remote.width if self._remote else means.threads or core_count()
        self._plays_itself = self._remote is None and plays_itself(means.threads)
        self._pool, self._lock = ThreadPoolExecutor(self._width), threading.Lock()
        self._stop = np.zeros(1, np.bool_) if means.stop is None else means.stop
        self._tasks = 1  # that share the cores

    def together(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """The tasks call `play` or `steered`. While one thinks or waits, the others play."""
        self._tasks = len(tasks)
        if self._plays_itself:
            results = [task() for task in tasks]
        else:
            results = at_once(tasks, len(tasks), self._stop, lambda _: self._show_progress())
        self._show_progress()
        return results

    def _show_progress(self) -> None:
        count = self.count
        self._advance(count - self._shown)
        self._shown = count

    def steered(self, work: Callable[["Matches"], T]) -> T:
        """For work in many short rounds. A worker does all of it, so no round waits for a reply."""
        if self._remote is None:
            return work(self)
        result, count = self._remote.call(_steer_on_a_worker, self._design, work, self._stop)
        self._add(count)
        return result

    def play(self, pairings: Pairings) -> Played:
        count = len(pairings.seeds)
        if self._plays_itself:
            pieces = [self.arena.play(pairings, self._stop)]
            if self._stop[0]:
                raise StoppedError
        else:
            futures = [self._send(pairings.part(rows)) for rows in self._cut(count)]
            wait_for_all(futures, self._stop)
            pieces = [self._remote.receive(f) if self._remote else f.result() for f in futures]
        self._add(count)
        return joined(pieces)

    def _cut(self, count: int) -> list[slice]:
        """Each piece has a cost, so there are no more than it takes to keep the cores busy."""
        cores = -(-self._width // self._tasks)
        largest = LARGEST_REMOTE_PIECE if self._remote else LARGEST_PIECE
        size = max(SMALLEST_PIECE, -(-count // (cores * -(-count // (cores * largest)))))
        return [slice(at, at + size) for at in range(0, count, size)]

    def _add(self, count: int) -> None:
        with self._lock:
            self.count += count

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


def _steer_on_a_worker(design: Design, work: Callable[[Matches], T]) -> tuple[T, int]:
    with matches_of(design, Means(threads=1), 0) as matches:
        matches.arena.load()
        return work(matches), matches.count


def new_pairings(
    amounts: Sequence[Array], rng: np.random.Generator, positions: int = 0, per_seed: int = 1
) -> Pairings:
    """Each run of `per_seed` matches has the same luck."""
    count = len(amounts[0])
    seeds = rng.integers(2**48, size=-(-count // per_seed), dtype=np.uint64)
    return Pairings(amounts, np.repeat(seeds, per_seed)[:count], np.arange(count) % 2, positions)
