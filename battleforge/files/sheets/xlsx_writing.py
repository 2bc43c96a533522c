"""Writing Excel workbooks. Numbers stay numbers, and a designer's text stays text."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO
from itertools import count
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from battleforge.core.text.words import only_letters
from battleforge.files.disk import not_saved

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384
MAX_CELL_LETTERS, MAX_SHEET_NAME = 32_767, 31
WIDEST_COLUMN = 60
EXACT_DIGITS = 15  # Excel rounds a longer number
NO_DATE = datetime(*ZipInfo().date_time)

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def empty_workbook() -> Any:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    return book


def distinct_names(names: Iterable[str], length: int) -> list[str]:
    """Each fit to name a sheet or a file, and no two alike in any letter case."""
    found: dict[str, str] = {}
    for name in names:
        plain = " ".join(only_letters(str(name), " ", also="_,()-").split()) or "table"
        tails = ("" if number == 1 else f" {number}" for number in count(1))
        choices = (plain[: length - len(tail)].rstrip() + tail for tail in tails)
        free = next(each for each in choices if each.casefold() not in found)
        found[free.casefold()] = free
    return list(found.values())


def add_sheet(book: Any, name: str, rows: Iterable[Sequence[Any]]) -> Any:
    """The first row is the headings."""
    from openpyxl.styles import Font

    sheet, widths = book.create_sheet(name), dict[str, int]()
    for y, row in enumerate(rows, 1):
        for x, value in enumerate(row, 1):
            is_long = isinstance(value, int) and abs(value) >= 10**EXACT_DIGITS
            cell = sheet.cell(y, x, str(value) if is_long else value)
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
                # Excel takes a first ' for this mark, and drops it when the cell is edited.
                cell.quotePrefix = bool(FORMULA.match(value)) or value.startswith("'")
            if y == 1:
                cell.font = Font(cell.font.name, cell.font.size, bold=True)
            letters = len(value) if isinstance(value, str) else 8
            widths[cell.column_letter] = max(letters, widths.get(cell.column_letter, 0))
    for letter, width in widths.items():
        sheet.column_dimensions[letter].width = min(WIDEST_COLUMN, width + 2)
    sheet.freeze_panes = "A2"
    return sheet


def undated_bytes(book: Any) -> bytes:
    """The same tables always give the same bytes, and so does a report that holds them."""
    from openpyxl.writer.excel import ExcelWriter

    dated, output = BytesIO(), BytesIO()
    book.properties.created = book.properties.modified = NO_DATE
    try:
        with ZipFile(dated, "w") as archive:
            ExcelWriter(book, archive).write_data()
    except OSError as error:  # openpyxl puts each sheet into a temporary file
        raise not_saved("the workbook", error, "make room for temporary files") from None
    with ZipFile(dated) as source, ZipFile(output, "w") as archive:
        for name in source.namelist():
            archive.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return output.getvalue()
