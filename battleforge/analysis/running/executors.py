"""Sending pieces of a run to a `concurrent.futures` executor or a Dask cluster."""

import math
import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

import numpy as np

from battleforge.analysis.engines.engine import Run, engine_for
from battleforge.analysis.engines.recording import Recording
from battleforge.analysis.running.waiting import Stop, wait_for_all
from battleforge.core.errors import UsageError, WorkerError
from battleforge.core.protocols import Design
from battleforge.core.text.words import shown

P = TypeVar("P")
T = TypeVar("T")

SERIAL_SHARE = 0.05  # of a job that is cut into pieces: what this machine does, while workers wait


class Cluster(Protocol):
    """A Dask `Client`, which is not imported, since it is an extra."""

    def get_executor(self, **options: Any) -> Any: ...


Workers = Executor | Cluster


def require_workers(workers: object) -> None:
    is_known = isinstance(workers, Executor | None) or hasattr(workers, "get_executor")
    if not is_known or isinstance(workers, type):
        raise UsageError(
            "executor must be a concurrent.futures executor, such as ProcessPoolExecutor(), or a "
            f"Dask Client, not {shown(workers)}."
        )


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def plays_itself(threads: int | None) -> bool:
    """Whether this thread needs no other. The main one must stay free for an interrupt."""
    return threads == 1 and threading.current_thread() is not threading.main_thread()


class RemoteExecutor:
    def __init__(self, workers: Workers) -> None:
        require_workers(workers)
        # Left pure, Dask would take two like pieces for one, even with a bot that has a memory.
        self._executor: Executor = (
            workers if isinstance(workers, Executor) else workers.get_executor(pure=False)
        )
        self._workers = workers

    @cached_property
    def width(self) -> int:
        """How many pieces it plays at once. That sways only how the work is cut."""
        if not hasattr(self._workers, "nthreads"):
            return getattr(self._workers, "_max_workers", 0) or core_count()
        try:
            return sum(self._workers.nthreads().values()) or core_count()  # it may yet grow
        except Exception as error:
            raise _stopped(error) from error

    def is_quicker_whole(self, jobs: int, most_pieces: float = math.inf) -> bool:
        """Whether to give each job to one worker, and not cut each in turn into pieces."""
        in_pieces = 1 / min(self.width, most_pieces) + SERIAL_SHARE
        return jobs > 1 and math.ceil(jobs / self.width) <= jobs * in_pieces

    def call(self, play: Callable[[Design, P], T], design: Design, piece: P, stop: Stop) -> T:
        future = self.send(play, design, piece)
        wait_for_all([future], stop)
        return self.receive(future)

    def send(self, play: Callable[[Design, P], T], design: Design, piece: P) -> Future[T]:
        if isinstance(self._executor, ThreadPoolExecutor):
            task: tuple[Any, ...] = (play, design, piece)
        else:
            task = (_unpack_and_play, _packed(play, design, piece), release())
        try:
            return self._executor.submit(*task)
        except Exception as error:  # each kind of executor has its own, once it is closed
            raise _stopped(error) from error

    def receive(self, future: Future[T]) -> T:
        try:
            return future.result()
        except Exception as error:
            is_from_dask = type(error).__module__.partition(".")[0] == "distributed"
            if is_from_dask or isinstance(error, BrokenExecutor | CancelledError):
                raise _stopped(error) from error
            raise  # a bot's own, say


def _stopped(error: Exception) -> WorkerError:
    kind, advice = type(error).__name__, "leave out executor= to play on this machine."
    if kind in ("KilledWorker", "BrokenProcessPool"):
        return WorkerError(
            "The executor has stopped playing, because a worker died. It may have run out of "
            "memory, or a bot or a registered function may have ended its process. Start a new "
            f"executor, or {advice}"
        )
    why = "its work was cancelled" if isinstance(error, CancelledError) else str(error) or kind
    return WorkerError(f"The executor has stopped ({why}). Start a new one, or {advice}")


@cache
def release() -> str:
    return version("battleforge")


def _packed(play: object, design: Design, piece: object) -> bytes:
    """Unlike pickle, cloudpickle carries a function that was defined in a notebook."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps((play, design, piece)))
    except Exception as error:
        raise UsageError(
            f"{design.id} cannot be sent to the executor: {error}. A bot or a registered function "
            "may not use an open file, a lock or a widget. Remove that, or leave out executor=."
        ) from error


def _unpack_and_play(packed: bytes, sender: str) -> Any:
    import cloudpickle

    if sender != release():
        raise WorkerError(
            f"A worker has BattleForge {release()}, and this machine has {sender}. Their bots may "
            "differ, so install the same release on both."
        )
    try:
        play, design, piece = cloudpickle.loads(packed)
    except ImportError as error:
        raise WorkerError(
            f"A worker lacks a module that a bot or a registered function needs: {error}. "
            "Install it on the workers, or define the function in the notebook."
        ) from None
    return play(design, piece)


def play_piece(design: Design, piece: Run) -> Recording:
    engine = engine_for(design, piece)
    engine.load()
    engine.play(range(piece.n), np.zeros(1, np.bool_))
    return engine.recording
