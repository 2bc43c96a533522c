"""A catalog's tables as DataFrames, and back. pandas is slow to load, so it is imported late."""

from contextlib import suppress
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.core.text.cells import Sheet, keyword
from battleforge.core.text.words import shown, suggestion
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets.layout import NOTES, SHEETS
from battleforge.tactics.sheets.reading import catalog_from
from battleforge.tactics.sheets.writing import SheetRows, catalog_sheets

_TYPES: dict[type, str] = {int: "Int64", bool: "boolean", str: "string"}


@supplies(Catalog.tables)
def catalog_frames(catalog: Catalog) -> dict[str, Any]:
    return {name: _frame(grid) for name, grid in catalog_sheets(catalog).items()}


def _frame(grid: SheetRows) -> Any:
    import pandas as pd

    frame = pd.DataFrame(grid.rows, columns=[column.name for column in grid.columns], dtype=object)
    for column in grid.columns:
        with suppress(OverflowError, TypeError):  # a draft's number may not fit 64 bits
            kind = pd.api.types.pandas_dtype(_TYPES.get(column.kind, "object"))
            frame[column.name] = frame[column.name].astype(kind)
    first = grid.columns[0].name
    return frame.set_index(first) if first in ("id", "key") else frame


@supplies(Catalog.with_tables)
def with_frames(catalog: Catalog, /, **tables: object) -> Catalog:
    import pandas as pd

    present = catalog_frames(catalog)
    sheets = {name: Sheet.of_frame(name, frame) for name, frame in present.items()}
    for name, frame in tables.items():
        if name not in SHEETS:
            raise UsageError(f"A catalog has no table {name!r}. {suggestion(name, SHEETS)}")
        if not isinstance(frame, pd.DataFrame):
            raise UsageError(
                f"{name} must be a DataFrame, not {shown(frame)}. "
                f'Start from catalog.tables()["{name}"].'
            )
        given = {*map(keyword, (*frame.columns, *frame.index.names))}
        unused = [key for key, cells in present.get(name, frame).items() if cells.isna().all()]
        blanks = {str(key): None for key in unused if keyword(key) not in given}
        if NOTES.name in {*present.get(name, ())} - {*unused, *given}:
            raise UsageError(
                f"{name} has no column notes, so its notes would be lost. Add it, even if empty."
            )
        sheets[name] = Sheet.of_frame(name, frame.assign(**blanks))
    changed = catalog_from(sheets, catalog.id, f"{catalog.id}, with these tables", catalog.notes)
    return changed._with_source(catalog._source)
