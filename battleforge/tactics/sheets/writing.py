"""From a catalog to rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import exact_text, list_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets import layout


class SheetRows(NamedTuple):
    columns: Sequence[layout.Column]
    rows: list[list[object]]


def catalog_sheets(catalog: Catalog) -> dict[str, SheetRows]:
    data = catalog.to_data()
    grids = {name: _grid(name, data) for name in layout.SHEETS}
    return {name: grid for name, grid in grids.items() if grid.rows or name != "tokens"}


def _grid(sheet: str, data: Data) -> SheetRows:
    columns = layout.columns_of(sheet)
    if sheet == "rules":
        keys = (each for each in columns if each.key in data["rules"])
        rows = [[each.name, _cell(each, data["rules"])] for each in keys]
        return SheetRows(layout.KEY_AND_VALUE, rows)
    rows = [[_cell(each, row) for each in columns] for row in _records(sheet, data)]
    return SheetRows(columns, rows)


def _records(sheet: str, data: Data) -> Iterator[Data]:
    if sheet in layout.ENTRIES:
        for name, entry in data[sheet].items():
            marker = {"effect": layout.LISTED if entry.get("effects") else layout.NO_EFFECT}
            yield marker | entry | {"id": name}
    elif sheet == "effects":
        for owner, table in layout.OWNERS.items():
            for name, entry in data[table].items():
                yield from (effect | {owner: name} for effect in entry.get("effects", ()))
    else:
        for name, entry in data["archetypes"].items():
            picture = entry.get("token", "")
            for part, start in enumerate(range(0, len(picture), layout.PICTURE_PART), 1):
                piece = picture[start : start + layout.PICTURE_PART]
                yield {"archetype": name, "part": part, "picture": piece}


def _cell(column: layout.Column, record: Data) -> object:
    value = record.get(column.key or column.name)
    if isinstance(value, int) and column.key != column.name and column.key:  # a stat of one number
        return None if column.is_required else value
    if isinstance(value, list) and column.kind is int:
        bounds = {"min": value[0], "max": value[-1], "default": value[1] if value[2:] else None}
        return bounds[column.name.rpartition("_")[2]]
    if isinstance(value, list):
        return list_text(value) or None
    if isinstance(value, str):
        return layout.notes_cell(value) if column == layout.NOTES else exact_text(value)
    return value
