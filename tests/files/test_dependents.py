"""What follows in other files when a shared catalog is replaced."""

from pathlib import Path

import pytest

import battleforge as bf
from battleforge.core.editing import Edits, table_path
from battleforge.files.dependents import write_with_dependents
from battleforge.files.saving import saved_bytes
from tests.support import edit

pytestmark = pytest.mark.usefixtures("army_folder")


def replace_with(catalog):
    return " ".join(write_with_dependents(catalog.origin, saved_bytes(catalog, catalog.origin)))


def renamed(document, table, old, new):
    return Edits().rename(document, table_path(document, table), old, new)


@pytest.mark.parametrize(
    ("file", "table", "old"),
    [
        ("standard.toml", "archetypes", "scout"),
        ("standard.toml", "abilities", "heal"),
        ("standard.toml", "terrain", "forest"),
        ("skirmish.toml", "weapons", "bow"),
    ],
)
def test_a_rename_reaches_scenarios_catalogs_and_army_catalogs(file, table, old):
    users = ["ruins.toml", "skirmish.toml", "borderlands.toml"]
    if file == "standard.toml":
        bf.save(bf.load("ford.toml").tweak({"archetypes.scout.speed": [1, 9]}), "own.toml")
        users += ["ford.toml", "own.toml"]
    wanted = {name: renamed(bf.load(name), table, old, "other") for name in users}
    assert "broke" not in replace_with(renamed(bf.load(file), table, old, "other"))
    assert {name: bf.load(name) for name in users} == wanted
    assert 'catalog = "skirmish.toml"' in Path("ruins.toml").read_text()
    assert file == "skirmish.toml" or "extends" in Path("skirmish.toml").read_text()


def test_a_rename_changes_only_the_lines_that_name_it():
    before, untouched = Path("ford.toml").read_text(), Path("jaw-worm.toml").read_bytes()
    replace_with(renamed(bf.load("standard.toml"), "archetypes", "scout", "runner"))
    assert Path("ford.toml").read_text() == before.replace('"scout"', '"runner"')
    assert Path("jaw-worm.toml").read_bytes() == untouched


def test_maps_follow_their_terrains_symbols_even_when_two_change_places(ford):
    standard = bf.load("standard.toml")
    forest, water = (standard.terrain[name].symbol for name in ("forest", "water"))
    replace_with(standard.tweak({"terrain.forest.symbol": water, "terrain.water.symbol": forest}))
    board = bf.load("ford.toml").board
    assert [*map(board.terrain_id, board)] == [*map(ford.board.terrain_id, ford.board)]


def test_a_file_that_cannot_follow_stays_as_it_is_and_is_named():
    Path("ford.toml").chmod(0o444)
    before = Path("ford.toml").read_bytes()
    said = replace_with(renamed(bf.load("standard.toml"), "archetypes", "scout", "runner"))
    assert "broke ford.toml." in said
    assert Path("ford.toml").read_bytes() == before


def test_a_problem_that_a_scenario_had_already_is_not_blamed_on_the_change():
    edit(Path("ford.toml"), "max_rounds = 50", "max_rounds = 0")
    assert replace_with(bf.load("standard.toml").tweak({"abilities.heal.value": 1})) == ""
