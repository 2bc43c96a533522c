"""From sheets, as a designer has edited them, back to a catalog."""

from collections.abc import Iterable, Iterator, Mapping

from battleforge.core.errors import FileFormatError
from battleforge.core.model.file_model import Data, FileModel, checked_id
from battleforge.core.text.cells import Sheet, keyword
from battleforge.core.text.words import spelt_as, suggestion
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import Archetype, OwnWeapon, Weapon
from battleforge.tactics.model.own_rules import STAT_KINDS, Stats
from battleforge.tactics.model.worked_examples import Check
from battleforge.tactics.sheets.columns import LISTED, NO_EFFECT
from battleforge.tactics.sheets.grids import GridReader
from battleforge.tactics.sheets.layout import KEYED, OWNERS, Layout
from battleforge.tactics.sheets.own_cells import STAT_TYPES
from battleforge.tactics.sheets.records import ReadRow, RecordReader


class CatalogReader:
    """With a sheet `stats`, it needs all the sheets of a catalog with its own rules."""

    def __init__(self, sheets: Mapping[str, Sheet], reader: RecordReader) -> None:
        self._sheets, self._reader, self._problems = sheets, reader, reader.problems
        self.layout = Layout(has_own_rules="stats" in sheets)
        self._data: Data = {"rules": {}}
        for path, value in self._keyed("rules").items():
            table, _, key = path.rpartition(".")
            self._data.setdefault(table or "rules", {})[key] = value
        self._is_layout_known = True
        if self.layout.has_own_rules:
            reader.has_stats_sheet, before = True, len(self._problems)
            stats = self._stats()
            self._is_layout_known = len(self._problems) == before
            self._data["combat"] = combat = self._keyed("combat") or None
            has_combat = combat is not None or len(self._problems) > before
            weapon = OwnWeapon if has_combat and not self._has_skirmish_weapons(stats) else Weapon
            self.layout = Layout(True, stats, has_combat, weapon)

    def catalog(self, grids: Iterable[Sheet], about: Data, source: str) -> Catalog:
        """`about` has the id and the notes that no sheet holds."""
        if not self._is_layout_known or "combat" in self._reader.unread:
            self._problems.raise_if_any(source)  # many sound columns would seem wrong
        data = self._data | {"id": about["id"], "notes": about.get("notes")}
        data["stats"] = self.layout.stats.to_data() | {"notes": about.get("stats_notes")}
        tables = {name: self._by_id(self._rows(name)) for name in self.layout.entries}
        self._attach_effects(tables)
        if "tokens" in self._sheets:
            self._attach_tokens(tables["archetypes"])
        for row in tables["archetypes"].values() if self.layout.has_combat else ():
            row.values.update(IDLE_STATS | row.values)
        for name, model in self.layout.entries.items():
            rows = tables[name].items()
            data[name] = {key: row.values for key, row in rows if self._checked(model, row)}
        data["tables"] = self._own_tables(grids)
        if self.layout.has_own_rules:
            data["checks"] = [r.values for r in self._rows("checks") if self._checked(Check, r)]
        self._problems.raise_if_any(source)
        return Catalog.from_data(data, source)

    def _rows(self, sheet: str) -> Iterator[ReadRow]:
        return self._reader.records(self._sheets[sheet], self.layout.columns(sheet))

    def _keyed(self, sheet: str) -> Data:
        columns = self.layout.columns(sheet)
        return self._reader.keyed(self._sheets[sheet], KEYED[sheet], columns, sheet == "combat")

    def _stats(self) -> Stats:
        rows = [row for row in self._rows("stats") if row.is_sound]
        declared: dict[str, Data] = {kind: {} for kind in STAT_KINDS}
        for kind, defaults in declared.items():
            for name, row in self._by_id(
                (r for r in rows if r.names["of"] == kind), "stat"
            ).items():
                stat, cell = STAT_TYPES[row.names["type"]], row.names.get("default")
                place = f"{row.place}, column default"
                value = stat.blank if cell is None else self._problems.read(place, stat.read, cell)
                defaults[name] = value
        whole = ReadRow(self._sheets["stats"].name, {}, declared, is_sound=not self._problems)
        checked = self._checked(Stats, whole)
        return checked if isinstance(checked, Stats) else Stats()

    def _has_skirmish_weapons(self, stats: Stats) -> bool:
        """As a draft may, beside a `[combat]` that `validate` refuses."""
        words = {keyword(cell) for row in self._sheets["weapons"].rows for cell in row.cells}
        is_kind_ours = "kind" not in stats.weapon or {"melee", "missile"} & words
        return bool(self._data["rules"].get("skirmish") and "kind" in words and is_kind_ours)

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

    def _own_tables(self, grids: Iterable[Sheet]) -> Data:
        found = self._by_id(self._rows("constants")) if self.layout.has_own_rules else {}
        for grid in (GridReader(each, self._problems) for each in grids):
            self._add(found, grid.name, ReadRow(grid.place, {"value": grid.table()}, {}, True))
        return {name: row.names.get("value") for name, row in found.items()}

    def _attach_effects(self, tables: Mapping[str, Mapping[str, ReadRow]]) -> None:
        for row in self._rows("effects"):
            effect = self._checked(Effect, row)
            if len(row.names) != 1:
                self._problems.append(f"{row.place}: fill in ability or weapon, and not both.")
                continue
            ((column, name),) = row.names.items()
            if column == "weapon" and self.layout.weapon is OwnWeapon:
                advice = "Give it a stat, and use that in the strike."
                self._problems.append(
                    f"{row.place}: under combat, a weapon has no effects. {advice}"
                )
            elif owner := self._owner(row.place, name, OWNERS[column], tables[OWNERS[column]]):
                owner.values.setdefault("effects", []).extend(filter(None, [effect]))
        for place, _, ability, _ in tables["abilities"].values():
            marker = ability.get("effect")
            if (
                marker == LISTED
                and "effects" not in ability
                and "effects" not in self._reader.unread
            ):
                advice = "Add one there, or choose an effect here."
                self._problems.append(f"{place}: no row of effects names this ability. {advice}")
            if marker in (LISTED, NO_EFFECT):
                del ability["effect"]
                ability.setdefault("effects", [])

    def _attach_tokens(self, archetypes: Mapping[str, ReadRow]) -> None:
        parts = [each for each in self._rows("tokens") if each.is_sound]
        for place, part, _, _ in sorted(parts, key=lambda each: each.names["part"]):
            if owner := self._owner(place, part["archetype"], "archetypes", archetypes):
                owner.values["token"] = owner.values.get("token", "") + part["picture"]

    def _checked(self, model: type[FileModel], row: ReadRow) -> FileModel | None:
        try:
            return model.from_data(row.values, row.place) if row.is_sound else None
        except FileFormatError as error:
            where = " Its picture is in tokens." * (model is Archetype and "token" in row.values)
            self._problems.append(f"{error}{where}")
            return None

    def _owner(
        self, place: str, name: str, table: str, entries: Mapping[str, ReadRow]
    ) -> ReadRow | None:
        name = spelt_as(name, entries)
        if name not in entries and table not in self._reader.unread:
            advice = f"{suggestion(name, entries)} If it is gone, delete this row too."
            self._problems.append(f"{place}: {name!r} is not among the {table}. {advice}")
        return entries.get(name)
