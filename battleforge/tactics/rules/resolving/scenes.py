"""A match as formulas see it."""

from collections.abc import Iterable
from typing import NamedTuple

from battleforge.formulas.evaluation import Entry, Rolls, Scene
from battleforge.formulas.tree import Program
from battleforge.tactics.grid.board import Board, Costs
from battleforge.tactics.grid.sight import has_line
from battleforge.tactics.model.entry_costs import costs_in
from battleforge.tactics.model.programs import NO_WEAPON, reads_groups
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import Unit


class Roles(NamedTuple):
    """Whom and what a formula is about, by id. A weapon of None is the blank one."""

    unit: str
    target: str | None = None
    weapon: str | None = None
    target_weapon: str | None = None
    is_attacking: bool = False
    is_free: bool = False

    def reversed(self) -> "Roles":
        """The defender's."""
        return Roles(str(self.target), self.unit, self.target_weapon, self.weapon)


class _Distances(NamedTuple):
    board: Board

    def distance(self, one: Entry, other: Entry) -> int:
        return self.board.distance(one["at"], other["at"])

    def sees(self, one: Entry, other: Entry) -> bool:
        return has_line(self.board, one["at"], other["at"])


def scene_for(
    program: Program,
    roles: Roles,
    design: Scenario,
    units: Iterable[Unit],
    round_number: int,
    rolls: Rolls | None = None,
) -> Scene:
    has_groups = reads_groups(program)
    shown = [u for u in units if u.id in (roles.unit, roles.target) or (has_groups and u.is_alive)]
    entries = {unit.id: unit_entry(design, unit) for unit in shown}
    team = next(unit.team for unit in shown if unit.id == roles.unit)
    names = {
        "unit": entries[roles.unit],
        "target": entries.get(roles.target or ""),
        "round": round_number,
        "attacking": int(roles.is_attacking),
        "free": int(roles.is_free),
        "friends": [entries[u.id] for u in shown if u.is_alive and u.team == team],
        "enemies": [entries[u.id] for u in shown if u.is_alive and u.team != team],
    }
    for name, weapon in (("weapon", roles.weapon), ("target_weapon", roles.target_weapon)):
        if name in program.names_read:
            names[name] = {**design.catalog.own_stats("weapon", weapon), "id": weapon or NO_WEAPON}
    return Scene(names, _Distances(design.board), rolls or Rolls())


def unit_entry(design: Scenario, unit: Unit) -> Entry:
    return {
        **unit.stats,
        "id": unit.id,
        "archetype": unit.archetype,
        "at": unit.at,
        "health": unit.health,
        "full_health": unit.max_health,
        "attack": unit.attack + unit.bonus,
        "defense": unit.defense,
        "speed": unit.speed,
        "moved": unit.has_moved or unit.has_run or unit.has_charged,
        "terrain": design.catalog.terrain_entry(design.board.terrain_id(unit.at)),
    }


def costs_now(design: Scenario, units: Iterable[Unit], unit_id: str, round_number: int) -> Costs:
    """What this unit would pay for each terrain of the map, in a move that began now."""
    if (cost := design._programs.cost) is None:
        return design.board.listed_costs
    scene = scene_for(cost, Roles(unit_id), design, units, round_number)
    return costs_in(scene, cost, map(design.catalog.terrain_entry, design.board.terrain_ids))
