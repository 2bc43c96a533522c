"""A tactics catalog as a workbook, with a sheet for each of its tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.formats import pop_format
from battleforge.core.text.cells import Sheet, exact_text, exact_text_in, keyword, letters
from battleforge.core.text.words import nearest
from battleforge.files.disk import require_loadable
from battleforge.files.sheets.xlsx_reading import Workbook
from battleforge.files.sheets.xlsx_writing import (
    MAX_CELL_LETTERS,
    add_sheet,
    empty_workbook,
    undated_bytes,
)
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets.layout import KEY_AND_VALUE, NOTES, SHEETS, Column, notes_cell
from battleforge.tactics.sheets.reading import SheetReader, catalog_from
from battleforge.tactics.sheets.writing import SheetRows, catalog_sheets

ABOUT = "about"  # the sheet that says what the workbook is
_ABOUT_KEYS = [
    *(Column(key, str, exact_text_in, is_required=True) for key in ("format", "id")),
    NOTES,
]
_FLAGS = {True: "yes", False: "no"}  # LibreOffice may show TRUE as 1
_ROWS_PREPARED = 200  # below the last, with menus for new entries
_HEADING_COLOUR = "E3E7EC"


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
    sheets, reader = _by_name(book), SheetReader()
    if ABOUT not in sheets:
        raise FileFormatError(
            f"{path} looks like a catalog, but has no sheet {ABOUT!r}. Copy that from a workbook "
            "that bf.save wrote."
        )
    about = reader.keyed(sheets[ABOUT], _ABOUT_KEYS)
    if "format" in about:
        pop_format(about, [Catalog.FORMAT], str(path))
    for name in SHEETS:
        close = nearest(name, sheets.keys() - {*SHEETS, ABOUT})
        if name not in sheets and (name != "tokens" or close):
            advice = f"Rename {sheets[close].name!r}." if close else "Put it back, even if empty."
            reader.problems.append(f"the sheet {name!r} is missing. {advice}")
    reader.problems.raise_if_any(str(path))
    return catalog_from(sheets, about["id"], str(path), about.get("notes"))


def catalog_workbook_bytes(catalog: Catalog, target: Path) -> bytes:
    about = SheetRows(
        KEY_AND_VALUE,
        [
            ["format", Catalog.FORMAT],
            ["id", exact_text(catalog.id)],
            ["notes", catalog.notes and notes_cell(catalog.notes)],
        ],
    )
    book = empty_workbook()
    for name, grid in {**catalog_sheets(catalog), ABOUT: about}.items():
        for number, row in enumerate(grid.rows, 2):
            if any(len(str(cell)) > MAX_CELL_LETTERS for cell in row):
                raise UsageError(
                    f"Cannot save {target}: row {number} of {name} has a text of over "
                    f"{MAX_CELL_LETTERS:,} letters, which no cell holds. Shorten it, or use .toml."
                )
        _prepare_for_editing(add_sheet(book, name, _rows(grid)), grid.columns)
    return require_loadable(undated_bytes(book), target)


def _rows(grid: SheetRows) -> Iterator[Sequence[object]]:
    yield [column.name for column in grid.columns]
    for row in grid.rows:
        yield [_FLAGS[cell] if isinstance(cell, bool) else cell for cell in row]


def _prepare_for_editing(sheet: Any, columns: Sequence[Column]) -> None:
    """Menus for the choices, help on the headings, and text cells that never turn into dates."""
    from openpyxl.styles import Alignment, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    for position, column in enumerate(columns):
        letter = letters(position)
        heading, *cells = sheet[letter]
        heading.fill = PatternFill("solid", fgColor=_HEADING_COLOUR)
        for cell in (heading, *cells):
            cell.alignment = Alignment(
                horizontal="center" if column.kind in (int, bool) else "left"
            )
        if column.kind is str:
            for each in (sheet.column_dimensions[letter], *cells):
                each.number_format = "@"
        if column.help:
            tip = DataValidation(prompt=column.help, showInputMessage=True, sqref=f"{letter}1")
            sheet.add_data_validation(tip)
        if words := _FLAGS.values() if column.kind is bool else column.choices:
            rows = f"{letter}2:{letter}{len(cells) + _ROWS_PREPARED}"
            choices = f'"{",".join(words)}"'
            sheet.add_data_validation(
                DataValidation(type="list", formula1=choices, allow_blank=True, sqref=rows)
            )
    sheet.freeze_panes = "B2"
