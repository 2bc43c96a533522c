"""What each unit pays for each tile. Terrains that always cost the same are one kind of ground."""

import math
from collections.abc import Sequence

import numpy as np

from battleforge.formulas.tree import Program
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE
from battleforge.tactics.simulator.encoding.travel_tables import Mobility

_FIXED_NAMES = {"unit", "target", "terrain"}


def can_change(formula: Program | None, set_stats: set[str]) -> bool:
    """Whether its value for the same units and terrain can change in play."""
    if formula is None:
        return False
    changing = {"terrain", "moved", "health", "attack", "defense", "speed", *set_stats}
    reads_changing = any(kind == "unit" and key in changing for kind, key in formula.stats_read)
    return reads_changing or formula.asks_board or not formula.names_read <= _FIXED_NAMES


class CostTables:
    def __init__(self, scenario: Scenario, units: Sequence[Unit], ground: Sequence[str]) -> None:
        """`ground` has the terrain of each tile."""
        programs, terrains = scenario._programs, scenario.board.terrain_ids
        self.can_change = can_change(programs.cost, programs.sets())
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
