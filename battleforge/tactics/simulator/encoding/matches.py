"""From matches to the kernel's arrays, and from its actions back."""

import math

import numpy as np

from battleforge.compiler.lanes import WIDTH, padded
from battleforge.compiler.tile_sets import as_words
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding import layout
from battleforge.tactics.simulator.encoding.ability_tables import Armoury, table
from battleforge.tactics.simulator.encoding.layout import NONE, Arena, Array, State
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
        self._armoury = armoury = Armoury(catalog, match.units)
        costs = tuple(terrain.move_cost or layout.IMPASSABLE for terrain in ground)
        # Units that can pay for the same kinds of step have one gait, and share a travel table.
        prices = {0, *costs}
        dearest = [max(p for p in prices if p <= unit.base.speed) for unit in match.units]
        gaits = sorted(set(dearest))
        self._gait_of_unit = [gaits.index(step) for step in dearest]
        travel, lunge = travel_tables(board.width, costs, tuple(gaits))
        passable = sorted(set(costs) - {layout.IMPASSABLE})
        price_unit, columns = math.gcd(*passable), np.arange(len(costs)) % board.width
        tiles = [(*tile, cost) for tile, cost in zip(board, costs, strict=True)]
        shelter = padded(np.array([terrain.defense for terrain in ground], np.int32))
        uses_sight, distances = catalog.uses_sight, distance_table(board.width, board.height)
        sight = sight_table(board.width, tuple(t.blocks_sight and uses_sight for t in ground))
        objective = scenario.victory.objective
        self.arena = Arena(
            width=board.width,
            height=board.height,
            blocks=len(shelter) // WIDTH,
            objective=NONE if objective is None else self._number(objective),
            hold_rounds=0 if objective is None else scenario.victory.rounds or 0,
            max_rounds=scenario.max_rounds,
            is_skirmish=catalog.rules.skirmish,
            closest_target=catalog.rules.closest_target,
            price_unit=price_unit,
            prices=np.array(passable, np.int64) // price_unit,
            grounds=as_words(np.equal.outer(passable, costs)),
            everywhere=as_words(columns >= 0),
            has_left=as_words(columns > 0),
            has_right=as_words(columns < board.width - 1),
            cover=as_words(np.array([terrain.cover for terrain in ground])),
            shelter=shelter,
            tiles=np.array(tiles, layout.TILE_RECORD),
            neighbours=neighbour_table(board.width, board.height),
            distances=distances,
            sight=sight,
            aims=aim_table(armoury.ranges, distances, sight),
            abilities=armoury.abilities,
            weapons=armoury.weapons,
            effects=armoury.effects,
            travel=travel,
            lunge=lunge,
        )

    def _number(self, tile: Tile) -> int:
        return tile[1] * self.board.width + tile[0]

    def state(self, match: Match) -> State:
        """A match of this scenario as arrays, with its count of actions at 0."""
        teams = self.scenario.team_ids
        occupant = np.full(len(self.arena.tiles), NONE, np.int32)
        living = np.zeros(len(teams), np.int64)
        crowds = np.zeros((len(teams), len(occupant)), np.bool_)
        for index, unit in enumerate(match.units):
            if unit.is_alive:
                occupant[self._number(unit.at)] = index
                living[teams.index(unit.team)] |= 1 << index
                crowds[teams.index(unit.team), self._number(unit.at)] = True
        status = (
            teams.index(match.first),
            teams.index(match.active_team),
            match.round,
            NONE if match.winner is None else teams.index(match.winner),
            NONE if match.reason is None else layout.REASONS.index(match.reason),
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
            crowds=as_words(crowds),
            readiness=np.array(readiness, layout.READINESS_RECORD),
            lasting=self._lasting(match),
        )

    def _unit(self, index: int, unit: Unit) -> dict[str, int]:
        return {
            **{name: getattr(unit, name) for name in layout.UNIT_FIELDS},
            **{f"base_{stat}": value for stat, value in unit.base._asdict().items()},
            **self._armoury.kits[index],
            "team": self.scenario.team_ids.index(unit.team),
            "tile": self._number(unit.at),
            "facing": NONE if unit.facing is None else FACINGS.index(unit.facing),
            "lasting": len(unit.lasting),
            "attack_change": unit.total("change_attack"),
            "pace": max(1, unit.base.speed),
            "gait": self._gait_of_unit[index],
        }

    def _lasting(self, match: Match) -> Array:
        ids = [unit.id for unit in match.units]
        # One more, since a refreshed effect is added before the old one is dropped.
        rows = np.zeros((len(ids), self._armoury.most_lasting + 1), layout.LASTING_RECORD)
        for row, unit in zip(rows, match.units, strict=True):
            for position, each in enumerate(unit.lasting):
                row[position] = (
                    layout.EFFECTS.index(each.type),
                    each.value,
                    each.turns or NONE,
                    self._armoury.sources[each.source],
                    ids.index(each.by),
                    self.scenario.team_ids.index(each.clock),
                )
        return rows

    def action(self, match: Match, packed: int) -> actions.Action:
        """What a packed action means at this point of a match."""
        kind, index, detail, number = unpack_action(int(packed))
        unit, (y, x) = match.units[index].id, divmod(number, self.board.width)
        match kind:
            case layout.MOVE:
                return actions.Move(unit, (x, y))
            case layout.USE:
                return actions.Use(unit, self._armoury.ability_ids[detail], (x, y))
            case layout.RUN:
                return actions.Run(unit, (x, y))
            case layout.CHARGE:
                return actions.Charge(unit, match.units[detail].id, (x, y))
            case layout.FACE:
                return actions.Face(unit, FACINGS[detail])
            case layout.HIDE:
                return actions.Hide(unit)
            case layout.REVEAL:
                return actions.Reveal(unit)
            case layout.END:
                return actions.End()
        target = match.unit_at((x, y))
        assert target is not None, "the kernel aimed at an empty tile"
        if kind == layout.SHOOT:
            return actions.Shoot(unit, self._armoury.weapon_ids[detail], target.id)
        return actions.Attack(unit, target.id)
