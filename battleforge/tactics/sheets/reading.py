"""From sheets, as a designer has edited them, back to a catalog."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from battleforge.core.errors import FileFormatError
from battleforge.core.model.file_model import Data, FileModel, checked_id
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
from battleforge.tactics.model.catalog import Archetype, Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.sheets.layout import (
    ENTRIES,
    KEY_AND_VALUE,
    LISTED,
    NO_EFFECT,
    NOTES,
    OWNERS,
    Column,
    columns_of,
)


class ReadRow(NamedTuple):
    place: str
    values: Data  # by column, without the empty cells
    is_sound: bool  # whether every cell could be read


def _is_note(heading: object) -> bool:
    """A column for the designer's own words. Only the first that is headed `notes` is read."""
    return keyword(heading).startswith(("note", "comment", "remark", "description"))


def catalog_from(
    sheets: Mapping[str, Sheet], catalog_id: str, source: str, notes: str | None = None
) -> Catalog:
    reader = SheetReader()
    tables = {name: reader.entries(name, sheets[name]) for name in ENTRIES}
    reader.attach_effects(sheets["effects"], tables)
    if "tokens" in sheets:
        reader.attach_tokens(sheets["tokens"], tables["archetypes"])
    data: Data = {"id": catalog_id, "notes": notes}
    data["rules"] = _fields(reader.keyed(sheets["rules"], columns_of("rules")), columns_of("rules"))
    for name, model in ENTRIES.items():
        checked = (key for key, record in tables[name].items() if reader.checked(model, record))
        data[name] = {key: tables[name][key].values for key in checked}
    reader.problems.raise_if_any(source)
    return Catalog.from_data(data, source)


def _fields(values: Data, columns: Sequence[Column]) -> Data:
    """A row's cells as a model's keys. The columns of a stat become one list."""
    data: Data = {}
    for column in (each for each in columns if each.key and each.name in values):
        if column.key == column.name:
            data[column.key] = values[column.name]
        else:
            data.setdefault(column.key, []).append(values[column.name])
    return data


def _is_one_number(key: str, filled: Sequence[Column]) -> bool:
    """Whether this is a stat with a default, and neither bound."""
    return [column.name for column in filled if column.key == key] == [f"{key}_default"]


