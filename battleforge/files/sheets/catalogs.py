"""A tactics catalog as a workbook, with a sheet for each of its tables."""

from pathlib import Path
from typing import NamedTuple

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.formats import pop_format
from battleforge.core.text.cells import Sheet, exact_text_in, flag_in, keyword
from battleforge.core.text.words import nearest
from battleforge.files.disk import require_loadable
from battleforge.files.sheets.editable import add_editable_sheet
from battleforge.files.sheets.xlsx_reading import MAX_CELLS, MAX_SHEETS, Workbook
from battleforge.files.sheets.xlsx_writing import (
    MAX_CELL_LETTERS,
    MAX_SHEET_NAME,
    distinct_names,
    empty_workbook,
    undated_bytes,
)
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets.columns import NOTES, Column
from battleforge.tactics.sheets.grids import grids_in
from battleforge.tactics.sheets.layout import KEY_AND_VALUE, OWN_SHEETS, SHEETS, Layout
from battleforge.tactics.sheets.reading import CatalogReader
from battleforge.tactics.sheets.records import RecordReader
from battleforge.tactics.sheets.writing import SheetRows, catalog_sheets, keyed_sheet, table_sheets

ABOUT = "about"  # the sheet that says what the workbook is
# Without this key, a sheet that is called `stats` or `combat` may be the designer's own.
_OWN_RULES = Column("own_rules", bool, flag_in, key="own_rules", may_be_absent=True)
_ABOUT_KEYS = [
    *(Column(key, str, exact_text_in, is_required=True, key=key) for key in ("format", "id")),
    NOTES,
    _OWN_RULES,
    NOTES._replace(name="stats_notes", key="stats_notes"),
]
_EXCELS_OWN = "History"  # no sheet may have this name


class CatalogSheets(NamedTuple):
    """Those of a workbook that hold its catalog."""

    by_name: dict[str, Sheet]
    with_grids: list[Sheet]

    @classmethod
    def of(cls, book: Workbook) -> "CatalogSheets":
        sheets = _by_name(book)
        about = RecordReader().keyed(sheets.get(ABOUT, Sheet("", [])), _ABOUT_KEYS)
        has_own_rules = about.get(_OWN_RULES.key) or any(
            _is_headed_as_ours(sheets[name], name) for name in OWN_SHEETS if name in sheets
        )
        names = (*Layout(bool(has_own_rules)).sheets, ABOUT)
        ours = {name: sheets[name] for name in names if name in sheets}
        others = (sheet for sheet in book.sheets if keyword(sheet.name) not in ours)
        return cls(ours, [sheet for sheet in others if grids_in(sheet)])

    @property
    def every(self) -> list[Sheet]:
        return [*self.by_name.values(), *self.with_grids]


def _is_headed_as_ours(sheet: Sheet, name: str) -> bool:
    """As is one that was copied from another catalog's workbook."""
    headings = [column.name for column in Layout(has_own_rules=True).columns(name)]
    return name != "constants" and any([*row.cells] == headings for row in sheet.rows[:1])


def holds_catalog(book: Workbook) -> bool:
    """Even one that has lost its format, which would lose much more as a unit table."""
    sheets = _by_name(book)
    cells = (cell for row in sheets.get(ABOUT, Sheet("", [])).rows for cell in row.cells)
    has_format = any(keyword(cell).startswith("battleforge.") for cell in cells)
    return has_format or {"archetypes", "abilities", "effects", "terrain"} <= sheets.keys()


def _by_name(book: Workbook) -> dict[str, Sheet]:
    return {keyword(sheet.name): sheet for sheet in book.sheets}


def workbook_catalog(book: Workbook, path: Path) -> Catalog:
    if not holds_catalog(book):
        raise FileFormatError(
            f"{path} is not a catalog as bf.save writes it: no sheet {ABOUT!r} gives its format. "
            f"For a unit table of your own, run: battleforge import {path.name}"
        )
    ours, reader = CatalogSheets.of(book), RecordReader()
    sheets = ours.by_name
    if ABOUT not in sheets:
        raise FileFormatError(
            f"{path} looks like a catalog, but has no sheet {ABOUT!r}. Copy that from a workbook "
            "that bf.save wrote."
        )
    about = reader.keyed(sheets[ABOUT], _ABOUT_KEYS)
    if "format" in about:
        pop_format(about, [Catalog.FORMAT], str(path))
    taken = {sheet.name for sheet in ours.every}
    others = [sheet.name for sheet in book.sheets if sheet.name not in taken]
    has_own_rules = about.get(_OWN_RULES.key) or not sheets.keys().isdisjoint(OWN_SHEETS)
    for name in SHEETS + OWN_SHEETS * bool(has_own_rules):
        close = nearest(name, others)
        if name in sheets or (name == "tokens" and not close):
            continue
        if name in OWN_SHEETS and not about.get(_OWN_RULES.key):
            advice = "It goes with the other sheets of own rules, so copy it too."
        else:
            advice = f"Rename {close!r}." if close else "Put it back, even if empty."
        reader.problems.append(f"the sheet {name!r} is missing. {advice}")
    reader.problems.raise_if_any(str(path))
    grids = [grid for sheet in ours.with_grids for grid in grids_in(sheet)]
    return CatalogReader(sheets, reader).catalog(grids, about, str(path))


def catalog_workbook_bytes(catalog: Catalog, target: Path) -> bytes:
    sheets, tables = catalog_sheets(catalog), table_sheets(catalog)
    taken = (*SHEETS, *OWN_SHEETS, ABOUT, _EXCELS_OWN)
    titles = distinct_names([*taken, *tables], MAX_SHEET_NAME)[len(taken) :]
    sheets |= dict(zip(titles, tables.values(), strict=True)) | {ABOUT: _about(catalog)}
    _require_room(sheets, target)
    book = empty_workbook()
    for name, sheet in sheets.items():
        add_editable_sheet(book, name, sheet)
    return require_loadable(undated_bytes(book), target)


def _about(catalog: Catalog) -> SheetRows:
    values = {"format": Catalog.FORMAT, "id": catalog.id, "notes": catalog.notes}
    own = {_OWN_RULES.key: Layout.of(catalog).has_own_rules, "stats_notes": catalog.stats.notes}
    keys = [key for key in _ABOUT_KEYS if key.key in values or own[key.key]]
    return keyed_sheet(KEY_AND_VALUE, keys, values | own)


def _require_room(sheets: dict[str, SheetRows], target: Path) -> None:
    cells = sum(len(each.columns) * (len(each.rows) + 1) for each in sheets.values())
    if len(sheets) > MAX_SHEETS or cells > MAX_CELLS:
        raise UsageError(
            f"Cannot save {target}: a workbook of over {MAX_SHEETS} sheets or {MAX_CELLS:,} cells "
            "would not load. Use .toml."
        )
    for name, sheet in sheets.items():
        for number, row in enumerate([sheet.headings, *sheet.rows], 1):
            if any(len(str(cell)) > MAX_CELL_LETTERS for cell in row):
                raise UsageError(
                    f"Cannot save {target}: row {number} of {name} has a text of over "
                    f"{MAX_CELL_LETTERS:,} letters, which no cell holds. Shorten it, or use .toml."
                )
