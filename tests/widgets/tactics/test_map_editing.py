import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.core.drawing import shapes
from battleforge.tactics.editing.blank import blank_scenario
from battleforge.tactics.editing.painting import areas, rectangle
from battleforge.widgets.tactics.board.highlights import HIT
from battleforge.widgets.tactics.studio.map_picture import Frame


def tiles_of(scenario, terrain):
    return {tile for tile in scenario.board if scenario.board.terrain_id(tile) == terrain}


def zone_of(scenario, team):
    return scenario.teams[team].zone_tiles(scenario.board)


def units_of(scenario):
    return {unit.id: (team, unit.archetype, unit.at) for team, unit in scenario.placements()}


def marked(me):
    grid, drawn = Frame.of(me.value).layout, me.canvas._picture.shapes
    marks = [
        each
        for each in drawn
        if isinstance(each, shapes.Rect) and each.style[:2] == (HIT + "30", HIT)
    ]
    return {grid.any_tile_at(mark.x, mark.y) for mark in marks}


@pytest.fixture
def me(studio):
    return studio()


def test_the_blank_scenario_is_valid_for_any_limits(me, standard):
    assert me.value.validate() == []
    assert len(tiles_of(me.value, "open")) == 100
    for board, team in (([2, 2], [1, 2]), ([4, 6], [9, 12]), ([20, 32], [16, 16])):
        limits = standard.tweak({"rules.board_size": board, "rules.team_size": team})
        assert blank_scenario(limits).validate() == []


def test_edit_refuses_what_is_no_design(me, standard):
    with pytest.raises(bf.BattleForgeError, match=r'bf.edit\(bf.load\("ford"\)\)'):
        bf.edit("ford")
    with pytest.raises(bf.BattleForgeError, match="holds a scenario"):
        me.editor.value = standard


def test_a_quick_drag_leaves_no_gap_and_is_one_step(me):
    blank = me.value
    me.press("forest")
    me.drag((1, 3), (6, 3), (6, 5))
    painted = rectangle((1, 3), (6, 3)) | {(6, 4), (6, 5)}
    assert tiles_of(me.value, "forest") == painted
    me.press("Undo")
    assert me.value == blank
    me.press("Redo")
    assert tiles_of(me.value, "forest") == painted


def test_a_drag_ends_when_it_leaves_the_canvas_and_escape_gives_it_up(me):
    me.press("rough")
    me.drag((0, 4), (1, 4), end="mouse_out")
    me.send("mouse_move", (5, 5))
    me.drag((3, 3), (4, 3), end=None)
    assert (4, 3) in tiles_of(me.value, "rough")
    me.key("Escape")
    me.send("mouse_move", (5, 3))
    assert tiles_of(me.value, "rough") == {(0, 4), (1, 4)}
    assert me.undo_steps == 1


def test_a_rectangle_follows_the_pointer_and_a_fill_stops_at_other_terrain(me):
    me.press("water", "rectangle")
    me.drag((0, 4), (9, 7), (10, 4))
    assert tiles_of(me.value, "water") == rectangle((0, 4), (9, 4))
    me.press("forest", "fill")
    me.drag((5, 2))
    assert tiles_of(me.value, "forest") == rectangle((0, 0), (9, 3))


def test_a_stroke_that_changes_nothing_is_no_step_and_keeps_the_redo(me):
    me.press("forest")
    me.drag((4, 4))
    me.press("Undo", "open")
    me.drag((2, 4), (3, 4))
    me.press("Redo")
    assert tiles_of(me.value, "forest") == {(4, 4)}


@pytest.mark.parametrize(
    ("mirror", "image", "team"),
    [
        ("half turn", (8, 7), "blue"),
        ("top and bottom", (1, 7), "blue"),
        ("left and right", (8, 2), "orange"),
    ],
)
def test_symmetry_doubles_terrain_zones_and_units(me, mirror, image, team):
    me.choose("mirror", mirror)
    for tool in ("forest", "orange", "scout"):
        me.press(tool)
        me.drag((1, 2))
    assert tiles_of(me.value, "forest") == {(1, 2), image}
    assert image in zone_of(me.value, team)
    assert {("orange", "scout", (1, 2)), (team, "scout", image)} <= set(units_of(me.value).values())
    assert me.value.validate() == []
    me.drag((1, 2), (1, 1))
    assert me.value.validate() == []
    me.press("remove")
    me.drag((1, 1))
    assert len(units_of(me.value)) == 6


