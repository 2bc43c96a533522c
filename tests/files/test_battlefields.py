"""Grids, movement, turns and goals, through all that reads and writes a file."""

import shutil
from difflib import ndiff
from pathlib import Path

import openpyxl
import pytest

import battleforge as bf
from battleforge.files.editing import drafts
from battleforge.files.editing.merging import with_changes
from battleforge.files.editing.sharing import shared_patch
from tests.files.importing.support import command
from tests.support import FIXTURES, edit

FIVE = ["twin-fords", "bridgehead", "the-gate", "ogre-den", "relay"]


@pytest.fixture(autouse=True)
def _copies(tmp_path, monkeypatch):
    for path in FIXTURES.glob("*.toml"):
        shutil.copy(path, tmp_path)
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)


def changed_lines(name, changes, target=None):
    before, design = Path(name).read_text(), bf.load(name).tweak(changes)
    path = bf.save(design, target or name)
    assert bf.load(path) == design
    lines = ndiff(before.splitlines(), path.read_text().splitlines())
    return [line for line in lines if line[0] in "+-" and line[1:].strip()]


@pytest.mark.parametrize("name", FIVE)
def test_a_scenario_keeps_its_text(name):
    assert changed_lines(f"{name}.toml", {}) == []
    old, new = changed_lines(f"{name}.toml", {}, "other/copy.toml")
    assert new[1:] == old[1:].replace('= "', '= "../')


@pytest.mark.parametrize(
    ("name", "changes", "lines"),
    [
        ("the-gate", {"rules.grid": "hex"}, ['+ rules.grid = "hex"']),
        ("the-gate", {"turn.order": "alternate"}, ['+ turn.order = "alternate"']),
        ("twin-fords", {"rules.grid": "square"}, ['- rules.grid = "hex"']),
        (
            "the-gate",
            {"teams.garrison.goals.1.survive": 9},
            [
                '- goals = [{ defeat = ["heir"] }, { survive = 12 }]',
                '+ goals = [{ defeat = ["heir"] }, { survive = 9 }]',
            ],
        ),
        ("the-gate", {"targets.survival.c2": [0.5, 1]}, ["+ survival.c2 = [0.5, 1]"]),
    ],
)
def test_a_tweak_changes_one_line(name, changes, lines):
    assert changed_lines(f"{name}.toml", changes) == lines


def test_defaults_that_a_file_spells_out_stay():
    path = Path("the-gate.toml")
    edit(path, "turn.actions", 'rules.grid = "square"\nturn.order = "sides"\nturn.actions')
    edit(path, "through_friends = true", "through_friends = false")
    edit(path, 'goals = [{ reach = [[5, 0]], units = ["heir"] }]', "goals = []")
    assert changed_lines(path.name, {}) == []


def with_hexes_in_the_catalog():
    bf.save(
        bf.load("oath.toml").tweak({"rules.grid": "hex", "turn.order": "alternate"}), "oath.toml"
    )


def test_a_scenario_goes_back_to_the_defaults_and_still_extends_its_catalog():
    with_hexes_in_the_catalog()
    usual = {"rules.grid": "square", "turn.order": "sides", "turn.actions": "any_two"}
    assert sorted(changed_lines("the-gate.toml", usual)) == [
        '+ rules.grid = "square"',
        '+ turn.order = "sides"',
        '- turn.actions = "move_then_act"',
    ]


def test_a_new_file_says_how_it_is_won():
    for name, has_victory in (("clearing", True), ("the-gate", False)):
        loaded = bf.load(f"{name}.toml")
        new = type(loaded).from_data(loaded.to_data(), "new")
        text = bf.save(new, f"new-{name}.toml").read_text()
        assert ('"""\n\n[catalog' in text, "[victory]" in text) == (True, has_victory)
    assert "\nsurvival.heir = [" in text


@pytest.mark.parametrize(
    "changes", [{"turn.order": "alternate"}, {"movement.cost": "2"}, {"rules.grid": "hex"}]
)
def test_only_the_new_change_goes_to_a_shared_catalog(changes):
    patch = shared_patch(bf.load("the-gate.toml").tweak(changes))
    assert patch == bf.load("oath.toml").tweak(changes)


def test_changes_to_one_table_merge(clearing):
    ours, theirs = {"turn.order": "alternate"}, {"turn.actions": "move_and_act"}
    ours["teams.red.goals"], theirs["teams.red.goals"] = [{"survive": 3}], [{"defeat": ["r1"]}]
    merged = with_changes(clearing.tweak(ours), clearing, clearing.tweak(theirs))
    turn, goals = merged.document.catalog.turn, merged.document.teams["red"].goals
    assert (turn.order, turn.actions, merged.overruled) == ("alternate", "move_and_act", [])
    assert {goal.kind for goal in goals} == {"survive", "defeat"}


