"""Reading CSV and TSV files."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

import chardet

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.text.cells import Sheet
from battleforge.files.disk import read_bytes
from battleforge.files.sheets.xlsx_reading import MAX_CELLS, OLD_OR_LOCKED

SEPARATORS = ",;\t|"
EXPORT_START = codecs.BOM_UTF8 + b'"'  # a spreadsheet does not quote a plain heading
_SAMPLE_LETTERS = 100_000  # hold the headings, and are too few to pass the csv module's limit
# What spreadsheets write: Unicode, and the code page of each region of Windows.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5"),
]


def decoded(path: Path, encoding: str | None) -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    content = read_bytes(path)
    if content.startswith((b"PK\x03\x04", OLD_OR_LOCKED)):
        raise FileFormatError(f"{path} is a workbook inside. Save it again as .xlsx or as CSV.")
    if encoding is None:
        guess = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
        encoding = guess["encoding"] or "utf-8"
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        raise FileFormatError(
            f"{path} is not {encoding} text. Save it again as CSV UTF-8, or name its encoding, "
            "as in --encoding cp1252."
        ) from None
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"{encoding!r} is no encoding. Name one such as cp1252.") from None


def encoding_notes(text: str, detected: str) -> list[str]:
    word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
    if not word or detected.lower().startswith("utf"):
        return []
    return [
        f"Read the text as {detected}, which gives {word[0]!r}. If that is wrong, save the file "
        "as CSV UTF-8, or name its encoding with --encoding."
    ]


def best_split(text: str, path: Path, likeness: Callable[[Sheet], Any]) -> tuple[Sheet, str]:
    """By the separator that makes it most like the table that is wanted; and that separator."""
    sample = text[:_SAMPLE_LETTERS]
    best = max(SEPARATORS, key=lambda each: likeness(split(sample, each, path, is_strict=False)))
    return split(text, best, path), best


def split(text: str, separator: str, path: Path, is_strict: bool = True) -> Sheet:
    """Unless it `is_strict`, a quote that is out of place is let through."""
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise FileFormatError(f"{path} is over the limit of {MAX_CELLS:,} cells. Make it smaller.")
    if is_strict:
        # Only a check. Spaces after a closing quote do no harm, but the strict reader refuses them.
        list(_rows(text.replace(" ", ""), separator, path, is_strict=True))
    rows = _rows(text, separator, path, is_strict=False)
    return replace(Sheet.of(path.name, rows), may_shift=True)


def _rows(text: str, separator: str, path: Path, is_strict: bool) -> Iterator[list[str]]:
    lines = StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=is_strict)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error as error:
        problem = (
            "opens with a quote and does not end with one. Close it, and write a quote inside "
            'it twice, as in "6"" tall"'
        )
        if "limit" in str(error):
            problem = f"has over {csv.field_size_limit():,} letters. Look for an unclosed quote"
        raise FileFormatError(
            f"{path}: in the row that starts on line {line + 1}, a cell {problem}."
        ) from None
