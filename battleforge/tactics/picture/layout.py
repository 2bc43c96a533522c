"""Where the tiles of a board lie in its picture."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from battleforge.core.drawing.shapes import Line, Point, Rect, Style
from battleforge.tactics.grid.board import Board, Tile

MARGIN = 22  # room for the coordinates
RIGHT_MARGIN = 10
BOARD_PIXELS = 512
SMALLEST_TILE, LARGEST_TILE = 28, 56
NARROWEST_PICTURE = 400
MOST_TILES_DRAWN = 64  # along a side; a draft's map may be of any size


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    size: int
    columns: int = 1
    rows: int = 1

    @classmethod
    def of(cls, board: Board, top: int = 0) -> "Grid":
        columns, rows = min(board.width, MOST_TILES_DRAWN), min(board.height, MOST_TILES_DRAWN)
        size = max(SMALLEST_TILE, min(LARGEST_TILE, BOARD_PIXELS // max(columns, rows)))
        spare = max(0, NARROWEST_PICTURE - MARGIN - RIGHT_MARGIN - columns * size)
        return cls(MARGIN + spare // 2, top + MARGIN, size, columns, rows)

    @property
    def picture_width(self) -> int:
        return max(NARROWEST_PICTURE, MARGIN + self.columns * self.size + RIGHT_MARGIN)

    @property
    def bottom(self) -> float:
        return self.top + self.rows * self.size

    def point(self, tile: Tile, across: float = 0.5, down: float = 0.5) -> Point:
        """A point of a tile, by default its centre."""
        return self.left + (tile[0] + across) * self.size, self.top + (tile[1] + down) * self.size

    def points(self, tile: Tile, fractions: Iterable[Point]) -> tuple[Point, ...]:
        return tuple(self.point(tile, *fraction) for fraction in fractions)

    def square(self, tile: Tile, style: Style, inset: float = 0) -> Rect:
        x, y = self.point(tile, 0, 0)
        return Rect(x + inset, y + inset, self.size - 2 * inset, self.size - 2 * inset, style)

    def outline(self, tiles: Collection[Tile], style: Style) -> Iterator[Line]:
        """The border of a set of tiles."""
        sides = {
            (0, -1): ((0, 0), (1, 0)),
            (0, 1): ((0, 1), (1, 1)),
            (-1, 0): ((0, 0), (0, 1)),
            (1, 0): ((1, 0), (1, 1)),
        }
        for x, y in sorted(tiles):
            for (across, down), edge in sides.items():
                if (x + across, y + down) not in tiles:
                    yield Line(self.points((x, y), edge), style)

    def any_tile_at(self, x: float, y: float) -> Tile:
        """It may be off the board."""
        return int((x - self.left) // self.size), int((y - self.top) // self.size)

    def tile_at(self, x: float, y: float) -> Tile | None:
        column, row = self.any_tile_at(x, y)
        return (column, row) if 0 <= column < self.columns and 0 <= row < self.rows else None
