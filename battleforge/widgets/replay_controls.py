"""The controls of a replay: step, scrub and autoplay."""

import asyncio
from collections.abc import Callable
from functools import partial

from ipywidgets import HBox, VBox

from battleforge.widgets.controls import HTML, IntSlider
from battleforge.widgets.parts import Menu, UserInput, button, repeating, start_task, watch_views

STEP_SECONDS = 0.5
SPEEDS = (1, 2, 4)


class ReplayControls(VBox):  # type: ignore[misc]
    """It asks for a position with `on_seek`, and is told the present one with `show`."""

    def __init__(self, on_seek: Callable[[int], None]) -> None:
        self._on_seek = on_seek
        self._position = self._last = 0
        self._speed = SPEEDS[0]
        self._autoplay: asyncio.Task[None] | None = None
        self._input = UserInput()
        self._slider = self._input.listen(IntSlider(readout=False), self.jump)
        self._counter = HTML()
        self._play = button("Play", self._toggle, button_style="primary")
        self._back = repeating(button("Back", partial(self._step, -1), tooltip="Left arrow"))
        self._next = repeating(button("Next", partial(self._step, 1), tooltip="Right arrow"))
        speeds = Menu(self._set_speed, tooltip="Speed")
        speeds.show(((speed, f"{speed}x") for speed in SPEEDS), self._speed)
        rows = [self._back, self._play, self._next, speeds], [self._slider, self._counter]
        super().__init__([HBox(row) for row in rows])
        self.add_class("bf-replay")
        watch_views(self, lambda is_shown: None if is_shown else self.pause())

    def show(self, position: int, last: int) -> None:
        self._position, self._last = position, last
        with self._input.ignored():
            self._slider.max, self._slider.value = last, position
        self._counter.value = f"action {position} of {last}"
        self._back.disabled, self._next.disabled = position == 0, position == last

    def pause(self) -> None:
        if self._autoplay is not None:
            self._autoplay.cancel()
        self._autoplay, self._play.description = None, "Play"

    def on_key(self, key: str) -> None:
        if key == " ":
            self._toggle()
        elif key in ("ArrowLeft", "ArrowRight"):
            self._step(-1 if key == "ArrowLeft" else 1)

    def _set_speed(self, speed: int) -> None:
        self._speed = speed

    def jump(self, position: int) -> None:
        self.pause()
        self._on_seek(position)

    def _step(self, direction: int) -> None:
        self.jump(min(self._last, max(0, self._position + direction)))

    def _toggle(self) -> None:
        if self._autoplay is not None:
            self.pause()
        elif task := start_task(self._play_on):
            self._autoplay, self._play.description = task, "Pause"

    async def _play_on(self) -> None:
        self._on_seek(0 if self._position == self._last else self._position + 1)
        while self._position < self._last:
            await asyncio.sleep(STEP_SECONDS / self._speed)
            self._on_seek(self._position + 1)
        self.pause()
