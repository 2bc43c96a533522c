"""`simulate`: many matches of one design, shared among threads."""

import os
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np

from battleforge.analysis.engine import DEFAULT_BOT, Engine, Run, engine_for
from battleforge.analysis.interrupts import interrupts_held
from battleforge.analysis.progress import POLL_SECONDS, load_with_notice, progress_bar
from battleforge.analysis.results import Results
from battleforge.core.dice import checked_seed, whole_number
from battleforge.core.protocols import Bots, Design

DEFAULT_MATCHES = 2_000
MAX_MATCHES = 50_000_000
MAX_THREADS = 1_024
LARGEST_CHUNK = 256  # long enough to hide Python's share, short enough to move the progress bar


def simulate(
    design: Design,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    threads: int | None = None,
    units: bool = True,
    progress: bool = True,
) -> Results:
    """Let bots play `n` matches of a design. The same `seed` always gives the same results.

    `bots` is `"greedy"`, `"random"`, a function `(match, rng) -> action`, or a dict of these by
    team. The teams take turns to begin, unless the design fixes who does. Built-in bots run on
    `threads` cores, by default all; functions run on one. `units=False` leaves out the table of
    units, cards or raids, which saves most of the memory, and `progress=False` hides the progress
    bar. Encounters also have the bot `"search"`; they and dungeons run on one core.
    """
    run = Run(whole_number("n", n, 1, MAX_MATCHES), checked_seed(seed), bots, bool(units))
    threads = core_count() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    engine = engine_for(design, run)
    load_with_notice(engine.load)
    if engine.is_compiled:
        _play_on_threads(engine, run.n, threads, progress)
    else:
        _play_here(engine, run.n, progress)
    return Results(design, run, engine)


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _play_here(engine: Engine, n: int, progress: bool) -> None:
    never = np.zeros(1, np.bool_)
    with progress_bar(n, progress) as bar:
        for index in range(n):
            engine.play(range(index, index + 1), never)
            bar.update()


def _play_on_threads(engine: Engine, n: int, threads: int, progress: bool) -> None:
    size = max(1, min(LARGEST_CHUNK, n // (threads * 8)))
    starts, stop = iter(range(0, n, size)), np.zeros(1, np.bool_)
    played = [0] * threads

    def work(worker: int) -> None:
        for start in starts:
            if stop[0]:
                return
            chunk = range(start, min(n, start + size))
            engine.play(chunk, stop)
            played[worker] += 0 if stop[0] else len(chunk)

    # This thread only waits, so an interrupt reaches it at once, and `stop` reaches the kernel.
    with (
        interrupts_held(lambda: stop.fill(True)),
        progress_bar(n, progress) as bar,
        ThreadPoolExecutor(threads) as pool,
    ):
        try:
            running = {pool.submit(work, worker) for worker in range(min(threads, n))}
            while running:
                finished, running = wait(running, POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                bar.update(sum(played) - bar.n)
        finally:
            stop[0] = True
    if sum(played) < n:  # the program's own handler let the interrupt pass
        raise KeyboardInterrupt
