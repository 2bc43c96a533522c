"""Keeping Python's garbage collector out of the way of work that makes many objects."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing, say, makes millions of objects to keep, which it would walk repeatedly."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def imported(module: str) -> ModuleType:
    """A module of this package. All that it makes is kept, so the collector need not look."""
    name = f"battleforge.{module}"
    is_new = name not in sys.modules
    with collector_paused():
        found = import_module(name)
        if is_new and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # into the oldest generation
    return found
