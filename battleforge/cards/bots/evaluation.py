"""How the bots judge a position: as a race, from the averages of the deck and the enemy."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from battleforge.cards.model.encounter import FACES
from battleforge.cards.rules.combat import Deed, Fighter
from battleforge.cards.rules.matchup import Kit

LEAST_PACE = 0.25  # damage a round, so that a side with no attack is slow and not unknown
TOKEN_USE = 0.8  # of tokens, the share that is likely to be put to use
BLOCK_USE = 0.3  # of the block that a side could raise, the share that stops damage
CAUTION = 0.6  # a round more of life, against a round less to win: block only ever buys time
MOST_TOKENS_COUNTED = 4
FAR_OFF = 12  # rounds: a limit further away than this makes no difference


class Pace(NamedTuple):
    """What one side does in an average round."""

    damage: float
    hits: float
    block: float
    strength: float


class Outlook(NamedTuple):
    hero: Pace
    enemy: Pace
    card_cost: float
    card_damage: float
    is_weak_for_good: bool


@lru_cache(maxsize=64)
def outlook(kit: Kit) -> Outlook:
    deck = [kit.cards[card] for card in kit.deck]
    cost = sum(card.cost for card in deck) / len(deck)
    plays = min(kit.hand_size, len(deck), kit.energy / cost if cost else math.inf)
    actions = [kit.actions[kit.intent(kit.step(face), face)] for face in FACES]
    is_per_hit = deck[0].rules.tokens == "per_hit"
    return Outlook(_pace(deck, plays), _pace(actions, 1), cost, _pace(deck, 1).damage, is_per_hit)


def _pace(deeds: Sequence[Deed], each_round: float) -> Pace:
    effects = [effect for deed in deeds for effect in deed.effects]
    damage = sum(e.value * e.times for e in effects if e.type in ("hit", "lose_hp"))
    hits = sum(e.times for e in effects if e.type == "hit")
    block = sum(e.value for e in effects if e.type == "block")
    lasting = (e for deed in deeds if deed.goes_to == "discard_pile" for e in deed.effects)
    strength = sum(e.value for e in lasting if e.type == "strength")
    return Pace(*(total * each_round / len(deeds) for total in (damage, hits, block, strength)))


def lead(
    view: Outlook, hero: Fighter, enemy: Fighter, rounds_left: int, credit: float = 0
) -> float:
    """Between rounds: the higher, the better the hero stands. `credit` is damage still to come."""
    enemy_health = enemy.health + TOKEN_USE * enemy.block - credit
    to_win = _rounds_to_defeat(view, hero, view.hero, enemy, view.enemy, enemy_health)
    to_lose = _rounds_to_defeat(view, enemy, view.enemy, hero, view.hero, hero.health)
    if rounds_left < FAR_OFF:
        to_lose = 1 / math.hypot(1 / to_lose, 1 / (rounds_left + 0.25))
    return CAUTION * math.log(to_lose) - math.log(to_win)


def _rounds_to_defeat(
    view: Outlook, attacker: Fighter, pace: Pace, target: Fighter, guard: Pace, health: float
) -> float:
    damage = pace.damage + attacker.strength * pace.hits
    if pace.hits:
        health -= (
            TOKEN_USE * min(target.vulnerable, MOST_TOKENS_COUNTED) * damage / max(pace.hits, 1)
        )
    if not view.is_weak_for_good:
        health += TOKEN_USE * min(attacker.weak, MOST_TOKENS_COUNTED)
    elif attacker.weak:
        damage -= pace.hits
    # Tokens and cards to come never quite finish the job, and more health is always better.
    health = max(health, 0.25) + 0.1 * target.health
    damage = LEAST_PACE + max(0, damage - BLOCK_USE * guard.block)
    growth = pace.strength * pace.hits  # the damage rises by this much in each round
    return 2 * health / (damage + math.sqrt(damage**2 + 2 * growth * health))
