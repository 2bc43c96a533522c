"""The rows of a unit table, as archetypes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import filterfalse
from typing import NamedTuple, TypeVar

from battleforge.core.errors import FileFormatError
from battleforge.core.frozen import MAX_ENTRIES
from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import (
    CellError,
    Problems,
    Row,
    Unreadable,
    is_blank,
    is_date,
    text_in,
)
from battleforge.core.text.words import counted, listed, shown, spelt_as
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.units.heading_checks import missing_columns_text
from battleforge.files.importing.units.headings import Headings
from battleforge.files.importing.units.kit import Kit
from battleforge.files.importing.units.stats import Stat
from battleforge.files.importing.units.summaries import without_summaries
from battleforge.tactics.model.catalog import STATS, Catalog
from battleforge.tactics.validation.catalog_checks import KIT

T = TypeVar("T")

_MOST_LISTED_IN_A_BAD_COLUMN = 3


class Choices(NamedTuple):
    """What the designer says of a table."""

    columns: Collection[str]
    defaults: Mapping[str, list[int]]
    factors: Mapping[str, Decimal]


class UnitRows:
    """After `read`, the valid rows are in `archetypes`, and the others in `problems`."""

    def __init__(self, headings: Headings, base: Catalog, choices: Choices) -> None:
        self.headings, self._base, self.choices = headings, base, choices
        self.archetypes: dict[str, Data] = {}
        self.problems, self.notes, self.bad_rows = Problems(), list[str](), 0
        self.rows: list[Row] = []  # those that should each be a unit
        self.first_rows: dict[str, Row] = {}  # by id
        self.stats = {name: Stat(name, choices.factors.get(name)) for name in STATS}
        self._parts = {field: headings.of(field) for field in ("name", *STATS)}
        self._stats_at = [at for stat in STATS for at in self._parts[stat].values()]
        self._lists = {field: list(headings.all_of(field)) for field in (*KIT, "notes")}
        self._kits = {table: Kit(base, table) for table in KIT}
        self._lacking = [s for s in STATS if not self._parts[s] and s not in choices.defaults]
        self._by_column: dict[int, list[str]] = defaultdict(list)  # the problems of single cells

    @property
    def columns_read(self) -> set[int]:
        lists = (at for each in self._lists.values() for at in each)
        return {*self._parts["name"].values(), *self._stats_at, *lists}

    def cells_of(self, stat: str) -> list[object]:
        return [row.at(at) for row in self.rows for at in self._parts[stat].values()]

    def has_stats(self, row: Row) -> bool:
        return len(self._stats_at) < 2 or not all(is_blank(row.at(at)) for at in self._stats_at)

    def takes_default(self, stat: str, row: Row) -> bool:
        cells = (row.at(at) for at in self._parts[stat].values())
        return stat in self.choices.defaults and all(map(is_blank, cells))

    def missing_columns(self) -> list[str]:
        """A table that changes the base's own units may leave stats out."""
        if not self._parts["name"]:
            return ["name", *self._lacking]
        names = (id_of(str(row.at(self._parts["name"][""]))) for row in self.headings.body)
        changes_base = any(name in self._base.archetypes for name in names)
        return [] if changes_base and len(self._lacking) < len(STATS) else self._lacking

    def read(self) -> None:
        rows = list(filterfalse(self.headings.is_repeated_in, self.headings.body))
        if len(rows) > MAX_ENTRIES:
            raise FileFormatError(
                f"The table has {len(rows):,} rows, but a catalog holds at most {MAX_ENTRIES:,} "
                "units. Split it."
            )
        self.rows, self.notes = without_summaries(rows, self._parts["name"][""], self._stats_at)
        for table in KIT:
            if table not in self.choices.columns:
                self._lists[table] = [at for at in self._lists[table] if self._is_kit(table, at)]
        incomplete = []
        further = self._further_rows()
        for row in self.rows:
            before = len(self.problems)
            name, archetype = self._unit(row, further[row.label])
            if name is not None and self._lacking and name not in self._base.archetypes:
                incomplete.append(name)
            elif name is not None and len(self.problems) == before:
                self.archetypes[name] = archetype
        self.bad_rows = len(self.rows) - len(self.archetypes)
        if incomplete:
            whose = f" of {listed(incomplete)}, which {self._base.id} does not have"
            self.problems.insert(0, missing_columns_text(self.headings, self._lacking, whose))

    def _further_rows(self) -> dict[str, list[Row]]:
        """Takes out the rows that only add to the kit of the unit above, as under a merged name."""
        units: list[Row] = []
        further: dict[str, list[Row]] = defaultdict(list)
        kit_at = [at for table in KIT for at in self._lists[table]]
        for row in self.rows:
            above = units[-1] if units else row
            filled = (at for at, cell in enumerate(row.cells) if not is_blank(cell))
            differs = {at for at in filled if row.at(at) != above.at(at)}
            name = row.at(self._parts["name"][""])
            is_same_name = not is_blank(name) and name == above.at(self._parts["name"][""])
            if is_same_name and differs.isdisjoint(self._stats_at) and differs.intersection(kit_at):
                further[above.label].append(row)
            else:
                units.append(row)
        if labels := [row.label for rows in further.values() for row in rows]:
            self.notes.append(f"Gave the kit in row {listed(labels)} to the same unit above.")
        self.rows = units
        return further

    def main_problems(self) -> Problems:
        """A column that is wrong in most rows has one cause, which a few of its cells show."""
        problems = Problems(self.problems)
        for each in self._by_column.values():
            if len(each) > max(_MOST_LISTED_IN_A_BAD_COLUMN, len(self.rows) / 2):
                first, others = each[0], set(each[1:])
                more = f"{first} {counted(len(others), 'more cell')} of this column cannot be read."
                problems[:] = [more if p == first else p for p in problems if p not in others]
        return problems

    def _is_kit(self, table: str, at: int) -> bool:
        """Such a column often describes rules in words, and the stats are worth having still."""
        kit, problems = self._kits[table], Problems()
        for row in self.rows:
            if unknown := problems.read(self._place(row, at), kit.unknown, row.at(at)):
                texts = [each.at(at) for each in self.rows if isinstance(each.at(at), str)]
                others = (item for text in texts for item in kit.unknown(text))
                problems.append(f"{self._place(row, at)}: {kit.unknown_text([*unknown, *others])}")
            if problems:
                self.notes.append(f"Imported no {table}, because of {problems[0]}")
                return False
        return True

    def _place(self, row: Row, at: int) -> str:
        return f"row {row.label}, column {self.headings.label(at)}"

    def _cell(self, row: Row, at: int, reader: Callable[[object], T]) -> T | None:
        value = self.problems.read(self._place(row, at), reader, row.at(at))
        if value is None:
            self._by_column[at].append(self.problems[-1])
        return value

    def _unit(self, row: Row, further: Sequence[Row]) -> tuple[str | None, Data]:
        if not self.has_stats(row):
            words = next(cell for cell in row.cells if not is_blank(cell))
            self.problems.append(
                f"row {row.label} ({shown(words)}) has no stats. Fill in "
                f"{listed(map(self.headings.label, self._stats_at))}, or delete it if it is "
                "no unit."
            )
            return None, {}
        name = self._cell(row, self._parts["name"][""], partial(self._name, row))
        archetype: Data = {}
        beyond = enumerate(row.cells[len(self.headings.cells) :], len(self.headings.cells))
        spare = [at for at, cell in beyond if not is_blank(cell) and at not in self.columns_read]
        if spare and self.headings.sheet.may_shift:
            self.problems.append(
                f"{self._place(row, spare[0])}: the row has more cells than there are headings. "
                "Put quotes round a cell that holds the separator, or add a heading."
            )
            return name, {}
        for stat in STATS:
            if stat not in self._lacking:
                archetype[stat] = self._with_known_default(name, stat, self._bounds(stat, row))
        for table, kit in self._kits.items():
            if columns := self._lists[table]:
                cells = (
                    self._cell(each, at, kit.read) for each in (row, *further) for at in columns
                )
                items = (item for cell in cells for item in cell or ())
                archetype[table] = list(dict.fromkeys(items))
        if notes := _notes([row.at(at) for at in self._lists["notes"]]):
            archetype["notes"] = notes
        return name, archetype

    def _name(self, row: Row, cell: object) -> str:
        if is_blank(cell):
            raise CellError("the name is missing. Give the unit one, or clear the row.")
        if not (name := id_of(text_in(cell))):
            raise CellError(f"{shown(cell)} makes no name. Use letters or digits.")
        name = spelt_as(name, self._base.archetypes)
        if (first := self.first_rows.setdefault(name, row)) is not row:
            raise CellError(
                f"{text_in(cell)!r} is also the name in row {first.label}. Rename one, or take "
                "the names from another column, with --column name=HEADING."
            )
        return name

    def _bounds(self, stat: str, row: Row) -> list[int]:
        parts, reader = self._parts[stat], self.stats[stat]
        if self.takes_default(stat, row):
            return _ends(self.choices.defaults[stat])
        if len(parts) == 1:
            (at,) = parts.values()
            return _ends(self._cell(row, at, reader.numbers) or [])
        given = [
            at for part, at in parts.items() if part in ("min", "max") or not is_blank(row.at(at))
        ]
        if parts.get("default") in given and sum(not is_blank(row.at(at)) for at in given) == 1:
            return _ends(self._cell(row, parts["default"], reader.numbers) or [])
        read = [self._cell(row, at, reader.number) for at in given]
        numbers = [number for number in read if number is not None]
        if numbers != sorted(numbers):
            self.problems.append(
                f"row {row.label}, columns {listed(map(self.headings.label, given))}: "
                f"{listed(numbers)} are not in rising order. Put the lowest under the min."
            )
        return numbers

    def _with_known_default(self, name: str | None, stat: str, bounds: list[int]) -> list[int]:
        """A table with no column for defaults leaves the base's alone, if the range is the same."""
        known = list(getattr(self._base.archetypes.get(name or ""), stat, ()))
        may_keep = len(self._parts[stat]) < 3 or len(known) == 1
        return known if may_keep and _ends(known) == bounds else bounds


def _ends(numbers: Sequence[int]) -> list[int]:
    return [*numbers[:1], *numbers[-1:]]


def _notes(cells: Sequence[object]) -> str:
    """Words change nothing in play, so no cell of them is an error."""
    filled = (cell for cell in cells if not is_blank(cell) and not isinstance(cell, Unreadable))
    texts = (str(c).removesuffix(" 00:00:00") if is_date(c) else text_in(c) for c in filled)
    return "\n".join(dict.fromkeys(texts)).replace("\r\n", "\n").replace("\r", "\n")
