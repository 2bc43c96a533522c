"""Where a scenario's units can ever get to, and whom they can harm from there.

Other units never stand in the way, and whatever might be possible is taken to be.
"""

import math
from collections.abc import Collection
from functools import cached_property

from battleforge.core.text.words import listed
from battleforge.tactics.grid.board import Costs, Tile
from battleforge.tactics.grid.tile_pairs import Region, TilePairs
from battleforge.tactics.model.effects import SHOVES
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.units import Unit, deployed
from battleforge.tactics.validation.ranges import Ranges, effects_of


class Access:
    """For a draft too. With `heeds_speed`, a unit enters only what it can pay for in one move."""

    def __init__(self, scenario: Scenario, heeds_speed: bool = False) -> None:
        self._scenario, self._board, self._heeds_speed = scenario, scenario.board, heeds_speed
        self.zones = {name: team.zone_tiles(self._board) for name, team in scenario.teams.items()}
        self._regions: dict[object, list[Region]] = {}

    def _costs_of(self, team: str) -> list[Costs]:
        costs = [self._scenario._least_costs[unit.id] for unit in self._scenario.teams[team].units]
        return [*{frozenset(each): each for each in costs}.values()] or [self._board.listed_costs]

    def terrains_of(self, team: str) -> set[str]:
        """Those that one of its units can enter."""
        return set().union(*self._costs_of(team))

    def leads_from_zone(self, team: str, goals: Collection[Tile]) -> bool:
        for regions in map(self._board.regions, self._costs_of(team)):
            if {*map(regions.get, self.zones[team])} & {*map(regions.get, goals)} - {None}:
                return True
        return False

    @cached_property
    def _units(self) -> list[Unit]:
        """But for those with a fault that is reported elsewhere."""
        catalog, units = self._scenario.catalog, []
        for team, placed in self._scenario.placements():
            archetype = catalog.archetypes.get(placed.archetype)
            if archetype and placed.at in self._board:
                abilities = {*archetype.abilities, *(placed.abilities or ())}
                weapons = {*archetype.weapons, *placed.weapons}
                if abilities <= catalog.abilities.keys() and weapons <= catalog.weapons.keys():
                    units.append(deployed(self._scenario, team, placed))
        return units

    @property
    def is_complete(self) -> bool:
        """Whether it knows every unit and formula, so that what it does not find is not there."""
        scenario = self._scenario
        has_all = len(self._units) == sum(len(team.units) for team in scenario.teams.values())
        return has_all and not scenario._programs.violations

    def units_of(self, team: str) -> list[Unit]:
        return [unit for unit in self._units if unit.team == team]

    @cached_property
    def has_other_ways_to_move(self) -> bool:
        """Whether a unit may get faster, or be moved by another."""
        effects = (e for unit in self._units for e in effects_of(self._scenario.catalog, unit))
        return "speed" in self._scenario._programs.sets() or any(
            each.value > 0 and each.type in (*SHOVES, "change_speed") for each in effects
        )

    def longest_move(self, unit: Unit) -> float:
        if not self._heeds_speed or self.has_other_ways_to_move:
            return math.inf
        return unit.speed * (arithmetic.DASH if self._scenario.catalog.rules.skirmish else 1)

    def region(self, unit: Unit) -> Region:
        costs, budget = self._scenario._least_costs[unit.id], self.longest_move(unit)
        paid = frozenset(name for name, cost in costs.items() if cost <= budget)
        known = self._regions.setdefault((frozenset(costs), paid), [])
        is_shared = self._board.terrain_id(unit.at) in paid  # or else it could not come back
        if is_shared and (found := next((each for each in known if unit.at in each), None)):
            return found
        region = frozenset(self._board.routes([unit.at], costs=costs, dearest_step=budget))
        known += [region] * is_shared
        return region

    @cached_property
    def _ranges(self) -> Ranges:
        return Ranges(self._scenario, self._units)

    @cached_property
    def _pairs(self) -> TilePairs:
        return TilePairs(self._board)

    def _enemies(self, team: str, target: str | None = None) -> list[Unit]:
        return [each for each in self._units if each.team != team and target in (None, each.id)]

    def can_harm(self, team: str, target: str | None = None) -> bool:
        """Whether one of its units can harm that enemy, or any."""
        enemies = self._enemies(team, target)
        return any(self._can_harm(unit, enemy) for unit in self.units_of(team) for enemy in enemies)

    def can_be_rid_of(self, team: str, target: str | None = None) -> bool:
        """Whether that enemy, or any, could be defeated, by this team or by its own doing."""
        return self.can_harm(team, target) or any(
            self._ranges.falls_unaided(enemy)
            or (
                self._ranges.has_recoil(enemy)
                and any(self._can_harm(enemy, unit) for unit in self.units_of(team))
            )
            for enemy in self._enemies(team, target)
        )

    def _can_harm(self, unit: Unit, enemy: Unit) -> bool:
        own, its = self.region(unit), self.region(enemy)
        # Sight is slow to work out on a draft that is too large, and it has been told so.
        asks_sight = max(self._board.width, self._board.height) <= MAX_BOARD_SIDE
        return any(
            self._pairs.exists(own, its, gap, need == "sight" and asks_sight)
            for needs in (self._ranges.of, self._ranges.of_counter)
            for gap, need in sorted(needs(unit, enemy).items())
        )

    def obstacle(self, *teams: str, units: Collection[str] = ()) -> str:
        """What keeps these teams' units where they are, or just those named, with the cure."""
        held = [u for team in teams for u in self.units_of(team) if not units or u.id in units]
        fastest = max(map(self.longest_move, held), default=0)
        if fastest == 0:
            return "every unit that could has speed 0. Give one a speed."
        too_dear: dict[str, int] = {}
        for unit in held:
            costs, region = self._scenario._least_costs[unit.id], self.region(unit)
            beyond = {step for tile in region for step in self._board.neighbours(tile)} - region
            for name in {*map(self._board.terrain_id, beyond)} & costs.keys():
                if costs[name] > self.longest_move(unit) > 0:
                    too_dear[name] = min(costs[name], too_dear.get(name, costs[name]))
        if not too_dear:
            return "no path leads there. Open one."
        prices = listed(f"{name} costs {cost}" for name, cost in sorted(too_dear.items()))
        return (
            f"{prices} to enter, which is more than they can pay in one move. Lower that, raise a "
            "unit's speed, or open another path."
        )
