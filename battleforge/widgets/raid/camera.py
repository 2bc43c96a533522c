"""Which part of the dungeon is in view."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from battleforge.core.drawing.figures import Area, placed
from battleforge.core.drawing.shapes import Point, Shape, extent

WIDTH, HEIGHT = 720, 440


class Camera(NamedTuple):
    """`x` and `y` are the point of the dungeon at the middle of the view."""

    x: float
    y: float
    zoom: float

    @classmethod
    def fitting(cls, area: Area, limits: Sequence[float]) -> "Camera":
        return cls(
            *area.centre, _clamped(min(WIDTH / area.width, HEIGHT / area.height, 1), *limits)
        )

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

        def is_in_view(shape: Shape) -> bool:
            box = extent(shape)
            return box[0] < right and left < box[2] and box[1] < bottom and top < box[3]

        return tuple(
            placed(filter(is_in_view, shapes), -left * self.zoom, -top * self.zoom, self.zoom)
        )


def _clamped(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
