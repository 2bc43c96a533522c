"""A designer's notes are kept everywhere, stay text, and change nothing."""

from datetime import date
from itertools import cycle

import openpyxl
import pytest
from hypothesis import given, settings

import battleforge as bf
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.core.model.fields import dotted, walk, without_notes
from battleforge.core.model.file_model import FileModel
from battleforge.tactics.editing.units import with_objective
from tests.strategies import awkward_names
from tests.support import MARKUP

TEXTS = ["Too strong?", "Two\nlines", "=1+1", "12", " padded\n", MARKUP, "total", 'say "hi"']
DESIGNS = ["frost-gate", "ruins", "jaw-worm", "starter-dungeon"]


def annotated(document, texts=TEXTS):
    """With notes in every place that takes them."""
    paths = [dotted(path) for path, field, _ in walk(document) if field.name == "notes"]
    return document.tweak(dict(zip(paths, cycle(texts), strict=False)))


@pytest.mark.parametrize("name", DESIGNS)
def test_every_table_takes_notes_and_keeps_them_in_a_file(name, tmp_path):
    design = annotated(bf.load(name))
    for _, _, value in walk(design):
        held = value.values() if hasattr(value, "values") else value
        tables = (
            [value] if isinstance(value, FileModel) else held if hasattr(held, "__iter__") else []
        )
        assert all(each.notes for each in tables if isinstance(each, FileModel))
    assert bf.load(bf.save(design, tmp_path / "noted.toml")) == design
    assert bf.load(bf.save(design.start(), tmp_path / "match.json")).design == design


@pytest.mark.parametrize("name", DESIGNS)
def test_notes_change_no_fingerprint_difference_or_warning(name):
    plain = bf.load(name)
    design = annotated(plain)
    assert design != plain
    assert parameters_of(design).fingerprint() == parameters_of(plain).fingerprint()
    assert differences(plain, design) == design.warnings() == []


@pytest.mark.parametrize("name", DESIGNS)
def test_notes_change_no_result(name):
    designs = bf.load(name), annotated(bf.load(name))
    before, after = (bf.simulate(each, n=10, seed=1).matches for each in designs)
    assert after.equals(before)


def test_an_entry_may_still_have_the_id_notes(jaw_worm):
    deck = jaw_worm.tweak({"cards.notes": jaw_worm.cards["bash"], "heroes.ironclad.deck.notes": 2})
    assert without_notes(deck.to_data()) == deck.to_data()


def test_blank_notes_are_none_and_others_must_be_text(ford):
    assert ford.tweak({"notes": " \n", "units.w1.notes": ""}) == ford
    with pytest.raises(bf.FileFormatError, match=r"scout\.notes: expected text in quotes"):
        ford.tweak({"archetypes.scout.notes": 3})


def test_the_victory_keeps_its_notes_when_it_is_changed(ford):
    assert with_objective(ford.tweak({"victory.notes": "Why"}), None).victory.notes == "Why"


def test_notes_survive_a_workbook_as_text(tmp_path):
    catalog = annotated(bf.load("adepts"))
    path = bf.save(catalog, tmp_path / "mine.xlsx")
    assert bf.load(path) == catalog
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "12")} == {"s"}
    assert "Two\nlines" in [cell.value for cell in cells]


@settings(max_examples=15)
@given(awkward_names)
def test_any_notes_survive_data_frames(standard, text):
    catalog = annotated(standard, [text])
    assert catalog.with_tables(**catalog.tables()) == catalog


def test_a_frame_may_lack_the_column_only_if_that_loses_nothing(standard):
    table = standard.tables()["terrain"].drop(columns="notes")
    assert standard.with_tables(terrain=table) == standard
    with pytest.raises(bf.BattleForgeError, match="its notes would be lost"):
        annotated(standard).with_tables(terrain=table)


def test_whatever_a_designer_put_under_notes_still_opens(standard, tmp_path):
    book = openpyxl.load_workbook(path := bf.save(standard, tmp_path / "mine.xlsx"))
    sheet = book["archetypes"]
    for row, cell in enumerate(["Notes ", date(2024, 3, 1), 1.5, "=A1", "#REF!", "No unit"], 1):
        sheet.cell(row, 16, cell)
    sheet["Q1"], sheet["Q2"] = "notes", "A second column"
    book.save(path)
    notes = [each.notes for each in bf.load(path).archetypes.values()]
    assert notes == ["2024-03-01", "1.5", None, None]
