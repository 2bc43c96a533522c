"""Where the tiles of a board lie in its picture, on any grid."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from battleforge.core.drawing.figures import Area
from battleforge.core.drawing.shapes import Line, Point, Polygon, Rect, Shape, Style
from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.grid.grids import SQUARE, Grid

MARGIN = 22  # room for the coordinates
RIGHT_MARGIN = 10
BOARD_PIXELS = 512
HEX_BOARD_PIXELS = 560  # a hex has less room at its corners for a token's marks
SMALLEST_TILE, LARGEST_TILE = 28, 56
NARROWEST_PICTURE = 400
MOST_TILES_DRAWN = 64  # along a side; a draft's map may be of any size
HEX_PITCH = math.sqrt(3) / 2  # between two lines of hexes, which reach into each other


@dataclass(frozen=True)
class Layout:
    """`size` is the width of a tile from side to side, and so the way from centre to centre."""

    left: float
    top: float
    size: int
    columns: int = 1
    rows: int = 1
    grid: Grid = SQUARE

    @classmethod
    def of(cls, board: Board, top: int = 0) -> "Layout":
        columns, rows = min(board.width, MOST_TILES_DRAWN), min(board.height, MOST_TILES_DRAWN)
        smallest = cls(MARGIN, top + MARGIN, 1, columns, rows, board.grid)
        room = HEX_BOARD_PIXELS if board.grid.is_hex else BOARD_PIXELS
        size = int(room / max(smallest.area.width, smallest.area.height))
        layout = replace(smallest, size=max(SMALLEST_TILE, min(LARGEST_TILE, size)))
        spare = layout.picture_width - MARGIN - RIGHT_MARGIN - math.ceil(layout.area.width)
        return replace(layout, left=MARGIN + spare // 2)

    @property
    def area(self) -> Area:
        """The box around the board."""
        return self.area_of(range(self.columns), range(self.rows))

    def area_of(self, columns: range, rows: range) -> Area:
        """The box around a block of tiles, on the board or off it."""
        outer = [(x, y) for x in (*columns[:2], *columns[-2:]) for y in (*rows[:2], *rows[-2:])]
        xs, ys = zip(*(corner for tile in outer for corner in self.corners(tile)), strict=True)
        return Area(min(xs), min(ys), round(max(xs) - min(xs), 6), round(max(ys) - min(ys), 6))

    @property
    def picture_width(self) -> int:
        return max(NARROWEST_PICTURE, MARGIN + math.ceil(self.area.width) + RIGHT_MARGIN)

    @property
    def bottom(self) -> float:
        return self.top + self.area.height

    def point(self, tile: Tile, across: float = 0.5, down: float = 0.5) -> Point:
        """A point of the square of `size` around a tile's centre, by default that centre."""
        x: float
        y: float
        x, y = tile
        if self.grid.shifts_columns:
            x, y = _line_of_hexes(tile[0]), y + tile[0] % 2 / 2
        elif self.grid.shifts_rows:
            x, y = x + tile[1] % 2 / 2, _line_of_hexes(tile[1])
        return self.left + (x + across) * self.size, self.top + (y + down) * self.size

    def points(self, tile: Tile, fractions: Iterable[Point]) -> tuple[Point, ...]:
        x, y = self.point(tile, 0, 0)
        return tuple((x + across * self.size, y + down * self.size) for across, down in fractions)

    def corners(self, tile: Tile, inset: float = 0) -> tuple[Point, ...]:
        """Clockwise, with each side moved `inset` pixels towards the centre."""
        (x, y), reach = self.point(tile), self.size / 2 - inset
        return tuple((x + across * reach, y + down * reach) for across, down in self._corners)

    @property
    def _corners(self) -> tuple[Point, ...]:
        if self.grid.is_hex:
            return _FLAT_HEX if self.grid.shifts_columns else _POINTED_HEX
        return _SQUARE

    def tile_shape(self, tile: Tile, style: Style, inset: float = 0) -> Shape:
        if self.grid.is_hex:
            return Polygon(self.corners(tile, inset), style)
        x, y = self.point(tile, 0, 0)
        return Rect(x + inset, y + inset, self.size - 2 * inset, self.size - 2 * inset, style)

    def sides(self, tile: Tile, inset: float = 0) -> dict[Tile, tuple[Point, Point]]:
        """The ends of each side, by the tile beyond it."""
        (x, y), corners = self.point(tile), self.corners(tile, inset)
        ends = zip(corners, (*corners[1:], corners[0]), strict=True)
        return {self.any_tile_at(a[0] + b[0] - x, a[1] + b[1] - y): (a, b) for a, b in ends}

    def outline(self, tiles: Collection[Tile], style: Style, inset: float = 0) -> Iterator[Line]:
        """The border of a set of tiles."""
        for tile in sorted(tiles):
            for beyond, side in self.sides(tile, inset).items():
                if beyond not in tiles:
                    yield Line(side, style)

    def any_tile_at(self, x: float, y: float) -> Tile:
        """It may be off the board."""
        across, down = (x - self.left) / self.size, (y - self.top) / self.size
        if not self.grid.is_hex:
            return math.floor(across), math.floor(down)
        column = math.floor(across / (HEX_PITCH if self.grid.shifts_columns else 1))
        row = math.floor(down / (HEX_PITCH if self.grid.shifts_rows else 1))
        near = ((column - back, row - up) for back in (0, 1) for up in (0, 1))
        return min(near, key=lambda tile: math.dist(self.point(tile), (x, y)))

    def tile_at(self, x: float, y: float) -> Tile | None:
        tile = self.any_tile_at(x, y)
        return tile if tile in self else None

    def __contains__(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.columns and 0 <= tile[1] < self.rows


def _line_of_hexes(number: int) -> float:
    return number * HEX_PITCH + (1 / HEX_PITCH - 1) / 2


_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_FLAT_HEX = tuple(
    (across / HEX_PITCH, down)
    for across, down in ((-0.5, -1), (0.5, -1), (1, 0), (0.5, 1), (-0.5, 1), (-1, 0))
)
_POINTED_HEX = tuple((-down, across) for across, down in _FLAT_HEX)
