"""The ways that a hand can be played before any new card is seen."""

from collections.abc import Iterator
from operator import ge
from typing import NamedTuple

from battleforge.cards.exact.moves import Matchup, resolve
from battleforge.cards.model.limits import MAX_PLAYS
from battleforge.cards.rules.match import Numbers
from battleforge.cards.rules.rulebook import Pile, without


class Turn(NamedTuple):
    """What the hero has, part of the way through a turn."""

    hero: Numbers
    enemy: Numbers
    hand: Pile
    energy: int
    played: int


def plays(matchup: Matchup, turn: Turn) -> Iterator[tuple[str, Turn, int]]:
    """Each card that can be played, the turn after it, and how many cards it would draw."""
    hero, enemy, hand, energy, played = turn
    for card_id in dict.fromkeys(hand) if played < MAX_PLAYS else ():
        if (card := matchup.cards[card_id]).cost <= energy:
            user, opponent, draws = resolve(card, hero, enemy)
            rest = without(hand, card_id)
            yield card_id, Turn(user, opponent, rest, energy - card.cost, played + 1), draws


def is_no_worse(one: tuple[Numbers, Numbers], other: tuple[Numbers, Numbers]) -> bool:
    """Whether a hero and enemy stand at least as well for the hero in every way.

    Every effect keeps that order, so with the same piles the other can never do better.
    """
    return all(map(ge, _advantages(*one), _advantages(*other)))


def _advantages(hero: Numbers, enemy: Numbers) -> tuple[int, ...]:
    good, bad = (*hero[:3], *enemy[3:]), (*hero[3:], *enemy[:3])
    return *good, *(-number for number in bad)
