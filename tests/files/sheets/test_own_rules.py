"""A catalog with its own rules, as a workbook and as DataFrames."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.core.model.file_model import fields_by_key
from battleforge.files.overlays import merged
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import ENTRY_MODELS, OwnWeapon
from battleforge.tactics.model.own_rules import TABLE_OF
from tests.files.sheets.test_workbooks import in_excel
from tests.strategies import awkward_ids, awkward_names
from tests.support import FIXTURES, FROZEN

pytestmark = pytest.mark.usefixtures("folder")

EXAMPLES = ["marches", "armour", "oath", "delve", "squads"]
NAMES = [
    *("range", "kind", "copy", "health_lowest", "health_min", "health", "Health", "id", "index"),
    *("power", "Power", "power_min", "power-default", "effect", "effects", "token", "notes2"),
    *("total", "value", "row", "default", "terrain", "stats", "History", "0", "1", "2", "x" * 40),
]
WORDS = ["", " ", "007", "1.5", "TRUE", "no", "[]", '""', '"0"', "a, b", "=1", "-1", "tables.x"]
FORMULAS = ["=1+1", "-1", "100", "yes", "'a' in x", "  if a:\n\tb = 1\n", "a\r\nb", "1" * 20]

names = st.sampled_from(NAMES) | awkward_ids
words = st.sampled_from(WORDS + NAMES) | awkward_names
numbers = st.integers(-3, 9) | st.just(10**29)
formulas = st.sampled_from([*FORMULAS, True, False, 0, 7, 1.5, 10**20]) | words
VALUES = {bool: st.booleans(), int: numbers, str: words, list: st.lists(words, max_size=2)}
any_value = st.one_of(*VALUES.values())
bounds = numbers | st.lists(numbers, min_size=2, max_size=3)
notes = st.none() | awkward_names


def tables(depth):
    if not depth:
        return numbers
    inner = tables(depth - 1)
    keyed = st.dictionaries(words, inner, min_size=1, max_size=3)
    return keyed | st.lists(inner, min_size=1, max_size=3) | numbers


checks = st.fixed_dictionaries(
    {"attacker": names, "defender": names},
    optional={
        "name": awkward_names,
        "attacker_stats": st.dictionaries(names, any_value, max_size=2),
        "in_reach": st.booleans(),
        "damage": numbers | st.lists(numbers, min_size=2, max_size=2),
        "kill": st.floats(0, 1) | numbers,
        "notes": notes,
    },
)


@st.composite
def own_catalogs(draw):
    has_combat, is_skirmish = draw(st.booleans()), draw(st.booleans())
    data = {"id": "made", "rules": {"skirmish": is_skirmish}, "stats": {"notes": draw(notes)}}
    if has_combat:
        optional = {"reach": formulas, "counter": formulas, "notes": notes}
        data["combat"] = draw(st.fixed_dictionaries({"strike": formulas}, optional=optional))
    is_own_weapon = has_combat and not (is_skirmish and draw(st.booleans()))
    needed = {
        "unit": {stat: draw(bounds) for stat in ("health", "attack", "defense", "speed")},
        "weapon": {} if is_own_weapon else {"kind": "melee"},
        "terrain": {"symbol": "."},
    }
    for kind, table in TABLE_OF.items():
        declared = data["stats"][kind] = draw(st.dictionaries(names, any_value, max_size=4))
        model = OwnWeapon if kind == "weapon" and is_own_weapon else ENTRY_MODELS[kind]
        values = VALUES | ({int: bounds} if kind == "unit" else {})
        own = {n: values[type(v)] for n, v in declared.items() if n not in fields_by_key(model)}
        entries = st.dictionaries(names, st.fixed_dictionaries({}, optional=own), max_size=2)
        data[table] = {name: needed[kind] | entry for name, entry in draw(entries).items()}
    data["tables"] = draw(st.dictionaries(names, tables(3), max_size=3))
    trigger = st.fixed_dictionaries({"on": st.just("kill"), "script": formulas})
    data["triggers"] = draw(st.dictionaries(names, trigger, max_size=2))
    effects = [{"type": "script", "script": each} for each in draw(st.lists(formulas, max_size=2))]
    data["abilities"] = {"zap": {"range": 1, "target": "enemy", "effects": effects}}
    data["checks"] = draw(st.lists(checks, max_size=2))
    return Catalog.from_data(data, "generated")


def example(name):
    return bf.load(FIXTURES / f"{name}.toml")


def extended(catalog, changes):
    """Like a tweak, but it may add a stat or a table."""
    data = catalog.to_data()
    for path, value in changes.items():
        for key in reversed(path.split(".")):
            value = {key: value}
        data = merged(data, value)
    return Catalog.from_data(data, "extended")


def edited(name):
    return in_excel(FIXTURES / f"{name}.toml")


def rows(sheet):
    return [list(row) for row in sheet.values]


def assert_survives(catalog):
    Path("any.xlsx").unlink(missing_ok=True)
    for back in bf.load(bf.save(catalog, "any.xlsx")), catalog.with_tables(**catalog.tables()):
        # Python takes true for 1, and JSON does not.
        assert json.dumps(back.to_data(), sort_keys=True) == json.dumps(
            catalog.to_data(), sort_keys=True
        )
        assert back == catalog
    bf.save(catalog, "any.xlsx")  # nothing in it is taken for a designer's own work


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_comes_back_to_its_own_file_byte_for_byte(name):
    assert_survives(example(name))
    path = bf.save(example(name), "own.toml")
    before = path.read_bytes()
    assert bf.save(bf.load("any.xlsx"), path).read_bytes() == before


@settings(max_examples=15, phases=[Phase.generate])  # to shrink takes minutes
@given(own_catalogs())
def test_any_own_rules_survive(catalog):
    assert_survives(catalog)


def test_a_catalog_without_own_rules_has_the_sheets_that_it_had():
    catalog = bf.load(FROZEN / "catalog-1.xlsx")
    earlier, now = map(
        openpyxl.load_workbook, (FROZEN / "catalog-1.xlsx", bf.save(catalog, "a.xlsx"))
    )
    assert now.sheetnames == earlier.sheetnames == [*catalog.tables(), "about"]
    for sheet in now:
        assert [cell for cell in rows(sheet)[0] if cell != "notes"] == rows(earlier[sheet.title])[0]


def test_a_designers_sheet_may_still_be_called_stats(standard):
    with in_excel("standard") as book:
        for name in ("stats", "combat", "checks"):
            book.create_sheet(name).append(["key", "value"])
    assert bf.load("mine.xlsx") == standard
    with pytest.raises(bf.BattleForgeError, match="would lose its sheet 'stats'"):
        bf.save(standard, "mine.xlsx")


def test_tables_are_the_grids_that_a_designer_would_keep():
    deep = {"day": {"orc": [1, 2], "elf": 3}, "default": 0}
    own = {"tables.moons": [5, 6], "tables.deep": deep}
    book = openpyxl.load_workbook(bf.save(extended(example("oath"), own), "a.xlsx"))
    assert rows(book["constants"]) == [["id", "value"], ["lead_to_double", 4]]
    assert rows(book["moons"]) == [["tables.moons", "value"], [0, 5], [1, 6]]
    assert rows(book["triangle"])[:3] == [
        ["tables.triangle", "sword", "axe", "lance", "default"],
        ["sword", None, 1, -1, 0],
        ["axe", -1, None, 1, 0],
    ]
    assert rows(book["deep"]) == [
        ["tables.deep", "row", 0, 1, "value"],
        ["day", "orc", 1, 2, None],
        ["day", "elf", None, None, 3],
        ["default", None, None, None, 0],
    ]


def test_a_number_has_columns_for_bounds_only_if_an_archetype_has_some():
    units = example("oath").tables()["archetypes"]
    assert [*units.columns[:4]] == ["health", "attack", "defense", "speed"]
    assert [*units.loc["heir", ["power_min", "power_default", "power_max", "skill"]]] == [
        3,
        5,
        8,
        8,
    ]
    assert units.loc["brigand", "luck"] is pd.NA


def test_a_formula_stays_text_and_a_broken_one_is_a_draft():
    script = "-1\nif a:\n    b = 1\n"
    changes = {"combat.reach": "=A1", "combat.strike": script}
    draft = bf.load(bf.save(example("marches").tweak(changes), "a.xlsx"))
    assert {each.rule for each in draft.validate()} == {"bad_formula"}
    cells = {key.value: cell for key, cell in openpyxl.load_workbook("a.xlsx")["combat"]}
    assert (cells["strike"].value, cells["counter"].number_format) == (script, "@")
    assert (
        cells["strike"].parent.row_dimensions[cells["strike"].row].height > 50
    )  # every line shows
    for key in ("reach", "strike", "priority"):  # the last begins with a '
        assert (cells[key].data_type, cells[key].quotePrefix) == ("s", True)


def test_what_a_designer_does_in_excel():
    with edited("armour") as book:
        book["stats"].append(["fuel", "Unit", "Number", 50])
        units = book["archetypes"]
        for at, column in enumerate([("Fuel", None, 20), ("speed min", 1), ("speed max", 4)], 20):
            for row, cell in enumerate(column, 1):
                units.cell(row, at, cell)
        chart = book["chart"]
        chart["C2"], chart["H1"], chart["H2"] = " 44 ", "Notes", "too low?"
        chart.insert_rows(1, 2)
        chart.insert_cols(1)
        chart["A1"], chart.title = "Our damage chart", "Damage"
        for row in [["Tables.luck", "row", "value"], ["day", 1, 6], [None, 0, 5]]:
            chart.append(row)
        book["constants"].append(["armistice", 9])
        book["combat"]["B4"], book["combat"]["B5"] = None, "2"
        book["triggers"].append(["refuel", "Turn start", "unit.fuel += 1"])
        book["checks"].append([None, "tank", None, "jeep", None, None, "health = 50\nfuel = 1"])
        book["checks"]["L2"], book["checks"]["M2"] = "3-8", "35%"
    check = {"attacker": "tank", "defender": "jeep", "damage": [3, 8], "hit": 0.35}
    assert bf.load("mine.xlsx") == extended(
        example("armour"),
        {
            "stats.unit.fuel": 50,
            "archetypes.rockets.fuel": 20,
            "archetypes.rifles.speed": [1, 3, 4],
            "tables.chart.rifles.rockets": 44,
            "tables.luck": {"day": [5, 6]},
            "tables.armistice": 9,
            "combat.counter": False,
            "combat.strikes": "2",
            "triggers.refuel": {"on": "turn_start", "script": "unit.fuel += 1"},
            "checks": [check | {"attacker_stats": {"health": 50, "fuel": 1}}],
        },
    )
    with pytest.raises(bf.BattleForgeError, match="would lose its notes in Damage"):
        bf.save(bf.load("mine.xlsx"), "mine.xlsx")


@pytest.mark.parametrize(
    ("sheet", "cell", "value", "message"),
    [
        ("archetypes", "B2", None, r"row 2, column B \(health\): this is empty"),
        ("archetypes", "J2", 1.5, r"row 2, column J \(alignment\): 1.5 is not a whole"),
        ("archetypes", "K2", "often", r"column K \(leads\): 'often' is not yes or no"),
        ("archetypes", "Z1", "morale", "column Z: 'morale' is not known.* add a row to .* stats"),
        ("stats", "A3", "movement", "stats, row 3: 'movement' is also in stats, row 2"),
        ("stats", "A3", "my armour", "stats, row 3, column stat: .*'my_armour'"),
        ("stats", "C2", "number", "stats, row 2, column default: 'foot' is not a number"),
        ("stats", "B2", "hero", "stats, row 2, column B .* unit, weapon or terrain"),
        ("combat", "B2", None, r"combat, row 2 \(strike\): this is empty"),
        ("triggers", "B2", "dawn", "triggers, row 2, column B .*'dawn' is not known"),
        ("resist", "B3", "60%", r"resist, row 3, column B \(blade\): 60% is a percentage"),
        ("resist", "A3", "cloth", "row 3, column E .*tables.resist.cloth.default has its number"),
        ("resist", "A3", None, "resist, row 3, column A .* Give the row its key"),
        ("resist", "A9", "bone", "resist, row 9 has no number"),
        ("resist", "C1", "blade", "resist, column C: 'blade' is given twice"),
        ("resist", "C1", None, "resist, column C has no heading"),
        ("resist", "C1", "Total", "resist, column C seems to sum up"),
        ("resist", "A1", "tables.exposure", "'exposure' is also in resist, row 1"),
        ("daylight", "A4", 9, "tables.daylight counts from 0, as a list does, but has no 2"),
    ],
)
def test_a_mistake_names_its_cell(sheet, cell, value, message):
    with edited("marches") as book:
        book[sheet][cell] = value
    with pytest.raises(bf.FileFormatError, match=message) as caught:
        bf.load("mine.xlsx")
    assert "problems" not in str(caught.value)  # one mistake is told once


@pytest.mark.parametrize(
    ("delete", "message"),
    [
        (lambda book: book.remove(book["triggers"]), "the sheet 'triggers' is missing"),
        (lambda book: book["weapons"].delete_cols(3), "weapons has no column family"),
        (lambda book: book["archetypes"].delete_cols(8), "archetypes has no column power_min"),
        (
            lambda book: setattr(book["archetypes"]["J2"], "value", None),
            "power_max.: this is empty",
        ),
        (lambda book: book["combat"].delete_rows(4), "combat has no row for counter"),
    ],
)
def test_what_is_deleted_is_not_taken_for_its_default(delete, message):
    with edited("oath") as book:
        delete(book)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("mine.xlsx")


def test_a_sheet_that_is_copied_into_a_plain_workbook_is_not_passed_over():
    with in_excel("standard") as book:
        book.create_sheet("triggers").append(["id", "on", "script", "notes"])
    with pytest.raises(bf.FileFormatError, match=r"'stats' is missing\. .* copy it too"):
        bf.load("mine.xlsx")


def test_too_many_tables_for_a_workbook_are_refused():
    with pytest.raises(bf.BattleForgeError, match=r"over 200 sheets .* Use \.toml"):
        bf.save(example("armour").tweak({"tables": {f"t{n}": [1] for n in range(200)}}), "a.xlsx")


@pytest.mark.filterwarnings("error")
def test_own_stats_and_tables_are_edited_with_pandas():
    armour = example("armour")
    chart, terrain = armour.tables()["chart"], armour.tables()["terrain"]
    chart.loc["tank", "jeep"] += 5
    terrain.loc["road", "stars"] = 1
    new = {"tables.terrain": pd.DataFrame({"value": [3, 4]})}
    changes = {"tables.chart.tank.jeep": 95, "terrain.road.stars": 1, "tables.terrain": [3, 4]}
    changed = armour.with_tables(chart=chart, terrain=terrain, **new)
    assert changed == extended(armour, changes)
    assert [*changed.tables()["tables.terrain"]["value"]] == [3, 4]
    assert armour.with_tables(chart=chart.T).own_tables["chart"]["jeep"]["tank"] == 95
    with pytest.raises(bf.BattleForgeError, match=r"Did you mean 'chart'\? To add one"):
        armour.with_tables(charts=chart)
    with pytest.raises(bf.FileFormatError, match="terrain has no column stars"):
        armour.with_tables(terrain=terrain.drop(columns="stars"))


def test_pandas_gives_a_plain_catalog_its_first_stat(standard):
    stats = pd.DataFrame([{"stat": "cost", "of": "unit", "type": "number", "default": 5}])
    assert standard.with_tables(stats=stats) == extended(standard, {"stats.unit.cost": 5})
    units = standard.tables()["archetypes"].assign(cost=[1, 2, None, 4])
    priced = standard.with_tables(stats=stats, archetypes=units)
    assert [priced.bounds(name, "cost").default for name in priced.archetypes] == [1, 2, 5, 4]


@pytest.mark.parametrize("name", ["oath", "squads"])
def test_own_tables_pass_through_csv(name):
    catalog = example(name)
    tables = catalog.tables().items()
    read = {
        key: pd.read_csv(bf.save(each, f"{key}.csv")) for key, each in tables if key != "combat"
    }
    assert catalog.with_tables(**read) == catalog
