"""Playing a run on one design or many, in pieces, on this machine's cores or on an executor."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Effort, Engine, Means, Run, engine_for
from battleforge.analysis.running.executors import (
    RemoteExecutor,
    Workers,
    core_count,
    play_piece,
    plays_itself,
)
from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.analysis.running.progress import load_with_notice, progress_bar
from battleforge.analysis.running.waiting import Stop, StoppedError, at_once, wait_briefly
from battleforge.core.protocols import Design

T = TypeVar("T")
Keep = Callable[[Design, Run, Engine], T]

PIECE_SECONDS = 0.1  # long enough to hide Python's share, short enough to move the progress bar
FIRST_PIECE_SECONDS = 0.01  # until one is timed, since the engine's estimate may be far too low
LARGEST_PIECE, MOST_GROWTH = 2_048, 16
REMOTE_PIECE_SECONDS = 1.0
FEWEST_REMOTE_PIECES = 16  # so that even a short run is shared out
PIECES_PER_THREAD, MOST_REMOTE_PIECES = 4, 256  # under way at once
TRAINING_PIECES = 8  # a training has no more learners at once


@dataclass
class _Job:
    position: int
    design: Design
    run: Run
    engine: Engine
    unplayed: int


def play_one(
    design: Design, run: Run, executor: Workers | None, doing: str, threads: int | None = None
) -> Engine:
    """An engine that has played the whole run."""
    return _play([(design, run)], 1, executor, doing, lambda _, __, engine: engine, threads)[0]


def play_all(
    designs: Sequence[Design],
    run: Run,
    executor: Workers | None,
    doing: str,
    keep: Keep[T],
    threads: int | None = None,
) -> list[T]:
    """What `keep` makes of each design's matches. The designs are all of one game.

    An engine is made only when its turn comes, and dropped when it is done.
    """
    return _play(
        ((design, run) for design in designs), len(designs), executor, doing, keep, threads
    )


def play_apart(
    designs: Iterable[Design],
    count: int,
    run: Run,
    executor: Workers | None,
    doing: str,
    keep: Keep[T],
) -> list[T]:
    """As `play_all`, but each of `count` designs has seeds of its own, so that they share no luck.

    They may be made one by one, which then goes on while the earlier ones play.
    """
    runs = ((design, replace(run, start=at * run.n)) for at, design in enumerate(designs))
    return _play(runs, count, executor, doing, keep)


def on_workers(
    tasks: Sequence[Callable[[Stop], T]],
    like: Design,
    remote: RemoteExecutor,
    doing: str,
    total: int,
    unit: str = "matches",
) -> list[T]:
    """Each task waits for a worker. Enough are under way for every worker to have its next."""
    load_with_notice(engine_for(like, Run(1, 0, DEFAULT_BOT, details=False)).load)
    stop = np.zeros(1, np.bool_)
    with progress_bar(total, doing, unit) as bar:

        def show(done: int) -> None:
            bar.update(total * done // len(tasks) - bar.n)

        try:
            return at_once([partial(task, stop) for task in tasks], 2 * remote.width, stop, show)
        except StoppedError:  # the program's own handler let the interrupt pass
            raise KeyboardInterrupt from None


def train_all(tasks: Sequence[Callable[[Means], T]], like: Design, means: Means) -> list[T]:
    """Each task trains for one design. With enough of them, every worker trains for its own."""
    remote = None if means.executor is None else RemoteExecutor(means.executor)
    if remote is None or not remote.is_quicker_whole(len(tasks), TRAINING_PIECES):
        return [task(means) for task in tasks]

    def whole(task: Callable[[Means], T], stop: Stop) -> T:
        return task(Means(means.executor, stop=stop, is_whole=True))

    waits = [partial(whole, task) for task in tasks]
    return on_workers(waits, like, remote, "Training" * means.progress, len(tasks), "designs")


def _play(
    runs: Iterable[tuple[Design, Run]],
    count: int,
    executor: Workers | None,
    doing: str,
    keep: Keep[T],
    threads: int | None = None,
) -> list[T]:
    remote = None if executor is None else RemoteExecutor(executor)
    means = Means(executor, threads, progress=bool(doing))
    if remote is not None and count > 1:
        runs = _trained(iter(runs), means)
    jobs: Iterator[_Job] = (_job(at, design, run, means) for at, (design, run) in enumerate(runs))
    if (first := next(jobs, None)) is None:
        return []
    load_with_notice(first.engine.load)  # workers on this machine then find it compiled
    jobs, kept, total = chain([first], jobs), dict[int, T](), first.run.n * count

    def finish(job: _Job) -> None:
        kept[job.position] = keep(job.design, job.run, job.engine)

    with progress_bar(total, doing) as bar:
        if remote is None and not first.engine.is_compiled:  # threads would not help
            never = np.zeros(1, np.bool_)
            for job in jobs:
                for index in range(job.run.n):
                    job.engine.play(range(index, index + 1), never)
                    bar.update()
                finish(job)
        elif remote is None and plays_itself(threads):
            for job in jobs:
                job.engine.play(range(job.run.n), np.zeros(1, np.bool_))
                bar.update(job.run.n)
                finish(job)
        else:
            scheduler = _Scheduler(remote, threads or core_count(), total, first.engine.effort)
            scheduler.play(jobs, bar.update, finish)
    return [kept[position] for position in range(count)]


def _trained(runs: Iterator[tuple[Design, Run]], means: Means) -> Iterable[tuple[Design, Run]]:
    def trained(design: Design, run: Run, means: Means) -> tuple[Design, Run]:
        return design, replace(run, bots=engine_for(design, replace(run, n=1)).train(means))

    design, run = first = next(runs)
    if not engine_for(design, replace(run, n=1)).effort.training_seconds:
        return chain([first], runs)
    return train_all([partial(trained, *each) for each in (first, *runs)], design, means)


def _job(position: int, design: Design, run: Run, means: Means) -> _Job:
    engine = engine_for(design, run)
    return _Job(position, design, replace(run, bots=engine.train(means)), engine, run.n)


class _Scheduler:
    """Cuts jobs into pieces, and keeps the executor, or else some threads, supplied with them."""

    def __init__(self, remote: RemoteExecutor | None, threads: int, total: int, effort: Effort):
        self._remote, self._threads, self._unsent = remote, threads, total
        self._pool, self._stop = ThreadPoolExecutor(threads), np.zeros(1, np.bool_)
        if remote is None:
            self._most_running = threads  # until the first piece shows what size they should be
            self._size = FIRST_PIECE_SECONDS / effort.seconds
        else:
            self._most_running = MOST_REMOTE_PIECES
            self._size = min(REMOTE_PIECE_SECONDS / effort.seconds, total / FEWEST_REMOTE_PIECES)

    def play(
        self, jobs: Iterator[_Job], advance: Callable[[int], object], finish: Callable[[_Job], None]
    ) -> None:
        pieces, running = self._pieces(jobs), dict[Future[Any], tuple[_Job, range]]()
        # This thread plays nothing, so an interrupt reaches it, and then the simulator, at once.
        with interrupts_held(lambda: self._stop.fill(True)), self._pool:
            try:
                while not self._stop[0]:
                    for job, piece in islice(pieces, self._most_running - len(running)):
                        running[self._send(job, piece)] = job, piece
                    if not running:
                        return
                    is_supplied = len(running) > self._threads and self._unsent > 0
                    wait_briefly(running, has_time=is_supplied)
                    advance(0)
                    # `wait` passes over a future that was cancelled before it began.
                    for future in [future for future in running if future.done()]:
                        job, piece = running.pop(future)
                        self._receive(future, job, piece)
                        advance(len(piece))
                        if not job.unplayed and not self._stop[0]:  # else it may be cut short
                            finish(job)
            finally:
                self._stop[0] = True
                for future in running:
                    future.cancel()
        raise KeyboardInterrupt  # the program's own handler let the interrupt pass

    def _pieces(self, jobs: Iterator[_Job]) -> Iterator[tuple[_Job, range]]:
        for job in jobs:
            rest = range(job.run.n)
            while rest:
                size = max(1, int(self._size))
                if self._remote is None:  # smaller towards the end, so that threads finish together
                    size = min(size, LARGEST_PIECE, -(-self._unsent // self._threads))
                piece, rest = rest[:size], rest[size:]
                self._unsent -= len(piece)
                yield job, piece

    def _send(self, job: _Job, piece: range) -> Future[Any]:
        if self._remote is None:
            return self._pool.submit(self._play_timed, job.engine, piece)
        start = job.run.start + piece.start
        return self._remote.send(
            play_piece, job.design, replace(job.run, n=len(piece), start=start)
        )

    def _play_timed(self, engine: Engine, piece: range) -> None:
        began = perf_counter()
        engine.play(piece, self._stop)
        self._size = len(piece) * min(MOST_GROWTH, PIECE_SECONDS / (perf_counter() - began + 1e-6))
        self._most_running = PIECES_PER_THREAD * self._threads

    def _receive(self, future: Future[Any], job: _Job, piece: range) -> None:
        if self._remote is None:
            future.result()
        else:
            job.engine.recording.merge(self._remote.receive(future), piece.start)
        job.unplayed -= len(piece)
