"""`simulate`: many matches of one design, shared among threads."""

import os
import threading
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from time import perf_counter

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
CHUNK_SECONDS = 0.05  # long enough to hide Python's share, short enough to move the progress bar
LARGEST_CHUNK = 2_048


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

    `bots` is `"greedy"`, `"random"`, `"search"` (stronger, and far slower; not for dungeons), a
    function `(match, rng) -> action`, or a dict of these by team. The teams take turns to begin,
    unless the design fixes who does. Built-in tactics bots run on `threads` cores, by default all;
    all else runs on one. `units=False` leaves out the table of units, cards or raids, which saves
    most of the memory, and `progress=False` hides the progress bar.
    """
    run = Run(whole_number("n", n, 1, MAX_MATCHES), checked_seed(seed), bots, bool(units))
    threads = core_count() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    return carry_out(design, run, threads, "Simulating" if progress else "")


def carry_out(design: Design, run: Run, threads: int, doing: str) -> Results:
    """`doing` labels the progress bar. Without it there is none."""
    engine = engine_for(design, run)
    load_with_notice(engine.load)
    if engine.is_compiled:
        _play_on_threads(engine, run.n, threads, doing)
    else:
        _play_here(engine, run.n, doing)
    return Results(design, run, engine)


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _play_here(engine: Engine, n: int, doing: str) -> None:
    never = np.zeros(1, np.bool_)
    with progress_bar(n, doing) as bar:
        for index in range(n):
            engine.play(range(index, index + 1), never)
            bar.update()


def _play_on_threads(engine: Engine, n: int, threads: int, doing: str) -> None:
    stop, lock = np.zeros(1, np.bool_), threading.Lock()
    claimed, played = 0, [0] * threads

    def claim(size: int) -> range:
        """Chunks shrink towards the end, so that the threads finish together."""
        nonlocal claimed
        with lock:
            start = claimed
            claimed += min(size, -(-(n - start) // threads))
            return range(start, claimed)

    def work(worker: int) -> None:
        size = 2
        while not stop[0] and (chunk := claim(size)):
            began = perf_counter()
            engine.play(chunk, stop)
            played[worker] += 0 if stop[0] else len(chunk)
            fitting = len(chunk) * CHUNK_SECONDS / max(perf_counter() - began, 1e-6)
            size = max(1, min(LARGEST_CHUNK, 16 * len(chunk), int(fitting)))

    # This thread only waits, so an interrupt reaches it at once, and `stop` reaches the kernel.
    with (
        interrupts_held(lambda: stop.fill(True)),
        progress_bar(n, doing) as bar,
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
