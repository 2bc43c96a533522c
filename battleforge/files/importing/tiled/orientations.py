"""Where the cells of a map are drawn, and which tile of one of our grids each is."""

from itertools import product
from math import floor, hypot

from battleforge.files.importing.tiled.models import Map
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.grids import GRIDS, SQUARE

Cell = Tile  # as Tiled counts them
Point = tuple[float, float]


class Orthogonal:
    grid = SQUARE
    footing = 0.5  # how many cells above the foot of a picture the ground that it stands on is

    def __init__(self, tiled: Map) -> None:
        self.width, self.height = max(1, tiled.tilewidth), max(1, tiled.tileheight)

    def tile(self, cell: Cell) -> Tile:
        """On an endless `grid`, where it has the neighbours that it has in Tiled."""
        return cell

    def on_screen(self, point: Point) -> Point:
        """From the coordinates of objects."""
        return point

    def off_screen(self, point: Point) -> Point:
        return point

    def centre(self, cell: Cell) -> Point:
        """On the screen."""
        return (cell[0] + 0.5) * self.width, (cell[1] + 0.5) * self.height

    def cell_at(self, point: Point) -> Cell:
        """A cell has its own top left corner, which is where Tiled snaps a point to."""
        return _floor(point[0] / self.width), _floor(point[1] / self.height)


class Isometric(Orthogonal):
    """Objects are placed along its two slopes, on which a cell is as long as a tile is high."""

    footing = 0.25  # a figure may be put on a cell's middle, or snapped to its lowest corner

    def on_screen(self, point: Point) -> Point:
        x, y = point
        return (x - y) * self.width / self.height / 2, (x + y) / 2

    def off_screen(self, point: Point) -> Point:
        across = point[0] * self.height / self.width
        return point[1] + across, point[1] - across

    def centre(self, cell: Cell) -> Point:
        return self.on_screen(((cell[0] + 0.5) * self.height, (cell[1] + 0.5) * self.height))

    def cell_at(self, point: Point) -> Cell:
        x, y = self.off_screen(point)
        return _floor(x / self.height), _floor(y / self.height)


class _Interlocking(Orthogonal):
    """Every other column, or row, is moved by half a cell."""

    def __init__(self, tiled: Map, side: int) -> None:
        self.width, self.height = (max(2, n // 2 * 2) for n in (tiled.tilewidth, tiled.tileheight))
        self._in_columns, self._is_even = tiled.staggeraxis == "x", tiled.staggerindex == "even"
        across = self.width if self._in_columns else self.height
        line = (across - side) // 2 + side
        self._steps = (line, self.height) if self._in_columns else (self.width, line)

    def _is_moved(self, cell: Cell) -> int:
        return (cell[0 if self._in_columns else 1] + self._is_even) % 2

    def centre(self, cell: Cell) -> Point:
        moved = self._is_moved(cell) / 2
        x, y = (cell[0], cell[1] + moved) if self._in_columns else (cell[0] + moved, cell[1])
        return x * self._steps[0] + self.width / 2, y * self._steps[1] + self.height / 2

    def cell_at(self, point: Point) -> Cell:
        def distance(cell: Cell) -> float:
            x, y = self.centre(cell)
            return self._length(point[0] - x, point[1] - y)

        x, y = floor(point[0] / self._steps[0]), floor(point[1] / self._steps[1])
        return min(product((x, x - 1), (y, y - 1)), key=distance)

    def _length(self, across: float, down: float) -> float:
        return hypot(across, down)


class Hexagonal(_Interlocking):
    def __init__(self, tiled: Map) -> None:
        super().__init__(tiled, tiled.hexsidelength)
        self.grid = GRIDS["hex" if self._in_columns else "hex_rows"]

    def tile(self, cell: Cell) -> Tile:
        """Our grids move the odd lines, so where Tiled moves the even ones, each counts one on."""
        x, y = cell
        return (x + self._is_even, y) if self._in_columns else (x, y + self._is_even)


class Staggered(_Interlocking):
    """Diamonds. They are squares when turned, as those of an isometric map are."""

    footing = Isometric.footing

    def __init__(self, tiled: Map) -> None:
        super().__init__(tiled, 0)

    def tile(self, cell: Cell) -> Tile:
        (x, y), moved = cell, self._is_moved(cell)
        across, down = (x, 2 * y + moved) if self._in_columns else (2 * x + moved, y)
        return (down + across) // 2, (down - across) // 2

    def _length(self, across: float, down: float) -> float:
        return abs(across) / self.width + abs(down) / self.height


ORIENTATIONS = {
    "orthogonal": Orthogonal,
    "isometric": Isometric,
    "staggered": Staggered,
    "hexagonal": Hexagonal,
}


def _floor(cells: float) -> int:
    """Tiled rounds what it saves, so a corner may be written as just short of itself."""
    return floor(cells + 1e-4)
