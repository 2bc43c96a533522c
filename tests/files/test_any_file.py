"""Every format against other editors, odd names, damage and a process that dies."""

import codecs
import json
import os
import random
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import dotted, value_at, walk
from battleforge.files import workspace
from battleforge.files.importing.imported import Imported
from tests.files.importing.tiled.levels import Layout
from tests.files.importing.tiled.maps import json_layer, tmj, tmx, xml_layer
from tests.files.importing.tiled.test_objects import the_gate
from tests.files.importing.units.test_own_stats import UNITS, WEAPONS, cells_of
from tests.files.importing.units.test_unit_tables import TABLE, workbook
from tests.files.sheets.test_workbooks import repacked
from tests.strategies import awkward_ids, awkward_names
from tests.support import FIXTURES, FROZEN

pytestmark = pytest.mark.usefixtures("folder")

BUNDLED = sorted((workspace.BUNDLED / "data").iterdir())
DOCUMENTS = [*(p.name for p in sorted(FROZEN.glob("*.toml"))), "army-list-1.json"]
TEXTS = [*DOCUMENTS, "match-1.json", "fight-1.json", "campaign-1.json", "match-own-rules.json"]
ODD_VALUES = [0, -1, 2.5, 10**29, -(10**29), 10**400, 1e300, "", "x", "1", True, [], [[]], [1], {}]
EXAMPLES = int(os.environ.get("BATTLEFORGE_EXAMPLES", 40))  # for each format


