"""From sheets, as a designer has edited them, back to a document's entries, stats and tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from battleforge.core.errors import FileFormatError
from battleforge.core.model.file_model import Data, FileModel, checked_id
from battleforge.core.text.cells import Sheet
from battleforge.core.text.words import spelt_as, suggestion
from battleforge.sheets.columns import CONSTANTS, declaration_columns
from battleforge.sheets.grids import GridReader
from battleforge.sheets.own_cells import STAT_TYPES
from battleforge.sheets.records import ReadRow, RecordReader

M = TypeVar("M", bound=FileModel)

NEW_STAT = " For a new stat, add a row to the sheet stats."


class DocumentReader:
    """A game's reader builds on this. It reads on past a mistake, to report them all at once."""

    def __init__(self, sheets: Mapping[str, Sheet], reader: RecordReader) -> None:
        self._sheets, self._reader, self._problems = sheets, reader, reader.problems

    def _stats(self, model: type[M], kinds: Sequence[str]) -> M:
        every = self._reader.records(self._sheets["stats"], declaration_columns(kinds))
        rows = [row for row in every if row.is_sound]
        declared: dict[str, Data] = {kind: {} for kind in kinds}
        for kind, defaults in declared.items():
            own = self._by_id((row for row in rows if row.names["of"] == kind), "stat")
            for name, row in own.items():
                stat, cell = STAT_TYPES[row.names["type"]], row.names.get("default")
                place = f"{row.place}, column default"
                value = stat.blank if cell is None else self._problems.read(place, stat.read, cell)
                defaults[name] = value
        whole = ReadRow(self._sheets["stats"].name, {}, declared, is_sound=not self._problems)
        return self._checked(model, whole) or model()

    def _own_tables(self, grids: Iterable[Sheet]) -> Data:
        sheet = self._sheets.get("constants")
        found = self._by_id(self._reader.records(sheet, CONSTANTS)) if sheet else {}
        for grid in (GridReader(each, self._problems) for each in grids):
            self._add(found, grid.name, ReadRow(grid.place, {"value": grid.table()}, {}, True))
        return {name: row.names.get("value") for name, row in found.items()}

    def _by_id(self, rows: Iterable[ReadRow], column: str = "id") -> dict[str, ReadRow]:
        found: dict[str, ReadRow] = {}
        for row in rows:
            if (name := row.names.get(column)) is None:
                continue
            try:
                checked_id(name)
            except ValueError as error:
                self._problems.append(f"{row.place}, column {column}: {error}.")
            self._add(found, name, row)
        return found

    def _add(self, found: dict[str, ReadRow], name: str, row: ReadRow) -> None:
        if (first := found.setdefault(name, row)) is not row:
            self._problems.append(f"{row.place}: {name!r} is also in {first.place}. Rename one.")

    def _checked(self, model: type[M], row: ReadRow) -> M | None:
        try:
            return model.from_data(row.values, row.place) if row.is_sound else None
        except FileFormatError as error:
            self._problems.append(f"{error}{self._advice(model, row)}")
            return None

    def _advice(self, model: type[FileModel], row: ReadRow) -> str:
        """To follow what the model finds wrong with a row."""
        return ""

    def _owner(
        self, place: str, name: str, table: str, entries: Mapping[str, ReadRow]
    ) -> ReadRow | None:
        name = spelt_as(name, entries)
        if name not in entries and table not in self._reader.unread:
            advice = f"{suggestion(name, entries)} If it is gone, delete this row too."
            self._problems.append(f"{place}: {name!r} is not among the {table}. {advice}")
        return entries.get(name)
