"""Keeps a simulation running for whichever design is current. It holds no widget."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from operator import call

from battleforge.analysis.running.forecast import FIRST_MATCHES, Forecast, Reading
from battleforge.analysis.running.processes import Elsewhere
from battleforge.analysis.running.waiting import Stop
from battleforge.analysis.training.trainer import train_quietly
from battleforge.analysis.training.training import Training
from battleforge.core.protocols import Design, has_player, unlabelled
from battleforge.widgets.parts import has_event_loop, in_background, telling_of_compiles

EARLY_SECONDS = 0.2  # a figure that is rough, and about to be replaced, is not worth drawing sooner
READING_SECONDS = 0.3  # between readings, once the first are shown
PAUSE_SECONDS = 1.0  # with no edit, after the first figures are in, before bots are trained
PAUSE_VARIABLE = "BATTLEFORGE_TRAIN_AFTER"


def pause_seconds() -> float:
    with suppress(KeyError, ValueError):
        return max(0, float(os.environ[PAUSE_VARIABLE]))
    return PAUSE_SECONDS


class LiveSimulation:
    """`reading` is of the design last given to `follow`, or None.

    `trained_reading` is that of the bots trained for it, once they have played all their matches.
    """

    def __init__(self, opened: Design, on_update: Callable[[], None]) -> None:
        self.reading: Reading | None = None
        self.opened_reading: Reading | None = None
        self.trained_reading: Reading | None = None
        self.training_error: Exception | None = None
        self.is_training = self.is_too_slow = False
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
        if not is_settled or design.validate() or not has_event_loop():
            return
        marks, self._design = _Marks(), design
        if self._opened_forecast is None and not self._opened.validate():
            self._opened_forecast = Forecast(self._opened)
        if opened := self._opened_forecast:
            opened.on_mark = marks
        forecast = opened if opened and design == self._opened else Forecast(design, on_mark=marks)
        self._forecast = forecast
        self._task = asyncio.create_task(self._watch(forecast, opened, marks))
        if has_player(design):
            self._training = asyncio.create_task(self._train(self._task, forecast))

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

    async def _watch(self, forecast: Forecast, opened: Forecast | None, marks: "_Marks") -> None:
        wait = EARLY_SECONDS
        while True:
            if not forecast.is_finished or (opened and not opened.is_finished):
                await marks.wait(wait)
            is_near = FIRST_MATCHES / 2 < forecast.played < FIRST_MATCHES
            if is_near and not (self.reading or forecast.is_finished):
                await marks.wait(wait)  # the rest will come sooner than these did
            is_over = forecast.is_finished and (opened is None or opened.is_finished)
            readings = await asyncio.to_thread(_readings, forecast, opened)
            self.reading, self.opened_reading = readings
            self._on_update()
            if is_over:
                return
            wait = READING_SECONDS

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
            self.trained_reading = await telling_of_compiles(
                _trained_reading(first), self._on_update
            )
        except Exception as error:  # in a task, it would show nowhere
            self.training_error = error
        self.is_training = False
        self._on_update()


class _Marks:
    """Lets a forecast's threads wake a task."""

    def __init__(self) -> None:
        self._loop, self._passed = asyncio.get_running_loop(), asyncio.Event()

    def __call__(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._passed.set)

    async def wait(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._passed.wait()
        self._passed.clear()


def _readings(forecast: Forecast, opened: Forecast | None) -> tuple[Reading | None, Reading | None]:
    return forecast.reading(), opened.reading() if opened else None


async def _trained_reading(first: Forecast) -> Reading | None:
    design, marks = first.design, _Marks()

    def train(stop: Stop) -> Training | None:
        return train_quietly(design, stop, Elsewhere(stop).call if first.is_in_python else call)

    training = await in_background(train, unlabelled(design))
    assert training is not None  # it is stopped only along with this task
    forecast = Forecast(design, training, marks)
    try:
        while not forecast.is_finished:
            await marks.wait()
        reading = await asyncio.to_thread(forecast.reading)
    finally:
        forecast.cancel()
    if forecast.error is not None:
        raise forecast.error
    return reading
