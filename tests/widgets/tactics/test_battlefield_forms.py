"""Grids, goals, movement, turns and behaviours in the studio."""

from difflib import unified_diff
from pathlib import Path

import pytest
from ipywidgets import Text, Textarea

import battleforge as bf
from battleforge.tactics.model.zones import tiles_of
from tests.support import FIXTURES
from tests.widgets.designer import visible, words


@pytest.fixture
def example(studio, folder):
    """Opens a copy of an example scenario, and presses these."""

    def opened(name, *presses):
        for each in (name, bf.load(FIXTURES / f"{name}.toml").catalog.id):
            Path(f"{each}.toml").write_text((FIXTURES / f"{each}.toml").read_text())
        me = studio(f"{name}.toml")
        me.press(*presses)
        return me

    return opened


def goals_of(me, team):
    return [goal.to_data() for goal in me.value.teams[team].goals]


def tiles(me, team, position=0):
    return tiles_of(me.value.teams[team].goals[position].zone, me.value.board)


def shows(me, field):
    classes = (each._dom_classes for each in visible(me.editor))
    return any(f"bf-field-{field}" in each and "bf-idle" not in each for each in classes)


def write(me, field, text):
    me.control(field, Textarea).value = text


def saved_lines(me):
    path = me.value.origin
    before = path.read_text().splitlines()
    lines = unified_diff(before, bf.save(me.value, path).read_text().splitlines(), n=0)
    assert bf.load(path) == me.value
    return [line for line in [*lines][2:] if line[1:] and line[0] != "@"]


def reset_all(me):
    for _ in range(10):
        if me.changes():
            me.press("Reset")


def test_switching_the_grid_keeps_the_map_and_is_one_step(studio):
    me = studio("ford.toml")
    ford = me.value
    me.choose("grid", "hexes with flat tops")
    assert me.value == ford.tweak({"rules.grid": "hex"})
    me.choose("mirror", "left and right")
    assert "The last column has no mirror image" in words(me.editor)
    me.press("water")
    me.drag((1, 3), (1, 4))
    assert [me.value.board.terrain_id((9, y)) for y in (3, 4)] == ["water"] * 2
    me.press("Undo", "Undo")
    assert (me.value, me.undo_steps) == (ford, 0)


def test_each_kind_of_goal_is_added_edited_and_removed(studio):
    me = studio()
    blank = me.value
    me.press("Goals", "+ defeat", "b3", "+ reach")
    assert "This goal has no tile" in words(me.part("goal", 1))
    me.drag((4, 5), (6, 5))
    me.drag((5, 5))
    me.press("o2", "+ score")
    me.drag((0, 4))
    me.type("score", 3)
    me.press("+ survive", within=me.part("team-goals", 1))
    me.type("survive", 60)
    assert "a match ends after 50 rounds" in words(me.part("goal", 3))
    me.slide("survive", 6)
    assert goals_of(me, "orange") == [
        {"defeat": ["b1", "b3"]},
        {"reach": [[4, 5], [6, 5]], "units": ["o2"]},
        {"score": 3, "tiles": [[0, 4]]},
    ]
    assert "blue wins by surviving 6 rounds." in words(me.editor)
    assert me.value.validate() == []
    me.press(*["Remove"] * 4)
    assert me.value == blank


def test_a_mirror_gives_the_enemy_the_mirrored_goal(studio):
    me = studio()
    me.choose("grid", "hexes with flat tops")
    me.press("Goals", "+ reach", "o1")
    me.choose("mirror", "half turn")
    me.drag((0, 9), (1, 9))
    me.drag((1, 9))
    assert goals_of(me, "blue") == [{"reach": [[9, 0]], "units": ["b1"]}]
    me.press("+ score")
    me.drag((2, 4))
    assert tiles(me, "orange", 1) == tiles(me, "blue", 1) == {(2, 4), (7, 5)}
    me.choose("mirror", "none")
    me.drag((0, 0))
    assert tiles(me, "orange", 1) - tiles(me, "blue", 1) == {(0, 0)}
    assert me.value.validate() == []


