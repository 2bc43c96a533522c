import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from tests.files.importing.tiled.maps import (
    PACKERS,
    TILES_JSON,
    TILES_XML,
    json_layer,
    tmj,
    tmx,
    xml_layer,
)
from tests.support import edit

pytestmark = pytest.mark.usefixtures("folder")

GROUND, ROWS = [[1, 2, 3, 4], [1, 1, 1, 2]], [".f~r", "...f"]
WRITERS = [
    *((tmx, xml_layer, storage) for storage in ("xml", "csv", *PACKERS)),
    *((tmj, json_layer, storage) for storage in ("csv", *PACKERS)),
]


def rows(path, **options):
    return bf.imports.tiled_map(path, **options).design.map.split()


@pytest.mark.parametrize(("write", "layer", "storage"), WRITERS)
def test_every_storage_with_every_flip(write, layer, storage):
    flipped = [[n | (4 * y + x) << 29 | 1 << 28 for x, n in enumerate(GROUND[y])] for y in (0, 1)]
    assert rows(write(layer(flipped, storage))) == ROWS


@pytest.mark.parametrize(("write", "layer", "storage"), WRITERS)
def test_an_infinite_map_reaches_as_far_as_its_tiles(write, layer, storage):
    chunks = {
        (-3, -2): [[0, 0, 0], [0, 1, 2]],
        (0, -2): [[0, 0, 0], [3, 4, 0]],
        (-3, 0): [[0, 1, 1], [0, 0, 0]],
        (0, 0): [[1, 2, 0], [0, 0, 0]],
    }
    path = write(layer(chunks, storage), layer({}, storage), size=(30, 20), infinite=1)
    assert rows(path) == ROWS
    assert "Its tile 0,0 is -2,-1 in Tiled" in repr(bf.imports.tiled_map(path))
    assert rows(path, crop=(-1, -1, 2, 2)) == ["f~", ".."]


def test_the_topmost_visible_tile_with_a_terrain_wins():
    water, top = [[3] * 4] * 2, [[2, 5, 0, 0], [0, 0, 5, 1]]
    path = tmx(
        xml_layer(GROUND),
        f"<group><group>{xml_layer(top, offsetx=40, name='trees')}</group></group>",
        xml_layer(water, visible=0, name="flood"),
        xml_layer(water, opacity=0, name="faded"),
        f'<group name="ideas" visible="0">{xml_layer(water)}</group>',
        '<objectgroup name="spawns"><object id="1" gid="3"/></objectgroup>',
    )
    result = bf.imports.tiled_map(path)
    assert result.design.map.split() == ["ff~r", "...."]
    for words in (
        "counts: 5 (class 'flower')",
        "'flood', 'faded' and 'ideas'",
        "'spawns'",
        "'trees'",
    ):
        assert words in repr(result)


def test_external_tilesets_are_found_from_the_map_and_only_if_needed():
    Path("sets").mkdir()
    Path("sets/a.tsx").write_text(f"<tileset>{TILES_XML}</tileset>")
    Path("sets/b.tsj").write_text(json.dumps({"tiles": TILES_JSON}))
    tilesets = "".join(
        f'<tileset firstgid="{first}" source="sets/{name}"/>'
        for first, name in ((1, "a.tsx"), (11, "b.tsj"), (21, "gone.tsx"))
    )
    path = tmx(xml_layer([[1, 2, 13, 14], [11, 1, 1, 21]]), tilesets=tilesets)
    assert rows(path, terrain={21: "forest"}) == ROWS
    with pytest.raises(bf.FileFormatError, match=r"there is no file sets.gone\.tsx"):
        rows(path)


