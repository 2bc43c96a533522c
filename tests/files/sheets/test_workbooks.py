import base64
import datetime
import random
import zipfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import battleforge as bf
from battleforge.core.drawing.artwork import PREFIX
from battleforge.files.editing import sharing
from tests.strategies import awkward_ids, awkward_names, catalogs
from tests.support import edit

pytestmark = pytest.mark.usefixtures("folder")


@contextmanager
def in_excel(catalog="adepts"):
    book = openpyxl.load_workbook(bf.save(bf.load(catalog), "mine.xlsx"))
    yield book
    book.save("mine.xlsx")


def repacked(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def assert_survives(catalog):
    Path("any.xlsx").unlink(missing_ok=True)
    for back in bf.load(bf.save(catalog, "any.xlsx")), catalog.with_tables(**catalog.tables()):
        assert repr(back.to_data()) == repr(catalog.to_data())  # the order too


@pytest.mark.parametrize("name", ["standard", "skirmish", "adepts"])
def test_a_catalog_comes_back_to_its_own_file_byte_for_byte(name):
    path = bf.save(bf.load(name), "own.toml")
    before = path.read_bytes()
    bf.save(bf.load(bf.save(bf.load(path), "own.xlsx")), path)
    assert path.read_bytes() == before


@settings(max_examples=25)
@given(catalogs(), st.lists(awkward_ids, min_size=3, max_size=3, unique=True), awkward_names)
def test_any_catalog_survives(catalog, ids, label):
    data = catalog.to_data() | {"id": ids[0]}
    data["abilities"] |= {
        each: {"label": label, "range": 10**29, "target": "self", "effects": []} for each in ids
    }
    data["archetypes"][ids[1]] = data["archetypes"]["k0"] | {"abilities": ids}
    assert_survives(type(catalog).from_data(data, "generated"))


@pytest.mark.parametrize(
    "text",
    ["=1+1", "#N/A", "007", "TRUE", "1-2", " x", "a\r\nb", '"x"', '" x"', "_x000D_", "\0", "NA"],
)
def test_text_that_a_spreadsheet_would_alter_survives(standard, text):
    assert_survives(standard.tweak({"abilities.heal.label": text}))


def test_a_picture_too_long_for_one_cell_survives(standard):
    png = BytesIO()
    Image.frombytes("RGB", (128, 128), random.Random(0).randbytes(3 * 128**2)).save(png, "PNG")
    token = PREFIX + base64.b64encode(png.getvalue()).decode()
    assert len(token) > 2 * 32_767
    assert_survives(standard.tweak({"archetypes.scout.token": token}))


def test_a_label_too_long_for_a_cell_is_refused_and_not_cut(standard):
    with pytest.raises(bf.BattleForgeError, match=r"row 2 of abilities .* 32,767"):
        bf.save(standard.tweak({"abilities.heal.label": "x" * 40_000}), "long.xlsx")


def test_what_a_designer_does_in_excel():
    with in_excel("standard") as book:
        sheet = book["archetypes"]
        sheet["B2"], sheet["D2"], sheet["N2"] = " 11 ", 15.0, "buff;heal"
        sheet.append([])
        sheet.append(["ogre", 20, None, 24, 5, 5, 7, 0, None, 0, 1, None, 1])
        sheet["B1"], sheet["P1"], sheet["P2"] = "Health Min ", "Notes", "too tough?"
        sheet.insert_rows(1, 2)
        sheet["A1"] = "Our units"
        sheet.title = "Archetypes of ours"
        sheet.title = "Archetypes"
        book["terrain"]["E2"], book["abilities"]["E2"] = "Yes", "SELF"
        book.create_sheet("scratch")["A1"] = "=1+1"
    ogre = {"health": [20, 24], "attack": [5, 5, 7], "defense": [0, 0], "speed": [1, 1]}
    changes = {
        "archetypes.defender.health": [11, 15],
        "archetypes.defender.abilities": ["buff", "heal"],
        "archetypes.defender.notes": "too tough?",
        "archetypes.ogre": ogre,
        "terrain.open.cover": True,
        "abilities.heal.target": "self",
    }
    assert bf.load("mine.xlsx") == bf.load("standard").tweak(changes)


@pytest.mark.parametrize(
    ("sheet", "cell", "value", "message"),
    [
        (
            "archetypes",
            "B2",
            2.5,
            r"archetypes, row 2, column B \(health_min\): 2.5 is not a whole",
        ),
        ("archetypes", "B2", None, r"row 2, column B \(health_min\): this is empty"),
        ("archetypes", "B2", datetime.date(2026, 10, 14), "row 2, column B .* a date"),
        ("archetypes", "B2", "=5+5", "row 2, column B .* no result yet"),
        ("archetypes", "C2", "#DIV/0!", "row 2, column C .* the error #DIV/0!"),
        ("archetypes", "A3", "defender", "row 3: 'defender' is also in archetypes, row 2"),
        ("archetypes", "A3", "big ogre", "row 3, column id: .*'big_ogre'"),
        ("archetypes", "B1", "helth_min", r"xlsx: archetypes, column B: .*mean 'health_min'"),
        ("archetypes", "C1", "health_min", "column C: health_min is given twice"),
        ("terrain", "D1", None, "terrain, column D has no heading"),
        ("terrain", "B2", "ab", "terrain, row 2: symbol: a symbol is one"),
        ("terrain", "E2", "maybe", r"column E \(cover\): 'maybe' is not yes or no"),
        ("abilities", "E2", "friend", "column E .*'friend' is not known.*ally"),
        ("abilities", "F2", "see effects", "abilities, row 2: no row of effects names"),
        ("abilities", "A5", "renamed", "effects, row 2: .* is not among the abilities"),
        ("effects", "A2", None, "effects, row 2: fill in ability or weapon"),
        ("rules", "A2", "board_size_mn", "rules, row 2: .*Did you mean 'board_size_min'"),
        ("rules", "B2", "x", r"rules, row 2 \(board_size_min\): 'x' is not a number"),
        ("about", "B2", "battleforge.tactics-catalog/2", "newer than this release"),
        ("about", "B2", "mine", "format 'mine' is not known"),
        ("archetypes", "A3", "Total", "row 3, column A .* seems to sum up"),
    ],
)
def test_a_mistake_names_its_cell(sheet, cell, value, message):
    with in_excel() as book:
        book[sheet][cell] = value
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("mine.xlsx")


def test_all_mistakes_come_at_once():
    with in_excel() as book:
        book["archetypes"]["B2"] = book["terrain"]["C2"] = book["effects"]["D2"] = "many"
    with pytest.raises(bf.FileFormatError, match="has 3 problems"):
        bf.load("mine.xlsx")


def test_a_renamed_sheet_is_not_taken_for_an_empty_one():
    with in_excel() as book:
        book["weapons"].title = "weapon"
    with pytest.raises(bf.FileFormatError, match=r"'weapons' is missing\. Rename 'weapon'"):
        bf.load("mine.xlsx")


@pytest.mark.parametrize(
    ("delete", "message"),
    [
        (lambda book: book["abilities"].delete_cols(9), "abilities has no column cooldown"),
        (lambda book: book["rules"].delete_rows(4), "rules has no row for square_board"),
        (lambda book: book.remove(book["about"]), "looks like a catalog, but has no sheet 'about'"),
        (lambda book: [*map(book.remove, book.worksheets[1:])], "run: battleforge import mine"),
    ],
)
def test_what_is_deleted_is_not_taken_for_its_default(delete, message):
    with in_excel() as book:
        delete(book)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("mine.xlsx")


def test_a_dataframe_may_lack_only_the_columns_that_hold_nothing(standard):
    units = standard.tables()["archetypes"]
    assert standard.with_tables(archetypes=units.dropna(axis=1, how="all")) == standard
    with pytest.raises(bf.FileFormatError, match="has no column abilities"):
        standard.with_tables(archetypes=units.drop(columns="abilities"))


def test_an_entry_may_be_called_total(standard):
    assert_survives(standard.tweak({"archetypes.Total": standard.archetypes["scout"]}))


def test_a_formula_counts_as_the_result_that_excel_stored():
    with in_excel("standard") as book:
        book["archetypes"]["B2"] = "=5+6"
    part = "xl/worksheets/sheet1.xml"
    repacked(
        "mine.xlsx",
        lambda parts: parts.update({part: parts[part].replace(b"</f><v />", b"</f><v>11</v>")}),
    )
    assert bf.load("mine.xlsx").archetypes["defender"].health == (11, 14)


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        (lambda book: book["archetypes"].cell(2, 2, "=5+6"), "formulas"),
        (lambda book: book["archetypes"].cell(1, 17, "remarks"), "notes in archetypes"),
        (lambda book: book["archetypes"].cell(1, 16, "cost"), "notes in archetypes"),
        (lambda book: book["terrain"].cell(3, 9, "no heading"), "notes in terrain"),
        (lambda book: book["rules"].insert_rows(1) or book["rules"].cell(1, 1, "Ours"), "in rules"),
        (lambda book: book.create_sheet("sums").cell(1, 1, 3), "sheet 'sums'"),
        (lambda book: setattr(book["terrain"]["A2"], "hyperlink", "notes.txt"), "links"),
        (lambda book: [book.remove(book[n]) for n in ("about", "terrain")], "not a BattleForge"),
    ],
)
def test_saving_does_not_replace_a_designers_own_work(standard, change, lost):
    with in_excel() as book:
        change(book)
    before = Path("mine.xlsx").read_bytes()
    with pytest.raises(bf.BattleForgeError, match=lost):
        bf.save(standard, "mine.xlsx")
    assert Path("mine.xlsx").read_bytes() == before