class SheetReader:
    """Reads on past a mistake, and gathers them all in `problems`."""

    def __init__(self) -> None:
        self.problems = Problems()
        self._unread: set[str] = set()  # sheets with wrong headings, whose rows nothing can name

    def entries(self, table: str, sheet: Sheet) -> dict[str, ReadRow]:
        columns, found = columns_of(table), dict[str, ReadRow]()
        for place, values, is_sound in self._records(sheet, columns):
            if (name := values.get("id")) is None:
                continue
            try:
                checked_id(name)
            except ValueError as error:
                self.problems.append(f"{place}, column id: {error}.")
            if name in found:
                earlier = found[name].place
                self.problems.append(f"{place}: {name!r} is also in {earlier}. Rename one.")
            else:
                found[name] = ReadRow(place, _fields(values, columns), is_sound)
        return found

    def attach_effects(self, sheet: Sheet, tables: Mapping[str, Mapping[str, ReadRow]]) -> None:
        columns = columns_of("effects")
        for place, values, is_sound in self._records(sheet, columns):
            effect = self.checked(Effect, ReadRow(place, _fields(values, columns), is_sound))
            named = [column for column in OWNERS if column in values]
            if len(named) != 1:
                self.problems.append(f"{place}: fill in ability or weapon, and not both.")
                continue
            table = OWNERS[named[0]]
            if owner := self._owner(place, values[named[0]], table, tables[table]):
                owner.values.setdefault("effects", []).extend(filter(None, [effect]))
        for place, ability, _ in tables["abilities"].values():
            marker = ability.get("effect")
            if marker == LISTED and "effects" not in ability and "effects" not in self._unread:
                advice = "Add one there, or choose an effect here."
                self.problems.append(f"{place}: no row of effects names this ability. {advice}")
            if marker in (LISTED, NO_EFFECT):
                del ability["effect"]
                ability.setdefault("effects", [])

    def attach_tokens(self, sheet: Sheet, archetypes: Mapping[str, ReadRow]) -> None:
        parts = [each for each in self._records(sheet, columns_of("tokens")) if each.is_sound]
        for place, part, _ in sorted(parts, key=lambda each: each.values["part"]):
            if owner := self._owner(place, part["archetype"], "archetypes", archetypes):
                owner.values["token"] = owner.values.get("token", "") + part["picture"]

    def keyed(self, sheet: Sheet, keys: Sequence[Column]) -> Data:
        """A sheet with a row for each key."""
        by_name, found, seen = {key.name: key for key in keys}, {}, set()
        for place, values, is_sound in self._records(sheet, KEY_AND_VALUE):
            name = keyword(values.get("key"))
            if name and name not in by_name:
                self.problems.append(f"{place}: {name!r} is not known. {suggestion(name, by_name)}")
            elif name in seen:
                self.problems.append(f"{place}: {name} is given twice. Keep one.")
            elif is_sound:
                found[name] = self._value(f"{place} ({name})", by_name[name], values.get("value"))
            seen |= {name} - {""}
        missing = [key.name for key in keys if key.name not in seen and not key.may_be_absent]
        if missing and keyword(sheet.name) not in self._unread:
            self.problems.append(f"{sheet.name} has no row for {listed(missing)}. Add it.")
        return {name: value for name, value in found.items() if value is not None}

    def checked(self, model: type[FileModel], record: ReadRow) -> FileModel | None:
        try:
            return model.from_data(record.values, record.place) if record.is_sound else None
        except FileFormatError as error:
            where = " Its picture is in tokens." * (model is Archetype and "token" in record.values)
            self.problems.append(f"{error}{where}")
            return None

    def _owner(
        self, place: str, name: str, table: str, entries: Mapping[str, ReadRow]
    ) -> ReadRow | None:
        name = spelt_as(name, entries)
        if name not in entries and table not in self._unread:
            advice = f"{suggestion(name, entries)} If it is gone, delete this row too."
            self.problems.append(f"{place}: {name!r} is not among the {table}. {advice}")
        return entries.get(name)

    def _value(self, place: str, column: Column, cell: object) -> object:
        if column == NOTES and isinstance(cell, Unreadable):
            return None  # a formula that failed in a note is no reason to refuse the numbers
        if not is_blank(cell):
            return self.problems.read(place, column.read, cell)
        if column.is_required:
            self.problems.append(f"{place}: this is empty. Fill it in.")
        return None

    def _records(self, sheet: Sheet, columns: Sequence[Column]) -> Iterator[ReadRow]:
        names = {column.name for column in columns if column != NOTES}
        # A title may stand above the headings.
        start = next(
            (
                at
                for at, row in enumerate(sheet.rows)
                if len(names & {*map(keyword, row.cells)}) > 1
            ),
            0,
        )
        header, *rows = sheet.rows[start:] or [Row("1", ())]
        positions = self._positions(sheet, header, rows, columns)
        for row in rows if positions else ():
            place, before, values = f"{sheet.name}, row {row.label}", len(self.problems), {}
            filled = [column for at, column in positions.items() if not is_blank(row.at(at))]
            if filled in ([], [NOTES]):  # it holds only a note
                continue
            for at, column in positions.items():
                if _is_one_number(column.key, filled) and column not in filled:
                    continue
                where = f"{place}, column {sheet.column(at, column.name)}"
                if (value := self._value(where, column, row.at(at))) is not None:
                    values[column.name] = value
            yield ReadRow(place, values, len(self.problems) == before)

    def _positions(
        self, sheet: Sheet, header: Row, rows: Sequence[Row], columns: Sequence[Column]
    ) -> dict[int, Column]:
        """Empty if a column is missing: to read on would clear that key in every entry."""
        by_name = {column.name: column for column in columns}
        found, before = dict[int, Column](), len(self.problems)
        filled = filled_columns(rows)
        for at in sorted({*range(len(header.cells)), *filled}):
            heading = header.at(at)
            name, place = keyword(heading), f"{sheet.name}, column {sheet.column(at)}"
            if name == "index" and at == 0 and not sheet.has_letters:
                name = columns[0].name  # pandas drops an index's name in many steps
            if name == NOTES.name and NOTES in found.values():
                continue
            if name in by_name and by_name[name] in found.values():
                self.problems.append(f"{place}: {name} is given twice. Keep one.")
            elif name in by_name:
                found[at] = by_name[name]
            elif name and not _is_note(name):
                advice = f"{suggestion(name, by_name)} Begin a heading of your own with 'note'."
                self.problems.append(f"{place}: {shown(heading)} is not known. {advice}")
            elif not name and at in filled:
                self.problems.append(f"{place} has no heading. Give it one, such as 'notes'.")
        missing = [c.name for c in columns if c not in found.values() and not c.may_be_absent]
        if missing and len(self.problems) == before:  # or else it is there, but misspelt
            self.problems.append(
                f"{sheet.name} has no column {listed(missing)}. Add it, even if empty."
            )
        if len(self.problems) > before:
            self._unread.add(keyword(sheet.name))
        return {} if missing else found
