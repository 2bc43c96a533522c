"""Hexagonal and isometric maps: all keep their neighbours, and objects their ground."""

from itertools import combinations, product

import pytest

import battleforge as bf
from battleforge.tactics.editing.resizing import resized
from tests.files.importing.support import run_import
from tests.files.importing.tiled.levels import LAYOUTS, SQUARES, Layout, objects, thing
from tests.support import FIXTURES

pytestmark = pytest.mark.usefixtures("folder")

HEXES, EVEN_HEXES = Layout("hexagonal", "x"), Layout("hexagonal", "x", "even")
NAMES = [f"t{number}" for number in range(1, 21)]
TERRAIN = dict(enumerate(NAMES, 1))


@pytest.fixture(scope="module")
def lettered(standard):
    """With a terrain for each cell of a small map, by which to find it."""
    letters = zip(NAMES, "ABCDEFGHIJKLMNOPQRST", strict=True)
    return standard.tweak({f"terrain.{n}": {"symbol": s, "move_cost": 1} for n, s in letters})


def field(width, height):
    return [[1] * width for _ in range(height)]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("corner", [(0, 0), (1, 1), (-3, -2), (-2, -5)])
def test_all_keep_their_neighbours(layout, corner, lettered):
    numbers = [[1 + x + 5 * y for x in range(5)] for y in range(4)]
    if min(corner) < 0:
        path, crop = layout.map({corner: numbers}, infinite=1), None
    else:
        ground = field(6, corner[1]) + [
            [1] * corner[0] + [*row, 1][: 6 - corner[0]] for row in numbers
        ]
        path, crop = layout.map(ground), (*corner, 5, 4)
    scenario = bf.imports.tiled_map(path, lettered, terrain=TERRAIN, crop=crop).design
    board = scenario.board
    tiles = {board.terrain_id(tile): tile for tile in board}
    cells = {
        (corner[0] + x, corner[1] + y): tiles[NAMES[x + 5 * y]]
        for x, y in product(range(5), range(4))
    }
    for one, other in combinations(cells, 2):
        assert (cells[other] in board.neighbours(cells[one])) == layout.are_neighbours(one, other)
    assert {board.terrain_id(tile) for tile in {*board} - {*cells.values()}} <= {"water"}
    assert scenario.validate() == []


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_points_pictures_and_rectangles_are_on_their_ground(layout):
    ground = field(8, 8)
    ground[2][3], ground[5][2], ground[6][6] = 2, 4, 2
    (x, y), (width, height) = layout.middle(2, 5), layout.size
    foot = (
        (x + 16, y + 16) if layout.orientation == "isometric" else (x - width / 2, y + height / 2)
    )
    picture = thing(gid=5, x=foot[0], y=foot[1], width=width, height=3 * height, type="scout")
    red = objects("red", layout.point((3, 2), "scout"), picture)
    blue = objects("blue", layout.box((6, 6), (6, 6), "scout"), layout.box((5, 6), (7, 6), "zone"))
    scenario = bf.imports.tiled_map(layout.map(ground, red, blue)).design
    under = [scenario.board.terrain_id(unit.at) for _, unit in scenario.placements()]
    assert (under, scenario.validate()) == (["forest", "rough", "forest"], [])
    assert len(scenario.teams["blue"].zone_tiles(scenario.board)) == 3


def test_an_offset_is_on_the_screen():
    layout = Layout("isometric")
    moved = objects("red", layout.point((2, 2), "scout"), offsetx=64)
    group = objects("all", moved, tag="group", offsety=32)
    scenario = bf.imports.tiled_map(layout.map(field(8, 8), group)).design
    assert scenario.teams["red"].units[0].at == (4, 2)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_the_advice_on_size_works(layout):
    path = layout.map(field(40, 40))
    scenario = run_import(path, *run_import(path).advice("--crop")).design
    assert scenario.validate() == []


def test_a_wide_map_of_even_hexes_grows_the_other_way():
    board = bf.imports.tiled_map(EVEN_HEXES.map(field(32, 4))).design.board
    assert (board.width, board.height) == (32, 5)
    with pytest.raises(bf.BattleForgeError, match="need a board of 33x32"):
        bf.imports.tiled_map(EVEN_HEXES.map(field(32, 32)))


def test_added_tiles_are_closed_even_to_a_unit_that_flies():
    catalog = bf.load(FIXTURES / "bridgehead.toml").catalog
    found = bf.imports.tiled_map(EVEN_HEXES.map(field(8, 8)), catalog, terrain={1: "plain"})
    assert found.design.board.terrain_id((0, 0)) == "outside"
    assert ("outside" in found.design.passable, found.design.validate()) == (False, [])
    assert bf.load(bf.save(found.design, "field.toml")) == found.design


@pytest.mark.parametrize(
    ("base", "layout", "grid"),
    [
        ("relay", SQUARES, "diagonal"),
        ("relay", Layout("staggered"), "diagonal"),
        ("relay", Layout("hexagonal"), "hex_rows"),
        ("twin-fords", HEXES, "hex"),
        ("twin-fords", SQUARES, "square"),
    ],
)
def test_the_grid_of_a_base_stays_if_it_suits_the_map(base, layout, grid):
    before = bf.load(FIXTURES / f"{base}.toml")
    plain = {1: before.board.terrain_id((0, 0))}
    found = bf.imports.tiled_map(layout.map(field(13, 9)), before, terrain=plain)
    assert found.design.catalog.rules.grid == grid
    assert ("The grid is" in repr(found)) == (grid != before.catalog.rules.grid)


def test_hexes_with_a_skirmish_catalog_can_be_played():
    found = bf.imports.tiled_map(HEXES.map(field(8, 8)), "skirmish")
    assert (found.design.validate(), "rules.skirmish = false" in repr(found)) == ([], True)


def ground_under_all(scenario):
    board, team = scenario.board, scenario.teams["orange"]
    tiles = [team.units[0].at, *map(tuple, team.goals[0].reach), *team.zone_tiles(board)]
    return [board.terrain_id(tile) for tile in tiles[:2]], sorted(map(board.terrain_id, tiles))


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("how", ["crop", "resize"])
def test_units_zones_and_goals_follow_the_ground(layout, how, lettered):
    def ground(left, top, side):
        return [[1 + (x * 3 + y * 7) % 20 for x in range(left, side)] for y in range(top, side)]

    def imported(path, base, crop):
        crop = crop if how == "crop" else None
        return bf.imports.tiled_map(path, base, terrain=TERRAIN, crop=crop).design

    path = layout.map(ground(0, 0, 9) if how == "crop" else ground(2, 2, 8))
    before = imported(path, lettered, (3, 3, 6, 6))
    goal = {"reach": [before.teams["blue"].units[0].at]}
    before = before.tweak({"teams.orange.goals": [goal]})
    after = imported(layout.map(ground(0, 0, 9)), before, (2, 0, 7, 9))
    assert (ground_under_all(after), after.validate()) == (ground_under_all(before), [])
    if how == "crop":
        larger = resized(before, before.board.width + 3, before.board.height + 3, "left and top")
        assert ground_under_all(imported(path, larger, (2, 0, 7, 9))) == ground_under_all(before)


def test_an_odd_shift_on_hexes_can_be_undone():
    path = HEXES.map(field(12, 12))
    before = run_import(path, "--crop", "2,2,8,8").design
    run = run_import(path, "--base", "out.toml", "--crop", "1,0,11,11")
    undone = run_import(path, "--base", "out.toml", "--crop", "1,0,11,11", *run.advice("--shift"))
    assert [u.at for _, u in undone.design.placements()] == [u.at for _, u in before.placements()]
