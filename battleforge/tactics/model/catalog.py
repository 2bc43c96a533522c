"""The catalog: its tables, their checked formulas, and what those say of its entries."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.file_model import (
    Data,
)
from battleforge.core.model.own_stats import (
    Declared,
)
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import as_table
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.bounds import EITHER, Span
from battleforge.formulas.evaluation import Entry
from battleforge.formulas.scripts import Written
from battleforge.tactics.grid.board import Costs
from battleforge.tactics.model.catalog_tables import IDLE_STATS, CatalogTables
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import (
    STATS,
    Weapon,
    displaced_keys,
)
from battleforge.tactics.model.entry_costs import EntryCosts
from battleforge.tactics.model.limits import MAX_NUMBER, MAX_ROUNDS
from battleforge.tactics.model.own_rules import (
    TABLE_OF,
    StatKind,
)
from battleforge.tactics.model.programs import (
    COST,
    INITIATIVE,
    NO_WEAPON,
    ZONE_OF_CONTROL,
    Entries,
    Programs,
    reads_groups,
    vocabulary,
)

if TYPE_CHECKING:
    from pandas import DataFrame


class Catalog(CatalogTables):
    """The numbers that scenarios share. Immutable: `tweak` returns a changed copy."""

    def terrain_entry(self, name: str) -> Entry:
        """As formulas see it."""
        each = self.terrain[name]
        built_in = {"defense": each.defense, "cover": each.cover, "move_cost": each.move_cost or 0}
        return {**self.own_stats("terrain", name), **built_in, "id": name}

    def entry_costs(self, archetype: str, keys: Mapping[str, Any] = FrozenDict()) -> Costs:
        """Of each terrain that a unit with these keys of its own may ever enter.

        It is the cost in the first round, or else the least that it could be later.
        """
        if self._entry_costs is None:
            terrain = self.terrain.items()
            return {name: each.move_cost for name, each in terrain if each.move_cost is not None}
        unit = self.unit_entry(archetype, keys)
        has_groups = reads_groups(self._entry_costs.cost)
        others = [unit, *map(self.unit_entry, self.archetypes)] if has_groups else []
        least = self._entry_costs.least(unit, others, others, MAX_ROUNDS)
        return {**least, **self._entry_costs.at_first(unit)}

    def unit_entry(self, archetype: str, keys: Mapping[str, Any] = FrozenDict()) -> Entry:
        """As formulas see one with these keys of its own, before it is on a tile."""
        stats = {stat: self.bounds(archetype, stat).default for stat in STATS}
        unit = {**self.own_stats("unit", archetype), **stats, "id": archetype, **keys}
        return unit | {"archetype": archetype, "full_health": unit["health"], "moved": 0}

    def changing_stats(self, programs: Programs) -> dict[str, Span]:
        """Those of a unit that a script or an effect changes, each with what it could become."""
        kinds = {each.type for listed in self._effects().values() for each in listed}
        built_in = (stat for stat in STATS if f"change_{stat}" in kinds or stat in programs.sets())
        own = {
            stat: EITHER if isinstance(default, bool) else Span(-MAX_NUMBER, MAX_NUMBER)
            for stat, default in self.declared("unit").items()
            if stat in programs.sets()
        }
        return own | dict.fromkeys(built_in, Span(0, LARGEST))

    @cached_property
    def _entry_costs(self) -> EntryCosts | None:
        return self.entry_costs_for({}, has_unarmed=False)

    def entry_costs_for(
        self, units: Mapping[str, Declared], has_unarmed: bool
    ) -> EntryCosts | None:
        """None where each terrain's own `move_cost` decides, or the formula has a mistake."""
        if self.movement.cost is None or not self.terrain:
            return None
        programs = self.programs_for(units, has_unarmed, passable=())
        if programs.cost is None or not programs.cost.statements:
            return None
        terrains = [*map(self.terrain_entry, self.terrain)]
        return EntryCosts(programs.cost, terrains, self.changing_stats(programs))

    @cached_property
    def passable(self) -> tuple[str, ...]:
        """The terrains that a unit of some archetype can stand on."""
        if self._entry_costs is None:
            return tuple(name for name, each in self.terrain.items() if each.move_cost is not None)
        entered = {*chain(*map(self.entry_costs, self.archetypes))}
        return tuple(name for name in self.terrain if name in entered)

    @cached_property
    def _programs(self) -> Programs:
        return self.programs_for({}, has_unarmed=False)

    def programs_for(
        self,
        units: Mapping[str, Declared],
        has_unarmed: bool,
        passable: Collection[str] | None = None,
        preferences: Mapping[str, Written] = FrozenDict(),
    ) -> Programs:
        """Its formulas and a scenario's, checked with the words that these units' stats add."""
        known = {
            kind: {name: self.own_stats(kind, name) for name in getattr(self, table)}
            for kind, table in TABLE_OF.items()
        }
        known["weapon"][NO_WEAPON] = self.own_stats("weapon", None)
        allowed = [each.weapons or (NO_WEAPON,) for each in self.archetypes.values()]
        carried = {*chain(*allowed), *[NO_WEAPON] * has_unarmed} & known["weapon"].keys()
        entries: dict[StatKind, Entries] = {
            "unit": Entries(known["unit"], known["unit"]),
            "weapon": Entries(known["weapon"], carried),
            "terrain": Entries(known["terrain"], self.passable if passable is None else passable),
        }
        declared = {kind: self.declared(kind) for kind in TABLE_OF}
        words = cost_words = vocabulary(declared, self.own_tables, entries, units)
        if self.movement.cost is not None:
            entries["terrain"] = Entries(known["terrain"], self.terrain)
            cost_words = vocabulary(declared, self.own_tables, entries, units)
        formulas = {**self._field_formulas(), **preferences}
        return Programs(words, self.combat, self.triggers, self._scripts(), formulas, cost_words)

    def _effects(self) -> dict[tuple[str, str], tuple[Effect, ...]]:
        effects = {("abilities", name): each.all_effects for name, each in self.abilities.items()}
        return effects | {
            ("weapons", name): each.effects for name, each in self.skirmish_weapons.items()
        }

    def _scripts(self) -> dict[tuple[str, str, int], Written]:
        return {
            (*entry, position): effect.script
            for entry, listed in self._effects().items()
            for position, effect in enumerate(listed)
            if effect.script is not None
        }

    def _field_formulas(self) -> dict[str, Written]:
        stops = self.movement.zone_of_control
        given = {COST: self.movement.cost, INITIATIVE: self.turn.initiative}
        given[ZONE_OF_CONTROL] = None if stops is False else stops
        return {path: written for path, written in given.items() if written is not None}

    @cached_property
    def skirmish_weapons(self) -> Mapping[str, Weapon]:
        """All of `weapons`, unless the catalog has its own combat."""
        return {name: each for name, each in self.weapons.items() if isinstance(each, Weapon)}

    @property
    def uses_weapons(self) -> bool:
        return self.rules.skirmish or self.combat is not None

    @property
    def uses_sight(self) -> bool:
        is_needed = any(each.needs_sight for each in self.abilities.values())
        return self.rules.skirmish or is_needed or self._programs.asks_sight

    @cached_property
    def unread_stats(self) -> frozenset[str]:
        """Of a unit, those that bear on nothing: under `[combat]`, often attack and defense."""
        read = self._programs.reads("unit")
        if any(effect.type == "deal_damage" for effect in self.effects_in_use()):
            read.add("defense")
        return frozenset([*(IDLE_STATS if self.combat else ()), *self.declared("unit")]) - read

    def effects_in_use(self) -> Iterator[Effect]:
        for ability in self.abilities.values():
            yield from ability.working_effects
        for weapon in self.skirmish_weapons.values() if self.rules.skirmish else ():
            yield from weapon.effects

    def ability_label(self, ability_id: str) -> str:
        ability = self.abilities.get(ability_id)
        return ability.label if ability and ability.label else ability_id

    def weapon_label(self, weapon_id: str) -> str:
        weapon = self.weapons.get(weapon_id)
        return weapon.label if weapon and weapon.label else weapon_id

    def best_melee(self, weapon_ids: Iterable[str]) -> str | None:
        """Of these, the first melee weapon with the highest bonus."""
        weapons = self.skirmish_weapons
        melee = (name for name in weapon_ids if name in weapons and weapons[name].kind == "melee")
        return max(melee, key=lambda name: weapons[name].attack_bonus or 0, default=None)

    def _data_under(self, overlay: Data) -> Data:
        data = self.to_data()
        for table in ("abilities", "weapons"):
            changes = respelt(as_table(overlay.get(table)), data[table])
            for name, entry in data[table].items():
                change = as_table(changes.get(name))
                for key in displaced_keys(data, table, change):
                    entry.pop(key, None)
        return data

    @supplied
    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        raise NotImplementedError

    @supplied
    def tables(self) -> "dict[str, DataFrame]":
        """Its archetypes, abilities, weapons, effects, terrain and rules, as DataFrames.

        With rules of its own, it has stats, combat, triggers, constants, checks and each table too.
        """
        raise NotImplementedError

    @supplied
    def with_tables(self, **tables: "DataFrame") -> "Catalog":
        """A copy with whole tables replaced, as in `with_tables(archetypes=frame)`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        contents = (
            counted(len(self.archetypes), "archetype"),
            counted(len(self.abilities), "ability", "abilities"),
            *([counted(len(self.weapons), "weapon")] if self.weapons else []),
            counted(len(self.terrain), "terrain"),
        )
        return f"<Catalog {self.id}: {', '.join(contents)}{self._provenance()}>"

    @supplied
    def _repr_html_(self) -> str:
        raise NotImplementedError
