"""Saving tables, patch notes and rosters. BattleForge does not read these back."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.markup import Markdown, WebPage
from battleforge.files.disk import is_file, is_workbook, write_bytes, write_text
from battleforge.files.sheets.catalogs import holds_catalog
from battleforge.files.sheets.xlsx_reading import read_workbook


def is_export(value: object, path: object) -> bool:
    if isinstance(value, str):  # notes that were added to are plain text
        return isinstance(value, Markdown | WebPage) or str(path).lower().endswith(".md")
    pandas = sys.modules.get("pandas")  # slow to import, and loaded already if this is its table
    return bool(pandas and isinstance(value, pandas.DataFrame | pandas.Series))


def export(value: Any, target: Path) -> Path:
    suffix = target.suffix.lower()
    if isinstance(value, str):
        is_page = isinstance(value, WebPage)
        noun, suffixes = ("page", (".html", ".htm")) if is_page else ("notes", (".md", ".txt"))
        if suffix not in suffixes:
            raise UsageError(
                f"Cannot save the {noun} as {target}: the name must end in {suffixes[0]}."
            )
        write_text(target, value)
        return target
    if suffix not in (".csv", ".xlsx"):
        raise UsageError(f"Cannot save the table as {target}: the name must end in .csv or .xlsx.")
    with suppress(FileFormatError):
        if is_workbook(target) and is_file(target) and holds_catalog(read_workbook(target)):
            raise UsageError(f"Cannot save the table as {target}: it holds a catalog. Rename one.")
    from battleforge.files.sheets.frames import csv_bytes, workbook_bytes

    write_bytes(target, csv_bytes(value) if suffix == ".csv" else workbook_bytes({"table": value}))
    return target
