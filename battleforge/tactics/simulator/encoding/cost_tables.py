"""What each unit pays for each tile, and which enemies stop it."""

import math
from collections.abc import Sequence

import numpy as np

from battleforge.formulas.evaluation import run
from battleforge.formulas.tree import Program
from battleforge.tactics.model.programs import reads_groups
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.scenes import Roles, scene_for
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, Array
from battleforge.tactics.simulator.encoding.travel_tables import Mobility


def turns_on_position(formula: Program | None) -> bool:
    """Whether its value can change within a round, with no unit's stats changing."""
    if formula is None:
        return False
    has_groups = reads_groups(formula)
    return has_groups or formula.asks_board or _reads(formula, {"terrain", "moved", "health"})


def can_change(formula: Program, set_stats: set[str]) -> bool:
    reads_stats = _reads(formula, {"attack", "defense", "speed", *set_stats})
    return reads_stats or "round" in formula.names_read or turns_on_position(formula)


def _reads(formula: Program, stats: set[str]) -> bool:
    return any(kind == "unit" and key in stats for kind, key in formula.stats_read)


def fixed_controllers(match: Match) -> Array:
    """By unit: a bit for each enemy whose zone of control stops it. Empty if that can change."""
    design, programs = match.design, match.design._programs
    if (rule := programs.zone_of_control) is None or can_change(rule, programs.sets()):
        return np.zeros(0, np.int64)

    def stops(unit: Unit, other: Unit) -> bool:
        scene = scene_for(rule, Roles(unit.id, other.id), design, (unit, other), 1)
        return unit.team != other.team and bool(run(rule, scene))

    table = [[stops(unit, other) for other in match.units] for unit in match.units]
    return np.asarray(np.array(table) @ (1 << np.arange(len(table))))


class CostTables:
    """Terrains that always cost the same are one kind of ground."""

    def __init__(self, scenario: Scenario, units: Sequence[Unit], ground: Sequence[str]) -> None:
        """`ground` has the terrain of each tile."""
        programs, terrains = scenario._programs, scenario.board.terrain_ids
        self.can_change = programs.cost is not None and can_change(programs.cost, programs.sets())
        known = [scenario.entry_costs[unit.id] for unit in units]
        columns = {name: tuple(own.get(name, IMPASSABLE) for own in known) for name in terrains}
        if self.can_change:
            self.terrains, kind_of = terrains, {name: at for at, name in enumerate(terrains)}
        else:
            alike = {column: name for name, column in columns.items() if min(column) < IMPASSABLE}
            kinds = sorted(alike)
            self.terrains = [alike[column] for column in kinds]
            kind_of = {name: kinds.index(own) for name, own in columns.items() if own in alike}
        # The last kind is for ground that nobody can ever enter.
        self.tile_kinds = [kind_of.get(name, len(self.terrains)) for name in ground]
        costs = np.array([*map(columns.get, self.terrains), [IMPASSABLE] * len(units)]).T
        self.unit = 1 if self.can_change else math.gcd(*costs[costs < IMPASSABLE].tolist())
        self.costs = np.where(costs < IMPASSABLE, costs // self.unit, IMPASSABLE)
        by_unit = [
            (tuple(own), max(cost for cost in (0, *own) if cost <= unit.base.speed))
            for unit, own in zip(units, costs.tolist(), strict=True)
        ]
        distinct = sorted(set(by_unit))
        self.mobility_of_unit = [*map(distinct.index, by_unit)]
        self.mobilities = tuple(
            Mobility(tuple(own[kind] for kind in self.tile_kinds), step) for own, step in distinct
        )
