"""DataFrames as CSV and Excel files. Numbers stay numbers, and a designer's text stays text."""

import csv
import math
import re
from collections.abc import Iterator, Mapping
from io import StringIO
from numbers import Real
from typing import Any

import pandas as pd

from battleforge.core.errors import UsageError
from battleforge.core.text.cells import has_labels
from battleforge.files.sheets.xlsx_writing import (
    FORMULA,
    MAX_CELL_LETTERS,
    MAX_SHEET_COLUMNS,
    MAX_SHEET_NAME,
    MAX_SHEET_ROWS,
    add_sheet,
    distinct_names,
    empty_workbook,
    undated_bytes,
)

LONGEST_FILE_NAME = 60

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, by which Excel knows the encoding."""
    output = StringIO()
    # Quotes keep a cell whole where a spreadsheet also splits at semicolons.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_escaped(cell) for cell in row] for row in _rows(table))
    return output.getvalue().encode("utf-8-sig")


def workbook_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    book = empty_workbook()
    for name, table in zip(distinct_names(tables, MAX_SHEET_NAME), tables.values(), strict=True):
        if len(table) >= MAX_SHEET_ROWS or len(next(_rows(table))) > MAX_SHEET_COLUMNS:
            raise UsageError(f"The table {name} is too large for an Excel sheet. Save it as .csv.")
        add_sheet(book, name, _rows(table))
    return undated_bytes(book)


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    """The header first. An index is kept unless it merely counts the rows."""
    flat = pd.DataFrame(table).reset_index(drop=not has_labels(table), allow_duplicates=True)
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


def _escaped(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
