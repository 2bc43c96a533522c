"""Levels whose units, zones and goals are objects."""

import json
from pathlib import Path

import pytest

import battleforge as bf
from tests.files.importing.support import run_import
from tests.files.importing.tiled.levels import SQUARES, Layout, objects, properties, thing
from tests.files.importing.tiled.maps import json_layer, tmj
from tests.support import FIXTURES

pytestmark = pytest.mark.usefixtures("folder")

FIELD = [[1] * 8] * 8
point, box = SQUARES.point, SQUARES.box
RED = objects("Red", point((1, 0), "scout", "Ann", id=1), point((2, 0), "striker", "Bo", id=2))
BLUE = objects("Blue", point((1, 7), "defender", "Cy", id=3), point((2, 7), "scout", "Di", id=4))


def level(*layers, base="standard", **keys):
    return bf.imports.tiled_map(SQUARES.map(FIELD, *layers, **keys), base)


def playable(*layers, **keys):
    scenario = level(*layers, **keys).design
    assert scenario.validate() == []
    return scenario


def goals(scenario):
    return {name: [g.to_data() for g in team.goals] for name, team in scenario.teams.items()}


def drawn_as(scenario, layout, *layers):
    """Its map, with a tile of the right class for each terrain."""
    terrain = [*scenario.catalog.terrain]
    tiles = "".join(f'<tile id="{at}" type="{name}"/>' for at, name in enumerate(terrain))
    board = scenario.board
    rows = [
        [1 + terrain.index(board.terrain_id((x, y))) for x in range(board.width)]
        for y in range(board.height)
    ]
    return layout.map(rows, *layers, tilesets=f'<tileset firstgid="1">{tiles}</tileset>')


def the_gate(layout=SQUARES):
    point, box = layout.point, layout.box
    company = objects(
        "Company",
        point((5, 8), "Heir", "heir", id=1, has={"must_survive": True}),
        point((4, 8), "Duellist", "c2", id=2),
        point((6, 8), "Lancer", "c3", id=3),
        point((3, 8), "Scholar", "c4", id=4),
        box((2, 8), (8, 8), "Zone", id=5),
        box((5, 0), (5, 0), "Reach", id=6, has={"units": (1,)}),
    )
    garrison = objects(
        "Garrison",
        point((5, 0), "castellan", "g1", id=7),
        point((2, 1), "brigand", "g2", id=8, has={"behaviour": "rush"}),
        point((8, 1), "brigand", "g3", id=9),
        point((5, 1), "poacher", "g4", id=10),
        box((4, 0), (6, 0), "zone", id=11),  # its ends are walls
        box((2, 1), (8, 3), "zone", id=12),
        has={"behaviour": "guard", "survive": 12},
    )
    said = {"name": "The Gate", "first": "Company", "turn.actions": "move_then_act"}
    said |= {"movement.through_friends": True}
    return drawn_as(
        bf.load(FIXTURES / "the-gate.toml"), layout, company, garrison, properties(said)
    )


def twin_fords():
    scenario, layout = bf.load(FIXTURES / "twin-fords.toml"), Layout("hexagonal", "x")
    units = [
        layout.point(
            unit.at,
            "unit",
            unit.id,
            id=number,
            has={"archetype": unit.archetype, "team": team, "boss": unit.id.endswith("1")},
        )
        for number, (team, unit) in enumerate(scenario.placements(), 1)
    ]
    zones = layout.box((0, 0), (1, 8), name="crown"), layout.box((11, 0), (12, 8), name="horde")
    layers = objects("Units", *units), objects("Zones", *zones), properties({"max_rounds": 24})
    return drawn_as(scenario, layout, *layers)


@pytest.mark.parametrize("layout", [SQUARES, Layout("isometric")], ids=str)
def test_the_gate_comes_in_whole(layout):
    wanted = bf.load(FIXTURES / "the-gate.toml")
    run = run_import(the_gate(layout), "--base", str(FIXTURES / "oath.toml"))
    assert run.design == wanted.tweak({"id": "out", "targets": {}})
    assert not {"Ignored", "Left", "problem"} & {*run.output.split()}
    assert bf.imports.tiled_map("map.tmx", wanted).design == wanted