@pytest.mark.parametrize("name", FIVE)
def test_matches_drafts_and_history(name):
    scenario = bf.load(f"{name}.toml")
    match = scenario.start(seed=3)
    for _ in range(6):
        match = match.apply(match.legal_actions()[0])
    assert bf.load(bf.save(match, "other/match.json")) == match

    changed = scenario.tweak({"turn.actions": "any_two", "rules.grid": "hex_rows"})
    drafts.Drafts(scenario).keep(changed, scenario)
    assert [each.document for each in drafts.Drafts(scenario).recovered()] == [changed]

    bf.save(changed, f"{name}.toml")
    assert command("history", f"{name}.toml", "--restore", "1").code == 0
    assert bf.load(f"{name}.toml") == scenario


def test_a_scenario_follows_an_imported_change_to_its_catalog():
    text = Path("the-gate.toml").read_text()
    bf.save(bf.load("oath.toml").tweak({"turn.order": "alternate"}), "oath.xlsx")
    assert command("import", "oath.xlsx", "-o", "oath.toml").code == 0
    turn = bf.load("the-gate.toml").catalog.turn
    assert (turn.order, turn.actions) == ("alternate", "move_then_act")
    assert Path("the-gate.toml").read_text() == text


@pytest.mark.parametrize("name", FIVE)
def test_the_rules_survive_a_workbook_and_dataframes(name):
    catalog = bf.load(f"{name}.toml").catalog.tweak({"turn.notes": "=1", "movement.notes": "Mud"})
    assert bf.load(bf.save(catalog, "mine.xlsx")) == catalog
    assert catalog.with_tables(**catalog.tables()) == catalog


def test_a_designer_sets_them_in_any_workbook(standard):
    book = openpyxl.load_workbook(bf.save(standard, "mine.xlsx"))
    assert book.sheetnames == [*standard.tables(), "about"]
    sheet, cells = book["rules"], {key.value: cell for key, cell in book["rules"].iter_rows()}
    menus = {str(each.sqref): each.formula1 for each in sheet.data_validations.dataValidation}
    assert menus[cells["turn.order"].coordinate] == '"sides,alternate,initiative"'
    assert cells["movement.cost"].number_format == "@"
    changes = {"turn.order": "initiative", "turn.initiative": "-unit.speed"}
    changes |= {"movement.cost": 2, "movement.zone_of_control": True}
    for key, value in (changes | {"grid": "Hex rows", "movement.zone_of_control": "yes"}).items():
        cells[key].value = value
    book.save("mine.xlsx")
    assert bf.load("mine.xlsx") == standard.tweak(changes | {"rules.grid": "hex_rows"})
    cells["turn.order"].value = "random"
    book.save("mine.xlsx")
    with pytest.raises(bf.FileFormatError, match=r"rules, row \d+ \(turn.order\).*alternate"):
        bf.load("mine.xlsx")


def test_a_changed_goal_is_merged_with_one_of_its_kind(clearing):
    def with_goals(*goals):
        return clearing.tweak({"teams.red.goals": [*goals]})

    before = with_goals({"defeat": ["b1"]}, {"survive": 3})
    ours = with_goals({"defeat": ["b1"]}, {"survive": 3, "notes": "Dawn"})
    merged = with_changes(ours, before, with_goals({"survive": 5}))
    assert merged == (with_goals({"survive": 5, "notes": "Dawn"}), [])


@pytest.mark.parametrize(
    ("line", "path"), [('grid = "hex"', "rules.grid"), ('turn.order = "alternate"', "turn")]
)
def test_a_rule_at_the_top_of_a_scenario_is_sent_to_the_catalog(line, path):
    Path("ford.toml").write_text(f"{line}\n{Path('ford.toml').read_text()}")
    with pytest.raises(bf.FileFormatError, match=f"belongs in the catalog, as `{path}`"):
        bf.load("ford.toml")


def test_a_teams_key_on_a_unit_is_sent_to_the_team():
    text = Path("ogre-den.toml").read_text().replace('id = "m1",', 'id = "m1", prefer = "dealt",')
    Path("ogre-den.toml").write_text(text)
    with pytest.raises(bf.FileFormatError, match=r"prefer: this key belongs under \[teams.den\]"):
        bf.load("ogre-den.toml")
