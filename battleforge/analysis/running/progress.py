"""Telling the user about long waits, in a notebook or a terminal, and leaving no trace after."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any

from tqdm import tqdm

from battleforge.analysis.running.interrupts import interrupts_held
from battleforge.compiler.cache import is_compiling

POLL_SECONDS = 0.1
QUIET_SECONDS = 1.0  # a run shorter than this shows no bar
COMPILE_TIME = "5 to 30 seconds"
COMPILING = f"Compiling the simulator for this kind of game. It happens once, in {COMPILE_TIME}."


class _NotebookLine:
    """A line of output that can be rewritten. tqdm's widget would leave stale text when saved."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython import display

        line = text.strip()
        if self._handle is None and line:
            # All the text comes as updates to an empty output, which notebook tests pass over.
            self._handle = display.display(display_id=True)  # type: ignore[no-untyped-call]
        if self._handle is not None:
            self._handle.update(
                {"text/html": f"<pre>{escape(line)}</pre>" if line else ""}, raw=True
            )

    def flush(self) -> None:
        """Each write is shown at once."""


class _Bar(tqdm):  # type: ignore[type-arg]
    refresh = interrupts_held()(tqdm.refresh)

    @interrupts_held()
    def close(self) -> None:
        was_shown = not self.disable
        super().close()
        if was_shown and (job := _job.get()) is not None:
            job.update(0)  # it has the line back


_job: ContextVar[Any] = ContextVar("job", default=None)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def progress_bar(total: int, doing: str, unit: str = "matches", **more: Any) -> "tqdm[Any]":
    options: dict[str, Any] = {"delay": QUIET_SECONDS}
    if _in_notebook():
        options |= {"file": _NotebookLine(), "ncols": 90}
    elif not sys.stderr.isatty():
        options |= {"mininterval": QUIET_SECONDS}  # a log keeps every update
    if (job := _job.get()) is not None:
        options |= {"file": job.fp, "delay": max(0, QUIET_SECONDS - job.format_dict["elapsed"])}
    return _Bar(
        desc=doing,
        total=total,
        unit=f" {unit}",
        miniters=0,
        position=0,  # a bar inside another would move the cursor, which only a terminal can
        leave=False,
        disable=not doing,
        **options | more,
    )


@contextmanager
def long_job(doing: str) -> Iterator[None]:
    """Work in many short stages. Their bars share its line, and it shows itself between them."""
    with progress_bar(0, doing, bar_format="{desc} [{elapsed}]", mininterval=0) as bar:
        token = _job.set(bar if doing else None)
        try:
            yield
        finally:
            _job.reset(token)


def load_with_notice(load: Callable[[], None]) -> None:
    """Call `load`, and say so if it has to compile.

    It gets a thread that an interrupt leaves running, so that the compile is not lost.
    """
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            load()
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    line, has_told = _NotebookLine() if _in_notebook() else sys.stderr, False
    threading.Thread(target=work, name="battleforge-compile", daemon=True).start()
    while not outcome.done():
        with interrupts_held():
            wait([outcome], POLL_SECONDS)
            if is_compiling() and not has_told:
                line.write(COMPILING + "\n")
                has_told = True
    line.write("")
    outcome.result()
