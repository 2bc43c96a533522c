"""A designer's own unit table, as a catalog."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from battleforge.core.errors import UsageError
from battleforge.core.model.documents import UNTITLED, Source
from battleforge.core.model.file_model import Data
from battleforge.files.disk import as_path, is_file, is_workbook
from battleforge.files.formats import TEXT_TABLE_SUFFIXES
from battleforge.files.importing import imported
from battleforge.files.importing.imported import Imported
from battleforge.files.importing.units.entries import EntryRows
from battleforge.files.importing.units.heading_checks import heading_problems, missing_columns_text
from battleforge.files.importing.units.headings import (
    OWN_UNDER_COMBAT,
    find_headings,
    without_false_stats,
)
from battleforge.files.importing.units.notes import advice, readings, summary
from battleforge.files.importing.units.options import Choices, sorted_options
from battleforge.files.importing.units.own_columns import OwnColumns
from battleforge.files.importing.units.own_combat import (
    combat_notes,
    ready_for_combat,
    with_first_strike,
)
from battleforge.files.importing.units.rows import UnitRows
from battleforge.files.importing.units.sources import Found, find_table
from battleforge.files.importing.units.weapons import WeaponRows, find_weapons
from battleforge.files.overlays import merged
from battleforge.files.saving import shared_catalog
from battleforge.tactics.model.catalog import Catalog

if TYPE_CHECKING:
    from pandas import DataFrame


def unit_table(
    source: "str | os.PathLike[str] | DataFrame",
    base: imported.Base = "standard",
    *,
    columns: Mapping[str, str] | None = None,
    defaults: Mapping[str, int | str] | None = None,
    scale: Mapping[str, float] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
    own_stats: bool = False,
    own_combat: bool = False,
    weapons: "str | os.PathLike[str] | DataFrame | None" = None,
) -> Imported[Catalog]:
    """Read a CSV, TSV or .xlsx file, or a DataFrame, with a row for each unit.

    The result's `.design` is a catalog that extends `base` with those units, and its `.notes` say
    what was left out. `columns={"health": "w"}` names a column by a heading of your own, or by its
    letter. `defaults={"speed": 4}` is for every unit that the table gives no speed, and
    `scale={"speed": 10}` multiplies a stat and rounds it. Every bad row is reported at once,
    unless you `skip_bad_rows`.

    `own_stats` keeps the other columns as stats that formulas can use. `own_combat` does too, and
    is for a game with its own rules: it needs no attack or defense, and starts a `[combat]` for
    you to fill in. `weapons` is a table with a row for each weapon: a file, a DataFrame, or the
    name of a sheet in the same workbook.
    """
    loaded = imported.catalog_in(imported.loaded_base(base))
    is_new_combat = own_combat and loaded.combat is None
    parent, adds = ready_for_combat(loaded) if is_new_combat else loaded, own_stats or own_combat
    has_weapons = weapons is not None
    choices, for_units, for_weapons = sorted_options(
        (columns, defaults, scale), parent, adds, has_weapons
    )
    table = source if hasattr(source, "columns") else as_path(source)
    armoury, weapons_sheet = _weapons_source(weapons, table)
    find = partial(
        find_headings, chosen=choices.columns, unusual=OWN_UNDER_COMBAT if parent.combat else ()
    )
    found = find_table(
        table, find, sheet, encoding, taken=weapons_sheet or ("" if has_weapons else None)
    )
    units = _unit_rows(found, parent, choices, OwnColumns(parent, "unit", for_units, adds))

    data, armed, weapon_notes = parent.to_data(), None, []
    if has_weapons:
        is_text = isinstance(armoury, Path) and not is_workbook(armoury)
        listing = find_weapons(armoury, for_weapons, weapons_sheet, encoding if is_text else None)
        rows = WeaponRows(listing.headings, parent, for_weapons, adds)
        rows.read(listing.place)
        rows.require_sound(listing.place, rows.advice(), skip_bad_rows)
        overlay = {"weapons": rows.entries, "rules": {"skirmish": parent.combat is None}}
        data = merged(parent._data_under(overlay), overlay | _declarations(rows))
        armed = Catalog.from_data(data, listing.place)
        weapon_notes = [*rows.summary(), *listing.notes, *rows.omissions()]
    units.read(armed)
    units.require_sound(found.place, [*advice(units)], skip_bad_rows)
    if has_weapons and not units.kit_at["weapons"]:
        weapon_notes.append(
            "No column says which weapons a unit has. Head one Weapons, or name yours with "
            "--column weapons=HEADING."
        )

    name = imported.id_of(table.stem) if isinstance(table, Path) else ""
    data = merged(
        data, {"id": name or UNTITLED, "archetypes": units.entries} | _declarations(units)
    )
    catalog = Catalog.from_data(with_first_strike(data) if is_new_combat else data, found.place)
    notes = [*summary(units, parent, catalog), *found.notes, *readings(units), *units.omissions()]
    notes += [*weapon_notes, *(combat_notes(loaded) if is_new_combat else ())]
    source_of = Source(base=None if is_new_combat else shared_catalog(parent))
    return imported.with_warnings(catalog._with_source(source_of), notes)


def _weapons_source(weapons: Any, table: Any) -> tuple[Any, str | None]:
    """With its sheet, if it is in the units' own workbook."""
    if weapons is None or hasattr(weapons, "columns"):
        return weapons, None
    is_in_book = isinstance(table, Path) and is_workbook(table)
    path = as_path(weapons)
    if is_in_book and isinstance(weapons, str) and not is_file(path):
        if path.suffix.lower() not in (*TEXT_TABLE_SUFFIXES, ".xlsx"):
            return table, weapons
    elif isinstance(table, Path) and path.resolve() == table.resolve():
        raise UsageError(f"{path} holds the units. Give --weapons another file, or a sheet's name.")
    return path, None


def _unit_rows(found: Found, base: Catalog, choices: Choices, own: OwnColumns) -> UnitRows:
    """Yet to be read, under headings that are sound."""
    chosen, optional = choices.columns, [*choices.defaults, *own.optional]
    headings = without_false_stats(own.freed(found.headings, chosen), chosen, optional)
    problems, rows = heading_problems(headings, chosen), UnitRows(headings, base, choices, own)
    if missing := [field for field in rows.missing_columns() if field not in chosen]:
        problems.append(missing_columns_text(headings, missing))
    problems.raise_if_any(found.place)
    return rows


def _declarations(rows: EntryRows) -> Data:
    return {"stats": {rows.noun: rows.own.new}}
