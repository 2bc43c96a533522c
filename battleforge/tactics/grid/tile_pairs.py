"""Distances and sight between whole sets of tiles. A set is the bits of one number, for speed."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.grid.sight import crossings

Region = frozenset[Tile]


class TilePairs:
    def __init__(self, board: Board) -> None:
        self._grid, grid = board.grid, board.grid
        across = board.width + board.height // 2 * grid.shifts_rows
        down = board.height + board.width // 2 * grid.shifts_columns
        self._row, self._first_row = 2 * across + 2, down  # so that no offset wraps round
        self._offsets: dict[int, list[Tile]] = defaultdict(list)  # by distance
        for offset in ((x, y) for x in range(1 - across, across) for y in range(1 - down, down)):
            self._offsets[grid.distance((0, 0), grid.tile(offset))].append(offset)
        self._blocking = self._bits(tile for tile in board if board.terrain(tile).blocks_sight)
        self._bits_of = cache(self._bits)
        self.exists = cache(self._exists)

    def _bits(self, tiles: Iterable[Tile]) -> int:
        return sum(
            1 << x + (y + self._first_row) * self._row for x, y in map(self._grid.axial, tiles)
        )

    def _moved_back(self, bits: int, offset: Tile) -> int:
        """The tiles from which this offset leads to one of those."""
        shift = offset[0] + offset[1] * self._row
        return bits >> shift if shift > 0 else bits << -shift

    def _exists(self, one: Region, other: Region, gap: int, needs_sight: bool) -> bool:
        """Whether a tile of one is just this far from a tile of the other."""
        own, its = self._bits_of(one), self._bits_of(other)
        for offset in self._offsets.get(gap, ()):
            starts = own & self._moved_back(its, offset)
            for sides in crossings(*offset, self._grid.is_hex) if starts and needs_sight else ():
                left, right = (self._moved_back(self._blocking, each) for each in sides)
                if not (starts := starts & ~(left & right)):
                    break
            if starts:
                return True
        return False
