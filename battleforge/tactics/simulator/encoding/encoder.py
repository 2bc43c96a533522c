"""From matches to the simulator's arrays, and from its actions back."""

import numpy as np

from battleforge.compiler.lanes import WIDTH, padded
from battleforge.compiler.tile_sets import as_words
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.grids import SQUARE
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.ability_tables import AbilityTables, table
from battleforge.tactics.simulator.encoding.cost_tables import (
    CostTables,
    fixed_controllers,
    turns_on_position,
)
from battleforge.tactics.simulator.encoding.goal_tables import goal_tables
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, State
from battleforge.tactics.simulator.encoding.own_tables import OwnTables
from battleforge.tactics.simulator.encoding.packing import unpack_action
from battleforge.tactics.simulator.encoding.sight_tables import aim_table, sight_table
from battleforge.tactics.simulator.encoding.travel_tables import (
    Extent,
    distance_table,
    neighbour_table,
    room_table,
    slant_table,
    travel_tables,
)


class Encoding:
    """The numbering of one scenario's tiles, teams, units, abilities and weapons."""

    def __init__(self, match: Match) -> None:
        self.scenario = scenario = match.design
        self.board = board = scenario.board
        catalog, programs, teams = scenario.catalog, scenario._programs, scenario.team_ids
        terrain_ids, passable = [*map(board.terrain_id, board)], scenario.passable
        ground = [*map(catalog.terrain.__getitem__, terrain_ids)]
        self.own = own = OwnTables(
            catalog,
            programs,
            match.units,
            terrain_ids,
            scenario.max_rounds,
            teams,
            passable,
        )
        self._tables = tables = AbilityTables(scenario, match.units, own)
        self._costs = costs = CostTables(scenario, match.units, terrain_ids)
        extent = Extent(board.grid, board.width, board.height)
        travel_cost, strike_cost = travel_tables(extent, costs.mobilities)
        terrain_defense = padded(np.array([terrain.defense for terrain in ground], np.int32))
        uses_sight, distances = catalog.uses_sight or programs.asks_sight, distance_table(extent)
        sight = sight_table(extent, tuple(t.blocks_sight and uses_sight for t in ground))
        columns, neighbours = extent.tiles[0], neighbour_table(extent)
        tiles = np.rec.fromarrays([*extent.axial_tiles, costs.tile_kinds], layout.TILE_RECORD)
        has_slants, has_control = board.grid != SQUARE, programs.zone_of_control is not None
        through_friends = catalog.movement.through_friends
        members = [[unit.team == team for unit in match.units] for team in teams]
        self.design = Design(
            width=board.width,
            height=board.height,
            blocks=len(terrain_defense) // WIDTH,
            is_skirmish=catalog.rules.skirmish,
            closest_target=catalog.rules.closest_target,
            turn_order=codes.of(catalog.turn.order),
            moves_a_turn=2 if catalog.turn.actions == "any_two" else 1,
            members=np.array(members) @ (1 << np.arange(len(match.units))),
            goals=goal_tables(scenario),
            is_hex=board.grid.is_hex,
            has_slants=has_slants,
            slants=as_words(slant_table(extent)),
            steps=np.array(board.grid.steps, np.int64),
            has_plain_moves=not (has_slants or has_control or through_friends or costs.can_change),
            through_friends=through_friends,
            has_zone_of_control=has_control,
            costs_change=costs.can_change,
            reach_changes=any(map(turns_on_position, (programs.cost, programs.zone_of_control))),
            controllers=fixed_controllers(match),
            cost_unit=costs.unit,
            ground_tiles=as_words(np.equal.outer(range(len(costs.terrains)), costs.tile_kinds)),
            ground_rows=np.array([own.terrain_rows[name] for name in costs.terrains], np.int64),
            all_tiles=as_words(columns >= 0),
            has_left=as_words(columns > 0),
            has_right=as_words(columns < board.width - 1),
            cover=as_words(np.array([terrain.cover for terrain in ground])),
            terrain_defense=terrain_defense,
            room=room_table(extent, tuple(name in passable for name in terrain_ids)),
            tiles=np.array(tiles, layout.TILE_RECORD),
            neighbours=neighbours,
            attack_tiles=neighbours,
            distances=distances,
            sight=sight,
            aims=aim_table(tables.ranges, distances, sight),
            has_weapons=len(tables.weapons) > 0,
            has_shoves=tables.has_shoves,
            has_lasting=tables.most_lasting > 0,
            abilities=tables.abilities,
            weapons=tables.weapons,
            effects=tables.effects,
            travel_cost=travel_cost,
            strike_cost=strike_cost,
            own=own.rules,
        )
        self.ability_ids = tables.ability_ids  # by slot
        self._behaviours = [scenario.behaviour_of(*placed) for placed in scenario.placements()]

    def _number(self, tile: Tile) -> int:
        return tile[1] * self.board.width + tile[0]

    def state(self, match: Match) -> State:
        """A match of this scenario as arrays, with its count of actions at 0."""
        teams, ids = self.scenario.team_ids, [unit.id for unit in match.units]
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
            NONE if match._turn_of is None else ids.index(match._turn_of),
            match.dice_rolled,
            match.seed,
            [match.objective_tally[team] for team in teams],
            [match.points[team] for team in teams],
        )
        order = np.zeros(len(ids) * (not self.scenario.has_starter), layout.ORDER_RECORD)
        order["unit"][: len(match._order)] = [*map(ids.index, match._order)]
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
            order=order,
            cost_keys=np.zeros(len(ids), np.int64),
            landings=np.zeros(len(ids), np.int32),
            costs=np.array(self._costs.costs, np.int64, order="C"),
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
            "mobility": self._costs.mobility_of_unit[index],
            "turn_actions": codes.of(self.scenario.catalog.turn.actions),
            "behaviour": codes.of(name) if (name := self._behaviours[index]) else NONE,
            "fell_in": 0,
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
                    ids.index(each.clock),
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
                return actions.Use(unit, self.ability_ids[detail], (x, y))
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
