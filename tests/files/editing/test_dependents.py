"""What follows in other files when a shared catalog is replaced."""

from pathlib import Path

import pytest

import battleforge as bf
from battleforge.core.model.editing import Edits, table_path
from battleforge.files.editing.dependents import write_with_dependents
from battleforge.files.editing.restoring import restore
from battleforge.files.importing.conversion import convert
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


def test_a_rename_is_seen_among_sorted_rows():
    standard = renamed(bf.load("standard.toml"), "archetypes", "scout", "archer")
    by_id = standard.tweak({"archetypes": dict(sorted(standard.archetypes.items()))})
    assert "broke" not in replace_with(by_id)
    assert 'archetype = "archer"' in Path("ford.toml").read_text()


@pytest.mark.parametrize("attack", [4, 6, [4, 6, 6]])
@pytest.mark.parametrize("save", [replace_with, lambda catalog: bf.save(catalog, catalog.origin)])
def test_restoring_a_catalog_leaves_every_file_as_it_was(attack, save):
    before = {path: path.read_bytes() for path in Path().glob("*.toml")}
    save(bf.load("standard.toml").tweak({"archetypes.striker.attack": attack}))
    save(bf.load("standard.toml").tweak({"archetypes.striker.attack": 3}))
    assert "broke" not in " ".join(restore(Path("standard.toml"), 1))
    assert {path: path.read_bytes() for path in before} == before


def test_restoring_a_catalog_keeps_a_scenarios_later_edits():
    nerfed = bf.load("standard.toml").tweak({"archetypes.striker.attack": 4})
    replace_with(renamed(nerfed, "archetypes", "scout", "runner"))
    edit(Path("ford.toml"), "max_rounds = 50", "max_rounds = 7")
    assert "Units in ford.toml keep the values" in " ".join(restore(Path("standard.toml"), 1))
    ford = bf.load("ford.toml")
    assert (ford.max_rounds, ford.validate(), ford.start().unit("r1").attack) == (7, [], 5)


def test_units_carry_the_weapons_of_a_table_that_is_imported_again(clearing):
    def imported(weapons):
        Path("units.csv").write_text(
            f"name,Primary Weapon,Secondary Weapon,speed\nscout,{weapons},5"
        )
        return convert(Path("units.csv"), Path("mine.toml"), base="skirmish.toml").notes

    imported("sword,")
    scout = next(unit.id for unit in clearing.start().units if unit.archetype == "scout")
    field = clearing.tweak({"catalog": bf.load("mine.toml"), f"units.{scout}.weapons": ["sword"]})
    bf.save(field, "field.toml")
    assert "That also updated field.toml, to match." in imported("sword,bow")
    armed = field.tweak(
        {"catalog": bf.load("mine.toml"), f"units.{scout}.weapons": ["sword", "bow"]}
    )
    assert bf.load("field.toml") == armed
