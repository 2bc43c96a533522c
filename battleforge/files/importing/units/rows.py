"""The rows of a unit table, as archetypes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product

from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import (
    Problems,
    Row,
    is_blank,
)
from battleforge.core.text.words import listed, shown
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.units.entries import EntryRows
from battleforge.files.importing.units.heading_checks import missing_columns_text
from battleforge.files.importing.units.headings import Headings
from battleforge.files.importing.units.kit import Kit
from battleforge.files.importing.units.options import Choices
from battleforge.files.importing.units.own_columns import OwnColumns
from battleforge.files.importing.units.stats import Stat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.validation.catalog_checks import KIT


class UnitRows(EntryRows):
    def __init__(
        self, headings: Headings, base: Catalog, choices: Choices, own: OwnColumns
    ) -> None:
        super().__init__(headings, own)
        self._base, self.choices = base, choices
        self.stats = {name: Stat(name, choices.factors.get(name)) for name in STATS}
        self._parts = {field: headings.of(field) for field in ("name", *STATS)}
        self._stats_at = [at for stat in STATS for at in self._parts[stat].values()]
        self.kit_at = {table: list(headings.all_of(table)) for table in KIT}
        self._kits = {table: Kit(base, table) for table in KIT}
        self._given = [stat for stat in STATS if self._parts[stat] or stat in choices.defaults]
        self._lacking = [stat for stat in STATS if stat not in (*self._given, *own.optional)]

    @property
    def columns_read(self) -> set[int]:
        return {*super().columns_read, *self._stats_at, *chain(*self.kit_at.values())}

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

    def read(self, armed: Catalog | None) -> None:
        """`armed` is the base with the weapons of a table, if there is one."""
        self._find_rows(self._stats_at)
        if armed is not None:
            self._kits["weapons"] = Kit(armed, "weapons", is_imported=True)
        for table in KIT:
            if table not in self.choices.columns and not (table == "weapons" and armed):
                self.kit_at[table] = [at for at in self.kit_at[table] if self._is_kit(table, at)]
        incomplete = []
        further = self._further_rows()
        sound = [row for row in self.rows if self.has_stats(row) and self._spare_cell(row) is None]
        self.own.choose(self.headings, sound, self.columns_read)
        for row in self.rows:
            before = len(self.problems)
            name, archetype = self._unit(row, further[row.label])
            if name is not None and self._lacking and name not in self._base.archetypes:
                incomplete.append(name)
            elif name is not None and len(self.problems) == before:
                self.entries[name] = archetype
        if incomplete:
            whose = f" of {listed(incomplete)}, which {self._base.id} does not have"
            self.problems.insert(0, missing_columns_text(self.headings, self._lacking, whose))

    def _further_rows(self) -> dict[str, list[Row]]:
        """Takes out the rows that only add to the kit of the unit above, as under a merged name."""
        units: list[Row] = []
        further: dict[str, list[Row]] = defaultdict(list)
        kit_at = [at for table in KIT for at in self.kit_at[table]]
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

    def _unit(self, row: Row, further: Sequence[Row]) -> tuple[str | None, Data]:
        if not self.has_stats(row):
            words = next(cell for cell in row.cells if not is_blank(cell))
            self.problems.append(
                f"row {row.label} ({shown(words)}) has no stats. Fill in "
                f"{listed(map(self.headings.label, self._stats_at))}, or delete it if it is "
                "no unit."
            )
            return None, {}
        name = self._id(row, self._base.archetypes)
        if self._has_moved(row):
            return name, {}
        archetype: Data = {}
        for stat in self._given:
            bounds = self._with_known_default(name, stat, self._bounds(stat, row))
            archetype[stat] = bounds[:1] if self._base.combat and len({*bounds}) == 1 else bounds
        for table, kit in self._kits.items():
            if columns := self.kit_at[table]:
                cells = (
                    self._cell(each, at, kit.read) for each in (row, *further) for at in columns
                )
                items = (item for cell in cells for item in cell or ())
                archetype[table] = list(dict.fromkeys(items))
        for each, at in product(further, self.own.columns):
            if not is_blank(each.at(at)) and each.at(at) != row.at(at):
                self.problems.append(
                    f"{self._place(each, at)}: row {row.label} gives this unit another value. If "
                    "it is a weapon's, move the column to a table that you name with --weapons."
                )
        known = self._base.archetypes.get(name or "")
        own = self.own.over(known.own if known else {}, self._own_values(row))
        return name, archetype | own | self._notes_in(row)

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
