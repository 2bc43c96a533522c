"""Saving an editor's changes over files that a designer wrote."""

import re
from pathlib import Path

import pytest

import battleforge as bf
from battleforge.files.toml_text import writer
from tests.files.toml_text.hand_written import (
    CATALOGS,
    ENTRIES,
    FILES,
    MINE,
    SCENARIOS,
    moved,
    opened,
    renamed,
    saved,
)
from tests.support import edit

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("name", FILES)
def test_an_unchanged_file_saves_byte_for_byte(name):
    assert saved(opened(name)) == FILES[name]


@pytest.mark.parametrize("name", FILES)
def test_one_changed_number_changes_one_line(name):
    path = "archetypes.tank.health.1" if "catalog" in name else "units.r2.at.0"
    text = saved(opened(name).tweak({path: 99}))
    assert text.replace("99", "14" if "catalog" in name else "1") == FILES[name]


@pytest.mark.parametrize("style", CATALOGS)
def test_entries_are_renamed_in_place(style):
    catalog = opened(f"catalog {style}")
    changes = {
        "archetypes": renamed(catalog.archetypes, tank="ogre"),
        "terrain": renamed(catalog.terrain, open="lawn", wall="rock"),
    }
    expected = FILES[f"catalog {style}"]
    for old, new in [("tank", "ogre"), ("open", "lawn"), ("wall", "rock")]:
        expected = re.sub(f"{old}(?!:)", new, expected)
    assert saved(catalog.tweak(changes)) == expected


@pytest.mark.parametrize("style", SCENARIOS)
def test_teams_and_units_are_renamed_in_place(style):
    scenario = opened(f"scenario {style}")
    changes = {
        "teams": renamed(scenario.teams, red="gold", blue="grey"),
        "targets": renamed(scenario.targets, **{"win_share.red": "win_share.gold"}),
        "units.r1.id": "g1",
    }
    expected = FILES[f"scenario {style}"].replace('"r1"', '"g1"')
    for old, new in [("red", "gold"), ("blue", "grey")]:
        expected = re.sub(rf"(?<!# )\b{old}\b", new, expected)
    assert saved(scenario.tweak(changes)) == expected


def test_a_rename_is_told_from_a_delete_and_an_add_beside_it():
    catalog = opened("catalog inline")
    spy = catalog.archetypes["scout"].to_data() | {"speed": [5, 6]}
    text = saved(catalog.tweak({"archetypes": {"spy": spy, "imp": ENTRIES["archetypes"]}}))
    assert "# tank: all the archetypes\n# scout: above\nspy = " in text
    assert "[5, 6] } # scout: quick\nimp = { health = [1, 2]," in text
    assert "sturdy" not in text


@pytest.mark.parametrize("entry", ["terrain.open", "terrain.blocking", "archetypes.scout"])
def test_deleting_an_entry_leaves_the_comments_above_their_groups(entry):
    before = Path("standard.toml").read_text()
    text = saved(bf.load("standard.toml").tweak({entry: None}), "standard.toml")
    assert text == re.sub(rf"\[{entry}\]\n(.+\n)+\n?", "", before).rstrip() + "\n"


def test_deleting_an_entry_takes_only_its_own_comments():
    text = saved(opened("catalog headings").tweak({"terrain.wall": None, "abilities.heal": None}))
    assert "below\n\n# --- A banner ---\n\n# tank: all the archetypes\n[archetypes.tank]" in text
    assert "wall" not in text


