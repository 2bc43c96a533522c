"""Playing the same run on many designs, in pieces, on this machine's cores or on an executor."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from battleforge.analysis.engines.engine import Engine, Run, engine_for
from battleforge.analysis.running.executors import RemoteExecutor, Workers
from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.analysis.running.progress import POLL_SECONDS, load_with_notice, progress_bar
from battleforge.analysis.running.threads import core_count, play_here
from battleforge.core.protocols import Design

T = TypeVar("T")

LOCAL_PIECE_SECONDS, REMOTE_PIECE_SECONDS = 0.2, 1.0
FEWEST_PIECES = 16  # so that even a short run is shared out
LOCAL_PIECES_PER_CORE, REMOTE_PIECES = 4, 256  # under way at once


@dataclass
class _Job:
    position: int
    design: Design
    run: Run
    engine: Engine
    unplayed: int


def play_all(
    designs: Sequence[Design],
    run: Run,
    executor: Workers | None,
    doing: str,
    keep: Callable[[Design, Run, Engine], T],
) -> list[T]:
    """What `keep` makes of each design's matches. The designs are all of one game.

    An engine is made only when its turn comes, and dropped when it is done.
    """
    return _play(((design, run) for design in designs), len(designs), executor, doing, keep)


def play_apart(
    designs: Iterable[Design],
    count: int,
    run: Run,
    executor: Workers | None,
    doing: str,
    keep: Callable[[Design, Run, Engine], T],
) -> list[T]:
    """As `play_all`, but each of `count` designs has seeds of its own, so that they share no luck.

    They may be made one by one, which then goes on while the earlier ones play.
    """
    runs = ((design, replace(run, start=at * run.n)) for at, design in enumerate(designs))
    return _play(runs, count, executor, doing, keep)


def _play(
    runs: Iterable[tuple[Design, Run]],
    count: int,
    executor: Workers | None,
    doing: str,
    keep: Callable[[Design, Run, Engine], T],
) -> list[T]:
    courier = None if executor is None else RemoteExecutor(executor)
    jobs: Iterator[_Job] = (
        _Job(position, design, run, engine_for(design, run), run.n)
        for position, (design, run) in enumerate(runs)
    )
    if (first := next(jobs, None)) is None:
        return []
    load_with_notice(first.engine.load)  # workers on this machine then find it compiled
    jobs, kept, n = chain([first], jobs), dict[int, T](), first.run.n

    def finish(job: _Job) -> None:
        kept[job.position] = keep(job.design, job.run, job.engine)

    with progress_bar(n * count, doing) as bar:
        if courier is None and not first.engine.is_compiled:
            for job in jobs:
                play_here(job.engine, n, bar.update)
                finish(job)
        else:
            seconds = LOCAL_PIECE_SECONDS if courier is None else REMOTE_PIECE_SECONDS
            most = min(seconds / first.engine.effort.seconds, n * count / FEWEST_PIECES)
            _share_out(_pieces(jobs, n, max(1, int(most))), courier, bar.update, finish)
    return [kept[position] for position in range(count)]


def _pieces(jobs: Iterator[_Job], n: int, size: int) -> Iterator[tuple[_Job, range]]:
    for job in jobs:
        for start in range(0, n, size):
            yield job, range(start, min(n, start + size))


def _share_out(
    pieces: Iterator[tuple[_Job, range]],
    courier: RemoteExecutor | None,
    advance: Callable[[int], object],
    finish: Callable[[_Job], None],
) -> None:
    stop = np.zeros(1, np.bool_)
    running: dict[Future[Any], tuple[_Job, range]] = {}
    room = LOCAL_PIECES_PER_CORE * core_count() if courier is None else REMOTE_PIECES

    def send(job: _Job, piece: range) -> Future[Any]:
        if courier is None:
            return pool.submit(job.engine.play, piece, stop)
        start = job.run.start + piece.start
        return courier.send(job.design, replace(job.run, n=len(piece), start=start))

    def receive(future: Future[Any]) -> None:
        job, piece = running.pop(future)
        if courier is None:
            future.result()
        else:
            job.engine.recording.take_in(courier.receive(future), piece.start)
        job.unplayed -= len(piece)
        advance(len(piece))
        if not job.unplayed and not stop[0]:  # an interrupt may have cut the piece short
            finish(job)

    def abandon() -> None:
        stop[0] = True
        for future in running:
            future.cancel()

    with ExitStack() as stack:
        stack.enter_context(interrupts_held(lambda: stop.fill(True)))
        pool = stack.enter_context(ThreadPoolExecutor(core_count()))
        stack.callback(abandon)
        while not stop[0]:
            for job, piece in islice(pieces, room - len(running)):
                running[send(job, piece)] = job, piece
            if not running:
                return
            wait(running, POLL_SECONDS, FIRST_COMPLETED)
            advance(0)
            # `wait` passes over a future that was cancelled before it began.
            for future in [future for future in running if future.done()]:
                receive(future)
    raise KeyboardInterrupt  # the program's own handler let the interrupt pass
