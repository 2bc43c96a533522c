"""Mirrors, strokes, resizing and blank maps keep their shape on every grid."""

from itertools import combinations, pairwise, product
from typing import get_args

import pytest

from battleforge.tactics.editing import painting, units
from battleforge.tactics.editing.blank import blank_scenario, scenario_on
from battleforge.tactics.editing.resizing import Edges, resize_text, resized
from battleforge.tactics.editing.symmetry import Symmetry, mirrored, unmirrored, unmirrored_text
from battleforge.tactics.grid.board import Board
from battleforge.tactics.grid.grids import GRIDS
from battleforge.tactics.model.zones import tiles_of

every_grid = pytest.mark.parametrize("grid", GRIDS)
MIRRORS = get_args(Symmetry)[1:]


def blank(standard, grid):
    return blank_scenario(standard.tweak({"rules.grid": grid}))


@every_grid
def test_every_mirror_keeps_all_distances_and_leaves_out_at_most_an_edge(standard, grid):
    for width, height, symmetry in product((1, 4, 5), (1, 4, 5), MIRRORS):
        board = Board(["." * width] * height, standard.terrain, GRIDS[grid])
        image = {tile: mirrored(board, tile, symmetry) for tile in board}
        assert all(mirrored(board, image[tile], symmetry) == tile for tile in board)
        for a, b in combinations(board, 2):
            assert board.distance(image[a], image[b]) == board.distance(a, b)
        left_out = unmirrored(board, symmetry)
        assert all(x == width - 1 for x, _ in left_out) or all(y == height - 1 for _, y in left_out)
        assert bool(left_out) == bool(unmirrored_text(board, symmetry))
        assert board.grid.is_hex or not left_out


@pytest.mark.parametrize(
    ("grid", "size", "exact"),
    [
        ("hex", (5, 4), ["left and right"]),
        ("hex", (4, 5), ["half turn"]),
        ("hex_rows", (4, 5), ["top and bottom"]),
        ("hex_rows", (5, 4), ["half turn"]),
    ],
)
def test_hexes_have_the_exact_mirror_that_their_size_allows(standard, grid, size, exact):
    board = Board(["." * size[0]] * size[1], standard.terrain, GRIDS[grid])
    assert [each for each in MIRRORS if not unmirrored(board, each)] == exact


def test_a_tile_with_no_image_gets_one_unit_and_its_twin_stays_on_the_map(standard):
    design, mirror = blank(standard, "hex"), "left and right"
    assert len([*units.with_unit(design, "scout", (9, 0), mirror).placements()]) == 7
    design = units.with_unit(design, "scout", (0, 0), mirror)
    moved = units.with_unit_moved(design, units.slot_at(design, (0, 0)), (9, 0), mirror)
    assert [unit.at for unit in moved.teams["orange"].units[3:]] == [(9, 0), (8, 0)]


@every_grid
def test_a_drag_is_a_shortest_chain_of_tiles(grid):
    steps = GRIDS[grid if "hex" in grid else "diagonal"]
    for start, end in product([(2, 2), (3, 3)], product(range(-2, 8), repeat=2)):
        chain = sorted(
            painting.line(GRIDS[grid], start, end), key=lambda t: steps.distance(start, t)
        )
        assert (chain[0], chain[-1], len(chain)) == (start, end, steps.distance(start, end) + 1)
        assert all(steps.distance(*pair) == 1 for pair in pairwise(chain))


@every_grid
def test_a_fill_stops_at_any_line_that_was_dragged_across(standard, grid):
    design = blank(standard, grid)
    wall = painting.line(design.board.grid, (0, 0), (9, 9))
    board = painting.with_terrain(design, wall, "water").board
    above, below = (painting.flood(board, tile, board.terrain_id) for tile in [(9, 0), (0, 9)])
    assert not above & below
    assert len(above | below | wall) == 100


def landmarks(design):
    board, (reach, score) = design.board, design.teams["orange"].goals
    forest = {tile for tile in board if board.terrain_id(tile) == "forest"}
    zones = [reach.zone, score.zone, *(team.zone for team in design.teams.values())]
    things = [design.victory.objective, *(unit.at for _, unit in design.placements())]
    return [forest, *(tiles_of(zone, board) for zone in zones), *({tile} for tile in things)]


def furnished(standard, grid):
    goals = [{"reach": [[0, 8, 3, 9]]}, {"score": 3, "tiles": [[4, 4], [9, 5]]}]
    design = units.with_objective(blank(standard, grid), (5, 5))
    design = painting.with_terrain(design, [(0, 3), (1, 4), (9, 6), (9, 7)], "forest")
    return design.tweak({"teams.orange.goals": goals, "rules.square_board": False})


@every_grid
@pytest.mark.parametrize("edges", get_args(Edges))
def test_growing_moves_everything_as_one_and_loses_nothing(standard, grid, edges):
    before = furnished(standard, grid)
    for size in product((10, 11, 12), repeat=2):
        after, steps = resized(before, *size, edges), before.board.grid
        offset = steps.offset(before.victory.objective, after.victory.objective)
        moved = [{steps.moved(tile, offset) for tile in tiles} for tiles in landmarks(before)]
        assert (landmarks(after), after.validate()) == (moved, [])
        is_as_asked = (after.board.width, after.board.height) == size
        assert is_as_asked != ("one more" in resize_text(before, after, size))
        assert is_as_asked or (steps.is_hex and 10 in size)


@every_grid
@pytest.mark.parametrize("size", [(11, 10), (10, 11), (11, 11)])
def test_cutting_the_line_that_was_added_gives_the_map_back(standard, grid, size):
    before = furnished(standard, grid)
    grown = resized(before, *size, "left and top")
    cut = grown.board.width - (size[0] - 10), grown.board.height - (size[1] - 10)
    back = resized(resized(grown, *cut, "left and top"), 10, 10, "right and bottom")
    assert (back.map, landmarks(back)) == (before.map, landmarks(before))


def test_a_resize_says_what_it_cuts_off_a_goal(standard):
    before = furnished(standard, "hex")
    after = resized(before, 9, 10, "right and bottom")
    assert "The score goal of orange lost 1 tile." in resize_text(before, after, (9, 10))


@every_grid
@pytest.mark.parametrize("sides", [[8, 16], [9, 9]])
def test_a_blank_scenario_is_even(standard, grid, sides):
    design = blank_scenario(standard.tweak({"rules.grid": grid, "rules.board_size": sides}))
    near, far = ([unit.at for unit in team.units] for team in design.teams.values())
    assert design.validate() == []
    assert [mirrored(design.board, tile, "half turn") for tile in near] == far


@every_grid
def test_generated_teams_stand_where_the_cost_formula_lets_them(standard, grid):
    cost = '(terrain == "water") + (terrain == "open" and unit.archetype == "scout")'
    sea = standard.tweak({"rules.grid": grid, "movement.cost": cost})
    water = sea.terrain["water"].symbol
    assert blank_scenario(sea).board.terrain_ids == ["water"]
    assert scenario_on(sea, ["." * 8, *[f".{water * 6}."] * 6, "." * 8]).validate() == []
