from fractions import Fraction
from itertools import product
from math import atan2, degrees

import numpy as np
from hypothesis import given, settings

from battleforge.compiler.tile_sets import as_words
from battleforge.tactics.grid.sight import FACINGS, crossings, facing_towards, has_line, is_ahead
from battleforge.tactics.simulator.encoding.sight_tables import sight_table
from battleforge.tactics.simulator.encoding.travel_tables import Extent
from tests.strategies import scenarios
from tests.support import arena, unit

OFFSETS = [each for each in product(range(-9, 10), repeat=2) if each != (0, 0)]


def board_of(*rows):
    return arena([unit("r", "scout", 0, 0)], [unit("b", "scout", 1, 0)], rows).board


def degrees_off(facing, offset):
    bearing = degrees(atan2(offset[0], -offset[1]))
    return abs((bearing - 45 * FACINGS.index(facing) + 180) % 360 - 180)


def test_facing_and_the_arc_agree_with_angles():
    for offset in OFFSETS:
        assert degrees_off(facing_towards((0, 0), offset), offset) < 22.5
        for facing in FACINGS:
            assert is_ahead((0, 0), facing, offset) == (degrees_off(facing, offset) < 45 + 1e-9)


def test_a_line_crosses_the_tiles_whose_inside_it_meets():
    for across, down in OFFSETS:
        steps = 4 * max(1, abs(across)) * max(1, abs(down))
        # Grid lines are met only at even steps, so these points are all inside tiles.
        points = (Fraction(step, steps) for step in range(1, steps, 2))
        met = {(round(across * share), round(down * share)) for share in points}
        tiles = {one for one, other in crossings(across, down) if one == other}
        assert tiles == met - {(0, 0), (across, down)}


def test_a_corner_blocks_only_between_two_walls():
    assert has_line(board_of(".#", ".."), (0, 0), (1, 1))
    assert not has_line(board_of(".#", "#."), (0, 0), (1, 1))
    assert has_line(board_of("#~#"), (0, 0), (2, 0))  # nor do the ends, or water


@settings(max_examples=30)
@given(scenarios(sides=(2, 7)))
def test_sight_is_symmetric_and_the_simulator_has_the_same(scenario):
    board = scenario.board
    lines = [[has_line(board, one, other) for other in board] for one in board]
    assert lines == [list(column) for column in zip(*lines, strict=True)]
    walls = tuple(board.terrain(tile).blocks_sight for tile in board)
    extent = Extent(board.grid, board.width, board.height)
    assert sight_table(extent, walls).tolist() == as_words(np.array(lines)).tolist()
