"""The threads that work while a designer edits. All editors share them, one for each core."""

import atexit
import os
import sys
import threading
from contextlib import suppress
from typing import Protocol

from battleforge.analysis.running.scheduler import core_count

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
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        atexit.register(self._finish)

    def submit(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            while len(self._threads) < core_count():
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


THREADS = SharedThreads()
