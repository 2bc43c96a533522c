"""From a catalog to rows."""

from collections.abc import Iterator, Sequence

from battleforge.core.model.file_model import Data
from battleforge.sheets.columns import BOUNDS, NOTES, Column
from battleforge.sheets.writing import (
    Record,
    SheetRows,
    constants,
    declarations,
    keyed_sheet,
    sheet_of,
)
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import USUAL_TABLES
from battleforge.tactics.model.own_rules import STAT_KINDS
from battleforge.tactics.sheets.layout import (
    DRAWN_AS,
    KEYED,
    LISTED,
    NO_EFFECT,
    OWNERS,
    PICTURE_PART,
    Layout,
)


def catalog_sheets(catalog: Catalog) -> dict[str, SheetRows]:
    data, layout = catalog.to_data() | {"rules": _rules(catalog)}, Layout.of(catalog)
    sheets = {name: _sheet(name, data, layout) for name in layout.sheets}
    return {name: sheet for name, sheet in sheets.items() if sheet.rows or name != "tokens"}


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
    return sheet_of(columns, records)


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
        yield from declarations(data.get("stats", {}), STAT_KINDS)
    elif sheet == "constants":
        yield from constants(data.get("tables", {}))
    elif sheet == "checks":
        yield from (Record({}, check) for check in data.get("checks", ()))
    else:
        for name, entry in data.get(sheet, {}).items():
            marker = {"effect": LISTED if entry.get("effects") else NO_EFFECT}
            yield Record({"id": name}, marker | entry if sheet == "abilities" else entry)