def test_a_new_entry_follows_its_siblings_and_leaves_the_next_comment_alone():
    before = Path("standard.toml").read_text()
    catalog = bf.load("standard.toml").tweak({"abilities.zap": ENTRIES["abilities"]})
    zap = '[abilities.zap]\nrange = 1\ntarget = "enemy"\neffect = "deal_damage"\nvalue = 9\n\n'
    assert saved(catalog, "standard.toml") == before.replace("# Each stat", zap + "# Each stat")


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("headings", '# open: hangs below\n\n[terrain.hill]\nsymbol = "^"\ncover = true\n\n# wall'),
        ("dotted", 'cheap\n\nterrain.hill.symbol = "^"\nterrain.hill.cover = true\n\n# wall'),
        ("inline", '1}, hill = { symbol = "^", cover = true }, wall.symbol'),
        ("scattered", 'cheap\nhill = { symbol = "^", cover = true }\n\n[archetypes]'),
    ],
)
def test_a_new_entry_takes_the_style_of_its_neighbour(style, expected):
    catalog = opened(f"catalog {style}")
    first, last = catalog.terrain.items()
    terrain = dict([first, ("hill", ENTRIES["terrain"]), last])
    assert expected in saved(catalog.tweak({"terrain": terrain}))


def test_a_reordered_entry_takes_its_comments_along():
    catalog = opened("catalog inline")
    text = saved(catalog.tweak({"archetypes": dict(reversed([*catalog.archetypes.items()]))}))
    assert re.search(r"# scout: above\nscout = .* # scout: quick\n.*\ntank = .* # tank", text)


def test_an_optional_key_does_not_inherit_the_comment_of_another():
    text = saved(opened("scenario headings").tweak({"name": None, "first": "red"}))
    name = 'name = "Mine" # name: a working title\n'
    expected = FILES["scenario headings"].replace(name, "")
    assert text == expected.replace("map = ", 'first = "red"\nmap = ')


def test_a_repainted_map_keeps_its_indent_quotes_and_comment():
    text = saved(opened("scenario headings").tweak({"map": "f.#\n...\n~~~"}))
    assert "map = '''\n    f.#\n    ...\n    ~~~\n    ''' # After the map.\n" in text


def test_a_rewritten_zone_keeps_its_comments():
    text = saved(opened("scenario headings").tweak({"teams.red.zone": [[0, 0], [1, 1]]}))
    zone = "[0, 0], [1, 1] # red: left\n  # red: right\n  # red: closes\n]"
    assert f"zone = [ # red: opens\n  # red: above a tile\n  {zone}" in text


def test_a_unit_takes_its_comments_to_its_new_team():
    text = saved(moved(opened("scenario rows"), "r1", "blue", id="b2"))
    b2 = 'id = "b2" # r1: fast\narchetype = "scout"\nat = [0, 0] # r1: a corner\n'
    assert f"at = [0, 1]\n\n# r1: leads\n[[teams.blue.units]]\n{b2}\n" in text
    assert text.count("# r1: leads") == 1


def test_a_unit_does_not_inherit_the_comments_of_one_that_it_replaces():
    scenario = opened("scenario rows").tweak({"units.b1": None})
    text = saved(moved(scenario, "r2", "blue"))
    assert "b1" not in text
    assert '[\n  # r2: hits\n  { id = "r2", archetype = "striker", at = [1, 0] },\n]' in text


def test_the_catalog_becomes_a_table_and_a_reference_again():
    text = saved(opened("scenario headings").tweak({"abilities.heal.value": 4}))
    assert '# Above the catalog.\n[catalog] # The shared numbers.\nextends = "standard' in text
    assert "value = 4\n\n# How to win.\n[victory]" in text
    edit(MINE, "value = 4", "value = 4 # goes with the difference")
    assert saved(bf.load(MINE).tweak({"abilities.heal.value": 5})) == FILES["scenario headings"]


def test_one_difference_does_not_inherit_the_comment_of_another():
    changes = {"archetypes.striker.attack": [4, 6], "archetypes.scout.speed": [1, 2]}
    assert "weaker" not in saved(opened("scenario dotted").tweak(changes))


def test_an_edit_that_goes_wrong_falls_back_to_a_fresh_layout(monkeypatch):
    monkeypatch.setattr(writer, "_edited", lambda text, *_: text)
    text = saved(opened("scenario rows").tweak({"max_rounds": 9}))
    assert text.startswith("# The top of the file.\n# in place\n")