def test_the_twin_fords_come_in_whole():
    wanted = bf.load(FIXTURES / "twin-fords.toml")
    found = bf.imports.tiled_map(twin_fords(), wanted.catalog.tweak({"rules.grid": "square"}))
    assert found.design == wanted.tweak({"id": "map", "name": None})


@pytest.mark.parametrize(
    "layer",
    [
        objects("RED", point((1, 0), "Scout")),
        objects("Red units", point((1, 0), name="scout 2")),
        objects("Team Red", point((1, 0), "Unit", "scout")),
        objects("red", point((1, 0), **{"class": "scout"})),
        objects("x", point((1, 0), "spawn", has={"Archetype": " SCOUT ", "Team": "Red"})),
        objects("Object Layer 1", point((1, 0), "red", "scout")),
        objects("x", point((1, 0), "scout"), has={"team": "red"}),
        objects("red", objects("units", point((1, 0), "scout")), tag="group"),
        objects("red", thing("<point/>", x=32, y=0, type="scout")),
        objects(
            "red", thing(x=0, y=-32, width=32, height=32, type="scout"), offsetx=32, offsety=32
        ),
        objects("red", thing(gid=5 | 2**31, x=32, y=32, width=32, height=64, type="scout")),
        objects("red", thing(gid=5, x=32, y=0, width=32, height=32, rotation=90, type="scout")),
    ],
    ids=range(12),
)
def test_ways_to_place_a_unit(layer):
    team = playable(layer, BLUE).teams["red"]
    assert ([(u.archetype, u.at) for u in team.units], team.zone) == (
        [("scout", (1, 0))],
        ((1, 0),),
    )


