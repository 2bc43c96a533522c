"""What a card or the enemy's action does to two fighters, asked of the rules and remembered."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules import effects, turns
from battleforge.cards.rules.match import Fight, Numbers
from battleforge.cards.rules.rulebook import EffectRule
from battleforge.cards.rules.table import Act, Table

CACHE_SIZE = 50_000  # a solver meets the same few positions again and again


@dataclass(frozen=True, eq=False, slots=True)  # hashed by identity, which is quick
class Move:
    opening: Fight
    user: int  # its place
    effects: tuple[EffectRule, ...]  # but for the draws
    draws: int  # no effect depends on the piles, so they can all be made afterwards
    cost: int = 0
    is_discarded: bool = True


class Outcome(NamedTuple):
    user: Numbers
    opponent: Numbers
    draws: int


class Matchup:
    """The hero and the enemy of an encounter that `solve` can take."""

    def __init__(self, design: Encounter) -> None:
        book, self._opening = design._rulebook, design.start()
        self._enemy = book.enemies[design._group[0]]
        self.hero = Numbers(book.hero["health"])
        self.enemy = Numbers(self._enemy.enemy.health_range[0])
        self.energy, self.hand_size, self.deck = book.energy, book.rules.hand_size, book.deck
        self.cards = {
            key: self._move(0, rule.effects, int(rule.card.cost), rule.goes_to == "discard")
            for key, rule in book.cards.items()
            if key in self.deck
        }
        self.actions = [self._move(1, each) for each in self._enemy.actions]

    def _move(
        self, user: int, rules: tuple[EffectRule, ...], cost: int = 0, is_discarded: bool = True
    ) -> Move:
        draws = sum(int(each.effect.amount) for each in rules if each.effect.type == "draw")
        others = tuple(each for each in rules if each.effect.type != "draw")
        return Move(self._opening, user, others, draws, cost, is_discarded)

    def step(self, round_number: int) -> int:
        """How far along its track the enemy is in a round; always 0 if it has none."""
        return 0 if self._enemy.by_face else self._enemy.on_track(round_number - 1)

    def intent(self, step: int, face: int) -> int:
        """The position of the enemy's action."""
        return self._enemy.by_face[face - 1] if self._enemy.by_face else step


@lru_cache(maxsize=CACHE_SIZE)
def resolve(move: Move, user: Numbers, opponent: Numbers) -> Outcome:
    table = Table(move.opening)
    pair = table.fighters[move.user], table.fighters[1 - move.user]
    for entry, numbers in zip(pair, (user, opponent), strict=True):
        entry |= numbers._asdict()
    turns.carry_out(table, effects.resolve(table, move.effects, Act(move.user, 1 - move.user)))
    after = (Numbers._make(entry[key] for key in Numbers._fields) for entry in pair)
    return Outcome(next(after), next(after), move.draws)


def enemy_turn(action: Move, hero: Numbers, enemy: Numbers) -> Outcome:
    return resolve(action, unblocked(enemy), hero)


def unblocked(fighter: Numbers) -> Numbers:
    return fighter._replace(block=0) if fighter.block else fighter
