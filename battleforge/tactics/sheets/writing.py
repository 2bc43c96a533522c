"""From a catalog to rows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from battleforge.core.model.file_model import Data
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import USUAL_TABLES
from battleforge.tactics.model.own_rules import STAT_KINDS
from battleforge.tactics.sheets.columns import BOUNDS, DRAWN_AS, LISTED, NO_EFFECT, NOTES, Column
from battleforge.tactics.sheets.grids import grid_of
from battleforge.tactics.sheets.layout import KEYED, OWNERS, PICTURE_PART, Layout
from battleforge.tactics.sheets.own_cells import type_of


class SheetRows(NamedTuple):
    columns: Sequence[Column]
    rows: list[list[object]]
    headings: Sequence[Any]
    keys: Sequence[Column] = ()  # if it has a row for each


class Record(NamedTuple):
    """They are apart because an own stat may have any name."""

    names: Data  # by column, for those that hold no key
    values: Data  # by key


def catalog_sheets(catalog: Catalog) -> dict[str, SheetRows]:
    data, layout = catalog.to_data() | {"rules": _rules(catalog)}, Layout.of(catalog)
    sheets = {name: _sheet(name, data, layout) for name in layout.sheets}
    return {name: sheet for name, sheet in sheets.items() if sheet.rows or name != "tokens"}


def table_sheets(catalog: Catalog) -> dict[str, SheetRows]:
    """The designer's own tables, but for the constants."""
    tables = {name: each for name, each in catalog.own_tables.items() if not isinstance(each, int)}
    grids = {name: grid_of(name, table) for name, table in tables.items()}
    return {name: SheetRows(columns, rows[1:], rows[0]) for name, (columns, rows) in grids.items()}


def keyed_sheet(columns: Sequence[Column], keys: Sequence[Column], values: Data) -> SheetRows:
    rows = [[key.name, _cell(key, Record(values, values))] for key in keys]
    return SheetRows(columns, rows, [column.name for column in columns], keys)


def _rules(catalog: Catalog) -> Data:
    tables = {table: getattr(catalog, table).to_data() for table in USUAL_TABLES}
    by_path = {f"{name}.{key}": each[key] for name, each in tables.items() for key in each}
    return catalog.rules.to_data() | by_path


def _sheet(name: str, data: Data, layout: Layout) -> SheetRows:
    columns = layout.columns(name)
    if name in KEYED:
        values = data.get(name, {})
        keys = [key for key in KEYED[name] if key.key in values or key.read is not NOTES.read]
        return keyed_sheet(columns, keys, values)
    records = list(_records(name, data))
    if not any(DRAWN_AS in record.values for record in records):
        columns = tuple(column for column in columns if column.key != DRAWN_AS)
    if layout.has_own_rules:
        columns = tuple(_without_idle_bounds(columns, records))
    else:
        columns = tuple(column for column in columns if not column.is_formula)
    rows = [[_cell(column, record) for column in columns] for record in records]
    return SheetRows(columns, rows, [column.name for column in columns])


def _without_idle_bounds(columns: Sequence[Column], records: Sequence[Record]) -> Iterator[Column]:
    for column in columns:
        if not column.part or any(isinstance(r.values.get(column.key), list) for r in records):
            yield column
        elif column.part not in BOUNDS:
            name = column.short_name
            yield column._replace(
                name=name, help=f"For bounds, add {name}_min and {name}_max"[:250]
            )


def _records(sheet: str, data: Data) -> Iterator[Record]:
    if sheet == "effects":
        for owner, table in OWNERS.items():
            for name, entry in data[table].items():
                effects = [each for each in entry.get("effects", ()) if isinstance(each, dict)]
                yield from (Record({owner: name}, effect) for effect in effects)
    elif sheet == "tokens":
        for name, entry in data["archetypes"].items():
            picture = entry.get("token", "")
            for part, start in enumerate(range(0, len(picture), PICTURE_PART), 1):
                piece = picture[start : start + PICTURE_PART]
                yield Record({"archetype": name, "part": part, "picture": piece}, {})
    elif sheet == "stats":
        for kind in STAT_KINDS:
            for name, default in data.get("stats", {}).get(kind, {}).items():
                stat = type_of(default)
                cell = stat.write(default) if default not in ("", []) else None
                yield Record({"stat": name, "of": kind, "type": stat.name, "default": cell}, {})
    elif sheet == "constants":
        tables = data.get("tables", {}).items()
        yield from (Record({"id": n, "value": t}, {}) for n, t in tables if isinstance(t, int))
    elif sheet == "checks":
        yield from (Record({}, check) for check in data.get("checks", ()))
    else:
        for name, entry in data.get(sheet, {}).items():
            marker = {"effect": LISTED if entry.get("effects") else NO_EFFECT}
            yield Record({"id": name}, marker | entry if sheet == "abilities" else entry)


def _cell(column: Column, record: Record) -> object:
    value = record.values.get(column.key) if column.key else record.names.get(column.name)
    if value is None:
        return None
    if not column.part:
        return column.write(value)
    if isinstance(value, int):  # a stat of one number
        return None if column.part in BOUNDS else value
    bounds = {"min": value[0], "max": value[-1], "default": value[1] if value[2:] else None}
    return bounds[column.part]
