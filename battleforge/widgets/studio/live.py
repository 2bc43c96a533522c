"""Keeps a simulation running for whichever design is current. It holds no widget."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from battleforge.analysis.running.forecast import FIRST_MATCHES, Forecast, Reading
from battleforge.analysis.running.progress import SLOW_LOAD_SECONDS
from battleforge.analysis.training.trainer import train_quietly
from battleforge.core.protocols import Design, has_player, unlabelled
from battleforge.widgets.parts import in_background, start_task

POLL_SECONDS = 0.015
YIELD_SECONDS = 0.002  # between pieces of work on this thread, for the page's messages
READING_SECONDS = 0.3  # between readings, once the first are shown
FEWEST_MATCHES = 100  # fewer than this are shown only if they are slow to come
PAUSE_SECONDS = 1.0  # with no edit, after the first figures are in, before bots are trained
PAUSE_VARIABLE = "BATTLEFORGE_TRAIN_AFTER"


def pause_seconds() -> float:
    with suppress(KeyError, ValueError):
        return max(0, float(os.environ[PAUSE_VARIABLE]))
    return PAUSE_SECONDS


class LiveSimulation:
    """`reading` is of the design last given to `follow`, or None. It uses only one thread.

    `trained_reading` is that of the bots trained for it, once they have played all their matches.
    """

    def __init__(self, opened: Design, on_update: Callable[[], None]) -> None:
        self.reading: Reading | None = None
        self.opened_reading: Reading | None = None
        self.trained_reading: Reading | None = None
        self.training_error: Exception | None = None
        self.is_compiling = self.is_training = self.is_too_slow = False
        self._is_shown = asyncio.Event()  # a notebook that runs with no page trains nothing
        self._opened, self._on_update = opened, on_update
        self._design: Design | None = None
        self._forecast: Forecast | None = None
        self._opened_forecast: Forecast | None = None
        self._task: asyncio.Task[None] | None = None
        self._training: asyncio.Task[None] | None = None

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
            if self._forecast is not None and has_player(design):
                self._training = start_task(partial(self._train, task, self._forecast))

    def set_shown(self, is_shown: bool) -> None:
        if is_shown:
            self._is_shown.set()
        else:
            self._is_shown.clear()
            self.stop()

    def stop(self) -> None:
        """Until the next `follow`."""
        self._drop()
        if self._opened_forecast is not None and not self._opened_forecast.is_finished:
            self._opened_forecast.cancel()
            self._opened_forecast = None

    def _drop(self) -> None:
        for task in filter(None, (self._task, self._training)):
            task.cancel()
        if self._forecast is not None and self._forecast is not self._opened_forecast:
            self._forecast.cancel()
        self._task = self._forecast = self._design = self.reading = None
        self._training = self.trained_reading = self.training_error = None
        self.is_training = self.is_too_slow = False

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

    async def _train(self, first_figures: "asyncio.Task[None]", first: Forecast) -> None:
        await first_figures
        if first.error is not None:
            return
        if first.was_cut_short:  # training plays many times as many matches
            self.is_too_slow = True
            self._on_update()
            return
        await self._is_shown.wait()
        await asyncio.sleep(pause_seconds())
        self.is_training = True
        self._on_update()
        try:
            self.trained_reading = await _trained_reading(first.design)
        except Exception as error:  # in a task, it would show nowhere
            self.training_error = error
        self.is_training = False
        self._on_update()

    def _has_passed_mark(self, forecast: Forecast) -> bool:
        shown = len(self.reading.matches) if self.reading else 0
        return any(shown < mark <= forecast.played for mark in (FEWEST_MATCHES, FIRST_MATCHES))


async def _trained_reading(design: Design) -> Reading | None:
    training = await in_background(partial(train_quietly, design), unlabelled(design))
    assert training is not None  # it is stopped only along with this task
    forecast = Forecast(design, training)
    try:
        while not forecast.is_finished:
            await asyncio.sleep(YIELD_SECONDS if forecast.work_here() else POLL_SECONDS)
        reading = forecast.reading()
    finally:
        forecast.cancel()
    if forecast.error is not None:
        raise forecast.error
    return reading
