"""Saving tables, patch notes and rosters. BattleForge does not read these back."""

import sys
from pathlib import Path
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.markup import Markdown, WebPage
from battleforge.files.disk import write_bytes, write_text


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
    from battleforge.files.spreadsheets import csv_bytes, workbook_bytes

    write_bytes(target, csv_bytes(value) if suffix == ".csv" else workbook_bytes({"table": value}))
    return target
