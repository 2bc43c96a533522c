"""From sheets, as a designer has edited them, back to a catalog."""

from collections.abc import Iterable, Iterator, Mapping

from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.text.cells import Sheet, keyword
from battleforge.sheets.reading import NEW_STAT, DocumentReader
from battleforge.sheets.records import ReadRow, RecordReader
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import Archetype, OwnWeapon, Weapon
from battleforge.tactics.model.own_rules import STAT_KINDS, Stats
from battleforge.tactics.model.worked_examples import Check
from battleforge.tactics.sheets.layout import KEYED, KIND_IN, LISTED, NO_EFFECT, OWNERS, Layout


class CatalogReader(DocumentReader):
    """With a sheet `stats`, it needs all the sheets of a catalog with its own rules."""

    def __init__(self, sheets: Mapping[str, Sheet], reader: RecordReader) -> None:
        super().__init__(sheets, reader)
        self.layout = Layout(has_own_rules="stats" in sheets)
        self._data: Data = {"rules": {}}
        for path, value in self._keyed("rules").items():
            table, _, key = path.rpartition(".")
            self._data.setdefault(table or "rules", {})[key] = value
        self._is_layout_known = True
        if self.layout.has_own_rules:
            reader.stat_advice, before = dict.fromkeys(KIND_IN, NEW_STAT), len(self._problems)
            stats = self._stats(Stats, STAT_KINDS)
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

    def _has_skirmish_weapons(self, stats: Stats) -> bool:
        """As a draft may, beside a `[combat]` that `validate` refuses."""
        words = {keyword(cell) for row in self._sheets["weapons"].rows for cell in row.cells}
        is_kind_ours = "kind" not in stats.weapon or {"melee", "missile"} & words
        return bool(self._data["rules"].get("skirmish") and "kind" in words and is_kind_ours)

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

    def _advice(self, model: type[FileModel], row: ReadRow) -> str:
        return " Its picture is in tokens." * (model is Archetype and "token" in row.values)
