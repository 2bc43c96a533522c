"""From matches to the simulator's arrays, and from its actions back."""

import math

import numpy as np

from battleforge.compiler.lanes import WIDTH, padded
from battleforge.compiler.tile_sets import as_words
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.ability_tables import AbilityTables, table
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, State
from battleforge.tactics.simulator.encoding.own_tables import OwnTables
from battleforge.tactics.simulator.encoding.packing import unpack_action
from battleforge.tactics.simulator.encoding.sight_tables import aim_table, sight_table
from battleforge.tactics.simulator.encoding.travel_tables import (
    distance_table,
    neighbour_table,
    travel_tables,
)


class Encoding:
    """The numbering of one scenario's tiles, teams, units, abilities and weapons."""

    def __init__(self, match: Match) -> None:
        self.scenario = scenario = match.design
        self.board = board = scenario.board
        catalog, ground = scenario.catalog, [board.terrain(tile) for tile in board]
        terrain_ids = [board.terrain_id(tile) for tile in board]
        self.own = OwnTables(
            catalog, scenario._programs, match.units, terrain_ids, scenario.max_rounds
        )
        self._tables = tables = AbilityTables(scenario, match.units, self.own.script_numbers)
        costs = tuple(terrain.move_cost or layout.IMPASSABLE for terrain in ground)
        # Units that can pay for the same kinds of step have one mobility, and share a travel table.
        steps = {0, *costs}
        highest_costs = [
            max(cost for cost in steps if cost <= unit.base.speed) for unit in match.units
        ]
        mobilities = sorted(set(highest_costs))
        self._mobility_of_unit = [mobilities.index(step) for step in highest_costs]
        travel_cost, strike_cost = travel_tables(board.width, costs, tuple(mobilities))
        passable = sorted(set(costs) - {layout.IMPASSABLE})
        cost_unit, columns = math.gcd(*passable), np.arange(len(costs)) % board.width
        tiles = [(*tile, cost) for tile, cost in zip(board, costs, strict=True)]
        terrain_defense = padded(np.array([terrain.defense for terrain in ground], np.int32))
        uses_sight, distances = (
            catalog.uses_sight or scenario._programs.asks_sight,
            distance_table(board.width, board.height),
        )
        sight = sight_table(board.width, tuple(t.blocks_sight and uses_sight for t in ground))
        neighbours = neighbour_table(board.width, board.height)
        objective = scenario.victory.objective
        self.design = Design(
            width=board.width,
            height=board.height,
            blocks=len(terrain_defense) // WIDTH,
            objective=NONE if objective is None else self._number(objective),
            hold_rounds=0 if objective is None else scenario.victory.rounds or 0,
            max_rounds=scenario.max_rounds,
            is_skirmish=catalog.rules.skirmish,
            closest_target=catalog.rules.closest_target,
            cost_unit=cost_unit,
            move_costs=np.array(passable, np.int64) // cost_unit,
            tiles_by_cost=as_words(np.equal.outer(passable, costs)),
            all_tiles=as_words(columns >= 0),
            has_left=as_words(columns > 0),
            has_right=as_words(columns < board.width - 1),
            cover=as_words(np.array([terrain.cover for terrain in ground])),
            terrain_defense=terrain_defense,
            tiles=np.array(tiles, layout.TILE_RECORD),
            neighbours=neighbours,
            attack_tiles=neighbours,
            distances=distances,
            sight=sight,
            aims=aim_table(tables.ranges, distances, sight),
            abilities=tables.abilities,
            weapons=tables.weapons,
            effects=tables.effects,
            travel_cost=travel_cost,
            strike_cost=strike_cost,
            own=self.own.rules,
        )

    def _number(self, tile: Tile) -> int:
        return tile[1] * self.board.width + tile[0]

    def state(self, match: Match) -> State:
        """A match of this scenario as arrays, with its count of actions at 0."""
        teams = self.scenario.team_ids
        occupant = np.full(len(self.design.tiles), NONE, np.int32)
        living = np.zeros(len(teams), np.int64)
        occupied = np.zeros((len(teams), len(occupant)), np.bool_)
        for index, unit in enumerate(match.units):
            if unit.is_alive:
                occupant[self._number(unit.at)] = index
                living[teams.index(unit.team)] |= 1 << index
                occupied[teams.index(unit.team), self._number(unit.at)] = True
        status = (
            teams.index(match.first),
            teams.index(match.active_team),
            match.round,
            NONE if match.winner is None else teams.index(match.winner),
            NONE if match.reason is None else codes.REASONS.index(match.reason),
            0,
            match.dice_rolled,
            match.seed,
            [match.objective_tally[team] for team in teams],
        )
        readiness = [
            (unit.cooldowns.get(name, 0), unit.charges.get(name, NONE))
            for unit in match.units
            for name in unit.abilities
        ]
        return State(
            status=np.array([status], layout.STATUS_RECORD),
            units=table(layout.UNIT_RECORD, (self._unit(*each) for each in enumerate(match.units))),
            occupant=occupant,
            living=living,
            occupied=as_words(occupied),
            readiness=np.array(readiness, layout.READINESS_RECORD),
            lasting=self._lasting(match),
            machine=self.own.machine(match.units, self.design.distances, self.design.sight),
        )

    def _unit(self, index: int, unit: Unit) -> dict[str, int]:
        return {
            **{name: getattr(unit, name) for name in layout.UNIT_FIELDS},
            **{f"base_{stat}": value for stat, value in unit.base._asdict().items()},
            **self._tables.unit_fields[index],
            "team": self.scenario.team_ids.index(unit.team),
            "tile": self._number(unit.at),
            "facing": NONE if unit.facing is None else FACINGS.index(unit.facing),
            "lasting": len(unit.lasting),
            "attack_change": unit.total("change_attack"),
            "usual_speed": max(1, unit.base.speed),
            "mobility": self._mobility_of_unit[index],
        }

    def _lasting(self, match: Match) -> Array:
        ids = [unit.id for unit in match.units]
        # One more, since a refreshed effect is added before the old one is dropped.
        rows = np.zeros((len(ids), self._tables.most_lasting + 1), layout.LASTING_RECORD)
        for row, unit in zip(rows, match.units, strict=True):
            for position, each in enumerate(unit.lasting):
                row[position] = (
                    codes.of(each.type),
                    each.value,
                    each.turns or NONE,
                    self._tables.sources[each.source],
                    ids.index(each.by),
                    self.scenario.team_ids.index(match.unit(each.clock).team),
                )
        return rows

    def action(self, match: Match, packed: int) -> actions.Action:
        """What a packed action means at this point of a match."""
        kind, index, detail, number = unpack_action(int(packed))
        unit, (y, x) = match.units[index].id, divmod(number, self.board.width)
        match kind:
            case codes.MOVE:
                return actions.Move(unit, (x, y))
            case codes.USE:
                return actions.Use(unit, self._tables.ability_ids[detail], (x, y))
            case codes.RUN:
                return actions.Run(unit, (x, y))
            case codes.CHARGE:
                return actions.Charge(unit, match.units[detail].id, (x, y))
            case codes.FACE:
                return actions.Face(unit, FACINGS[detail])
            case codes.HIDE:
                return actions.Hide(unit)
            case codes.REVEAL:
                return actions.Reveal(unit)
            case codes.END:
                return actions.End()
        target = match.unit_at((x, y))
        assert target is not None, "the simulator aimed at an empty tile"
        if kind == codes.SHOOT:
            return actions.Shoot(unit, self._tables.weapon_ids[detail], target.id)
        weapon = self.own.weapon_ids[detail] if self.design.own.has_combat else None
        return actions.Attack(unit, target.id, weapon)
