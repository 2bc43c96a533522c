"""Tiled maps as designers draw them. Each piece of advice is tested by following it."""

import json
import shutil
from pathlib import Path

import pytest

import battleforge as bf
from battleforge.tactics.editing.resizing import resized
from tests.files.importing.support import INPUTS, run_import
from tests.files.importing.tiled.maps import TILES_XML, json_layer, tmj, tmx, xml_layer
from tests.files.importing.tiled.test_tiled import rows

pytestmark = pytest.mark.usefixtures("folder")

GRASS, TOP = [[1] * 4] * 2, [[0, 9, 9, 0], [0] * 4]
WALLED = [".##.", "...."]


def walls(row, text):
    return [text if y == row else "." * 8 for y in range(8)]


@pytest.mark.parametrize(
    "options",
    [(), ("--terrain", "rest=open"), ("--terrain", "1=open", "--terrain", "rest=blocking")],
)
def test_the_advice_names_a_layer_of_obstacles(options):
    source = INPUTS / "obstacle-layer-lost/a.tmx"
    (advice,) = run_import(source, *options).advice("--layer")
    run = run_import(source, *options or ("--terrain", "1=open"), advice)
    assert run.design.map.split() == walls(3, "..####..")
    assert "decoration" not in run.output


@pytest.mark.parametrize("name", ["Tile Layer 2", "walls (old)", "ground", "", "a=b", "2"])
def test_the_advice_works_whatever_the_layer_is_called(name):
    source = tmx(xml_layer(GRASS), xml_layer(TOP, name=name))
    run = run_import(source)
    (advice,) = run.advice("--layer") + run.advice("--terrain")
    assert run_import(source, advice).design.map.split() == WALLED


def test_a_layers_class_or_property_counts_for_tiles_without_their_own():
    top = [[0, 9, 9, 3], [0] * 4]
    mark = '<properties><property name="terrain" value="blocking"/></properties>'
    for layer in (
        xml_layer(top, **{"class": "Blocking"}),
        xml_layer(top).replace("<data", f"{mark}<data"),
        f"<group>{mark}{xml_layer(top)}</group>",
    ):
        assert rows(tmx(xml_layer(GRASS), layer)) == [".##~", "...."]
    for properties in ([{"name": "terrain", "value": "blocking"}], {"terrain": "blocking"}):
        assert rows(tmj(json_layer(GRASS), json_layer(TOP, properties=properties))) == WALLED
    fault_at = tmj(json_layer(GRASS), json_layer(TOP, properties={"terrain": "blockin"}))
    assert "layer 'ground': standard has no terrain 'blockin'" in repr(
        bf.imports.tiled_map(fault_at)
    )


def test_a_terrain_chosen_for_a_layer_or_group_covers_all_its_tiles():
    path = tmx(xml_layer(GRASS), f'<group name="Town">{xml_layer([[0, 1, 3, 0], [0] * 4])}</group>')
    found = bf.imports.tiled_map(path, layers={"town": "blocking"}, terrain={1: "open"})
    assert found.design.map.split() == WALLED
    assert "--layer comes before --terrain for the tiles 1." in repr(found)
    assert rows(path, layers={"Town": "hide"}) == ["....", "...."]


def test_a_hidden_layer_is_read_on_request():
    source = INPUTS / "hidden-collision-layer/a.tmx"
    run = run_import(source)
    assert "#" not in run.design.map
    show, paint = run.advice("--layer")
    for advice in (show, paint):
        assert run_import(source, advice).design.map.split() == walls(3, "..###...")


