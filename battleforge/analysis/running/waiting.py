"""Waiting for threads and workers, and doing other work meanwhile."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from numpy.typing import NDArray

from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.analysis.running.progress import POLL_SECONDS

T = TypeVar("T")
Stop = NDArray[Any]  # `stop[0]` is set to abandon the work

_postponed: ContextVar[deque[Callable[[], object]] | None] = ContextVar("postponed", default=None)


class StoppedError(Exception):
    """Whoever asked for the work wants it no longer."""


@contextmanager
def using_waits() -> Iterator[None]:
    """Within it, this thread does what `meanwhile` is given, whenever it waits for matches."""
    token = _postponed.set(deque())
    try:
        yield
    finally:
        _postponed.reset(token)


def meanwhile(work: Callable[[], object]) -> None:
    """For brief work that keeps its result. It may never be called, so ask for that as usual."""
    if (postponed := _postponed.get()) is not None:
        postponed.append(work)


def wait_briefly(futures: Collection[Future[Any]], has_time: bool = True) -> None:
    """Until one is done, or a moment has passed."""
    if has_time and (postponed := _postponed.get()):
        with suppress(Exception):  # it will be raised again where the result is needed
            postponed.popleft()()
    else:
        wait(futures, POLL_SECONDS, FIRST_COMPLETED)


def wait_for_all(futures: Collection[Future[Any]], stop: Stop) -> None:
    while not (stop[0] or all(future.done() for future in futures)):
        wait(futures, POLL_SECONDS)
    if stop[0]:
        for future in futures:
            future.cancel()
        raise StoppedError


def at_once(
    tasks: Sequence[Callable[[], T]], threads: int, stop: Stop, show: Callable[[int], object]
) -> list[T]:
    """For tasks that mostly wait. `show` is told, now and then, how many are done."""
    with interrupts_held(lambda: stop.fill(True)), ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(task) for task in tasks]
        waiting, running = deque(futures), list[Future[T]]()
        try:
            while (running or waiting) and not stop[0]:
                running += [waiting.popleft() for _ in range(threads - len(running)) if waiting]
                wait_briefly(running)
                for done in [future for future in running if future.done()]:
                    running.remove(done)
                    done.result()
                show(len(futures) - len(waiting) - len(running))
        finally:
            pool.shutdown(cancel_futures=True)
    if stop[0]:
        raise StoppedError
    return [future.result() for future in futures]
