"""The rows of a unit table, as archetypes."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import TypeVar

from battleforge.core.cells import CellError, Problems, Row, is_blank, is_summary, list_in, text_in
from battleforge.core.errors import FileFormatError
from battleforge.core.frozen import MAX_ENTRIES
from battleforge.core.models import Data, shown
from battleforge.core.words import listed, suggestion
from battleforge.files.importing.headings import Headings, squeezed
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.stats import stat_number, stat_numbers
from battleforge.tactics.catalog import STATS, Catalog
from battleforge.tactics.catalog_checks import KIT

T = TypeVar("T")

_NOTHING = ("none", "n/a", "-", "\N{EN DASH}", "\N{EM DASH}")


class UnitRows:
    """After `read`, the sound rows are in `archetypes`, and the others in `problems`."""

    def __init__(self, headings: Headings, base: Catalog, chosen: Collection[str]) -> None:
        self.headings, self._base, self._chosen = headings, base, chosen
        self.archetypes: dict[str, Data] = {}
        self.problems, self.notes, self.bad_rows = Problems(), list[str](), 0
        self._first_rows: dict[str, Row] = {}
        self._columns = {field: headings.of(field) for field in ("name", *STATS, *KIT)}

    @property
    def columns_read(self) -> set[int]:
        return {at for parts in self._columns.values() for at in parts.values()}

    def missing_columns(self) -> list[str]:
        """A table that changes the base's own units may leave stats out."""
        missing = [field for field in ("name", *STATS) if not self._columns[field]]
        if "name" in missing or len(missing) == len(STATS):
            return missing
        names = (id_of(str(row.at(self._columns["name"][""]))) for row in self.headings.body)
        return [] if any(name in self._base.archetypes for name in names) else missing

    def read(self) -> None:
        rows = list(self._unit_rows())
        if len(rows) > MAX_ENTRIES:
            raise FileFormatError(
                f"The table has {len(rows):,} rows, but a catalog holds at most {MAX_ENTRIES:,} "
                "units. Split it."
            )
        for table in KIT:
            self._drop_if_free_text(table, rows)
        for row in rows:
            before = len(self.problems)
            name, archetype = self._unit(row)
            if name is None or len(self.problems) > before:
                self.bad_rows += 1
            else:
                self.archetypes[name] = archetype

    def _unit_rows(self) -> Iterator[Row]:
        headings = [squeezed(cell) for cell in self.headings.cells]
        for row in self.headings.body:
            name = row.at(self._columns["name"][""])
            if is_summary(name):
                self.notes.append(f"Left out row {row.label}, {name!r}, as it sums up the others.")
            elif [squeezed(cell) for cell in row.cells] != headings:  # they may be repeated
                yield row

    def _drop_if_free_text(self, table: str, rows: list[Row]) -> None:
        """Such a column often describes rules in words, and the stats are worth having still."""
        if not self._columns[table] or table in self._chosen:
            return
        at = self._columns[table][""]
        try:
            for row in rows:
                self._kit(table, row.at(at))
        except CellError as error:
            self._columns[table] = {}
            self.notes.append(f"Imported no {table}, because of {self._place(row, at)}: {error}")

    def _place(self, row: Row, at: int) -> str:
        return f"row {row.label}, column {self.headings.label(at)}"

    def _cell(self, row: Row, at: int, reader: Callable[[object], T]) -> T | None:
        return self.problems.read(self._place(row, at), reader, row.at(at))

    def _unit(self, row: Row) -> tuple[str | None, Data]:
        stats = [at for stat in STATS for at in self._columns[stat].values()]
        if len(stats) > 1 and all(is_blank(row.at(at)) for at in stats):
            words = next(cell for cell in row.cells if not is_blank(cell))
            self.problems.append(
                f"row {row.label} ({shown(words)}) has no stats. Fill in "
                f"{listed(map(self.headings.label, stats))}, or delete it if it is no unit."
            )
            return None, {}
        name = self._cell(row, self._columns["name"][""], partial(self._name, row))
        archetype: Data = {}
        beyond = enumerate(row.cells[len(self.headings.cells) :], len(self.headings.cells))
        spare = [at for at, cell in beyond if not is_blank(cell)]
        if spare and self.headings.sheet.may_shift:
            self.problems.append(
                f"{self._place(row, spare[0])}: the row has more cells than there are headings. "
                "Put quotes round a cell that holds the separator, or add a heading."
            )
            return name, {}
        for stat in STATS:
            if self._columns[stat]:
                archetype[stat] = self._with_known_default(name, stat, self._bounds(stat, row))
            elif name is not None and name not in self._base.archetypes:
                self.problems.append(
                    f"row {row.label}: no column gives the {stat}, and {self._base.id} has no "
                    f"{name} to take it from. Add one, or name it with --column {stat}=HEADING."
                )
        for table in KIT:
            for at in self._columns[table].values():
                archetype[table] = self._cell(row, at, partial(self._kit, table))
        return name, archetype

    def _name(self, row: Row, cell: object) -> str:
        if is_blank(cell):
            raise CellError("the name is missing. Give the unit one, or clear the row.")
        if not (name := id_of(text_in(cell))):
            raise CellError(f"{shown(cell)} makes no name. Use letters or digits.")
        if (first := self._first_rows.setdefault(name, row)) is not row:
            raise CellError(
                f"{text_in(cell)!r} is also the name in row {first.label}. Rename one, or take "
                "the names from another column, with --column name=HEADING."
            )
        return name

    def _bounds(self, stat: str, row: Row) -> list[int]:
        parts = self._columns[stat]
        if len(parts) == 1:
            (at,) = parts.values()
            found = self._cell(row, at, partial(stat_numbers, stat))
            return [found[0], found[-1]] if found else []
        given = [
            at for part, at in parts.items() if part in ("min", "max") or not is_blank(row.at(at))
        ]
        read = [self._cell(row, at, partial(stat_number, stat)) for at in given]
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
        return known if len(self._columns[stat]) < 3 and known[::2] == bounds else bounds

    def _kit(self, table: str, cell: object) -> list[str]:
        """Abilities or weapons of the base, by id or by label."""
        entries = getattr(self._base, table)
        ids = {id_of(entry.label): key for key, entry in entries.items() if entry.label}
        ids |= {id_of(key): key for key in entries}
        found = []
        for item in [] if is_blank(cell) else list_in(cell):
            if id_of(item) in ids:
                found.append(ids[id_of(item)])
            elif item.lower() not in _NOTHING:
                advice = suggestion(item, entries) if entries else "Name another with --base."
                raise CellError(f"{self._base.id} has no {KIT[table]} {shown(item)}. {advice}")
        return list(dict.fromkeys(found))