def test_a_goal_that_took_anothers_place_is_reset_whole(example):
    me = example("the-gate", "Goals", "Remove", "+ survive")
    loaded = me.value._as_loaded()
    assert me.changes() == ["teams.company.goals.0 removed", "teams.company.goals.0 added"]
    reset_all(me)
    assert me.value == loaded


def test_goals_targets_and_formulas_follow_a_renamed_unit(example):
    me = example("the-gate", "Units", "heir")
    prefer = '(target.id == "{0}") + (target.archetype == "heir") + (unit.id in ["g1", "{0}"])'
    me.editor.value = me.value.tweak({"teams.garrison.prefer": prefer.format("heir")})
    before = me.value
    me.type("id", "c2")
    assert (me.value, "already a unit c2" in me.status) == (before, True)
    me.type("id", "ann")
    assert [goal.unit_ids for _, goal in me.value.goals()] == [("ann",), ("ann",), ()]
    assert [*me.value.targets] == ["win_share.company", "survival.ann"]
    assert me.value.teams["garrison"].prefer == prefer.format("ann")
    assert me.changes()[0] == "units.ann renamed from heir"
    me.press("Reset")
    assert me.value == before


def test_goals_and_targets_let_go_of_a_unit_that_leaves(example):
    me = example("the-gate", "Units", "heir")
    loaded = me.value
    me.choose("team", "garrison")
    assert (goals_of(me, "company"), goals_of(me, "garrison")) == ([], [{"survive": 12}])
    assert "survival.heir" in me.value.targets
    me.press("Undo", "Map", "remove")
    me.drag((5, 8))
    assert "Team company lost the goal that named heir" in me.status
    assert "no target now for survival.heir" in me.status
    assert me.value.validate() == []
    reset_all(me)
    assert me.value == loaded


def test_goals_stay_right_as_teams_are_renamed_copied_and_deleted(example):
    me = example("bridgehead", "Units", "w1", "Remove", "Scenario", "Teams")
    me.type("entry id", "allies")
    assert me.value.teams["allies"].goals[0].units == ("w2",)
    me.press("Copy", "allies", "Delete", "Delete anyway")
    assert me.value.teams["allies_2"].goals[0].units == ("w2_2",)
    assert me.value.validate() == []


def test_any_units_survival_can_be_a_target(example):
    me = example("ogre-den", "Scenario", "Targets")
    rows = {words(row): row for row in me.part("keyed").children}
    assert [*rows] == me.value.possible_metrics
    for box, text in zip(me.find(Text, rows["survival.p2"]), ("80%", "1"), strict=True):
        box.value = text
    assert me.value.targets["survival.p2"] == (0.8, 1)


def test_movement_formulas_may_be_left_out_and_show_their_mistakes(studio):
    me = studio("ford.toml")
    ford = me.value
    me.press("Rules", "Movement")
    assert "terrain .defense" in words(me.part("field-cost"))
    assert "target .health" in words(me.part("field-zone_of_control"))
    write(me, "cost", "terrain.cost")
    assert "Line 1: " in words(me.part("field-cost"))
    assert "waiting" in words(me.part("example"))
    write(me, "cost", '9 if terrain == "water" else 1')
    assert "Line 1: " not in words(me.part("field-cost"))
    assert " 9 " in words(me.part("example"))
    assert me.changes() == ['movement.cost 9 if terrain == "water" else 1']
    me.press("Catalog", "Terrain")
    assert not shows(me, "move_cost")
    me.press("Rules")
    write(me, "cost", " ")
    assert me.value == ford


