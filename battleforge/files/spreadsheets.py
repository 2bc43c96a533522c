"""Tables as CSV and Excel files. Numbers stay numbers, and a designer's text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from io import BytesIO, StringIO
from itertools import count
from numbers import Real
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd

from battleforge.core.errors import UsageError

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384
MAX_CELL_LETTERS, MAX_SHEET_NAME = 32_767, 31
LONGEST_FILE_NAME = 60
WIDEST_COLUMN = 60
EXACT_DIGITS = 15  # Excel rounds a longer number

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, by which Excel knows the encoding."""
    output = StringIO()
    # Quotes keep a cell whole where a spreadsheet also splits at semicolons.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_disarmed(cell) for cell in row] for row in _rows(table))
    return output.getvalue().encode("utf-8-sig")


def workbook_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, table in zip(distinct_names(tables, MAX_SHEET_NAME), tables.values(), strict=True):
        if len(table) >= MAX_SHEET_ROWS or len(next(_rows(table))) > MAX_SHEET_COLUMNS:
            raise UsageError(f"The table {name} is too large for an Excel sheet. Save it as .csv.")
        _fill(book.create_sheet(name), table)
    return _undated(book)


def _undated(book: Any) -> bytes:
    """The same tables always give the same bytes, and so does a report that holds them."""
    from openpyxl.writer.excel import ExcelWriter

    dated, output = BytesIO(), BytesIO()
    book.properties.created = book.properties.modified = datetime(*ZipInfo().date_time)
    ExcelWriter(book, ZipFile(dated, "w")).save()
    with ZipFile(dated) as source, ZipFile(output, "w") as archive:
        for name in source.namelist():
            archive.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return output.getvalue()


def distinct_names(names: Iterable[str], length: int) -> list[str]:
    """Each fit to name a sheet or a file, and no two alike in any letter case."""
    found: dict[str, str] = {}
    for name in names:
        plain = " ".join(re.sub(r"[^\w,()-]", " ", str(name)).split()) or "table"
        tails = ("" if number == 1 else f" {number}" for number in count(1))
        choices = (plain[: length - len(tail)].rstrip() + tail for tail in tails)
        free = next(each for each in choices if each.casefold() not in found)
        found[free.casefold()] = free
    return list(found.values())


def _fill(sheet: Any, table: pd.DataFrame) -> None:
    from openpyxl.styles import Font

    widths: dict[str, int] = {}
    for y, row in enumerate(_rows(table), 1):
        for x, value in enumerate(row, 1):
            is_long = isinstance(value, int) and abs(value) >= 10**EXACT_DIGITS
            cell = sheet.cell(y, x, str(value) if is_long else value)
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
                cell.quotePrefix = bool(_FORMULA.match(value))
            if y == 1:
                cell.font = Font(bold=True)
            letters = len(value) if isinstance(value, str) else 8
            widths[cell.column_letter] = max(letters, widths.get(cell.column_letter, 0))
    for letter, width in widths.items():
        sheet.column_dimensions[letter].width = min(WIDEST_COLUMN, width + 2)
    sheet.freeze_panes = "A2"


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    """The header first. An index is kept unless it merely counts the rows."""
    has_labels = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)
    flat = pd.DataFrame(table).reset_index(drop=not has_labels, allow_duplicates=True)
    yield [_cell(name) for name in flat.columns]
    for row in flat.itertuples(index=False, name=None):
        yield [_cell(value) for value in row]


def _cell(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, Real) and math.isfinite(value):
        return value
    return _UNWRITABLE.sub("\N{REPLACEMENT CHARACTER}", str(value))[:MAX_CELL_LETTERS]


def _disarmed(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
