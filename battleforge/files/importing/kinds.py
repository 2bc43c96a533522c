"""Choosing the importer for a file, and refusing the options that are for another."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign
from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.text.words import listed, with_article
from battleforge.files.disk import is_workbook
from battleforge.files.formats import MAP_SUFFIXES, TEXT_TABLE_SUFFIXES
from battleforge.files.importing.cards import card_table
from battleforge.files.importing.imported import Imported, hidden_notes, with_warnings
from battleforge.files.importing.tiled.scenarios import tiled_map
from battleforge.files.importing.units.catalogs import unit_table
from battleforge.files.loading import load
from battleforge.files.sheets.cards import card_sheet, cells_at_fault, is_of_cards
from battleforge.files.sheets.catalogs import held_by, our_sheets
from battleforge.files.sheets.xlsx_reading import read_workbook

_FLAGS = {"columns": "column", "defaults": "default", "layers": "layer"}
_FOR_TABLES = (
    *("base", "columns", "defaults", "scale", "sheet", "encoding", "skip_bad_rows"),
    *("own_stats", "own_combat", "weapons"),
)


def imported_file(
    source: Path, name: str, options: dict[str, Any], replaced: object = None
) -> Imported[Any]:
    """`replaced` is what the output holds now. An encounter or a run there is the usual base."""
    suffix = source.suffix.lower()
    found: Imported[Any]
    book = read_workbook(source) if is_workbook(source) and "sheet" not in options else None
    if book and (model := held_by(book)):
        _require_only(options, (), source, f"whole {model.NOUN}")
        ours, whole = our_sheets(book), load(source)
        notes = [note for sheet in ours.every for note in hidden_notes(sheet, sheet.rows, ())]
        notes += cells_at_fault(ours.by_name["cards"], whole) if model is Encounter else ()
        return with_warnings(whole, [f"Imported a whole {model.NOUN}.", *notes])
    if not options.get("base") and isinstance(replaced, CardDesign):
        options, name = options | {"base": replaced}, replaced.id
    if isinstance(options.get("base"), CardDesign):
        _require_only(options, ("base", "sheet", "encoding"), source, "table of cards")
        found = card_table(source, **options)
    elif suffix in (*MAP_SUFFIXES, ".json"):
        _require_only(options, ("base", "terrain", "layers", "crop", "shift"), source, "map")
        found = tiled_map(source, **options)
    elif suffix in (*TEXT_TABLE_SUFFIXES, ".xlsx"):
        _require_only(options, _FOR_TABLES, source, "unit table")
        found = _unit_table(source, options)
    else:
        raise UsageError(
            f"Cannot import {source}. Save a unit table as .xlsx, .csv or .tsv, and a Tiled map "
            "as .tmx, .tmj or .json."
        )
    return Imported(found.design.tweak({"id": name or found.design.id}), found.notes)


def _unit_table(source: Path, options: dict[str, Any]) -> Imported[Any]:
    try:
        return unit_table(source, **options)
    except FileFormatError:
        with suppress(FileFormatError):
            if is_of_cards(card_sheet(source, options.get("sheet"), options.get("encoding"))[0]):
                advice = "Name the encounter that they are for, as in --base kiln."
                raise UsageError(f"{source} is a table of cards. {advice}") from None
        raise


def _require_only(options: dict[str, Any], allowed: tuple[str, ...], path: Path, kind: str) -> None:
    flags = (_FLAGS.get(name, name) for name in options if name not in allowed)
    if stray := [f"--{flag}".replace("_", "-") for flag in flags]:
        raise UsageError(f"{path} is {with_article(kind)}, so leave out {listed(stray)}.")
