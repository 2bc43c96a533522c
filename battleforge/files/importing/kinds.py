"""Choosing the importer for a file, and refusing the options that are for another."""

from pathlib import Path
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.text.words import listed, with_article
from battleforge.files.disk import is_workbook
from battleforge.files.formats import MAP_SUFFIXES, TEXT_TABLE_SUFFIXES
from battleforge.files.importing.imported import Imported, hidden_notes, with_warnings
from battleforge.files.importing.tiled.scenarios import tiled_map
from battleforge.files.importing.units.catalogs import unit_table
from battleforge.files.loading import load
from battleforge.files.sheets.catalogs import CatalogSheets, holds_catalog
from battleforge.files.sheets.xlsx_reading import read_workbook

_FLAGS = {"columns": "column", "defaults": "default", "layers": "layer"}
_FOR_TABLES = (
    *("base", "columns", "defaults", "scale", "sheet", "encoding", "skip_bad_rows"),
    *("own_stats", "own_combat", "weapons"),
)


def imported_file(source: Path, name: str, options: dict[str, Any]) -> Imported[Any]:
    suffix = source.suffix.lower()
    found: Imported[Any]
    book = read_workbook(source) if is_workbook(source) and "sheet" not in options else None
    if book and holds_catalog(book):
        _require_only(options, (), source, "whole catalog")
        sheets = CatalogSheets.of(book).every
        hidden = (note for sheet in sheets for note in hidden_notes(sheet, sheet.rows, ()))
        return with_warnings(load(source), ["Imported a whole catalog.", *hidden])
    if suffix in (*MAP_SUFFIXES, ".json"):
        _require_only(options, ("base", "terrain", "layers", "crop", "shift"), source, "map")
        found = tiled_map(source, **options)
    elif suffix in (*TEXT_TABLE_SUFFIXES, ".xlsx"):
        _require_only(options, _FOR_TABLES, source, "unit table")
        found = unit_table(source, **options)
    else:
        raise UsageError(
            f"Cannot import {source}. Save a unit table as .xlsx, .csv or .tsv, and a Tiled map "
            "as .tmx, .tmj or .json."
        )
    return Imported(found.design.tweak({"id": name or found.design.id}), found.notes)


def _require_only(options: dict[str, Any], allowed: tuple[str, ...], path: Path, kind: str) -> None:
    flags = (_FLAGS.get(name, name) for name in options if name not in allowed)
    if stray := [f"--{flag}".replace("_", "-") for flag in flags]:
        raise UsageError(f"{path} is {with_article(kind)}, so leave out {listed(stray)}.")
