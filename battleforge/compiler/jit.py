"""How a simulator's functions are compiled and cached."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from battleforge.compiler.pipeline import Pipeline, once_only
from battleforge.compiler.sources import source_files

F = TypeVar("F", bound=Callable[..., Any])

# A match allocates nothing, so reference counting (`_nrt`) would only cost time, and would make
# threads contend for the counts of the arrays that they share.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": Pipeline,
}

# A process that is forked in the middle of a compile would inherit the lock, but not the thread
# that could release it. So a fork waits for the compile, and the child inherits its result.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


@contextmanager
def compiling() -> Iterator[None]:
    """Holds numba's lock, and sets `NUMBA_DISABLE_JIT` aside: this code cannot run as Python."""
    with global_compiler_lock:
        is_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = is_disabled


@compiling()
def _inner(function: F, is_inlined: bool) -> F:
    # Left unset, `forceinline` would be inherited from whichever function called this one first.
    options = {"no_cpython_wrapper": True, "forceinline": is_inlined, **_OPTIONS}
    return cast(F, once_only(numba.njit(function, **options)))


def compiled(function: F) -> F:
    """A function that only other compiled functions call."""
    return _inner(function, is_inlined=False)


def inlined(function: F) -> F:
    """Like `compiled`, for a function so small that calling it would cost more than running it."""
    return _inner(function, is_inlined=True)


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """A cache that is rebuilt if it is damaged.

    numba's own first imports all that it can compile, which takes longer than the loading.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise almost anything
            with suppress(OSError):
                self.flush()  # saving reads the index again
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(Exception):  # on a full disk, say; this process can go on without a cache
            super().save_overload(signature, data)


@compiling()
def entry_point(function: F) -> F:
    """A function that Python calls. It releases the GIL, and is cached on disk."""
    # numba watches only this function's own file. It names the cache after the function, so a
    # digest in the name makes an edit to any of the sources rebuild it.
    sources = b"".join(file.read_bytes() for file in source_files(function.__module__))
    function.__qualname__ += f"_{hashlib.sha256(sources).hexdigest()[:12]}"
    function.__qualname__ += "_checked" if numba.config.BOUNDSCHECK else ""
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    dispatcher.compile = compiling()(dispatcher.compile)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = _QuickCache(function)
    return cast(F, dispatcher)
