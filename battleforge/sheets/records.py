"""The rows of one sheet, each cell read as its column says."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import (
    Problems,
    Row,
    Sheet,
    Unreadable,
    filled_columns,
    is_blank,
    keyword,
)
from battleforge.core.text.words import listed, shown, spelt_as, suggestion
from battleforge.sheets.columns import BOUNDS, KEY_AND_VALUE, NOTES, Column


class ReadRow(NamedTuple):
    place: str
    names: Data  # by column, for those that hold no key
    values: Data  # by key, without the empty cells
    is_sound: bool  # whether every cell could be read


def _is_note(heading: object) -> bool:
    """A column for the designer's own words. Only the first that is headed `notes` is read."""
    return keyword(heading).startswith(("note", "comment", "remark", "description"))


class ByHeading:
    """Finds a column by its heading. Only quotes make the letter case count."""

    def __init__(self, columns: Sequence[Column]) -> None:
        names = ((name, each) for each in columns for name in (each.name, each.short_name))
        self._columns = {self._form(name): column for name, column in names}

    def get(self, heading: object) -> Column | None:
        return self._columns.get(spelt_as(self._form(heading), self._columns))

    @staticmethod
    def _form(heading: object) -> str:
        return str(heading).strip() if '"' in str(heading) else keyword(heading)


def _fields(values: Data, columns: Sequence[Column]) -> Data:
    """A row's cells as a model's keys. The columns of a stat become one list."""
    data: Data = {}
    for column in (each for each in columns if each.key and each.name in values):
        if column.part:
            data.setdefault(column.key, []).append(values[column.name])
        else:
            data[column.key] = values[column.name]
    return data


def _is_needed(column: Column, filled: Sequence[Column]) -> bool:
    """A stat has both bounds, or a default alone. An effect has a value, or a script."""
    if column.part in BOUNDS:
        parts = [each.part for each in filled if each.key == column.key]
        return parts != ["default"] and (column.is_required or bool(parts))
    return column.is_required and not (column.key == "value" and any(c.is_formula for c in filled))


