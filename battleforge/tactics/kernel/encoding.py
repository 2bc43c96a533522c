"""From matches to the kernel's arrays, and from its actions back."""

import numpy as np

from battleforge.tactics.actions import Action, Attack, End, Move, Use
from battleforge.tactics.board import Tile
from battleforge.tactics.kernel import layout
from battleforge.tactics.kernel.layout import NONE, Arena, Array, State
from battleforge.tactics.kernel.rules import unpack_action
from battleforge.tactics.kernel.travel import distance_table, neighbour_table, travel_table
from battleforge.tactics.match import Match


class Encoding:
    """The numbering of one scenario's tiles, teams, units and abilities."""

    def __init__(self, match: Match) -> None:
        self.scenario = scenario = match.design
        self.board = board = scenario.board
        self.ability_ids = [name for unit in match.units for name in unit.abilities]
        costs = tuple(board.terrain(tile).move_cost or layout.IMPASSABLE for tile in board)
        # Units that can pay for the same kinds of step have one gait, and share a travel table.
        prices = {0, *costs}
        dearest = [max(price for price in prices if price <= unit.speed) for unit in match.units]
        gaits = sorted(set(dearest))
        self._gait_of_unit = [gaits.index(step) for step in dearest]
        tiles = [
            (*tile, cost, board.terrain(tile).defense)
            for tile, cost in zip(board, costs, strict=True)
        ]
        abilities = [
            (
                a.range,
                a.radius,
                layout.TARGETS.index(a.target),
                layout.EFFECTS.index(a.effect),
                a.value,
            )
            for a in (scenario.catalog.abilities[name] for name in self.ability_ids)
        ]
        objective = scenario.victory.objective
        sizes = [len(team.units) for team in scenario.teams.values()]
        self.arena = Arena(
            width=board.width,
            height=board.height,
            objective=NONE if objective is None else self._number(objective),
            hold_rounds=0 if objective is None else scenario.victory.rounds or 0,
            max_rounds=scenario.max_rounds,
            tiles=np.array(tiles, layout.TILE_RECORD),
            neighbours=neighbour_table(board.width, board.height),
            distances=distance_table(board.width, board.height),
            abilities=np.array(abilities, layout.ABILITY_RECORD),
            blasts=self._blast_table(match),
            team_start=np.cumsum([0, *sizes], dtype=np.int64),
            travel=np.stack([travel_table(board.width, costs, step) for step in gaits]),
        )

    def _blast_table(self, match: Match) -> Array:
        table = np.full((len(match.units), self.board.width + self.board.height), NONE, np.int32)
        for powers, unit in zip(table, match.units, strict=True):
            for name in unit.abilities:
                ability = self.scenario.catalog.abilities[name]
                if ability.effect == "deal_damage":
                    carry = ability.radius + (0 if ability.target == "self" else ability.range)
                    powers[: carry + 1] = np.maximum(powers[: carry + 1], ability.value)
        return table

    def _number(self, tile: Tile) -> int:
        return tile[1] * self.board.width + tile[0]

    def state(self, match: Match) -> State:
        """A match of this scenario as arrays, with its count of actions at 0."""
        teams = self.scenario.team_ids
        occupant = np.full(len(self.arena.tiles), NONE, np.int32)
        units, slot = [], 0
        for index, unit in enumerate(match.units):
            shared = (getattr(unit, name) for name in layout.UNIT_FIELDS)
            tile, end = self._number(unit.at), slot + len(unit.abilities)
            units.append(
                (*shared, teams.index(unit.team), tile, slot, end, self._gait_of_unit[index])
            )
            slot = end
            if unit.is_alive:
                occupant[tile] = index
        status = (
            teams.index(match.first),
            teams.index(match.active_team),
            match.round,
            NONE if match.winner is None else teams.index(match.winner),
            NONE if match.reason is None else layout.REASONS.index(match.reason),
            0,
            [match.objective_tally[team] for team in teams],
        )
        return State(
            np.array([status], layout.STATUS_RECORD), np.array(units, layout.UNIT_RECORD), occupant
        )

    def action(self, match: Match, packed: int) -> Action:
        """What a packed action means at this point of a match."""
        kind, index, slot, number = unpack_action(int(packed))
        unit, (y, x) = match.units[index].id, divmod(number, self.board.width)
        if kind == layout.MOVE:
            return Move(unit, (x, y))
        if kind == layout.USE:
            return Use(unit, self.ability_ids[slot], (x, y))
        if kind == layout.ATTACK:
            target = match.unit_at((x, y))
            assert target is not None, "the kernel attacked an empty tile"
            return Attack(unit, target.id)
        return End()
