"""The cells that an object stands on or covers, as Tiled draws it."""

from math import cos, radians, sin

from battleforge.files.importing.tiled.layers import Area
from battleforge.files.importing.tiled.models import MapObject, Tileset
from battleforge.files.importing.tiled.orientations import Cell, Isometric, Orthogonal, Point

_HAIR = 0.01  # of a pixel. A centre on a shape's very edge is outside it


class Shape:
    def __init__(
        self, drawn: MapObject, tileset: Tileset, offset: Point, orientation: Orthogonal
    ) -> None:
        self._drawn, self._tileset, self._orientation = drawn, tileset, orientation
        x, y = orientation.on_screen((drawn.x, drawn.y))
        self._anchor = x + offset[0], y + offset[1]
        self._corners = [(each.x, each.y) for each in drawn.polygon or drawn.polyline]

    @property
    def cell(self) -> Cell:
        """The one under its middle, or under the feet of a picture."""
        xs, ys = zip(
            *self._corners or [(0, 0), (self._drawn.width, self._drawn.height)], strict=True
        )
        middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        return self._cell_at(
            self._feet() if self._drawn.gid else self._orientation.on_screen(middle)
        )

    def cells(self, area: Area) -> list[Cell]:
        """Those whose centres it covers, or else its own."""
        if self._drawn.polyline:
            found = [self._cell_at(self._orientation.on_screen(each)) for each in self._corners]
        else:
            found = [] if self._drawn.gid else [*filter(self._covers, area.cells())]
        return [cell for cell in found or [self.cell] if area.holds(cell)]

    def _cell_at(self, from_anchor: Point) -> Cell:
        x, y = _turned(from_anchor, self._drawn.rotation)
        return self._orientation.cell_at((self._anchor[0] + x, self._anchor[1] + y))

    def _feet(self) -> Point:
        orientation, alignment = self._orientation, self._tileset.objectalignment
        if alignment == "unspecified":
            alignment = "bottom" if isinstance(orientation, Isometric) else "bottomleft"
        width = self._drawn.width or self._tileset.tilewidth or orientation.width
        height = self._drawn.height or self._tileset.tileheight or orientation.height
        across = 0.5 if "left" in alignment else -0.5 if "right" in alignment else 0
        down = 1 if "top" in alignment else 0 if "bottom" in alignment else 0.5
        rise = min(height, orientation.height) * orientation.footing
        return across * width - _HAIR, down * height - rise

    def _covers(self, cell: Cell) -> bool:
        drawn, (x, y) = self._drawn, self._orientation.centre(cell)
        upright = _turned((x - self._anchor[0], y - self._anchor[1]), -drawn.rotation)
        x, y = self._orientation.off_screen(upright)
        if self._corners:
            edges = zip(self._corners, [*self._corners[1:], self._corners[0]], strict=True)
            return sum(_is_crossed(x, y, *edge) for edge in edges) % 2 == 1
        if not (_HAIR < x < drawn.width - _HAIR and _HAIR < y < drawn.height - _HAIR):
            return False
        return (
            not drawn.ellipse or abs(complex(x / drawn.width - 0.5, y / drawn.height - 0.5)) <= 0.5
        )


def _turned(point: Point, degrees: float) -> Point:
    """Clockwise on the screen."""
    (x, y), angle = point, radians(degrees)
    return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)


def _is_crossed(x: float, y: float, start: Point, end: Point) -> bool:
    """Whether a ray to the right meets this edge."""
    (x0, y0), (x1, y1) = start, end
    return (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