@pytest.fixture
def frozen(folder):
    return shutil.copytree(FROZEN, folder, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "  \n \t  ").encode(),
    ],
    ids=["mark", "utf-16", "crlf", "spaces"],
)
def test_other_editors_habits_change_no_bundled_file(resave):
    for path in BUNDLED:
        Path(path.name).write_bytes(resave(path.read_text(encoding="utf-8")))
    for path in BUNDLED:
        again, original = bf.load(path.name), bf.load(path)
        # The spaces land inside scripts too, which are kept as they are typed.
        for place, field, script in walk(again):
            if field.hint.control == "formula" and "\n" in str(script):
                assert again.validate() == []
                typed = value_at(original, place)
                assert script.split() == typed.split()
                again = again.tweak({dotted(place): typed})
        assert again == original


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.parametrize("name", DOCUMENTS)
@settings(max_examples=EXAMPLES // 3)
@given(st.randoms(use_true_random=True), st.lists(awkward_ids | awkward_names, min_size=6))
def test_any_design_survives_with_any_names_and_numbers(frozen, name, rng, texts):
    design = bf.load(FROZEN / name)
    for text in texts:
        data = design.to_data()
        table, key = rng.choice([*places(data)])
        if isinstance(table[key], dict) and isinstance(table, dict):
            table[text] = table.pop(key)
        else:
            table[key] = text if isinstance(table[key], str) else rng.choice([0, -7, 10**29, 0.1])
        with suppress(bf.FileFormatError):  # not every change leaves the shape of a design
            design = type(design).from_data(data, "changed")
    for path in (Path(name), Path(f"fresh-{name}")):
        assert bf.load(bf.save(design, path)) == design
    path.unlink()


def assert_opens_or_is_refused(read, path):
    """Whatever opens must be fit to check and to show."""
    try:
        opened = read(path)
        opened = opened.design if isinstance(opened, Imported) else opened
        words = [repr(opened)]
        if isinstance(opened, Document):
            words += map(str, [*opened.validate(), *opened.warnings()])
        if hasattr(opened, "_picture"):
            assert opened._picture().shapes
    except bf.BattleForgeError as error:
        words = [str(error)]
    assert all(words)


def scrambled(content, rng):
    at = rng.randrange(len(content))
    filler = bytes(rng.choices(b"[]{}<>=\"',;.-09e \n\0\xe9\xff", k=rng.randrange(3)))
    return content[:at] + filler + content[at + rng.choice([0, 1, 1, 5, 50, 10**6]) :]


def with_an_odd_value(content, is_json, rng):
    data = json.loads(content) if is_json else tomllib.loads(content.decode())
    table, key = rng.choice([*places(data)])
    table[key] = rng.choice(ODD_VALUES)
    if rng.random() < 0.15:
        del table[key]
    return (json.dumps(data) if is_json else tomlkit.dumps(data)).encode()


@pytest.mark.parametrize("name", TEXTS)
def test_a_damaged_file_gives_our_own_error_or_none(frozen, name):
    rng, path = random.Random(name), Path(name)
    content = path.read_bytes()
    for _ in range(EXAMPLES):
        path.write_bytes(scrambled(content, rng))
        assert_opens_or_is_refused(bf.load, path)
        path.write_bytes(with_an_odd_value(content, path.suffix == ".json", rng))
        assert_opens_or_is_refused(bf.load, path)


def csv():
    Path("units.csv").write_text(TABLE, encoding="utf-8")
    return "units.csv"


CHUNKS = {(-2, 0): [[1, 2], [3, 4]], (0, 0): [[1, 1], [1, 2]]}
OTHERS = {
    "catalog": (bf.load, lambda: bf.save(bf.load("standard"), "mine.xlsx")),
    "own rules": (bf.load, lambda: shutil.copy(FROZEN / "catalog-own-rules.xlsx", "mine.xlsx")),
    "weapons": (
        lambda path: bf.imports.unit_table(UNITS, own_combat=True, weapons=path),
        lambda: shutil.copy(WEAPONS, "weapons.csv"),
    ),
    "csv": (bf.imports.unit_table, csv),
    "xlsx": (
        bf.imports.unit_table,
        lambda: workbook(units=[["name", "hp", "atk", "def", "spd"], ["orc", "1-2", 3, 4, 5]]),
    ),
    "tmx": (bf.imports.tiled_map, lambda: tmx(xml_layer([[1, 2, 3, 4]] * 2, "zlib"))),
    "tmj": (bf.imports.tiled_map, lambda: tmj(json_layer(CHUNKS, "zstd"), infinite=True)),
    "level": (
        lambda path: bf.imports.tiled_map(path, FIXTURES / "oath.toml"),
        lambda: the_gate(Layout("hexagonal", "x", "even")),
    ),
}


@pytest.mark.parametrize("kind", OTHERS)
def test_so_does_a_damaged_spreadsheet_or_map(kind):
    read, write = OTHERS[kind]
    rng, path = random.Random(kind), Path(write())
    content = path.read_bytes()

    def damage_a_sheet(parts):
        name = rng.choice([name for name in parts if "worksheets" in name])
        parts[name] = scrambled(parts[name], rng)

    for _ in range(EXAMPLES):
        path.write_bytes(scrambled(content, rng))
        assert_opens_or_is_refused(read, path)
        if kind == "tmj":
            path.write_bytes(with_an_odd_value(content, True, rng))
        elif path.suffix == ".xlsx":
            path.write_bytes(content)
            repacked(path, damage_a_sheet)
        assert_opens_or_is_refused(read, path)


ODD_CELLS = [
    *(None, None, 0, -1, 2.5, 10**29, 1e300, float("inf"), True, date(2026, 1, 2), "9" * 5000),
    *("-", "x", "yes", "5%", "1,000", "2-1", "1-2", "0d0", "2d6", "4+", "1e99", "\u00b2", "\u0663"),
    *('"', '""', '"0"', '"\\ud800"', '["a"]', "[]", "{", "a = [", "a, b", "=1", "total", "notes"),
    *(
        "value",
        "row",
        "default",
        "tables.",
        "tables.tide",
        "id",
        "kind",
        "range",
        "skill",
        "health",
    ),
    *(
        "unit",
        "number",
        "word",
        "script",
        "melee",
        "Name",
        "Weapons",
        "HP min",
        "To hit",
        "(",
        "a.b",
    ),
]


def with_odd_cells(rows, rng):
    """The first row is the headings."""
    rows = [[*row] for row in rows]
    for _ in range(rng.choice([1, 1, 3])):
        row = rng.choice(rows)
        row[rng.randrange(len(row))] = rng.choice(ODD_CELLS)
    return pd.DataFrame(rows[1:], columns=rows[0], dtype=object)


def test_so_does_any_cell_in_the_tables_of_own_rules():
    rng, catalog = random.Random(0), bf.load(FROZEN / "catalog-own-rules.toml")
    tables = catalog.tables()

    def changed(name):
        flat = tables[name].reset_index(drop=not any(tables[name].index.names))
        rows = [flat.columns, *flat.astype(object).values]
        return catalog.with_tables(**{name: with_odd_cells(rows, rng)})

    for _ in range(EXAMPLES):
        assert_opens_or_is_refused(changed, rng.choice([*tables]))


def test_so_does_any_cell_of_a_unit_table_or_its_weapons():
    rng, standard = random.Random(0), bf.load("standard")
    mine = bf.imports.unit_table(UNITS, own_combat=True, weapons=WEAPONS).design
    skirmish = {"base": standard, "own_stats": True, "defaults": {"attack": 1}}

    def read(options):
        units, weapons = (with_odd_cells(cells_of(path), rng) for path in (UNITS, WEAPONS))
        return bf.imports.unit_table(units, weapons=weapons, skip_bad_rows=True, **options)

    for _ in range(EXAMPLES):
        options = rng.choice([{"base": standard, "own_combat": True}, {"base": mine}, skirmish])
        assert_opens_or_is_refused(read, options)


@pytest.mark.parametrize("name", TEXTS)
def test_a_newer_version_says_so(frozen, name):
    text = Path(name).read_text(encoding="utf-8")
    Path(name).write_text(text.replace('/1"', '/2"', 1), encoding="utf-8")
    with pytest.raises(bf.FileFormatError, match="newer than this release"):
        bf.load(name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules = " + "[" * 41 + "]" * 41, "the limit is 40 levels"),
        ("a" + ".a" * 100_000 + " = 1", "the limit is 40 levels"),
        (f"rules.team_size = [1, {10**30}]", "rules.team_size.1: this number has over 30 digits"),
        (f"rules.team_size = [1, {'9' * 5000}]", "over 30 digits"),
        (
            "".join(f'terrain.t{number}.symbol = "x"\n' for number in range(2001)),
            "terrain: this has 2,006 entries, but the most is 2,000",
        ),
    ],
    ids=["nesting", "key", "number", "digits", "entries"],
)
def test_past_a_limit(text, message):
    head = 'format = "battleforge.tactics-catalog/1"\nextends = "standard"\n'
    Path("large.toml").write_text(head + text)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("large.toml")


DYING = """
import os, sys, battleforge as bf

changed = bf.load("standard.toml").tweak({"abilities.heal.value": 1})
bf.save(changed, "new" + sys.argv[1])  # everything is imported now
left = 0

def die_in_turn(frame, event, _):
    global left
    if event == "line":
        if (left := left - 1) < 0:
            os._exit(0)
    return die_in_turn if frame.f_code.co_name == "write_bytes" else None

for left in range(1_000):
    name = f"{left}{sys.argv[1]}"
    bf.save(bf.load("standard.toml"), name)
    if os.fork() == 0:
        sys.settrace(die_in_turn)
        bf.save(changed, name)
        os._exit(1)
    outlived = os.wait()[1]
    print(bf.load(name).abilities["heal"].value)
    if outlived:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("suffix", [".toml", ".xlsx"])
def test_a_process_that_ends_at_any_step_of_a_save_leaves_the_old_file_or_the_new(suffix):
    values = subprocess.check_output([sys.executable, "-c", DYING, suffix], text=True).split()
    old = values.count("5")
    assert values == ["5"] * old + ["1"] * (len(values) - old)
    assert 3 < old < len(values) - 1
