"""Background work in plain Python, done by other processes.

On a thread it would fight the page's callbacks for the interpreter. `ProcessPoolExecutor` will not
do: it cannot stop a call, it runs the main script again, and the kernel's Interrupt reaches it.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

import cloudpickle

from battleforge.analysis.running.background import NICENESS
from battleforge.analysis.running.waiting import Stop
from battleforge.core.errors import WorkerError

T = TypeVar("T")

MOST_IDLE = 4
GRACE_SECONDS = 0.5  # for a call that is no longer wanted to end, before its process is ended
SWITCH_SECONDS = 0.0002  # Python's own 5 ms would be lost at each message that a callback sends

# The designer's own modules are left off its path, since the notebook may have reloaded them.
_START = f"""
import sys
sys.path.insert(0, sys.argv[1])
import battleforge
del sys.path[0]
from {__name__} import serve
serve()
"""


class _Process:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[3])]
        self._popen = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._replies = SimpleQueue[bytes | None]()
        _listen(self._popen.stdout, self._replies, lambda: self._replies.put(None))

    @property
    def is_alive(self) -> bool:
        return self._popen.poll() is None

    def call(self, task: bytes, stop: Stop) -> bytes:
        with suppress(OSError):  # if it has ended, the listener says so
            _send(task, self._popen.stdin)
        while True:
            is_last_wait = stop[0]
            with suppress(Empty):
                reply = self._replies.get(timeout=GRACE_SECONDS)
                break
            if is_last_wait:
                self.end()
                raise CancelledError
        if reply is None:
            self.end()
            raise WorkerError(
                "The process that played the matches has ended. It may have run out of memory, "
                "or a registered function may have ended it."
            )
        return reply

    def end(self) -> None:
        self._popen.kill()
        with suppress(OSError), self._popen:  # this closes its pipes
            pass


_idle: list[_Process] = []
_lock = threading.Lock()


@atexit.register
def _end_idle(keep: int = 0) -> None:
    with _lock:
        spare, _idle[keep:] = _idle[keep:], []
    for process in spare:
        process.end()


def _idle_process() -> _Process:
    while True:
        with _lock:
            process = _idle.pop() if _idle else None
        if process is None or process.is_alive:
            return process or _Process()
        process.end()


class Elsewhere:
    """For a background thread, since `call` waits. Once `stop[0]` is set, it is cancelled.

    What cannot be sent, or fails there, is done on that thread after all. So a function may use a
    widget or a module of the designer's own, and its errors are raised as they always are.
    """

    def __init__(self, stop: Stop) -> None:
        self._stop, self.can_send = stop, True

    def call(self, task: Callable[[], T]) -> T:
        if self.can_send and (reply := _from_a_process(task, self._stop)):
            return cast(T, pickle.loads(reply))
        self.can_send = False
        with _switching_quickly():
            return task()


@contextmanager
def _switching_quickly() -> Iterator[None]:
    if (usual := sys.getswitchinterval()) <= SWITCH_SECONDS:  # another thread will put it back
        yield
        return
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def _from_a_process(task: Callable[[], object], stop: Stop) -> bytes:
    """The pickled result, or nothing if there is none."""
    try:
        packed, process = cloudpickle.dumps(task), _idle_process()
    except Exception:
        return b""
    reply = process.call(packed, stop)
    with _lock:
        _idle.append(process)
    _end_idle(keep=MOST_IDLE)
    return reply


def _send(message: bytes, pipe: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: Any, messages: "SimpleQueue[Any]", on_end: Callable[[], object]) -> None:
    def read() -> None:
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        on_end()

    threading.Thread(target=read, name="battleforge-listener", daemon=True).start()


def serve() -> None:
    """The other end. It lasts no longer than its input, even if a call never returns."""
    if hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
    replies, tasks = os.fdopen(os.dup(1), "wb"), SimpleQueue[bytes]()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a registered function may print
    _listen(sys.stdin.buffer, tasks, lambda: os._exit(0))
    while True:
        try:
            reply = cloudpickle.dumps(pickle.loads(tasks.get())())
        except Exception:
            reply = b""
        _send(reply, replies)
