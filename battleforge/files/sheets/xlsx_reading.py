"""Reading the cells of an Excel workbook. No formula is worked out, and no macro is run."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from defusedxml import DefusedXmlException, ElementTree

from battleforge.core.errors import FileFormatError
from battleforge.core.text.cells import Sheet, Unreadable, filled_columns
from battleforge.files.disk import entities_refused, read_bytes
from battleforge.files.sheets.xlsx_layout import YES, Layout
from battleforge.files.sheets.xlsx_writing import MAX_SHEET_ROWS

MAX_UNPACKED_BYTES = 32 * 2**20
MAX_CELLS = 250_000
MAX_SHEETS = 200

OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"  # how an .xls file starts, and one with a password
_CONSTANTS = ("=TRUE()", "=FALSE()")  # as LibreOffice stores them
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format: shown, with no effect on the number
_NO_RESULT = (
    "this formula has no result yet. Open the file in Excel and save it, or in LibreOffice, use "
    "Data > Calculate > Recalculate Hard and save it."
)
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
        self._has_formulas = self._awaits_calculation = False

    def workbook(self) -> Workbook:
        with ZipFile(BytesIO(self._content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise self._over(f"{MAX_UNPACKED_BYTES // 2**20} MB when unpacked")
            names = (m.filename for m in members if m.filename.endswith(".xml"))
            parts = {name: archive.read(name) for name in names}
        grids = [part for name, part in parts.items() if name.startswith("xl/worksheets/")]
        if sum(part.count(b"<c ") for part in grids) > MAX_CELLS:  # ahead of openpyxl's slow count
            raise self._over(f"{MAX_CELLS:,} cells")
        settings = ElementTree.fromstring(parts.get("xl/workbook.xml", b"<none/>"))
        self._awaits_calculation = any(
            each.get("fullCalcOnLoad") in YES for each in settings.iterfind("{*}calcPr")
        )
        as_typed = self._worksheets(data_only=False)
        if len(as_typed) > MAX_SHEETS:
            raise self._over(f"{MAX_SHEETS} sheets")
        sheets = [self._sheet(each, Layout.of(parts[each._worksheet_path])) for each in as_typed]
        extras = [
            noun
            for start, noun in _PARTS.items()
            if any(member.filename.startswith(start) for member in members)
        ]
        extras += ["links"] * any(b"<hyperlink " in part for part in grids)
        return Workbook(sheets, ["formulas"] * self._has_formulas + extras)

    def _worksheets(self, data_only: bool) -> list[Any]:
        from openpyxl import load_workbook  # it refuses XML entities, as defusedxml is installed

        file = BytesIO(self._content)
        book = load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        return sheets

    @cached_property
    def _results(self) -> dict[str, Any]:
        """The sheets with each formula's result in its place, which takes a second reading."""
        return {each._worksheet_path: each for each in self._worksheets(data_only=True)}

    def _sheet(self, typed: Any, layout: Layout) -> Sheet:
        rows = list(self._rows(typed))
        for y, x, value in layout.merged_cells(rows):
            missing = max(0, x + 1 - len(rows[y]))
            self._count_cells(max(1, missing))
            rows[y] += [None] * missing
            rows[y][x] = value
        sheet = Sheet.of(typed.title, rows)
        columns = filled_columns(sheet.rows)
        return replace(
            sheet,
            is_hidden=typed.sheet_state != "visible",
            hidden_rows={str(y + 1) for y in layout.hidden_rows},
            hidden_columns={x for x in columns if any(x in each for each in layout.hidden_columns)},
        )

    def _rows(self, sheet: Any) -> Iterator[list[object]]:
        rows = []
        for row in islice(sheet.rows, MAX_SHEET_ROWS):
            self._count_cells(len(row))
            rows.append(row)
        has_formulas = any(cell.data_type == "f" for row in rows for cell in row)
        results = self._results[sheet._worksheet_path].rows if has_formulas else rows
        for row, typed in zip(islice(results, len(rows)), rows, strict=True):
            yield [self._value(*pair) for pair in zip(row, typed, strict=True)]

    def _count_cells(self, cells: int) -> None:
        self._cells_left -= cells
        if self._cells_left < 0:
            raise self._over(f"{MAX_CELLS:,} cells")

    def _value(self, cell: Any, typed: Any) -> object:
        from openpyxl.utils.escape import unescape

        is_formula, value = typed.data_type == "f", cell.value
        is_number = type(value) in (int, float)
        self._has_formulas |= is_formula and typed.value not in _CONSTANTS
        if cell.data_type == "e":
            return Unreadable(f"this shows the error {value}. Mend its formula.")
        # A program that cannot calculate stores nothing, or stores 0 and asks for a calculation.
        is_placeholder = is_number and value == 0 and self._awaits_calculation
        if is_formula and (is_placeholder or (value is None and cell.data_type != "str")):
            return Unreadable(_NO_RESULT)
        if is_number and "%" in _LITERAL.sub("", cell.number_format):
            return f"{value * 100:.15g}%"  # as it is shown, and as CSV would hold it
        return unescape(value) if isinstance(value, str) else value

    def _over(self, limit: str) -> FileFormatError:
        return FileFormatError(f"{self._path} is over the limit of {limit}. {_ADVICE}")
