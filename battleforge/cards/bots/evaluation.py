"""How the bots judge a position: as a race, from the averages of the deck and the enemy."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from battleforge.cards.model.encounter import FACES
from battleforge.cards.rules.combat import Fighter, Move
from battleforge.cards.rules.matchup import Matchup

LEAST_DAMAGE = 0.25  # damage a round, so that a side with no attack is slow and not unknown
TOKEN_USE = 0.8  # of tokens, the share that is likely to be put to use
BLOCK_USE = 0.3  # of the block that a side could raise, the share that stops damage
SURVIVAL_WEIGHT = 0.6  # of a round more of life, against a round less to win: block only buys time
MOST_TOKENS_COUNTED = 4
LIMIT_HORIZON = 12  # rounds: a limit further away than this makes no difference


class Rates(NamedTuple):
    """What one side does in an average round."""

    damage: float
    hits: float
    block: float
    strength: float


class Averages(NamedTuple):
    hero: Rates
    enemy: Rates
    card_cost: float
    card_damage: float
    is_weak_permanent: bool


@lru_cache(maxsize=64)
def averages_of(matchup: Matchup) -> Averages:
    deck = [matchup.cards[card] for card in matchup.deck]
    cost = sum(card.cost for card in deck) / len(deck)
    plays = min(matchup.hand_size, len(deck), matchup.energy / cost if cost else math.inf)
    actions = [matchup.actions[matchup.intent(matchup.step(face), face)] for face in FACES]
    is_per_hit = deck[0].rules.tokens == "per_hit"
    hero, enemy = _rates(deck, plays), _rates(actions, 1)
    return Averages(hero, enemy, cost, _rates(deck, 1).damage, is_per_hit)


def _rates(moves: Sequence[Move], each_round: float) -> Rates:
    effects = [effect for move in moves for effect in move.effects]
    damage = sum(e.value * e.times for e in effects if e.type in ("hit", "lose_hp"))
    hits = sum(e.times for e in effects if e.type == "hit")
    block = sum(e.value for e in effects if e.type == "block")
    lasting = (e for move in moves if move.goes_to == "discard_pile" for e in move.effects)
    strength = sum(e.value for e in lasting if e.type == "strength")
    return Rates(*(total * each_round / len(moves) for total in (damage, hits, block, strength)))


def advantage(
    averages: Averages, hero: Fighter, enemy: Fighter, rounds_left: int, credit: float = 0
) -> float:
    """Between rounds: the higher, the better the hero stands. `credit` is damage still to come."""
    enemy_health = enemy.health + TOKEN_USE * enemy.block - credit
    to_win = _rounds_to_defeat(averages, hero, averages.hero, enemy, averages.enemy, enemy_health)
    to_lose = _rounds_to_defeat(averages, enemy, averages.enemy, hero, averages.hero, hero.health)
    if rounds_left < LIMIT_HORIZON:
        to_lose = 1 / math.hypot(1 / to_lose, 1 / (rounds_left + 0.25))
    return SURVIVAL_WEIGHT * math.log(to_lose) - math.log(to_win)


def _rounds_to_defeat(
    averages: Averages, attacker: Fighter, own: Rates, target: Fighter, other: Rates, health: float
) -> float:
    damage = own.damage + attacker.strength * own.hits
    if own.hits:
        health -= (
            TOKEN_USE * min(target.vulnerable, MOST_TOKENS_COUNTED) * damage / max(own.hits, 1)
        )
    if not averages.is_weak_permanent:
        health += TOKEN_USE * min(attacker.weak, MOST_TOKENS_COUNTED)
    elif attacker.weak:
        damage -= own.hits
    # Tokens and cards to come never quite finish the job, and more health is always better.
    health = max(health, 0.25) + 0.1 * target.health
    damage = LEAST_DAMAGE + max(0, damage - BLOCK_USE * other.block)
    growth = own.strength * own.hits  # the damage rises by this much in each round
    return 2 * health / (damage + math.sqrt(damage**2 + 2 * growth * health))
