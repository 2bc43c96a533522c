"""Own stats and tables as tactics has them, for a catalog or any document that holds one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from battleforge.core.errors import Violation
from battleforge.core.model.editing import D, with_id_replaced
from battleforge.core.model.fields import Field, KeyPath, dotted, value_at
from battleforge.core.model.own_editing import OwnRuleEdits
from battleforge.core.model.own_stats import WithOwnStats
from battleforge.core.model.own_tables import depth_of, keys_at, with_key_renamed
from battleforge.core.text.words import counted
from battleforge.formulas.tree import Lookup, Stat
from battleforge.formulas.vocabulary import Table, Vocabulary, Word
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Archetype, OwnWeapon, Weapon
from battleforge.tactics.model.own_rules import StatKind
from battleforge.tactics.model.programs import LOCAL_NAMES, Programs
from battleforge.tactics.model.scenario import Scenario

WordStat = tuple[str, str]  # a kind of entry, and one of its stats that is a word

_KINDS: dict[type, StatKind] = {Weapon: "weapon", OwnWeapon: "weapon", Terrain: "terrain"}
_IDS: dict[KeyPath, WordStat] = {
    ("archetypes",): ("unit", "archetype"),
    ("weapons",): ("weapon", "id"),
    ("terrain",): ("terrain", "id"),
}


class CatalogEdits(OwnRuleEdits[D]):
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

    def formula_problems(self, document: D) -> Sequence[Violation]:
        return self.programs(document).violations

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

    def table_words(self, document: D, path: KeyPath, level: int) -> list[str]:
        programs = self.programs(document)
        table, costs = (
            value_at(document, path),
            programs.cost.all_of(Lookup) if programs.cost else (),
        )
        # A cost is asked of terrain where nobody can stand, too.
        words = _words(
            programs.cost_words if any(each.table == table for each in costs) else programs.words
        )
        stats = _looked_up_by(programs, table, level)
        return sorted({word for stat in stats for word in words[stat].possible if word})

    def renaming(self, document: D, table: KeyPath, old: str, new: str) -> dict[KeyPath, object]:
        following = dict(self._following_tables(document, table, old, new, keeps_old=False))
        for path, value in self._in_checks(document, table, old):
            following[path] = with_id_replaced(value, old, new)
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
        if self.inside(document, table) in _IDS:
            others += self._readers(document, table, key)
        return others + [counted(len(checks), "check")] * bool(checks)

    def add(self, document: D, table: KeyPath, key: str, like: str | None = None) -> D:
        """A copy gets its original's rows and columns."""
        added = super().add(document, table, key, like)
        following = like and dict(
            self._following_tables(document, table, like, key, keeps_old=True)
        )
        return self.tweak(added, following) if following else added

    def _following_tables(
        self, document: D, table: KeyPath, old: str, new: str, keeps_old: bool
    ) -> Iterator[tuple[KeyPath, Any]]:
        if (ids := _IDS.get(self.inside(document, table))) is None:
            return
        for name, numbers in self.catalog(document).own_tables.items():
            changed, programs = numbers, self.programs(document)
            for level in range(depth_of(numbers)):
                if old in keys_at(numbers, level) and ids in _looked_up_by(
                    programs, numbers, level
                ):
                    changed = with_key_renamed(changed, level, old, new, keeps_old)
            if changed is not numbers:
                yield (*self.root(document), "tables", name), changed


def _words(vocabulary: Vocabulary) -> dict[WordStat, Word]:
    return {
        (kind, key): stat
        for kind, entry in vocabulary.kinds.items()
        for key, stat in entry.stats.items()
        if isinstance(stat, Word) and stat.known is not None
    }


def _looked_up_by(programs: Programs, table: Table, level: int) -> set[WordStat]:
    """What a level's keys stand for: as formulas use it, or else whatever has most of them."""
    words, keys = _words(programs.words), set(keys_at(table, level))
    used = {
        (stat.kind, stat.key)
        for program in programs.by_path.values()
        for lookup in program.all_of(Lookup)
        if lookup.table == table and level < len(lookup.keys)
        for stat in lookup.keys[level].all_of(Stat)
    }
    if all(isinstance(key, int) for key in keys):
        return set()
    shared = {stat: len(keys & (word.known or set())) for stat, word in words.items()}
    most = max(1, *shared.values())
    return used & words.keys() or {stat for stat, count in shared.items() if count == most}
