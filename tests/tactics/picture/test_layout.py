import math
from itertools import product

import pytest

from battleforge.core.drawing.shapes import Style
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.picture.layout import Layout

TILES = list(product(range(-3, 5), repeat=2))
pytestmark = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


def test_a_pointer_just_inside_any_corner_is_on_that_tile(grid):
    layout = Layout(22, 64, 37, 4, 3, grid)
    for tile in TILES:
        for point in (layout.point(tile), *layout.corners(tile, inset=0.01)):
            assert layout.any_tile_at(*point) == tile
            assert layout.tile_at(*point) == (tile if tile in layout else None)


def test_tiles_share_a_side_with_the_neighbours_that_the_rules_give_them(grid):
    layout = Layout(0, 0, 40, grid=grid)
    for tile in TILES:
        sides = layout.sides(tile)
        assert set(sides) == set((grid if grid.is_hex else GRIDS["square"]).neighbours(tile))
        for other, (start, end) in sides.items():
            back = layout.sides(other)[tile]
            assert math.dist(start, back[1]) + math.dist(end, back[0]) < 1e-6


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (1, 4), (4, 1), (4, 5), (5, 4)])
def test_the_area_fits_the_board_exactly(grid, columns, rows):
    layout = Layout(22, 64, 40, columns, rows, grid)
    tiles = product(range(columns), range(rows))
    xs, ys = zip(*(corner for tile in tiles for corner in layout.corners(tile)), strict=True)
    assert (min(xs), min(ys), max(ys)) == pytest.approx((22, 64, layout.bottom))
    assert layout.area.width == pytest.approx(max(xs) - 22)


def test_an_outline_leaves_out_the_side_that_two_tiles_share(grid):
    lines = list(Layout(0, 0, 40, grid=grid).outline({(1, 1), (1, 2)}, Style()))
    assert len(lines) == (10 if grid.is_hex else 6)
