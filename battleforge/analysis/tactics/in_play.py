"""Which entries, stats and table cells can bear on a match of one scenario."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from battleforge.analysis.parameters.parameters import Steps
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, value_at
from battleforge.formulas.scripts import checked
from battleforge.formulas.tables import cells, inner
from battleforge.formulas.tree import Choice, Constant, Lookup, Name, Node, Program, Stat
from battleforge.formulas.vocabulary import DEFAULT, Table
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.own_rules import StatKind
from battleforge.tactics.model.programs import COST, NO_WEAPON, prefer_path
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import Unit, deployment

Roles = Mapping[str, Sequence[Unit]]  # the units that a name such as `target` may stand for
Keys = set[object] | None  # those that a lookup may be given, or None for any

_STAT_CHANGED = {"apply_buff": "attack", "change_attack": "attack", "change_defense": "defense"}


class InPlay:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._catalog = scenario, scenario.catalog
        self._units = units = deployment(scenario)
        self._on_map = set(scenario.board.terrain_ids)
        self.entries = {
            "archetypes": {unit.archetype for unit in units},
            "abilities": {name for unit in units for name in unit.abilities},
            "weapons": {name for unit in units for name in unit.weapons},
            "terrain": self._on_map.intersection(scenario.passable),
        }

    @cached_property
    def _programs(self) -> dict[str, Program]:
        """By path, without the scripts of what no unit has."""
        return {
            path: program
            for path, program in self._scenario._programs.by_path.items()
            for table, name, *_ in [path.split(".")]
            if table not in self.entries or name in self.entries[table]
        }

    @cached_property
    def _stats_read(self) -> set[tuple[str, str]]:
        read = {each for program in self._programs.values() for each in program.stats_read}
        abilities = (self._catalog.abilities[name] for name in self.entries["abilities"])
        effects = {each.type for ability in abilities for each in ability.working_effects}
        if self._catalog.combat is None:
            read.add(("unit", "attack"))
        if self._catalog.combat is None or "deal_damage" in effects:
            read |= {("unit", "defense"), ("terrain", "defense")}
        if self._catalog.movement.cost is None:
            read.add(("terrain", "move_cost"))
        return read

    def is_read(self, kind: StatKind, key: str) -> bool:
        """Of an entry's key. The rules themselves use all but own stats and a few others."""
        may_be_idle = key in self._catalog.declared(kind) or key in (*IDLE_STATS, "move_cost")
        return not may_be_idle or (kind, key) in self._stats_read

    def decides_cost(self, terrain: str, key: str) -> bool:
        """If so, it matters even where no unit can enter as things are."""
        cost = self._programs.get(COST)
        return cost is not None and terrain in self._on_map and ("terrain", key) in cost.stats_read

    def has_effect(self, effect: Effect) -> bool:
        return self.is_read("unit", _STAT_CHANGED.get(effect.type, "health"))

    def uses_default(self, kind: StatKind, stat: str) -> bool:
        catalog = self._catalog
        if kind == "unit":
            units = (unit for _, unit in self._scenario.placements())
            given = [{**catalog.archetypes[unit.archetype].own, **unit.own} for unit in units]
        elif kind == "weapon":
            carried = self._weapons_of(self._units)
            given = [dict(catalog.weapons[name].own) if name else {} for name in carried]
        else:
            given = [dict(catalog.terrain[name].own) for name in self.entries["terrain"]]
        return self.is_read(kind, stat) and any(stat not in each for each in given)

    @property
    def has_bursts(self) -> bool:
        """Whether both sides of an exchange may have several strikes to take turns with."""
        counter, strikes = (
            _constant(self._programs[f"combat.{k}"]) for k in ("counter", "strikes")
        )
        return counter != 0 and strikes not in (0, 1)

    @cached_property
    def cells(self) -> set[Steps]:
        """Each written cell that a formula can get to, as the steps after `tables`."""
        found: set[Steps] = set()
        for path, program in self._programs.items():
            for name in self._tables_named(path):
                table = self._catalog.own_tables[name]
                lookups = [each for each in program.all_of(Lookup) if each.table == table]
                if not lookups:  # a constant, or a list after `in`
                    found |= {tuple(map(str, steps)) for steps, _ in cells(table, (name,))}
                for lookup in lookups:
                    for roles in self._roles(path):
                        keys = [self._keys(key, roles) for key in lookup.keys]
                        found.update(_reached(table, keys, (name,)))
        return found

    def _tables_named(self, path: str) -> Iterator[str]:
        """A checked formula keeps no table's name, so this asks which it cannot do without."""
        programs, tables = self._scenario._programs, self._catalog.own_tables
        owner = self._scenario if path.startswith("teams.") else self._catalog
        text = str(value_at(owner, _key_path(path)))
        for name in tables:
            others = FrozenDict({key: each for key, each in tables.items() if key != name})
            if name in text or not name.isascii():
                words = replace(programs.words, tables=others)
                if checked(text, programs.places[path], words).mistakes:
                    yield name

    def _roles(self, path: str) -> Iterator[Roles]:
        """In combat and in a `prefer`, `unit` and `target` are of opposite teams."""
        every = self._scenario.teams
        teams = [each for each in every if path.startswith("combat.") or path == prefer_path(each)]
        for team in teams:
            own = [unit for unit in self._units if unit.team == team]
            foes = [unit for unit in self._units if unit.team != team]
            yield {"unit": own, "weapon": own, "target": foes, "target_weapon": foes}
        if not teams:
            yield {}

    def _keys(self, node: Node, roles: Roles) -> Keys:
        match node:
            case Constant():
                return {node.value}
            case Choice():
                one, other = self._keys(node.chosen, roles), self._keys(node.otherwise, roles)
                return None if one is None or other is None else one | other
            case Stat():
                name = node.owner.name if isinstance(node.owner, Name) else ""
                entries = self._stats(node.kind, roles.get(name, self._units), name)
                values = {each.get(node.key) for each in entries}
                is_fixed = node.key not in self._scenario._programs.sets()
                return values if is_fixed and None not in values else None
        return None

    def _stats(self, kind: str, units: Sequence[Unit], role: str) -> list[dict[str, Any]]:
        """The ids and own stats of these units, of their weapons, or of the map's terrain."""
        if kind == "unit":
            return [{**each.stats, "id": each.id, "archetype": each.archetype} for each in units]
        if kind == "weapon":
            names = self._weapons_of(units)
            return [self._catalog.own_stats("weapon", name) | {"id": name} for name in names]
        names = self._on_map if role == "terrain" else self.entries["terrain"]  # as in a cost
        return [self._catalog.own_stats("terrain", name) | {"id": name} for name in names]

    @staticmethod
    def _weapons_of(units: Sequence[Unit]) -> set[str]:
        return {name for unit in units for name in unit.weapons or (NO_WEAPON,)}


def _key_path(path: str) -> KeyPath:
    table, name, *rest = path.split(".")
    return table, name, *(int(step) if step.isdecimal() else step for step in rest)


def _constant(formula: Program) -> object:
    """Its value, if it is only that."""
    _, *parts = (part for statement in formula.statements for part in statement.parts())
    return parts[0].value if isinstance(parts[0], Constant) else None


def _reached(table: Table, keys: Sequence[Keys], steps: Steps) -> Iterator[Steps]:
    if isinstance(table, int):
        yield steps
        return
    given, *later = keys
    if given is not None and isinstance(table, tuple):
        given = {key % len(table) for key in given if isinstance(key, int)}
    elif given is not None:
        given = {key if key in table else DEFAULT for key in given}
    for key, part in inner(table):
        if given is None or key in given:
            yield from _reached(part, later, (*steps, str(key)))