def test_libreoffices_way_to_store_true_is_no_formula_to_keep(standard):
    with in_excel() as book:
        book["terrain"]["E2"] = "=TRUE()"
    stored = b"</f><v />", b"</f><v>1</v>"
    repacked("mine.xlsx", lambda parts: parts.update({n: parts[n].replace(*stored) for n in parts}))
    edited = bf.load("mine.xlsx")
    assert bf.load(bf.save(edited, "mine.xlsx")) == edited != standard


def test_only_a_catalog_replaces_a_catalogs_workbook(standard, ford):
    bf.save(standard, "mine.xlsx")
    assert bf.load(bf.save(bf.load("adepts"), "mine.xlsx")).id == "adepts"
    with pytest.raises(bf.BattleForgeError, match="it holds a catalog"):
        bf.save(pd.DataFrame({"a": [1]}), "mine.xlsx")
    with pytest.raises(bf.BattleForgeError, match="Only a tactics catalog"):
        bf.save(ford, "mine.xlsx")


def test_a_scenario_follows_a_workbook_and_the_studio_never_writes_to_it(folder, standard):
    bf.save(standard, "mine.xlsx")
    edit(folder / "ford.toml", "standard.toml", "mine.xlsx")
    changed = bf.load("ford.toml").tweak({"abilities.heal.value": 1})
    assert sharing.shared_patch(changed) is None
    assert 'extends = "mine.xlsx"' in bf.save(changed, "ford.toml").read_text()
    bf.save(standard.tweak({"abilities.buff.value": 7}), "mine.xlsx")
    assert bf.load("ford.toml") == changed.tweak({"abilities.buff.value": 7})


ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda parts: parts.update(filler=bytes(33 * 2**20)), "32 MB when unpacked"),
        (lambda parts: parts.pop("xl/workbook.xml"), "damaged"),
        (
            lambda parts: parts.update(
                {"xl/worksheets/sheet1.xml": ENTITIES + parts["xl/worksheets/sheet1.xml"]}
            ),
            "entities, which are never expanded",
        ),
    ],
    ids=["size", "part", "entities"],
)
def test_an_unsound_workbook(standard, change, message):
    repacked(bf.save(standard, "mine.xlsx"), change)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("mine.xlsx")