def test_a_hidden_layer_under_the_ground_or_in_a_hidden_group():
    flood = xml_layer([[3] * 4] * 2, name="flood")
    group = f'<group name="logic" visible="0">{xml_layer(TOP, name="solid")}{flood}</group>'
    assert rows(tmx(group, xml_layer(GRASS)), layers={"solid": "blocking"}) == WALLED
    alone = tmx(xml_layer(GRASS, opacity=0))
    assert run_import(alone, run_import(alone).advice("--layer")[0]).design.map == "....\n" * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": {"grund": "open"}}, "no layer has that name. Did you mean 'ground'"),
        ({"layers": {"ground": "lava"}}, "no terrain 'lava'.*also takes show or hide"),
        ({"layers": {"spawns": "open"}}, "a layer of objects"),
        ({"layers": ["ground"]}, "layers is a dict"),
        ({"shift": (1, 1)}, "Name one with --base"),
        ({"shift": (1,), "base": "ford"}, "not two whole numbers"),
    ],
)
def test_a_bad_layer_or_shift(options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        rows(tmx(xml_layer(GRASS), '<objectgroup name="spawns"/>'), **options)


def test_a_large_tile_covers_the_cells_up_and_to_the_right():
    source = INPUTS / "oversized-tile/a.tmx"
    run = run_import(source)
    assert run.design.map.split() == ["." * 8] * 3 + ["..###..."] * 2 + ["." * 8] * 3
    assert "every cell that they cover: 3 (3x2)" in run.output
    assert rows(source, crop=(3, 2, 3, 2)) == ["...", "##."]  # its own cell is outside


# As Tiled's tmxrasterizer draws them.
@pytest.mark.parametrize(
    ("keys", "inside", "flips", "expected"),
    [
        ('tilewidth="48" tileheight="32"', "", 0, ".... .### .###"),
        ('tilewidth="48" tileheight="32"', "", 5, ".##. .##. .##."),
        ('tilewidth="48" tileheight="16"', '<tileoffset x="-16" y="0"/>', 0, ".... .... ###."),
        ('tilewidth="16" tileheight="32"', '<tileoffset x="-16" y="0"/>', 0, ".... #... #..."),
        ('tilewidth="20" tileheight="24"', "", 0, ".... .... .#.."),
    ],
)
def test_the_cells_of_a_large_tile(keys, inside, flips, expected):
    tileset = f'<tileset firstgid="1" {keys}>{inside}<tile id="0" type="blocking"/></tileset>'
    layer = xml_layer([[0] * 4, [0] * 4, [0, 1 | flips << 29, 0, 0]])
    assert rows(tmx(layer, size=(4, 3), tilesets=tileset), terrain={0: "open"}) == expected.split()


@pytest.mark.parametrize(
    "keys",
    ['tilewidth="16" tileheight="32"', 'tilewidth="64" tileheight="64" tilerendersize="grid"'],
)
def test_a_tileset_whose_tiles_are_all_large_keeps_its_cells(keys):
    tileset = f'<tileset firstgid="1" {keys}>{TILES_XML}</tileset>'
    assert rows(tmx(xml_layer([[1, 2, 1, 1], [3, 1, 1, 1]]), tilesets=tileset)) == [".f..", "~..."]


def test_tiles_drawn_at_the_size_of_the_grid_take_one_cell():
    text = (INPUTS / "oversized-tile/a.tmx").read_text()
    Path("a.tmx").write_text(text.replace('columns="0"', 'tilerendersize="grid"'))
    assert rows("a.tmx") == walls(4, "..#.....")


def test_a_terrain_set_names_its_tiles():
    assert run_import(INPUTS / "tiled-terrain-set/a.tmx").design.map.split() == walls(3, "...~~...")


def shore():
    """Tiles with four, three, two and one corners of water, and grass or nothing on the rest."""
    corners = ([2, 2, 2, 2], [2, 2, 2, 1], [2, 2, 1, 1], [2, 1, 1, 1], [2, 0, 0, 0])
    tiles = [
        {"tileid": at, "wangid": [mark for corner in each for mark in (0, corner)]}
        for at, each in enumerate(corners)
    ]
    colours = [{"name": "Short Grass"}, {"name": "Water"}]
    tileset = {
        "firstgid": 1,
        "wangsets": [{"type": "corner", "colors": colours, "wangtiles": tiles}],
    }
    layers = json_layer([[1, 2, 3, 4], [4] * 4]), json_layer([[0] * 4, [5, 0, 0, 0]], name="top")
    return tmj(*layers, tilesets=[tileset])


def test_a_tile_of_several_terrains_is_what_most_of_it_is():
    run = run_import(shore())
    assert "tile 3 ('Water' and 'Short Grass' in a terrain set)" in run.output
    run = run_import("map.tmj", run.advice("--terrain")[0])
    assert run.design.map.split() == ["~~..", "...."]
    assert "count as the easier to cross: 3." in run.output


def project(*types):
    Path("game.tiled-project").write_text(json.dumps({"propertyTypes": types}))


def in_a_subfolder(name):
    Path("maps").mkdir()
    return shutil.copy(INPUTS / "tiled-properties" / name, "maps")


ENUM = {"name": "Terrain", "type": "enum", "storageType": "int", "values": ["Water", "Forest"]}


def test_an_enum_saved_as_a_number_takes_its_name_from_the_project():
    source = in_a_subfolder("enum_int.tmx")
    run = run_import(source)
    assert "the enum 'Terrain', saved as the number 1" in run.output
    assert "no .tiled-project file" in run.output
    assert run.advice("--terrain") == [["--terrain", "1=TERRAIN"]]
    assert rows(source, terrain={1: "rough"}) == ["rrrr"] * 2
    project(ENUM)
    assert rows(source) == ["ffff"] * 2
    project(ENUM | {"valuesAsFlags": True})
    assert rows(source) == ["~~~~"] * 2
    project()
    assert "game.tiled-project gives it no name" in run_import(source).output


def test_a_terrain_inherited_from_a_class_comes_from_the_project():
    source, trees = in_a_subfolder("class_inherited.tmx"), [".f..", "..f."]
    run = run_import(source)
    assert "inherit from their class" in run.output
    assert ["--terrain", "tree=TERRAIN"] in run.advice("--terrain")
    assert rows(source, terrain={"tree": "forest"}) == trees
    for member in ({"value": "forest"}, {"type": "int", "propertyType": "Terrain", "value": 1}):
        project(ENUM, {"name": "Tree", "type": "class", "members": [{"name": "terrain"} | member]})
        assert rows(source) == trees


def test_a_tileset_that_no_tile_needs_is_no_obstacle():
    source = INPUTS / "tiled-properties/automap.tmx"
    assert run_import(source, "--terrain", "forest=rough").design.map.split() == ["..r.", "...."]
    Path("a.tmx").write_text(source.read_text().replace(":/automap-tiles", "gone"))
    assert rows("a.tmx", terrain={"forest": "rough"}) == ["..r.", "...."]
    with pytest.raises(bf.BattleForgeError, match=r"no tile has that class.*\n.*no file gone\.tsx"):
        rows("a.tmx", terrain={"tree": "rough"})


def test_a_terrain_property_can_be_renamed_like_a_class():
    assert rows(tmx(xml_layer([[1, 3, 1, 1]] * 2)), terrain={"water": "rough"}) == [".r.."] * 2


BEFORE, REDRAWN = (INPUTS / "redrawn-map-shifts" / name for name in ("before.tmx", "a.tmx"))


def places(scenario):
    zones = [team.zone_tiles(scenario.board) for team in scenario.teams.values()]
    units = [unit.at for _, unit in scenario.placements()]
    return [*units, scenario.victory.objective, *sorted(zones[0]), *sorted(zones[1])]


def shifted(scenario, right, down):
    return [(x + right, y + down) for x, y in places(scenario)]


def with_goal(scenario):
    return scenario.tweak(
        {"victory": {"condition": "hold_objective", "objective": [4, 4], "rounds": 2}}
    )


@pytest.mark.parametrize("knows_origin", [True, False])
def test_units_zones_and_goal_follow_a_redrawn_map(knows_origin):
    before = with_goal(run_import(BEFORE).design)
    bf.save(before if knows_origin else before.tweak({"map_origin": None}), "out.toml")
    run = run_import(REDRAWN, "--base", "out.toml")
    after = run.design
    assert (places(before)[0], places(after)[0]) == ((3, 0), (3, 4))
    assert (places(after), after.validate()) == (shifted(before, 0, 4), [])
    assert run_import(REDRAWN, "--base", "out.toml").design == after
    assert places(bf.imports.tiled_map(BEFORE, after).design) == places(before)
    undone = run_import(REDRAWN, "--base", "out.toml", *run.advice("--shift")).design
    assert places(undone) == places(before)


def test_they_follow_a_crop_and_a_resize_in_the_studio():
    path = tmx(xml_layer([[1] * 30] * 30), size=(30, 30))
    before = with_goal(bf.imports.tiled_map(path, crop=(4, 4, 8, 8)).design)
    for base in (before, resized(before, 10, 10, "left and top")):
        wider = bf.imports.tiled_map(path, base, crop=(3, 1, 12, 12)).design
        assert places(wider) == shifted(before, 1, 3)
    elsewhere = bf.imports.tiled_map(path, before, crop=(20, 20, 8, 8)).design
    assert places(elsewhere) == places(before)


def test_they_follow_a_map_that_was_resized_in_tiled():
    ground = [[3 if (x, y) == (2, 3) else 1 for x in range(8)] for y in range(8)]
    before = with_goal(bf.imports.tiled_map(tmx(xml_layer(ground), size=(8, 8))).design)
    grown = [[1] * 11] + [[1, 1, *row, 1] for row in ground]
    after = bf.imports.tiled_map(tmx(xml_layer(grown), size=(11, 9)), before).design
    assert places(after) == shifted(before, 2, 1)
    for other in ([row[::-1] for row in ground], [[2] * 10] * 10):
        path = tmx(xml_layer(other), size=(len(other), len(other)))
        assert places(bf.imports.tiled_map(path, before).design) == places(before)


def test_the_stand_ins_are_the_tables_units_with_their_weapons():
    folder = INPUTS / "weapons-not-carried"
    bf.save(run_import(folder / "a.csv", "--base", "skirmish").design, "mine.toml")
    Path("out.toml").unlink()
    run = run_import(folder / "map.tmx", "--base", "mine.toml")
    armed = [
        ("reed_slinger", ("bow",)),
        ("quarrel_maid", ("crossbow",)),
        ("hedge_cutter", ("sword",)),
    ]
    assert [(unit.archetype, unit.weapons) for _, unit in run.design.placements()] == armed * 2
    assert "each with reed_slinger (bow), quarrel_maid (crossbow)" in run.output


def test_every_unit_of_the_table_stands_in_as_far_as_the_rules_allow():
    units = "".join(f"\nu{number},8,3,1,4" for number in range(6))
    Path("units.csv").write_text(f"Name,HP,Atk,Def,Move{units}\nScout,9,1,1,1")
    catalog = bf.imports.unit_table("units.csv").design
    found = bf.imports.tiled_map(INPUTS / "weapons-not-carried/map.tmx", catalog)
    assert [unit.archetype for unit in found.design.teams["blue"].units] == [
        f"u{n}" for n in range(6)
    ]
    assert (found.design.validate(), found.notes[-1]) == ([], "They have no room for scout.")


def test_stand_ins_that_cannot_move_are_pointed_out():
    catalog = bf.imports.unit_table(INPUTS / "immobile-unit/a.csv").design
    found = bf.imports.tiled_map(INPUTS / "weapons-not-carried/map.tmx", catalog)
    assert "Both teams have thorn_tower, which cannot move" in repr(found)
    assert found.design.validate() == []


def test_a_resized_map_that_cannot_be_matched_points_to_shift():
    before = bf.imports.tiled_map(tmx(xml_layer([[1] * 8] * 8), size=(8, 8))).design
    for height, is_mentioned in ((12, True), (8, False)):
        path = tmx(xml_layer([[2] * 8] * height), size=(8, height))
        assert ("--shift" in repr(bf.imports.tiled_map(path, before))) == is_mentioned


def test_the_advice_for_tiles_over_water_offers_a_bridge():
    source = tmx(xml_layer([[1, 5, 5, 1]] * 2), xml_layer(TOP, name="Bridge"))
    _, way_across = run_import(source, "--terrain", "5=water").advice("--layer")
    run = run_import(source, "--terrain", "5=water", way_across)
    assert run.design.map.split() == ["....", ".~~."]
