from itertools import product
from random import Random

import pytest

from battleforge.tactics.grid.board import Board
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.grid.sight import has_line
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.grid.tile_pairs import TilePairs

TERRAIN = {"open": Terrain(symbol="."), "wall": Terrain(symbol="#", blocks_sight=True)}


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("width", "height"), [(1, 9), (9, 1), (2, 9), (9, 2), (7, 6)])
def test_sets_of_tiles_agree_with_each_pair(grid, width, height):
    rng = Random(0)
    rows = ["".join(rng.choices("..#", k=width)) for _ in range(height)]
    board = Board(rows, TERRAIN, GRIDS[grid])
    tile_pairs = TilePairs(board)
    for _ in range(30):
        one, other = (frozenset(rng.sample([*board], 3)) for _ in range(2))
        for gap, needs_sight in product(range(1, width + height), (False, True)):
            pairs = [pair for pair in product(one, other) if board.distance(*pair) == gap]
            expected = any(not needs_sight or has_line(board, *pair) for pair in pairs)
            assert tile_pairs.exists(one, other, gap, needs_sight) == expected
