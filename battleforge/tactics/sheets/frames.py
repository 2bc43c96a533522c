"""A catalog's tables as DataFrames, and back. pandas is slow to load, so it is imported late."""

from contextlib import suppress
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.core.text.cells import Sheet, has_labels, keyword
from battleforge.core.text.words import shown, suggestion
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets import grids
from battleforge.tactics.sheets.columns import DRAWN_AS, NOTES
from battleforge.tactics.sheets.layout import OWN_SHEETS, SHEETS
from battleforge.tactics.sheets.reading import CatalogReader
from battleforge.tactics.sheets.records import RecordReader
from battleforge.tactics.sheets.writing import SheetRows, catalog_sheets, table_sheets

_TYPES: dict[type, str] = {int: "Int64", bool: "boolean", str: "string"}
_FIXED = (*SHEETS, *OWN_SHEETS)


@supplies(Catalog.tables)
def catalog_frames(catalog: Catalog) -> dict[str, Any]:
    frames = {name: _frame(sheet) for name, sheet in catalog_sheets(catalog).items()}
    for name, sheet in table_sheets(catalog).items():
        keys = sheet.headings[: 1 + (sheet.headings[1] == grids.SECOND_KEY)]
        frames[_frame_name(name)] = _frame(sheet).set_index([*keys])
    return frames


def _frame_name(table: str) -> str:
    return grids.PREFIX + table if table in _FIXED else table


def _frame(sheet: SheetRows) -> Any:
    import pandas as pd

    frame = pd.DataFrame(sheet.rows, columns=[*sheet.headings], dtype=object)
    for heading, column in zip(sheet.headings, sheet.columns, strict=True):
        with suppress(OverflowError, TypeError):  # a draft's number may not fit 64 bits
            kind = pd.api.types.pandas_dtype(_TYPES.get(column.kind, "object"))
            frame[heading] = frame[heading].astype(kind)
    first = sheet.columns[0].name
    return frame.set_index(first) if first in ("id", "key") else frame


@supplies(Catalog.with_tables)
def with_frames(catalog: Catalog, /, **tables: object) -> Catalog:
    present = catalog_frames(catalog)
    in_use = {name: frame.dropna(axis=1, how="all") for name, frame in present.items()}
    given = dict(_checked(name, frame, in_use) for name, frame in tables.items())
    frames = in_use | given
    sheets = {name: Sheet.of_frame(name, frames[name]) for name in _FIXED if name in frames}
    if not frames.keys().isdisjoint(OWN_SHEETS):
        sheets = {name: Sheet(name, [], has_letters=False) for name in OWN_SHEETS} | sheets
    own = [_grid(name, frame) for name, frame in frames.items() if name not in _FIXED]
    reader = RecordReader({name: [*frame.columns] for name, frame in in_use.items()})
    about = {"id": catalog.id, "notes": catalog.notes, "stats_notes": catalog.stats.notes}
    changed = CatalogReader(sheets, reader).catalog(own, about, f"{catalog.id}, with these tables")
    return changed._with_source(catalog._source)


def _checked(name: str, frame: object, in_use: dict[str, Any]) -> tuple[str, Any]:
    import pandas as pd

    if name.startswith(grids.PREFIX):
        name = _frame_name(name.removeprefix(grids.PREFIX))
    elif name not in (known := dict.fromkeys([*SHEETS, *in_use])) and name not in _FIXED:
        raise UsageError(
            f"A catalog has no table {name!r}. {suggestion(name, known)} To add one of your own, "
            f'write with_tables(**{{"{grids.PREFIX}{name}": frame}}).'
        )
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(
            f"{name} must be a DataFrame, not {shown(frame)}. "
            f'Start from catalog.tables()["{name}"].'
        )
    headings = {*map(keyword, (*frame.columns, *frame.index.names))}
    for column, held in ((NOTES.name, "notes"), (DRAWN_AS, "pictures")):
        if column in in_use.get(name, ()) and column not in headings:
            raise UsageError(
                f"{name} has no column {column}, so its {held} would be lost. "
                "Add it, even if empty."
            )
    return name, frame


def _grid(name: str, frame: Any) -> Sheet:
    """Its keys are its index, unless they are in a column as they are after `reset_index`."""
    corner = grids.corner_of(name.removeprefix(grids.PREFIX))
    if not has_labels(frame) and any(map(grids.name_in, frame.columns[:1])):
        return Sheet.of_frame(name, frame.set_axis([corner, *frame.columns[1:]], axis=1))
    if frame.index.nlevels > 2 or frame.columns.nlevels > 1:
        raise UsageError(f"{name} takes one or two levels of index, and one level of columns.")
    return Sheet.of_frame(
        name, frame.rename_axis([corner, grids.SECOND_KEY][: frame.index.nlevels])
    )
