"""Own stats and tables as tactics has them, for a catalog or any document that holds one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, cast

from battleforge.core.model.editing import D, with_id_replaced
from battleforge.core.model.fields import Field, KeyPath, dotted, value_at
from battleforge.core.model.own_stats import WithOwnStats
from battleforge.core.text.words import counted
from battleforge.formulas.editing import FormulaEdits
from battleforge.formulas.tree import Lookup
from battleforge.formulas.vocabulary import Table, Vocabulary
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Archetype, OwnWeapon, Weapon
from battleforge.tactics.model.own_rules import StatKind
from battleforge.tactics.model.programs import LOCAL_NAMES, Programs
from battleforge.tactics.model.scenario import Scenario

_KINDS: dict[type, StatKind] = {Weapon: "weapon", OwnWeapon: "weapon", Terrain: "terrain"}


class CatalogEdits(FormulaEdits[D]):
    IDS: ClassVar = {
        "archetypes": ("unit", "archetype"),
        "weapons": ("weapon", "id"),
        "terrain": ("terrain", "id"),
    }

    def catalog(self, document: D) -> Catalog:
        return cast(Catalog, value_at(document, self.root(document)))

    def programs(self, document: D) -> Programs:
        return (document if isinstance(document, Scenario) else self.catalog(document))._programs

    def stat_kind(self, entry: object) -> StatKind | None:
        """All others are a unit's: an archetype, a scenario's unit, or an army's changes to one."""
        return _KINDS.get(type(entry), "unit") if isinstance(entry, WithOwnStats) else None

    def is_reserved(self, document: D, table: KeyPath, name: str) -> bool:
        if table[-1] == "tables":
            return name in LOCAL_NAMES or self.programs(document).words.is_reserved(name)
        return name in self.catalog(document).reserved_stats(cast(StatKind, table[-1]))

    def own_fields(self, document: D, path: KeyPath) -> list[Field]:
        fields = super().own_fields(document, path)
        if not isinstance(value_at(document, path), Archetype):
            return fields
        return [
            each._replace(hint=replace(each.hint, control="bounds"))
            if each.annotation is int
            else each
            for each in fields
        ]

    def words_for(self, document: D, table: Table) -> Vocabulary:
        """A cost is asked of terrain where nobody can stand, too."""
        programs = self.programs(document)
        costs = programs.cost.all_of(Lookup) if programs.cost else ()
        return programs.cost_words if any(each.table == table for each in costs) else programs.words

    def renaming(self, document: D, table: KeyPath, old: str, new: str) -> dict[KeyPath, object]:
        checks = self._in_checks(document, table, old)
        following = {path: with_id_replaced(value, old, new) for path, value in checks}
        return super().renaming(document, table, old, new) | following

    def _in_checks(self, document: D, table: KeyPath, key: str) -> Iterator[tuple[KeyPath, Any]]:
        """Where the stats that a check gives a side name this stat or weapon."""
        for at, check in enumerate(self.catalog(document).checks):
            for side in ("attacker_stats", "defender_stats"):
                path, stats = (*self.root(document), "checks", at, side), getattr(check, side) or {}
                match self.inside(document, table), stats.get("weapons"):
                    case ("stats", "unit"), _ if key in stats:
                        yield path, stats
                    case ("weapons",), tuple(weapons) if key in weapons:
                        yield (*path, "weapons"), weapons

    def users(self, document: D, table: KeyPath, key: str) -> list[str]:
        """Checks have no ids to be called by, so they are counted."""
        users = super().users(document, table, key)
        checks = {each for each in users if each.startswith("checks.")}
        others = [each for each in users if each not in checks]
        paths = (path for path, _ in self._in_checks(document, table, key))
        checks |= {dotted(self.inside(document, path)[:2]) for path in paths}
        return others + [counted(len(checks), "check")] * bool(checks)
