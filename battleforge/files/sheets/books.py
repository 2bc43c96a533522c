"""What the workbooks of a catalog and of an encounter share: `about`, grids, and the limits."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.documents import Document
from battleforge.core.model.file_model import Data
from battleforge.core.model.formats import pop_format
from battleforge.core.text.cells import Sheet, exact_text_in, flag_in, keyword
from battleforge.core.text.words import nearest, with_article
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
from battleforge.sheets.columns import KEY_AND_VALUE, NOTES, Column
from battleforge.sheets.grids import grids_in
from battleforge.sheets.records import RecordReader
from battleforge.sheets.writing import SheetRows, keyed_sheet, table_sheets

ABOUT = "about"  # the sheet that says what the workbook is
# Without this key, a catalog's sheet that is called `stats` or `combat` may be the designer's own.
OWN_RULES = Column("own_rules", bool, flag_in, key="own_rules", may_be_absent=True)
ABOUT_KEYS = [
    *(Column(key, str, exact_text_in, is_required=True, key=key) for key in ("format", "id")),
    NOTES,
    OWN_RULES,
    NOTES._replace(name="stats_notes", key="stats_notes"),
]
_EXCELS_OWN = "History"  # no sheet may have this name


def by_name(book: Workbook) -> dict[str, Sheet]:
    return {keyword(sheet.name): sheet for sheet in book.sheets}


def names_format(book: Workbook, start: str) -> bool:
    rows = by_name(book).get(ABOUT, Sheet("", [])).rows
    return any(keyword(cell).startswith(start) for row in rows for cell in row.cells)


class OurSheets(NamedTuple):
    """Those of a workbook that hold its document."""

    by_name: dict[str, Sheet]
    with_grids: list[Sheet]
    others: list[str]  # the names of the rest

    @classmethod
    def of(cls, book: Workbook, names: Iterable[str]) -> "OurSheets":
        sheets = by_name(book)
        ours = {name: sheets[name] for name in (*names, ABOUT) if name in sheets}
        rest = [sheet for sheet in book.sheets if keyword(sheet.name) not in ours]
        with_grids = [sheet for sheet in rest if grids_in(sheet)]
        return cls(ours, with_grids, [sheet.name for sheet in rest if sheet not in with_grids])

    @property
    def every(self) -> list[Sheet]:
        return [*self.by_name.values(), *self.with_grids]

    @property
    def grids(self) -> list[Sheet]:
        return [grid for sheet in self.with_grids for grid in grids_in(sheet)]

    def about(self, model: type[Document], reader: RecordReader, path: Path) -> Data:
        if ABOUT not in self.by_name:
            raise FileFormatError(
                f"{path} looks like {with_article(model.NOUN)}, but has no sheet {ABOUT!r}. Copy "
                "that from a workbook that bf.save wrote."
            )
        about = reader.keyed(self.by_name[ABOUT], ABOUT_KEYS)
        if "format" in about:
            pop_format(about, [model.FORMAT], str(path))
        return about

    def missing(self, name: str, advice: str = "") -> str:
        close = nearest(name, self.others)
        advice = advice or (f"Rename {close!r}." if close else "Put it back, even if empty.")
        return f"the sheet {name!r} is missing. {advice}"


def book_bytes(
    document: Any,
    sheets: Mapping[str, SheetRows],
    reserved: Sequence[str],
    target: Path,
    has_own_rules: bool = False,
) -> bytes:
    """With a sheet for each of its own tables, under a name that is not `reserved`."""
    tables, taken = table_sheets(document.own_tables), (*reserved, ABOUT, _EXCELS_OWN)
    titles = distinct_names([*taken, *tables], MAX_SHEET_NAME)[len(taken) :]
    values = {"format": document.FORMAT, "id": document.id, "notes": document.notes}
    own = {OWN_RULES.key: has_own_rules, "stats_notes": document.stats.notes}
    keys = [key for key in ABOUT_KEYS if key.key in values or own[key.key]]
    every = {**sheets, **dict(zip(titles, tables.values(), strict=True))}
    every[ABOUT] = keyed_sheet(KEY_AND_VALUE, keys, values | own)
    _require_room(every, target)
    book = empty_workbook()
    for name, sheet in every.items():
        add_editable_sheet(book, name, sheet)
    return require_loadable(undated_bytes(book), target)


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
