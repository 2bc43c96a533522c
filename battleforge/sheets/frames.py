"""Sheets as DataFrames, and back. pandas is slow to load, so it is imported late."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.text.cells import Sheet, has_labels, keyword
from battleforge.core.text.words import capitalised, shown, suggestion, with_article
from battleforge.sheets import grids
from battleforge.sheets.records import RecordReader
from battleforge.sheets.writing import SheetRows, table_sheets

_TYPES: dict[type, str] = {int: "Int64", bool: "boolean", str: "string"}


@dataclass(frozen=True)
class Frames:
    """Those of one kind of document."""

    noun: str
    usual: tuple[str, ...]  # its sheets
    occasional: tuple[str, ...]
    easily_lost: Mapping[str, str]  # what each column holds that a workbook may lack

    @property
    def _fixed(self) -> tuple[str, ...]:
        return self.usual + self.occasional

    def of(self, sheets: Mapping[str, SheetRows], own_tables: Mapping[str, Any]) -> dict[str, Any]:
        frames = {name: _frame(sheet) for name, sheet in sheets.items()}
        for name, sheet in table_sheets(own_tables).items():
            keys = sheet.headings[: 1 + (sheet.headings[1] == grids.SECOND_KEY)]
            frames[self._frame_name(name)] = _frame(sheet).set_index([*keys])
        return frames

    def replaced(
        self, present: Mapping[str, Any], tables: Mapping[str, object]
    ) -> tuple[dict[str, Sheet], list[Sheet], RecordReader]:
        """The sheets by name, the grids, and a reader that misses any column which was in use."""
        in_use = {name: frame.dropna(axis=1, how="all") for name, frame in present.items()}
        frames = in_use | dict(self._checked(name, each, in_use) for name, each in tables.items())
        sheets = {
            name: Sheet.of_frame(name, frames[name]) for name in self._fixed if name in frames
        }
        own = [_grid(name, frame) for name, frame in frames.items() if name not in self._fixed]
        return sheets, own, RecordReader({name: [*each.columns] for name, each in in_use.items()})

    def _frame_name(self, table: str) -> str:
        return grids.PREFIX + table if table in self._fixed else table

    def _checked(self, name: str, frame: object, in_use: dict[str, Any]) -> tuple[str, Any]:
        import pandas as pd

        if name.startswith(grids.PREFIX):
            name = self._frame_name(name.removeprefix(grids.PREFIX))
        elif (
            name not in (known := dict.fromkeys([*self.usual, *in_use])) and name not in self._fixed
        ):
            raise UsageError(
                f"{capitalised(with_article(self.noun))} has no table {name!r}. "
                f"{suggestion(name, known)} To add one of your own, "
                f'write with_tables(**{{"{grids.PREFIX}{name}": frame}}).'
            )
        if not isinstance(frame, pd.DataFrame):
            raise UsageError(
                f"{name} must be a DataFrame, not {shown(frame)}. "
                f'Start from {self.noun}.tables()["{name}"].'
            )
        headings = {*map(keyword, (*frame.columns, *frame.index.names))}
        for column, held in self.easily_lost.items():
            if column in in_use.get(name, ()) and column not in headings:
                raise UsageError(
                    f"{name} has no column {column}, so its {held} would be lost. "
                    "Add it, even if empty."
                )
        return name, frame


def _frame(sheet: SheetRows) -> Any:
    import pandas as pd

    frame = pd.DataFrame(sheet.rows, columns=[*sheet.headings], dtype=object)
    for heading, column in zip(sheet.headings, sheet.columns, strict=True):
        with suppress(OverflowError, TypeError):  # a draft's number may not fit 64 bits
            kind = pd.api.types.pandas_dtype(_TYPES.get(column.kind, "object"))
            frame[heading] = frame[heading].astype(kind)
    first = sheet.columns[0].name
    return frame.set_index(first) if first in ("id", "key") else frame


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