def test_fields_with_no_effect_are_hidden(example):
    me = example("relay", "Scenario")
    assert shows(me, "first")
    me.press("Rules", "Turn")
    assert not shows(me, "initiative")
    me.choose("order", "one unit at a time, by initiative")
    write(me, "initiative", "d6")
    assert (shows(me, "initiative"), me.value.catalog.turn.initiative) == (True, "d6")
    me.press("Scenario")
    assert not shows(me, "first")
    me.press("Units", "g1")
    assert not shows(me, "behaviour")
    me.press("Scenario", "Teams")
    assert not shows(me, "prefer")
    me.choose("behaviour", "hold: never moves")
    assert shows(me, "prefer")
    assert "dealt" in words(me.part("field-prefer"))
    me.press("Units")
    me.choose("behaviour", "rush: seeks out the enemy")
    assert me.value.teams["garrison"].units[0].behaviour == "rush"


def test_renames_and_deletions_reach_every_new_formula(example):
    me = example("twin-fords")
    edits, formula = me.editor._session.edits, 'going.foot[{0}] + unit.slowed + ({0} == "ford")'
    paths = ["movement.zone_of_control", "turn.initiative", "teams.horde.prefer"]
    formulas = dict.fromkeys(paths, formula.format("unit.terrain"))
    formulas["movement.cost"] = formula.format("terrain")
    design = me.value.tweak(
        formulas | {"turn.order": "initiative", "teams.horde.behaviour": "rush"}
    )
    for table, old, new in [
        (("catalog", "tables"), "going", "toll"),
        (("catalog", "stats", "unit"), "slowed", "mired"),
        (("catalog", "terrain"), "ford", "shallows"),
    ]:
        warning = edits.deletion_warning(design, table, old)
        assert all(path in warning for path in formulas)
        design = edits.rename(design, table, old, new)
        assert design.validate() == []
    assert design.catalog.own_tables["toll"]["foot"]["shallows"] == 3
    me.editor.value = design
    me.press("Rules", "Tables", "toll")
    next(box for box in me.find(Text) if box.value == "foot").value = "boots"
    expected = 'toll.boots[unit.terrain] + unit.mired + (unit.terrain == "shallows")'
    assert me.value.teams["horde"].prefer == me.value.catalog.turn.initiative == expected


def test_a_cost_table_offers_terrain_where_nobody_stands(example):
    me = example("twin-fords")
    edits, cost = me.editor._session.edits, 'toll[terrain] * (terrain != "river")'
    design = me.value.tweak({"tables.toll": {"ford": 2, "default": 1}, "movement.cost": cost})
    assert "river" in edits.table_words(design, ("catalog", "tables", "toll"), 0)


def test_saving_changes_only_the_lines_that_were_edited(example):
    me = example("twin-fords", "Rules", "Movement")
    write(me, "zone_of_control", "true")
    me.press("Map")
    me.choose("grid", "hexes with pointed tops")
    me.press("Goals", "+ survive")
    assert saved_lines(me) == [
        '-rules.grid = "hex"',
        '+rules.grid = "hex_rows"',
        '-movement.zone_of_control = "not unit.skirmisher"',
        "+movement.zone_of_control = true",
        '-goals = [{ defeat = ["h1"] }]',
        '+goals = [{ defeat = ["h1"] }, { survive = 8 }]',
    ]


def test_a_file_keeps_its_victory_table_or_its_lack_of_one(studio, example):
    for me in (studio("clearing.toml"), example("relay")):
        me.press("objective")
        me.drag((4, 3))
        me.press("remove")
        me.drag((4, 3))
        assert (me.undo_steps, saved_lines(me)) == (2, [])


def test_the_turn_page_shows_a_round(example):
    me = example("relay", "Rules", "Turn")
    assert "One unit of garrison One unit of raiders One unit of" in words(me.part("example"))
    me.choose("order", "one unit at a time, by initiative")
    write(me, "initiative", "unit.id == 'g2'")
    assert "can go: g2 of garrison" in words(me.part("example"))
    write(me, "initiative", "unit.")
    assert words(me.part("example")).endswith("and then attack or use an ability.")
