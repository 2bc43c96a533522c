"""Each grid against plain geometry, worked out here from the centres of its tiles."""

from itertools import product
from math import dist, sqrt
from random import Random

import numpy as np
import pytest

from battleforge.compiler.tile_sets import as_words
from battleforge.tactics.grid.board import Board
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.grid.shoving import landings
from battleforge.tactics.grid.sight import has_line
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.simulator.encoding.sight_tables import sight_table
from battleforge.tactics.simulator.encoding.travel_tables import Extent

TERRAIN = {"open": Terrain(symbol=".", move_cost=1), "wall": Terrain(symbol="#", blocks_sight=True)}
HEXES = ["hex", "hex_rows"]


def board(grid, *rows):
    return Board(rows or ["." * 7] * 6, TERRAIN, GRIDS[grid])


def centre(grid, tile):
    x, y = tile if grid == "hex" else tile[::-1]
    along = x * sqrt(3) / 2, y + x % 2 / 2
    return along if grid == "hex" else along[::-1]


@pytest.mark.parametrize(
    ("grid", "tile", "expected"),
    [
        ("square", (2, 2), {(2, 1), (1, 2), (3, 2), (2, 3)}),
        ("diagonal", (0, 0), {(1, 0), (0, 1), (1, 1)}),
        ("hex", (2, 2), {(2, 1), (2, 3), (1, 1), (1, 2), (3, 1), (3, 2)}),
        ("hex", (3, 2), {(3, 1), (3, 3), (2, 2), (2, 3), (4, 2), (4, 3)}),
        ("hex_rows", (2, 2), {(1, 2), (3, 2), (1, 1), (2, 1), (1, 3), (2, 3)}),
        ("hex_rows", (2, 3), {(1, 3), (3, 3), (2, 2), (3, 2), (2, 4), (3, 4)}),
    ],
)
def test_neighbours(grid, tile, expected):
    assert set(board(grid).neighbours(tile)) == expected


@pytest.mark.parametrize("grid", GRIDS)
def test_distance_is_the_fewest_steps_and_areas_follow_it(grid):
    field = board(grid)
    for start in field:
        steps = {tile: route.cost for tile, route in field.routes([start]).items()}
        assert steps == {tile: field.distance(start, tile) for tile in field}
        assert field.within(start, 2) == [tile for tile in field if steps[tile] <= 2]


def test_a_diagonal_step_cannot_squeeze_between_two_walls():
    assert set(board("diagonal", ".#", "#.").routes([(0, 0)])) == {(0, 0)}
    assert board("diagonal", ".#", "..").routes([(0, 0)], blocked={(0, 1)})[1, 1].cost == 1


def is_blocked_on_both_sides(field, grid, start, goal):
    """Whether some stretch of the line has a wall just to its left and just to its right."""
    tiles = [*product(range(-1, field.width + 1), range(-1, field.height + 1))]
    centres = np.array([centre(grid, tile) for tile in tiles])
    walls = np.array(
        [t in field and t not in (start, goal) and field.terrain_id(t) == "wall" for t in tiles]
    )
    one, other = np.array([centre(grid, start), centre(grid, goal)])
    points = one + np.arange(0.5, 401)[:, None] / 401.3 * (other - one)
    aside = 1e-7 * np.array([one[1] - other[1], other[0] - one[0]])
    left, right = (
        walls[((points[:, None] + way * aside - centres) ** 2).sum(axis=2).argmin(axis=1)]
        for way in (1, -1)
    )
    return (left & right).any()


@pytest.mark.parametrize("grid", HEXES)
def test_sight_on_hexes_is_that_of_a_straight_line(grid):
    rng = Random(1)
    for _ in range(4):
        field = board(grid, *("".join(rng.choices(".#", [4, 1], k=7)) for _ in range(6)))
        for start, goal in (rng.sample([*field], 2) for _ in range(60)):
            assert has_line(field, start, goal) != is_blocked_on_both_sides(
                field, grid, start, goal
            )


def test_a_line_along_an_edge_needs_a_wall_on_both_sides_and_the_outside_is_none():
    assert has_line(board("hex", ".#.", "..."), (0, 1), (2, 1))
    assert not has_line(board("hex", ".#.", ".#."), (0, 1), (2, 1))
    assert has_line(board("hex", ".#.", ".#."), (0, 0), (2, 0))


@pytest.mark.parametrize("grid", GRIDS)
def test_the_simulators_table_of_sight_agrees(grid):
    rng = Random(2)
    field = board(grid, *("".join(rng.choices(".#", [3, 1], k=8)) for _ in range(7)))
    walls = tuple(field.terrain(tile).blocks_sight for tile in field)
    lines = np.array([[has_line(field, start, goal) for goal in field] for start in field])
    assert (sight_table(Extent(field.grid, 8, 7), walls) == as_words(lines)).all()


def pushed(field, tile, origin, others=()):
    return landings(field, {tile: field.listed_costs}, {tile, *others}, origin, 1)[tile]


@pytest.mark.parametrize("grid", HEXES)
def test_a_push_on_hexes_takes_the_nearest_of_six_or_the_open_one_of_two(grid):
    field, tile, ties = board(grid), (3, 3), 0
    for origin in set(field) - {tile}:
        ways = sorted(
            (-round(dist(centre(grid, origin), centre(grid, step)), 9), step)
            for step in field.neighbours(tile)
        )
        (best, one), (second, other) = ways[:2]
        if best != second:
            assert pushed(field, tile, origin) == one
            assert pushed(field, tile, origin, [one]) == tile
        else:
            ties += 1
            assert pushed(field, tile, origin) == pushed(field, tile, origin, [one, other]) == tile
            assert pushed(field, tile, origin, [one]) == other
    assert ties