def test_zones_take_tiles_from_each_other_and_can_be_erased(me):
    me.press("blue")
    me.drag((0, 1), (0, 2))
    me.press("no zone")
    me.drag((9, 9))
    assert (0, 1) not in zone_of(me.value, "orange")
    assert zone_of(me.value, "blue") == rectangle((0, 8), (9, 9)) - {(9, 9)} | {(0, 1), (0, 2)}


@settings(max_examples=60)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_a_zone_is_written_as_rectangles_that_cover_each_tile_once(tiles):
    covered = [tile for area in areas(tiles) for tile in rectangle(area[:2], area[-2:])]
    assert sorted(covered) == sorted(tiles)


def test_a_unit_is_placed_dragged_flagged_and_removed(me):
    me.press("scout")
    me.drag((0, 9))
    assert units_of(me.value)["b4"] == ("blue", "scout", (0, 9))
    me.drag((0, 9), (0, 7), (2, 5))
    assert "Unit b4 starts at 2,5, outside the zone" in me.panel
    assert marked(me) == {(2, 5)}
    me.key("Delete")
    assert "b4" not in units_of(me.value)
    assert marked(me) == set()
    assert me.undo_steps == 3


def test_a_units_stats_keep_to_its_bounds_or_follow_its_archetype(me):
    me.drag((4, 1))
    me.slide("attack", 6, 99)
    me.type("health", 30)
    me.press("area_damage")
    unit = me.value.teams["orange"].units[1]
    assert (unit.attack, unit.health, unit.abilities) == (6, 30, ())
    assert "allows 6 to 10" in me.panel
    assert marked(me) == {(4, 1)}
    me.tick("health")
    me.tick("abilities")
    me.tick("speed", False)
    me.choose("archetype", "support")
    me.choose("team", "blue")
    me.type("id", "ann")
    expected = {"id": "ann", "archetype": "support", "at": [4, 1], "attack": 6, "speed": 3}
    assert me.value.teams["blue"].units[-1].to_data(defaults=False) == expected


def test_the_objective_and_the_way_to_win_follow_each_other(me):
    me.press("objective")
    me.drag((4, 4))
    me.press("select")
    me.drag((4, 4), (5, 4))
    assert me.value.victory.to_data() == {
        "condition": "hold_objective",
        "objective": [5, 4],
        "rounds": 3,
    }
    me.press("remove")
    me.drag((5, 4))
    assert me.value.victory.to_data() == {"condition": "eliminate_all"}
    me.press("Scenario")
    for condition in ("hold objective", "eliminate all"):
        me.choose("condition", condition)
        assert me.value.victory.condition == condition.replace(" ", "_")
        assert me.value.validate() == []


def resize(me, side, edges="at right and bottom"):
    me.type("size", side, 0)
    me.type("size", side, 1)
    me.choose("size", edges)
    me.press("Resize")


@pytest.mark.parametrize(
    ("edges", "stray", "at"),
    [("at right and bottom", "r1", (5, 10)), ("at left and top", "w2", (1, -3))],
)
def test_a_resize_keeps_and_flags_what_it_cuts_off(studio, edges, stray, at):
    me = studio("ford.toml")
    ford = me.value
    resize(me, 8, edges)
    assert units_of(me.value).keys() == units_of(ford).keys()
    assert "Kept, but off the map" in me.status
    assert "lost 12 tiles" in me.status
    assert f"Unit {stray} starts at {at[0]},{at[1]}, off the map" in me.panel
    assert at in marked(me)
    me.drag(at, (3, 3))
    assert units_of(me.value)[stray][2] == (3, 3)
    me.press("Undo", "Undo")
    assert me.value == ford


def test_growing_on_all_sides_moves_everything_together(studio):
    me = studio("ford.toml")
    forest = tiles_of(me.value, "forest")
    resize(me, 14, "at all sides")
    assert me.value.validate() == []
    assert tiles_of(me.value, "forest") == {(x + 1, y + 1) for x, y in forest}
    assert me.value.victory.objective == (7, 7)


@pytest.mark.parametrize(("side", "complaint"), [(0, "from 1 to 32"), ("2.5", "a whole number")])
def test_a_bad_size_is_refused(me, side, complaint):
    resize(me, side)
    assert complaint in me.status
    assert me.undo_steps == 0
