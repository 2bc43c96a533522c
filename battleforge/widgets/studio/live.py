"""Keeps a simulation running for whichever design is current. It holds no widget."""

import asyncio
from collections.abc import Callable
from time import monotonic

from battleforge.analysis.running.forecast import FIRST_MATCHES, Forecast, Reading
from battleforge.analysis.running.progress import SLOW_LOAD_SECONDS
from battleforge.core.protocols import Design
from battleforge.widgets.parts import start_task

POLL_SECONDS = 0.015
YIELD_SECONDS = 0.002  # between pieces of work on this thread, for the page's messages
READING_SECONDS = 0.3  # between readings, once the first are shown
FEWEST_MATCHES = 100  # fewer than this are shown only if they are slow to come


class LiveSimulation:
    """`reading` is of the design last given to `follow`, or None. It uses only one thread."""

    def __init__(self, opened: Design, on_update: Callable[[], None]) -> None:
        self.reading: Reading | None = None
        self.opened_reading: Reading | None = None
        self.is_compiling = False
        self._opened, self._on_update = opened, on_update
        self._design: Design | None = None
        self._forecast: Forecast | None = None
        self._opened_forecast: Forecast | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def error(self) -> Exception | None:
        return self._forecast.error if self._forecast else None

    def compare_with(self, opened: Design) -> None:
        if opened is not self._opened:
            self.stop()
            self._opened, self._opened_forecast, self.opened_reading = opened, None, None

    def follow(self, design: Design, is_settled: bool = True) -> None:
        """A design that is invalid, or not settled yet, only stops the run of the one before."""
        if design is self._design or design == self._design:
            return
        self._drop()
        if is_settled and not design.validate() and (task := start_task(self._watch)):
            self._task, self._design = task, design
            if self._opened_forecast is None and not self._opened.validate():
                self._opened_forecast = Forecast(self._opened)
            self._forecast = self._opened_forecast if design == self._opened else Forecast(design)

    def stop(self) -> None:
        """Until the next `follow`."""
        self._drop()
        if self._opened_forecast is not None and not self._opened_forecast.is_finished:
            self._opened_forecast.cancel()
            self._opened_forecast = None

    def _drop(self) -> None:
        if self._task is not None:
            self._task.cancel()
        if self._forecast is not None and self._forecast is not self._opened_forecast:
            self._forecast.cancel()
        self._task = self._forecast = self._design = self.reading = None

    async def _watch(self) -> None:
        forecast, opened = self._forecast, self._opened_forecast
        assert forecast is not None
        last_update = started = monotonic()
        while True:
            is_over = forecast.is_finished and (opened is None or opened.is_finished)
            if (
                is_over
                or self._has_passed_mark(forecast)
                or monotonic() - last_update > READING_SECONDS
            ):
                is_slow = monotonic() - started > SLOW_LOAD_SECONDS
                self.is_compiling = is_slow and not forecast.is_set_up
                self.reading = forecast.reading()
                self.opened_reading = opened.reading() if opened else None
                self._on_update()
                last_update = monotonic()
            if is_over:
                return
            # The opened design's figures are only for comparison, so they get less of the time.
            behind = opened is not None and 4 * opened.played < forecast.played
            turns = [opened, forecast] if behind else [forecast, opened]
            has_worked = any(each.work_here() for each in turns if each is not None)
            await asyncio.sleep(YIELD_SECONDS if has_worked else POLL_SECONDS)

    def _has_passed_mark(self, forecast: Forecast) -> bool:
        shown = len(self.reading.matches) if self.reading else 0
        return any(shown < mark <= forecast.played for mark in (FEWEST_MATCHES, FIRST_MATCHES))