def test_json_with_a_class_of_the_project():
    members = [{"name": "team", "value": "red"}, {"name": "health", "type": "int", "value": 0}]
    types = [{"name": "Scout", "members": members}, {"name": "Mood", "values": ["rush", "hold"]}]
    Path("game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    mood = {"name": "Behavior", "type": "int", "propertytype": "Mood", "value": 1}
    stats = {"name": "stats", "type": "class", "value": {"speed": 4}}
    things = [
        {"type": "Scout", "x": 20, "y": 4, "point": True, "properties": [mood, stats]},
        {"class": "striker", "x": 20.5, "y": 120, "properties": {"team": "blue"}},
    ]
    layer = {"type": "objectgroup", "name": "things", "objects": things}
    path = tmj(json_layer(FIELD), layer, size=(8, 8), tilewidth=16, tileheight=16)
    red, blue = bf.imports.tiled_map(path).design.teams.values()
    assert (red.behaviour, red.units[0].speed, red.units[0].health) == ("hold", 4, None)
    assert (red.units[0].at, blue.units[0].at) == ((1, 0), (1, 7))


def test_a_tile_or_template_gives_what_an_object_leaves_out():
    Path("kit").mkdir()
    figure = f'<tile id="0" type="striker">{properties({"attack": 6})}</tile>'
    Path("kit/figures.tsx").write_text(f'<tileset objectalignment="center">{figure}</tileset>')
    usual = thing(gid=1, name="raider", width=32, height=32, has={"health": 6, "speed": 2})
    source = '<tileset firstgid="1" source="figures.tsx"/>'
    Path("kit/raider.tx").write_text(f"<template>{source}{usual}</template>")
    Path("kit/eye.tj").write_text(json.dumps({"object": {"type": "scout", "point": True}}))
    made = [thing(template="kit/raider.tx", x=x, y=16, has={"speed": 4}) for x in (16, 48)]
    made += [thing(template=f"kit/{name}", x=80, y=16, id=9) for name in ("eye.tj", "gone.tx")]
    found = level(objects("red", *made), BLUE)
    keys = {"archetype": "striker", "health": 6, "attack": 6, "speed": 4}
    assert [unit.to_data() for unit in found.design.teams["red"].units] == [
        {"id": "raider", "at": [0, 0], **keys},
        {"id": "raider2", "at": [1, 0], **keys},
        {"id": "r1", "at": [2, 0], "archetype": "scout"},
    ]
    assert "object 9 on the layer 'red': it is made from the template kit/gone.tx" in repr(found)


def test_the_properties_of_a_unit():
    has = {"HP": "7", "Starting Health": 3, "abilities": "Rally, heal", "notes": "Old", "hue": "x"}
    found = level(objects("red", point((1, 0), "support", has=has | {"speed": "fast"})), BLUE)
    unit = found.design.teams["red"].units[0]
    assert (unit.health, unit.starting_health, unit.speed) == (7, 3, None)
    assert (unit.abilities, unit.notes) == (("buff", "heal"), "Old")
    assert "property speed of object ('support') on the layer 'red': 'fast'" in repr(found)
    assert "Ignored the property 'hue'" in repr(found)


def test_own_stats_and_weapons():
    catalog = bf.load(FIXTURES / "oath.toml")
    has = {"tags": "noble, slow", "luck": 9, "Weapon": "Estoc"}
    path = SQUARES.map(FIELD, objects("red", point((1, 0), "heir", has=has)))
    unit = bf.imports.tiled_map(path, catalog, terrain={1: "field"}).design.teams["red"].units[0]
    assert (unit.own, unit.weapons) == ({"tags": ("noble", "slow"), "luck": 9}, ("estoc",))


DEFEAT_CY = {"red": [{"defeat": ["cy"]}], "blue": []}
SCORE = {"score": 4, "tiles": [[1, 3], [5, 4, 6, 4]]}


@pytest.mark.parametrize(
    ("layer", "wanted"),
    [
        (objects("goals", point((0, 0), "defeat", has={"target": (3,)})), DEFEAT_CY),
        (objects("goals", point((1, 7), name="Defeat")), DEFEAT_CY),
        (objects("goals", point((0, 0), "goal", has={"team": "red", "defeat": "CY"})), DEFEAT_CY),
        (objects("red", has={"defeat": "cy"}), DEFEAT_CY),
        (properties({"red.defeat": "cy"}), DEFEAT_CY),
        (
            objects("x", point((0, 0), "survive", has={"team": "blue", "rounds": 6})),
            {"red": [], "blue": [{"survive": 6}]},
        ),
        (
            objects("x", point((0, 0), "team", "Blue", has={"survive": 6})),
            {"red": [], "blue": [{"survive": 6}]},
        ),
        (
            objects("x", *(point((x, 6), "Exit", has={"units": "Ann; Bo"}) for x in (4, 6))),
            {"red": [{"reach": [[4, 6], [6, 6]], "units": ["ann", "bo"]}], "blue": []},
        ),
        (
            objects("Blue goals", box((4, 0), (5, 1))),
            {"red": [], "blue": [{"reach": [[4, 0, 5, 1]]}]},
        ),
        (
            objects(
                "x", point((1, 3), "score"), box((5, 4), (6, 4), "objective", has={"score": 4})
            ),
            {"red": [SCORE], "blue": [SCORE]},
        ),
    ],
    ids=range(10),
)
def test_ways_to_give_a_goal(layer, wanted):
    assert goals(playable(RED, BLUE, layer)) == wanted


def test_an_objective_needs_no_units():
    victory = playable(objects("x", point((3, 4), "Objective", has={"rounds": 2}))).victory
    assert (victory.condition, victory.objective, victory.rounds) == ("hold_objective", (3, 4), 2)


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        (thing("<ellipse/>", x=0, y=0, width=128, height=128, type="zone"), 12),
        (thing('<polygon points="0,0 100,0 0,100"/>', x=0, y=0, type="zone"), 6),
        (thing(x=96, y=0, width=32, height=96, rotation=90, type="zone"), 3),
        (thing(x=-64, y=-64, width=160, height=96, type="zone"), 3),
    ],
    ids=range(4),
)
def test_a_zone_of_any_shape(shape, size):
    scenario = playable(RED, BLUE, objects("red", shape))
    assert len(scenario.teams["red"].zone_tiles(scenario.board)) == size


def test_layers_of_one_team_may_differ_in_behaviour():
    guards = objects("blue", point((1, 7), "scout"), has={"behaviour": "Guard"})
    hounds = objects("hounds", point((2, 7), "scout"), has={"team": "blue", "behavior": "rush"})
    team = playable(RED, guards, hounds).teams["blue"]
    assert (team.behaviour, [unit.behaviour for unit in team.units]) == ("guard", [None, "rush"])


