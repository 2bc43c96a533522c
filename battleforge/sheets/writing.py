"""From a document's values to rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from battleforge.core.model.file_model import Data
from battleforge.sheets.columns import BOUNDS, Column
from battleforge.sheets.grids import grid_of
from battleforge.sheets.own_cells import type_of


class SheetRows(NamedTuple):
    columns: Sequence[Column]
    rows: list[list[object]]
    headings: Sequence[Any]
    keys: Sequence[Column] = ()  # if it has a row for each


class Record(NamedTuple):
    """They are apart because an own stat may have any name."""

    names: Data  # by column, for those that hold no key
    values: Data  # by key


def sheet_of(columns: Sequence[Column], records: Iterable[Record]) -> SheetRows:
    rows = [[_cell(column, record) for column in columns] for record in records]
    return SheetRows(columns, rows, [column.name for column in columns])


def keyed_sheet(columns: Sequence[Column], keys: Sequence[Column], values: Data) -> SheetRows:
    rows = [[key.name, _cell(key, Record(values, values))] for key in keys]
    return SheetRows(columns, rows, [column.name for column in columns], keys)


def table_sheets(own_tables: Mapping[str, Any]) -> dict[str, SheetRows]:
    """The designer's own tables, but for the constants."""
    tables = {name: each for name, each in own_tables.items() if not isinstance(each, int)}
    grids = {name: grid_of(name, table) for name, table in tables.items()}
    return {name: SheetRows(columns, rows[1:], rows[0]) for name, (columns, rows) in grids.items()}


def constants(own_tables: Data) -> Iterator[Record]:
    return (Record({"id": n, "value": t}, {}) for n, t in own_tables.items() if isinstance(t, int))


def declarations(stats: Data, kinds: Iterable[str]) -> Iterator[Record]:
    for kind in kinds:
        for name, default in stats.get(kind, {}).items():
            stat = type_of(default)
            cell = stat.write(default) if default not in ("", []) else None
            yield Record({"stat": name, "of": kind, "type": stat.name, "default": cell}, {})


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
