"""A tactics catalog or an encounter as a workbook, with a sheet for each of its tables."""

from collections.abc import Sequence
from pathlib import Path

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Stats
from battleforge.cards.sheets import layout as card_layout
from battleforge.cards.sheets.reading import EncounterReader
from battleforge.cards.sheets.writing import encounter_sheets
from battleforge.core.errors import FileFormatError
from battleforge.core.text.cells import Sheet
from battleforge.core.text.words import nearest
from battleforge.files.sheets.books import (
    ABOUT,
    ABOUT_KEYS,
    OWN_RULES,
    OurSheets,
    book_bytes,
    by_name,
    names_format,
)
from battleforge.files.sheets.xlsx_reading import Workbook
from battleforge.sheets.columns import KEY_AND_VALUE, Column
from battleforge.sheets.records import RecordReader
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets.layout import OWN_SHEETS, SHEETS, Layout
from battleforge.tactics.sheets.reading import CatalogReader
from battleforge.tactics.sheets.writing import catalog_sheets


def held_by(book: Workbook) -> type[Catalog] | type[Encounter] | None:
    """Even one that has lost its format, which would lose much more as a unit table."""
    if names_format(book, "battleforge."):
        return Encounter if names_format(book, "battleforge.encounter") else Catalog
    names = by_name(book).keys()
    if {"cards", "heroes", "actions", "triggers", "constants"} <= names:
        return Encounter
    return Catalog if {"archetypes", "abilities", "effects", "terrain"} <= names else None


def our_sheets(book: Workbook) -> OurSheets:
    if held_by(book) is Encounter:
        return OurSheets.of(book, card_layout.SHEETS)
    sheets = by_name(book)
    about = RecordReader().keyed(sheets.get(ABOUT, Sheet("", [])), ABOUT_KEYS)
    has_own_rules = about.get(OWN_RULES.key) or any(
        _is_headed_as_ours(sheets[name], name) for name in OWN_SHEETS if name in sheets
    )
    return OurSheets.of(book, Layout(bool(has_own_rules)).sheets)


def _is_headed_as_ours(sheet: Sheet, name: str) -> bool:
    """As is one that was copied from another catalog's workbook."""
    headings = [column.name for column in Layout(has_own_rules=True).columns(name)]
    return name != "constants" and any([*row.cells] == headings for row in sheet.rows[:1])


def our_columns(book: Workbook) -> dict[str, Sequence[Column]]:
    """Those that are read, by sheet."""
    sheets = our_sheets(book).by_name
    names, columns = sheets.keys() - {ABOUT}, dict[str, Sequence[Column]]({ABOUT: KEY_AND_VALUE})
    if held_by(book) is Encounter:
        stats = EncounterReader(sheets, RecordReader()).stats() if "stats" in sheets else Stats()
        return columns | {name: card_layout.columns_in(name, sheets[name], stats) for name in names}
    layout = Layout(has_own_rules=not names.isdisjoint(OWN_SHEETS))
    if names >= {*layout.sheets} - {"tokens"}:
        layout = CatalogReader(sheets, RecordReader()).layout
    return columns | {name: layout.columns(name) for name in names}


def workbook_catalog(book: Workbook, path: Path) -> Catalog | Encounter:
    if (model := held_by(book)) is None:
        raise FileFormatError(
            f"{path} is not a catalog as bf.save writes it: no sheet {ABOUT!r} gives its format. "
            f"For a unit table of your own, run: battleforge import {path.name}"
        )
    ours, reader = our_sheets(book), RecordReader()
    sheets, about = ours.by_name, ours.about(model, reader, path)
    if model is Encounter:
        reader.problems += (ours.missing(n) for n in card_layout.SHEETS if n not in sheets)
        reader.problems.raise_if_any(str(path))
        return EncounterReader(sheets, reader).encounter(ours.grids, about, str(path))
    has_own_rules = about.get(OWN_RULES.key) or not sheets.keys().isdisjoint(OWN_SHEETS)
    for name in SHEETS + OWN_SHEETS * bool(has_own_rules):
        if name not in sheets and (name != "tokens" or nearest(name, ours.others)):
            is_half_copied = name in OWN_SHEETS and not about.get(OWN_RULES.key)
            advice = "It goes with the other sheets of own rules, so copy it too."
            reader.problems.append(ours.missing(name, advice * is_half_copied))
    reader.problems.raise_if_any(str(path))
    return CatalogReader(sheets, reader).catalog(ours.grids, about, str(path))


def catalog_workbook_bytes(catalog: Catalog | Encounter, target: Path) -> bytes:
    if isinstance(catalog, Encounter):
        return book_bytes(catalog, encounter_sheets(catalog), card_layout.SHEETS, target)
    sheets, has_own_rules = catalog_sheets(catalog), Layout.of(catalog).has_own_rules
    return book_bytes(catalog, sheets, (*SHEETS, *OWN_SHEETS), target, has_own_rules)
