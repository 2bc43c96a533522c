"""Saving tables, patch notes and rosters. BattleForge does not read these back."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from battleforge.armies.rosters import Roster
from battleforge.core.errors import SaveError, UsageError
from battleforge.core.text.markup import Markdown, WebPage
from battleforge.files.disk import is_file, is_workbook, require_writable, write_bytes, write_text
from battleforge.files.sheets.delimited import EXPORT_START
from battleforge.files.sheets.replacing import require_replaceable_by_tables


def is_export(value: object, path: object) -> bool:
    if isinstance(value, str):  # notes that were added to are plain text
        return isinstance(value, Markdown | WebPage) or str(path).lower().endswith((".md", ".txt"))
    pandas = sys.modules.get("pandas")  # slow to import, and loaded already if this is its table
    return bool(pandas and isinstance(value, pandas.DataFrame | pandas.Series))


def export(value: Any, target: Path) -> Path:
    suffix = target.suffix.lower()
    if isinstance(value, Roster) and suffix == ".txt":
        value = value.text
    if isinstance(value, str):
        is_page = isinstance(value, WebPage)
        noun, suffixes = ("page", (".html", ".htm")) if is_page else ("notes", (".md", ".txt"))
        if suffix not in suffixes:
            endings = suffixes[0] + " or .txt" * isinstance(value, Roster)
            raise UsageError(f"Cannot save the {noun} as {target}: the name must end in {endings}.")
        write_text(target, value)
        return target
    if suffix not in (".csv", ".xlsx"):
        raise UsageError(f"Cannot save the table as {target}: the name must end in .csv or .xlsx.")
    if is_workbook(target):
        return write_tables({"table": value}, target)
    from battleforge.files.sheets.frames import csv_bytes  # it imports pandas

    write_bytes(target, csv_bytes(value))
    return target


def require_exportable(target: Path) -> None:
    """What `write_tables` would refuse, for a caller to ask before it works the tables out."""
    if not is_workbook(target) and target.suffix and not target.is_dir():
        raise UsageError(
            f"Cannot export the tables to {target}. Name an .xlsx file, or a folder for CSV files."
        )
    require_writable(target)
    if is_workbook(target):
        require_replaceable_by_tables(target)


def write_tables(tables: Mapping[str, Any], target: Path) -> Path:
    """DataFrames by name, as the sheets of an `.xlsx` workbook or as CSV files in a folder."""
    from battleforge.files.sheets.frames import csv_bytes, workbook_bytes

    require_exportable(target)
    if is_workbook(target):
        write_bytes(target, workbook_bytes(tables))
        return target
    files = {target / f"{name}.csv": table for name, table in tables.items()}
    for file in files:
        _require_earlier_export(file)
    try:
        target.mkdir(exist_ok=True)
    except OSError as error:
        raise SaveError(f"Cannot make the folder {target}: {error.strerror}.") from None
    for file, table in files.items():
        write_bytes(file, csv_bytes(table))
    return target


def _require_earlier_export(file: Path) -> None:
    """The designer named only the folder, and may have a table of the same name there."""
    if not is_file(file):
        return
    require_writable(file)
    with suppress(OSError), file.open("rb") as opened:
        if opened.read(len(EXPORT_START)) in (EXPORT_START, b""):
            return
    raise UsageError(f"Cannot export to {file.parent}: it has your own {file.name}. Name another.")
