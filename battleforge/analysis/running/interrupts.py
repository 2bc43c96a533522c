"""Putting off an interrupt until it is safe.

Python raises `KeyboardInterrupt` between any two steps. Amid waiting for a thread, that can leave
a lock held for good, and amid showing progress, half of a message sent to the notebook.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_held(on_interrupt: Callable[[], object] = lambda: None) -> Iterator[None]:
    """`on_interrupt` is called at once, and should bring the block to its end."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    was_interrupted = False

    def hold(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        on_interrupt()

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if was_interrupted:
            usual(signal.SIGINT, None)
