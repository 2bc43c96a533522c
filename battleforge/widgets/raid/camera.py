"""Which part of the dungeon is in view."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from battleforge.core.drawing.figures import Area, placed
from battleforge.core.drawing.shapes import Point, Shape, extent
from battleforge.widgets.repaint import touch

WIDTH, HEIGHT = 720, 440


class Camera(NamedTuple):
    """`x` and `y` are the point of the dungeon at the middle of the view."""

    x: float
    y: float
    zoom: float

    @classmethod
    def fitting(cls, area: Area, limits: Sequence[float]) -> "Camera":
        zoom = min(WIDTH / area.width, HEIGHT / area.height, 1)
        return cls(*area.centre, _clamped(zoom, *limits))

    def looks_at(self, x: float, y: float) -> Point:
        """The point of the dungeon that shows at a point of the view."""
        return self.x + (x - WIDTH / 2) / self.zoom, self.y + (y - HEIGHT / 2) / self.zoom

    def panned(self, across: float, down: float, within: Area) -> "Camera":
        """Its middle stays `within` the dungeon, which therefore cannot get lost."""
        x = _clamped(self.x + across / self.zoom, within.x, within.x + within.width)
        y = _clamped(self.y + down / self.zoom, within.y, within.y + within.height)
        return Camera(x, y, self.zoom)

    def zoomed(
        self, factor: float, about: Point, limits: Sequence[float], within: Area
    ) -> "Camera":
        """What is under the point `about` stays there."""
        centred = Camera(*self.looks_at(*about), _clamped(self.zoom * factor, *limits))
        return centred.panned(WIDTH / 2 - about[0], HEIGHT / 2 - about[1], within)

    def sees(self, shapes: Iterable[Shape]) -> tuple[Shape, ...]:
        (left, top), (right, bottom) = self.looks_at(0, 0), self.looks_at(WIDTH, HEIGHT)
        in_view = (each for each in shapes if touch(extent(each), (left, top, right, bottom)))
        return tuple(placed(in_view, -left * self.zoom, -top * self.zoom, self.zoom))


def _clamped(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
