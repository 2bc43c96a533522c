"""From any file that can be imported to a saved one, as the import command does it."""

import re
from itertools import count
from pathlib import Path
from typing import Any

from battleforge.core.documents import Document
from battleforge.core.errors import UsageError
from battleforge.core.words import listed, with_article
from battleforge.files.disk import is_file, is_workbook, read_bytes, write_bytes
from battleforge.files.formats import MAP_SUFFIXES, TEXT_TABLE_SUFFIXES
from battleforge.files.importing.imported import Imported, id_of, loaded_base
from battleforge.files.importing.tiled.scenarios import tiled_map
from battleforge.files.importing.units import unit_table
from battleforge.files.loading import load
from battleforge.files.saving import saved_bytes
from battleforge.files.sheets.catalogs import holds_catalog
from battleforge.files.sheets.xlsx_reading import read_workbook
from battleforge.tactics.catalog import Catalog

_FLAGS = {"columns": "--column", "skip_bad_rows": "--skip-bad-rows"}


def convert(source: Path, target: Path, **options: Any) -> Imported[Document]:
    """`options` are the importers' own. The notes end with what was written."""
    if source.resolve() == target.resolve():
        raise UsageError(f"{target} is the file to import. Give -o another name.")
    given = {name: value for name, value in options.items() if value}
    name = id_of(target.stem)
    if "base" in given:
        base = given["base"] = loaded_base(given["base"])
        name = base.id if base.origin == target.resolve() else name
    found = _imported(source, name, given)
    content, notes = saved_bytes(found.design, target), list(found.notes)
    earlier = read_bytes(target) if is_file(target) else b""
    if isinstance(found.design, Catalog) and _extends(earlier) and not _extends(content):
        notes.append(
            f"{target.name} no longer extends another catalog, since that cannot remove an entry "
            "or a key. It now holds every number itself."
        )
    if earlier not in (content, b""):
        # It may hold work that was done since an earlier import.
        names = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
        write_bytes(backup, earlier)
        notes.append(f"Kept the earlier {target.name} as {backup.name}.")
    write_bytes(target, content)
    return Imported(found.design, (*notes, f"Wrote {target}"))


def _extends(content: bytes) -> bool:
    return re.search(rb"(?m)^extends\s*=", content) is not None


def _imported(source: Path, name: str, options: dict[str, Any]) -> Imported[Any]:
    suffix = source.suffix.lower()
    found: Imported[Any]
    if is_workbook(source) and "sheet" not in options and holds_catalog(read_workbook(source)):
        _require_only(options, (), source, "whole catalog")
        return Imported(load(source), ("Imported a whole catalog.",))
    if suffix in (*MAP_SUFFIXES, ".json"):
        _require_only(options, ("base", "terrain", "crop"), source, "map")
        found = tiled_map(source, **options)
    elif suffix in (*TEXT_TABLE_SUFFIXES, ".xlsx"):
        allowed = ("base", "columns", "sheet", "encoding", "skip_bad_rows")
        _require_only(options, allowed, source, "unit table")
        found = unit_table(source, **options)
    else:
        raise UsageError(
            f"Cannot import {source}. Save a unit table as .xlsx, .csv or .tsv, and a Tiled map "
            "as .tmx, .tmj or .json."
        )
    return Imported(found.design.tweak({"id": name or found.design.id}), found.notes)


def _require_only(options: dict[str, Any], allowed: tuple[str, ...], path: Path, kind: str) -> None:
    if stray := [_FLAGS.get(name, f"--{name}") for name in options if name not in allowed]:
        raise UsageError(f"{path} is {with_article(kind)}, so leave out {listed(stray)}.")
