"""What one unit can do at one moment. Each answer is kept, since every hover asks again."""

from functools import cached_property
from itertools import islice
from typing import NamedTuple

from battleforge.tactics.grid.board import Route, Tile
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.odds.foresight import after_travel, free_strikes
from battleforge.tactics.rules.actions import Action, Attack, Move
from battleforge.tactics.rules.legality import attacks_in_reach, unit_actions
from battleforge.tactics.rules.match import Match, Odds
from battleforge.tactics.rules.movement import controlled_tiles, routes, stopped_path
from battleforge.tactics.rules.resolving.exchange import sides_of, weapons_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.tactics.rules.units import Unit

MOST_TILES_WEIGHED = 4  # for one weapon, since each takes its own odds

Plan = tuple[Action, ...]  # one legal action, or a move or charge and then an attack


class Approach(NamedTuple):
    """A way to make an attack under a designer's own combat."""

    move: Move | None
    attack: Attack
    start: Match  # as the attack begins
    odds: Odds

    @property
    def plan(self) -> Plan:
        return (self.move, self.attack) if self.move else (self.attack,)

    @property
    def worth(self) -> float:
        """A defeat counts as much again as all of a unit's health."""
        own, other = map(self.start.unit, (self.attack.unit, self.attack.target))
        trade = self.odds.dealt / other.max_health - self.odds.taken / own.max_health
        return round(trade + self.odds.kill - self.odds.death, 9)


class Choices:
    def __init__(self, match: Match, unit: Unit) -> None:
        self.match, self.unit = match, unit
        self._approaches: dict[Attack, Approach | None] = {}

    @cached_property
    def legal(self) -> list[Action]:
        return unit_actions(self.match, self.unit)

    @property
    def can_move(self) -> bool:
        return any(isinstance(action, Move) for action in self.legal)

    @cached_property
    def routes(self) -> dict[Tile, Route]:
        return routes(self.match, self.unit)

    @cached_property
    def controlled(self) -> dict[Tile, list[Unit]]:
        """The tiles that would end its move, with the enemies that end it."""
        return controlled_tiles(self.match, self.unit)

    def stopped_path(self, tile: Tile) -> list[Tile]:
        """Towards a tile that only a zone of control keeps it from, as far as it would get."""
        if not self.controlled or tile in self.routes or not self.can_move:
            return []
        return stopped_path(self.match, self.unit, tile)

    @cached_property
    def free_strikes(self) -> dict[Move, list[Roles]]:
        """Those that each legal move would draw, with the cheapest move first."""
        moves = (action for action in self.legal if isinstance(action, Move))
        in_order = sorted(moves, key=lambda move: self.routes[move.to].cost)
        return {move: free_strikes(self.match, move) for move in in_order}

    @cached_property
    def moves_into_reach(self) -> dict[Attack, dict[Move, Match]]:
        """For each attack that could follow a move: those moves, and what each leads to."""
        found: dict[Attack, dict[Move, Match]] = {}
        can_follow = self.unit.actions_left > 1 and not self.unit.has_attacked
        for move in self.free_strikes if can_follow else ():
            after = after_travel(self.match, move)
            if (mover := after.unit(move.unit)).is_alive:
                for attack in attacks_in_reach(after, mover):
                    found.setdefault(attack, {})[move] = after
        return found

    def attacks_on(self, enemy: Unit) -> list[Attack]:
        """One for each weapon, whether or not it reaches."""
        return [Attack(self.unit.id, enemy.id, weapon) for weapon in weapons_of(self.unit)]

    def approach(self, attack: Attack) -> Approach | None:
        """From where the unit stands if that reaches, or else from the best tile that does."""
        if attack not in self._approaches:
            if attack in self.legal:
                found = Approach(None, attack, self.match, odds_of(self.match, attack))
                self._approaches[attack] = found
            else:
                self._approaches[attack] = self._best_tile(attack)
        return self._approaches[attack]

    def usual_approach(self, enemy: Unit) -> Approach | None:
        """The best of those that need no move, or else of those with the fewest free strikes."""

        def rank(each: Approach) -> tuple[int, float]:
            return -1 - len(self.free_strikes[each.move]) if each.move else 0, each.worth

        return max(filter(None, map(self.approach, self.attacks_on(enemy))), key=rank, default=None)

    def _best_tile(self, attack: Attack) -> Approach | None:
        """Of the tiles with the fewest free strikes, it weighs a few that differ."""
        starts = self.moves_into_reach.get(attack, {})
        fewest = min((len(self.free_strikes[move]) for move in starts), default=0)
        safest = [move for move in starts if len(self.free_strikes[move]) == fewest]
        safest.sort(key=lambda move: len(sides_of(Resolution(starts[move]), attack)))
        kinds: dict[object, Move] = {}
        for move in safest:
            kinds.setdefault(self._situation(move, attack), move)
        weighed = []
        for move in islice(kinds.values(), MOST_TILES_WEIGHED):
            weighed.append(Approach(move, attack, starts[move], odds_of(starts[move], attack)))
            if not weighed[-1].odds.is_exact:  # slow to find, and too rough to compare
                break
        return max(weighed, key=lambda each: each.worth, default=None)

    def _situation(self, move: Move, attack: Attack) -> object:
        """Tiles that share it are likely to give the same odds."""
        others = (each for each in self.match.units if each.is_alive and each.id != move.unit)
        beside = tuple(
            each.id for each in others if self.match.design.board.distance(each.at, move.to) == 1
        )
        gap = self.match.design.board.distance(move.to, self.match.unit(attack.target).at)
        return self.match.design.board.terrain_id(move.to), gap, beside