def test_tiles_without_a_terrain_are_listed_and_never_guessed():
    path = tmx(xml_layer([[1, 30, 30, 5], [0, 31, 1, 1]]))
    with pytest.raises(bf.FileFormatError, match="in 5 cells") as error:
        rows(path)
    for line in ("30: 2 cells, the first at 1,0", "5 (class 'flower')", "0 (no tile)", "30=open"):
        assert line in str(error.value)
    named = {"5,30-31": "rough", 2**31 + 30: "Forest", 0: "water"}
    assert rows(path, terrain=named) == [".ffr", "~r.."]
    assert rows(path, terrain={"Flower": "rough", "rest": "water"}) == [".~~r", "~~.."]
    assert rows(path, terrain={1: "forest", "rest": "water"}) == ["f~~~", "~~ff"]
    assert "lacks: 99." in repr(bf.imports.tiled_map(path, terrain={"rest": "open", 99: "open"}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "40x40 tiles from 0,0.*--crop 0,0,16,16"),
        ({"crop": (35, 0, 8, 8)}, "leaves map.tmx"),
        ({"crop": (0, 0, 33, 8)}, "each side is from 1 to 32"),
        ({"crop": (0, 0, 8)}, "not four whole numbers"),
        ({"terrain": {1: "forrest"}}, "Did you mean 'forest'"),
        ({"terrain": {"tree": "forest"}}, "no tile has that class"),
        ({"terrain": {"9-1": "forest"}}, "name tiles by their numbers"),
    ],
)
def test_a_bad_option(options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        rows(tmx(xml_layer([[1] * 40] * 40), size=(40, 40)), **options)


def test_an_unknown_orientation_is_refused_by_name():
    for path in (tmx(orientation="oblique"), tmj(orientation="oblique")):
        with pytest.raises(bf.FileFormatError, match=r"orientation 'oblique'.*or hexagonal"):
            rows(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<map", '<!DOCTYPE map [<!ENTITY a "1">]><map', "entities, which are never expanded"),
        ("</map>", "", "not valid XML.*line"),
        ("1,2,3,4,", "1,2,3,", "layer 'ground' should hold 4x2 tiles, but has only 7"),
        ("1,2,3,4,", "1,2,3,-4,", "layer 'ground': its tiles are damaged"),
        ('"csv"', '"csv" compression="lzma"', "stored as 'csv lzma'"),
        ('"ground" width="4"', '"ground" width="four"', "layers.0.width"),
        ('"ground" width="4"', '"ground" width="9000000"', "16,000,000 tiles"),
        ('value="water"', 'value="watr"', "terrain property of tile 3.*Did you mean 'water'"),
        ("</map>", "<group>" * 999 + "</group>" * 999 + "</map>", "nested too deeply"),
        ('name="ground"', 'visible="0"', "shows no tile"),
    ],
    ids=range(10),
)
def test_an_unsound_map(old, new, message):
    edit(Path(tmx(xml_layer(GROUND))), old, new)
    with pytest.raises(bf.FileFormatError, match=message):
        rows("map.tmx")


def test_the_doctype_of_older_maps_is_passed_over():
    edit(Path(tmx(xml_layer(GROUND))), "<map", '<!DOCTYPE map SYSTEM "map.dtd"><map')
    assert rows("map.tmx") == ROWS


@pytest.mark.parametrize("storage", ["zlib", "gzip", "zstd"])
def test_a_layer_is_not_unpacked_past_its_size(storage):
    layer = json_layer([[1] * 100_000], storage, width=4, height=2)
    with pytest.raises(bf.FileFormatError, match="should hold 4x2 tiles, but has more"):
        rows(tmj(layer))


def test_load_points_to_the_import():
    Path("map.json").write_text(Path(tmj(json_layer(GROUND))).read_text())
    for name in ("map.json", "map.tmj"):
        with pytest.raises(bf.FileFormatError, match=f"run: battleforge import {name}"):
            bf.load(name)


def test_the_draft_uses_the_units_that_its_catalog_adds():
    draft = bf.imports.tiled_map(tmx(xml_layer([[1] * 8] * 8), size=(8, 8)), "adepts").design
    assert not draft.catalog.is_tweaked
    assert not {unit.archetype for _, unit in draft.placements()} & {
        *bf.load("standard").archetypes
    }


@settings(max_examples=40)
@given(st.integers(6, 32), st.integers(1, 32), st.randoms(use_true_random=True))
def test_a_draft_with_room_for_two_teams_can_be_played_and_saved(width, height, rng):
    ground = [rng.choices([1, 2, 3], k=width) for _ in range(height)]
    ground[rng.randrange(height)] = [1] * width
    draft = bf.imports.tiled_map(tmj(json_layer(ground), size=(width, height))).design
    assert draft.validate() == []
    assert bf.load(bf.save(draft, "draft.toml")) == draft


def test_a_scenario_as_the_base_gets_only_the_new_map(ford):
    path = tmx(xml_layer([[2] * 12] * 12), size=(12, 12))
    assert bf.imports.tiled_map(path, ford).design == ford.tweak({"map": ("f" * 12 + "\n") * 12})


def test_a_river_without_a_ford_is_pointed_out():
    path = tmx(xml_layer([[1, 1, 3, 1]] * 2))
    assert "No path joins the map's 2 stretches" in repr(bf.imports.tiled_map(path))


def test_a_map_with_no_room_is_still_a_draft():
    draft = bf.imports.tiled_map(tmx(xml_layer([[3] * 4] * 2))).design
    assert "team_size" in {each.rule for each in bf.load(bf.save(draft, "sea.toml")).validate()}
