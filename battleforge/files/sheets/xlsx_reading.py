"""Reading the cells of an Excel workbook. No formula is worked out, and no macro is run."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from defusedxml import DefusedXmlException

from battleforge.core.cells import Sheet, Unreadable
from battleforge.core.errors import FileFormatError
from battleforge.files.disk import entities_refused, read_bytes
from battleforge.files.sheets.xlsx_writing import MAX_SHEET_ROWS

MAX_UNPACKED_BYTES = 32 * 2**20
MAX_CELLS = 250_000
MAX_SHEETS = 200

OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"  # how an .xls file starts, and one with a password
_CONSTANTS = ("=TRUE()", "=FALSE()")  # as LibreOffice stores them
_ADVICE = "Copy the table into a workbook of its own."
_PARTS = {"xl/comments": "comments", "xl/charts": "charts", "xl/media": "pictures"}


class Workbook(NamedTuple):
    sheets: list[Sheet]
    extras: list[str]  # what it holds besides values, such as "formulas"


def read_workbook(path: Path) -> Workbook:
    content = read_bytes(path)
    if content.startswith(OLD_OR_LOCKED):
        raise FileFormatError(
            f"{path} has a password, or is in Excel's old format. Save it again as a plain .xlsx."
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and such, which are not read
            return _Reader(path, content).workbook()
    except FileFormatError:
        raise
    except Exception as error:  # openpyxl reports damage with many kinds of error
        if isinstance(error.__cause__ or error, DefusedXmlException):
            raise entities_refused(path) from None
        is_other = isinstance(error, BadZipFile) and not content.startswith(b"PK")
        problem = "is not an Excel workbook inside" if is_other else "is damaged or cut short"
        raise FileFormatError(f"{path} {problem}. Save it again as .xlsx.") from None


class _Reader:
    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._content = path, content
        self._cells_left = MAX_CELLS
        self._has_formulas = False

    def workbook(self) -> Workbook:
        with ZipFile(BytesIO(self._content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise self._over(f"{MAX_UNPACKED_BYTES // 2**20} MB when unpacked")
            parts = [archive.read(m) for m in members if m.filename.startswith("xl/worksheets/")]
        if sum(part.count(b"<c ") for part in parts) > MAX_CELLS:  # ahead of openpyxl's slow count
            raise self._over(f"{MAX_CELLS:,} cells")
        values, formulas = self._worksheets(data_only=True), self._worksheets(data_only=False)
        if len(values) > MAX_SHEETS:
            raise self._over(f"{MAX_SHEETS} sheets")
        pairs = zip(values, formulas, strict=True)
        sheets = [
            replace(
                Sheet.of(own.title, self._rows(own, typed)), is_hidden=own.sheet_state != "visible"
            )
            for own, typed in pairs
        ]
        extras = [
            noun
            for start, noun in _PARTS.items()
            if any(member.filename.startswith(start) for member in members)
        ]
        extras += ["links"] * any(b"<hyperlink " in part for part in parts)
        return Workbook(sheets, ["formulas"] * self._has_formulas + extras)

    def _worksheets(self, data_only: bool) -> list[Any]:
        from openpyxl import load_workbook  # it refuses XML entities, as defusedxml is installed

        file = BytesIO(self._content)
        book = load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        return sheets

    def _rows(self, values: Any, formulas: Any) -> Iterator[list[object]]:
        for row, typed in islice(zip(values.rows, formulas.rows, strict=True), MAX_SHEET_ROWS):
            self._cells_left -= len(row)
            if self._cells_left < 0:
                raise self._over(f"{MAX_CELLS:,} cells")
            yield [self._value(*pair) for pair in zip(row, typed, strict=True)]

    def _value(self, cell: Any, typed: Any) -> object:
        from openpyxl.utils.escape import unescape

        self._has_formulas |= typed.data_type == "f" and typed.value not in _CONSTANTS
        if cell.data_type == "e":
            return Unreadable(f"this shows the error {cell.value}. Mend its formula.")
        if typed.data_type == "f" and cell.value is None and cell.data_type != "str":
            return Unreadable("this formula has no result yet. Open the file in Excel and save it.")
        return unescape(cell.value) if isinstance(cell.value, str) else cell.value

    def _over(self, limit: str) -> FileFormatError:
        return FileFormatError(f"{self._path} is over the limit of {limit}. {_ADVICE}")