@pytest.mark.parametrize("name", ["red", "blue", "orange"])
@pytest.mark.parametrize("row", [0, 7])
def test_a_team_alone_gets_stand_ins_at_the_other_end(name, row):
    ours, theirs = playable(objects(name, point((3, row), "scout"))).teams.values()
    assert ours.zone == ((3, row),)
    assert all(abs(unit.at[1] - row) > 4 for unit in theirs.units)


def test_zones_alone_get_stand_ins():
    zones = box((0, 0), (1, 7), name="West zone"), box((6, 0), (7, 7), name="East zone")
    scenario = playable(objects("Object Layer 1", *zones))
    assert {n: (t.zone, len(t.units)) for n, t in scenario.teams.items()} == {
        "west": (((0, 0, 1, 7),), 3),
        "east": (((6, 0, 7, 7),), 3),
    }


def test_the_objects_of_another_game_change_nothing():
    things = [point((1, 1), kind) for kind in ("tree", "PlayerStart", "exit", "goal", "unit", "")]
    things += [thing("<text>Hi</text>", name="scout"), thing(x="far"), thing(gid=99, x=9, y=9)]
    found = level(objects("Triggers", *things), properties({"name": "Cave", "music": "a.ogg"}))
    assert found.design == level().design


@pytest.mark.parametrize(
    ("drawn", "words"),
    [
        (point((4, 4), "unit", "skout"), "('skout') on the layer 'Object Layer 1': standard has"),
        (point((4, 4), "skout", has={"team": "red"}), "Did you mean 'scout'?"),
        (point((4, 4), "skout"), "decoration: 'skout' (did you mean 'scout'?)"),
        (
            point((4, 4), "scout", id=7),
            "object 7 ('scout') on the layer 'Object Layer 1': it has no team",
        ),
        (point((9, 4), "scout", has={"team": "red"}), "off the board"),
        (point((4, 4), "scout", visible=0), "it is hidden"),
        (point((4, 4), "zone", has={"team": "rad"}), "no team 'rad'. Did you mean 'red'?"),
        (point((4, 4), "reach", has={"units": "Anne"}), "called 'Anne'. Did you mean 'ann'?"),
        (point((4, 4), "reach", has={"units": (77,)}), "object 77, which is no unit"),
        (point((4, 4), "defeat"), "it names no unit"),
        (point((4, 4), "defeat", has={"units": "ann, cy"}), "units of both teams"),
        (point((4, 4), "survive"), "Give it the property `rounds`"),
        (point((4, 4), "score", has={"score": "lots"}), "'lots'"),
    ],
    ids=range(13),
)
def test_an_object_that_is_not_understood_is_named(drawn, words):
    found = level(RED, BLUE, objects("Object Layer 1", drawn))
    assert words in repr(found)
    assert found.design == level(RED, BLUE).design


def test_a_third_team_is_traced_to_its_layer():
    found = level(RED, BLUE, objects("Boss", point((4, 4), "scout")))
    assert "'boss' from object ('scout') on the layer 'Boss'" in repr(found)


def test_a_hidden_layer_of_objects_is_read_on_request():
    path = SQUARES.map(FIELD, RED, BLUE.replace("<objectgroup", '<objectgroup visible="0"'))
    assert "--layer NAME=show reads: 'Blue'" in run_import(path).output
    assert len(run_import(path, "--layer", "blue=show").design.teams["blue"].units) == 2


def test_a_second_import_keeps_what_the_map_does_not_say():
    tuned = {"units.ann.speed": 4, "teams.blue.goals": [{"survive": 9}], "max_rounds": 20}
    before = playable(RED, BLUE).tweak(tuned)
    red = objects("red", point((1, 7), "scout", "Ann"))
    blue = objects("blue", point((1, 0), "defender", "Cy"))
    after = playable(blue, red, base=before)
    assert [(u.id, u.at, u.speed) for _, u in after.placements()] == [
        ("ann", (1, 7), 4),
        ("cy", (1, 0), None),
    ]
    assert (goals(after), after.max_rounds) == (goals(before), 20)


def test_units_take_the_place_of_a_bases_stand_ins():
    assert playable(RED, BLUE, base=playable()).team_ids == ("red", "blue")