def test_far_flung_cells_pass_the_limit():
    with in_excel() as book:
        for row in range(20, 90):
            book["terrain"].cell(row, 16_000, 1)
    with pytest.raises(bf.FileFormatError, match="250,000 cells"):
        bf.load("mine.xlsx")


@pytest.mark.filterwarnings("error")
def test_tables_are_edited_with_pandas(standard):
    units = standard.tables()["archetypes"]
    units["health_max"] *= 2
    units.loc["ogre"] = units.loc["defender"]
    changed = standard.with_tables(archetypes=units.drop("scout"))
    assert [*changed.archetypes] == ["defender", "striker", "support", "ogre"]
    assert changed.archetypes["ogre"].health == (10, 28)
    assert (changed.origin, changed.terrain) == (standard.origin, standard.terrain)


def test_tables_pass_through_csv_and_lose_their_index_name():
    catalog = bf.load("adepts")
    tables = catalog.tables()
    read = {name: pd.read_csv(bf.save(table, f"{name}.csv")) for name, table in tables.items()}
    assert catalog.with_tables(**read) == catalog
    assert catalog.with_tables(terrain=tables["terrain"].rename_axis(None)) == catalog


def test_a_bad_table_names_its_row_by_the_index(standard):
    units = standard.tables()["archetypes"]
    with pytest.raises(bf.FileFormatError, match=r"row 'scout', column health_max: 3\.5 is not"):
        standard.with_tables(archetypes=units.assign(health_max=units["health_max"] / 2))
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'archetypes'"):
        standard.with_tables(archetype=units)
    with pytest.raises(bf.BattleForgeError, match="must be a DataFrame"):
        standard.with_tables(terrain=[1])
