"""The threads that work while a designer edits or plays. All widgets share them."""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import ClassVar, Generic, Protocol, TypeVar

import numpy as np

from battleforge.analysis.running.executors import core_count
from battleforge.analysis.running.waiting import Stop

T = TypeVar("T")

MOST_LONG_JOBS = 4
NICENESS = 10  # so that the page, and a designer's own cells, come first
EXIT_TIMEOUT_SECONDS = 2.0


class Job(Protocol):
    @property
    def urgency(self) -> tuple[float, ...]: ...
    @property
    def needs_threads(self) -> bool: ...
    def claim(self) -> range | None:
        """The next piece of work, if there is one now. Only one thread calls this at a time."""

    def work(self, piece: range) -> None: ...
    def cancel(self) -> None: ...


class SharedThreads:
    def __init__(self, count: Callable[[], int]) -> None:
        self._count = count
        self._jobs: list[Job] = []
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        atexit.register(self._finish)

    def submit(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            while len(self._threads) < self._count():
                thread = threading.Thread(target=self._serve, name="battleforge-live", daemon=True)
                self._threads.append(thread)
                thread.start()
            self._changed.notify_all()

    def _serve(self) -> None:
        if sys.platform == "linux":  # elsewhere this would slow the whole process
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
        while claimed := self._next_piece():
            claimed[0].work(claimed[1])

    def _next_piece(self) -> tuple[Job, range] | None:
        """Waits for work. With no job left, the thread ends."""
        with self._changed:
            self._changed.notify_all()  # the piece just done may have opened the way to others
            while jobs := [job for job in self._jobs if job.needs_threads]:
                self._jobs = jobs
                for job in sorted(jobs, key=lambda each: each.urgency, reverse=True):
                    if (piece := job.claim()) is not None:
                        return job, piece
                self._changed.wait()
            self._jobs = []
            self._threads.remove(threading.current_thread())
            return None

    def _finish(self) -> None:
        """Compiled code must not be running while Python shuts down."""
        with self._changed:
            threads = list(self._threads)
            for job in self._jobs:
                job.cancel()
        for thread in threads:
            thread.join(EXIT_TIMEOUT_SECONDS)


def on_own_thread(call: Callable[[], T]) -> Future[T]:
    """For a call that may wait for a compile, and so must not hold one of the shared threads."""
    future = Future[T]()
    threading.Thread(target=_fulfil, args=(future, call), daemon=True).start()
    return future


def _fulfil(future: Future[T], call: Callable[[], T]) -> None:
    try:
        if future.set_running_or_notify_cancel():
            future.set_result(call())
    except Exception as error:
        future.set_exception(error)


THREADS = SharedThreads(core_count)
# Apart from those, so that a forecast never waits for a training to end.
_LONG_THREADS = SharedThreads(lambda: MOST_LONG_JOBS)


class LongJob(Generic[T]):
    """One call, such as a training. Those with the same `key` take turns, so as to share work."""

    _busy: ClassVar[set[Hashable]] = set()
    urgency = ()

    def __init__(self, call: Callable[[Stop], T], key: Hashable = None) -> None:
        self._call, self._key = call, self if key is None else key
        self._stop = np.zeros(1, np.bool_)
        self._is_claimed = False
        self.future = Future[T]()
        _LONG_THREADS.submit(self)

    @property
    def needs_threads(self) -> bool:
        return not (self.future.done() or self._stop[0])

    def claim(self) -> range | None:
        if self._is_claimed or self._key in self._busy:
            return None
        self._is_claimed = True
        self._busy.add(self._key)
        return range(1)

    def work(self, piece: range) -> None:
        try:
            _fulfil(self.future, lambda: self._call(self._stop))
        finally:
            self._busy.discard(self._key)

    def cancel(self) -> None:
        self._stop[0] = True
        self.future.cancel()
