"""The raid's canvas: panning, zooming, and telling a click from a drag. It only reads the game."""

import math
from collections.abc import Callable

from battleforge.core.drawing.figures import Area
from battleforge.core.drawing.palette import FRAME
from battleforge.core.drawing.shapes import Picture, Point, Rect, Shape, Style
from battleforge.raid.picture import floor_plan
from battleforge.raid.picture.floor_plan import Spot
from battleforge.raid.picture.scene import mark_shapes, raid_shapes, room_shapes
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.raid.camera import HEIGHT, WIDTH, Camera
from battleforge.widgets.raid.playtest import REMOVE, Playtest

DRAG_PIXELS = 5  # a press that moves less than this is a click
KEY_PIXELS = 48
WHEEL_PIXELS_TO_DOUBLE = 500
ROOMS_AT_FIRST = 8
PAN_KEYS = {
    **dict.fromkeys(("arrowleft", "a"), (-1, 0)),
    **dict.fromkeys(("arrowright", "d"), (1, 0)),
    **dict.fromkeys(("arrowup", "w"), (0, -1)),
    **dict.fromkeys(("arrowdown", "s"), (0, 1)),
}


class Scene:
    def __init__(
        self,
        playtest: Playtest,
        on_change: Callable[[Spot | None], None],
        on_click: Callable[[Spot], None],
    ) -> None:
        """`on_change` hears of each change to the view, and to the spot under the pointer."""
        self._playtest, self._on_change, self._on_click = playtest, on_change, on_click
        self._pointer: Point | None = None
        self._press: tuple[Point, Camera] | None = None
        self._is_dragging = False
        self._backdrop: tuple[object, tuple[Shape, ...]] = None, ()
        self.fit()
        self.canvas = PictureCanvas(fits_window=False)
        self.canvas.on_pointer(self._on_hover, self._on_press)  # so that leaving ends a drag first
        self.canvas.on_release(self._on_release)
        self.canvas.on_wheel(self._on_wheel)

    def fit(self) -> None:
        game = self._playtest.match
        rooms = max(len(game.path), min(game.design.max_rooms, ROOMS_AT_FIRST))
        self.camera = Camera.fitting(floor_plan.bounds(rooms), game.design.zoom)

    def pan_by_key(self, key: str) -> None:
        if step := PAN_KEYS.get(key.lower()):
            self._move(self.camera.panned(step[0] * KEY_PIXELS, step[1] * KEY_PIXELS, self._bounds))

    def show(self) -> None:
        playtest, game = self._playtest, self._playtest.match
        ruleset = game.design._ruleset
        if self._backdrop[0] != (key := (ruleset, game.path, self.camera)):
            rooms = self.camera.sees(room_shapes(ruleset, game.path, game.design.max_rooms))
            self._backdrop = key, (Rect(0, 0, WIDTH, HEIGHT, Style(FRAME)), *rooms)
        marks = mark_shapes(playtest.targets(), playtest.aim, playtest.tool == REMOVE)
        shapes = self._backdrop[1] + self.camera.sees((*marks, *raid_shapes(game)))
        self.canvas.show(Picture(WIDTH, HEIGHT, shapes))

    @property
    def _bounds(self) -> Area:
        return floor_plan.bounds(self._playtest.match.design.max_rooms)

    @property
    def _spot(self) -> Spot | None:
        if self._pointer is None or self._is_dragging:
            return None
        rooms = len(self._playtest.match.path)
        return floor_plan.spot_at(rooms, *self.camera.looks_at(*self._pointer))

    def _move(self, camera: Camera) -> None:
        self.camera = camera
        self._on_change(self._spot)

    def _on_press(self, x: float, y: float) -> None:
        self._pointer, self._press = (x, y), ((x, y), self.camera)

    def _on_hover(self, x: float, y: float) -> None:
        self._pointer = (x, y) if x >= 0 else None
        if self._pointer is None:
            self._press, self._is_dragging = None, False
        if self._press is not None:
            start, camera = self._press
            self._is_dragging |= math.dist(start, (x, y)) > DRAG_PIXELS
            if self._is_dragging:
                self._move(camera.panned(start[0] - x, start[1] - y, self._bounds))
        elif self._spot != self._playtest.pointed:
            self._on_change(self._spot)

    def _on_release(self) -> None:
        spot = self._spot if self._press else None
        self._press, self._is_dragging = None, False
        if spot is not None:
            self._on_click(spot)

    def _on_wheel(self, pixels: float) -> None:
        if self._press is None:
            factor = 2 ** -max(-1, min(1, pixels / WHEEL_PIXELS_TO_DOUBLE))
            about = self._pointer or (WIDTH / 2, HEIGHT / 2)
            limits = self._playtest.match.design.zoom
            self._move(self.camera.zoomed(factor, about, limits, self._bounds))