class RecordReader:
    """Reads on past a mistake, and gathers them all in `problems`."""

    def __init__(self, in_use: Mapping[str, Collection[str]] | None = None) -> None:
        """With `in_use`, a sheet may lack any column but these, which held something."""
        self.problems, self._in_use = Problems(), in_use
        self.unread: set[str] = set()  # sheets with wrong headings, whose rows nothing can name
        self.stat_advice: dict[str, str] = {}  # by sheet: how it gets a column for a new stat

    def keyed(
        self,
        sheet: Sheet,
        keys: Sequence[Column],
        columns: Sequence[Column] = KEY_AND_VALUE,
        may_be_empty: bool = False,
    ) -> Data:
        """A sheet with a row for each key."""
        by_name, found, seen = {key.name: key for key in keys}, {}, set()
        rows = list(self.records(sheet, columns))
        if may_be_empty and not any(columns[1].name in row.names for row in rows):
            return {}
        for place, cells, _, is_sound in rows:
            name = keyword(cells.get("key"))
            if name and name not in by_name:
                self.problems.append(f"{place}: {name!r} is not known. {suggestion(name, by_name)}")
            elif name in seen:
                self.problems.append(f"{place}: {name} is given twice. Keep one.")
            elif is_sound and name:
                key, cell = by_name[name], cells.get(columns[1].name)
                found[name] = self._value(f"{place} ({name})", key, cell, key.is_required)
            seen |= {name} - {""}
        missing = [key.name for key in keys if key.name not in seen and not key.may_be_absent]
        if missing and keyword(sheet.name) not in self.unread:
            self.problems.append(f"{sheet.name} has no row for {listed(missing)}. Add it.")
        return _fields({name: value for name, value in found.items() if value is not None}, keys)

    def records(self, sheet: Sheet, columns: Sequence[Column]) -> Iterator[ReadRow]:
        by_heading = ByHeading(columns)

        def is_header(row: Row) -> bool:
            found = {*map(by_heading.get, row.cells)} - {None, NOTES}
            return len(found) > sheet.has_letters

        # A title may stand above the headings.
        start = next((at for at, row in enumerate(sheet.rows) if is_header(row)), 0)
        header, *rows = sheet.rows[start:] or [Row("1", ())]
        positions = self._positions(sheet, header, rows, columns)
        for row in rows if positions else ():
            place, before, values = f"{sheet.name}, row {row.label}", len(self.problems), {}
            filled = [column for at, column in positions.items() if not is_blank(row.at(at))]
            if filled in ([], [NOTES]):  # it holds only a note
                continue
            by_name = {
                c.name: row.at(at) for at, c in positions.items() if not is_blank(row.at(at))
            }
            for at, column in positions.items():
                heading = (
                    column.short_name if self._is_short(header.at(at), column) else column.name
                )
                where = f"{place}, column {sheet.column(at, heading)}"
                by_others = column.is_needed_by is not None and column.is_needed_by(by_name)
                value = self._value(
                    where, column, row.at(at), by_others or _is_needed(column, filled)
                )
                if value is not None:
                    values[column.name] = value
            names = {c.name: values[c.name] for c in columns if not c.key and c.name in values}
            yield ReadRow(place, names, _fields(values, columns), len(self.problems) == before)

    @staticmethod
    def _is_short(heading: object, column: Column) -> bool:
        return column.part == "default" and keyword(heading) != keyword(column.name)

    def _value(self, place: str, column: Column, cell: object, is_needed: bool) -> object:
        if column == NOTES and isinstance(cell, Unreadable):
            return None  # a formula that failed in a note is no reason to refuse the numbers
        if not is_blank(cell):
            return self.problems.read(place, column.read, cell)
        if is_needed:
            self.problems.append(f"{place}: this is empty. Fill it in.")
        return None

    def _positions(
        self, sheet: Sheet, header: Row, rows: Sequence[Row], columns: Sequence[Column]
    ) -> dict[int, Column]:
        """Empty if a column is missing: to read on would clear that key in every entry."""
        by_heading, found, before = ByHeading(columns), dict[int, Column](), len(self.problems)
        filled = filled_columns(rows)
        for at in sorted({*range(len(header.cells)), *filled}):
            heading, place = header.at(at), f"{sheet.name}, column {sheet.column(at)}"
            column = by_heading.get(heading)
            if keyword(heading) == "index" and at == 0 and not sheet.has_letters:
                column = columns[0]  # pandas drops an index's name in many steps
            if column is not None and column not in found.values():
                found[at] = column
            elif column is not None and column != NOTES:
                self.problems.append(f"{place}: {column.name} is given twice. Keep one.")
            elif not is_blank(heading) and not _is_note(heading):
                close = suggestion(keyword(heading), (each.name for each in columns))
                advice = f"{close} Begin a heading of your own with 'note'."
                advice += self.stat_advice.get(keyword(sheet.name), "")
                self.problems.append(f"{place}: {shown(heading)} is not known. {advice}")
            elif is_blank(heading) and at in filled:
                self.problems.append(f"{place} has no heading. Give it one, such as 'notes'.")
        alone = self._without_bounds(header, found)
        absent = (c for c in columns if c not in found.values() and c.key not in alone)
        missing = [column for column in absent if self._is_missed(sheet, column, rows, found)]
        if missing and len(self.problems) == before:  # or else it is there, but misspelt
            has_some = {column.key for column in found.values()}
            names = (c.key if c.part and c.key not in has_some else c.name for c in missing)
            self.problems.append(
                f"{sheet.name} has no column {listed(dict.fromkeys(names))}. Add it, even if empty."
            )
        if len(self.problems) > before:
            self.unread.add(keyword(sheet.name))
        required = {each.key for each in columns if each.is_required} & alone
        return {
            at: column._replace(is_required=True) if column.key in required else column
            for at, column in found.items()
            if not missing
        }

    def _without_bounds(self, header: Row, found: Mapping[int, Column]) -> set[str]:
        """The stats that have one column, under their own name."""
        short = {
            column.key for at, column in found.items() if self._is_short(header.at(at), column)
        }
        return short - {column.key for column in found.values() if column.part in BOUNDS}

    def _is_missed(
        self, sheet: Sheet, column: Column, rows: Sequence[Row], found: Mapping[int, Column]
    ) -> bool:
        if column.may_be_absent or self._in_use is None:
            return not column.may_be_absent
        if not {column.name, column.short_name}.isdisjoint(self._in_use.get(sheet.name, ())):
            return True
        filled = filled_columns(rows)
        given = [each for at, each in found.items() if at in filled]
        return bool(rows) and _is_needed(column, given)
