"""Playing one run on this machine: shared among threads if it is compiled, and else in this one."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from time import perf_counter

import numpy as np

from battleforge.analysis.engines.engine import Engine
from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.analysis.running.progress import POLL_SECONDS, progress_bar

CHUNK_SECONDS = 0.05  # long enough to hide Python's share, short enough to move the progress bar
LARGEST_CHUNK = 2_048


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_here(engine: Engine, n: int, advance: Callable[[], object]) -> None:
    never = np.zeros(1, np.bool_)
    for index in range(n):
        engine.play(range(index, index + 1), never)
        advance()


def play_on_threads(engine: Engine, n: int, threads: int, doing: str) -> None:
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
