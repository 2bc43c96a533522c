"""What effects do to the two fighters. The rules, the bots and the solver all ask here."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, assert_never

from battleforge.cards.model.encounter import Effect, Rules

CACHE_SIZE = 50_000  # a run meets the same few positions again and again


class Fighter(NamedTuple):
    health: int
    block: int = 0
    strength: int = 0
    vulnerable: int = 0
    weak: int = 0


@dataclass(frozen=True, eq=False, slots=True)  # hashed by identity, which is quick
class Move:
    """A card or an enemy's action, with all that is needed to resolve it."""

    name: str
    effects: tuple[Effect, ...]
    rules: Rules
    block_cap: int
    cost: int = 0
    goes_to: Literal["discard_pile", "exhaust_pile", "powers"] = "discard_pile"


class Outcome(NamedTuple):
    """No effect depends on the piles, so the `draws` can all be made afterwards."""

    user: Fighter
    opponent: Fighter
    draws: int
    damage: int  # of its hits, before block


@lru_cache(maxsize=CACHE_SIZE)
def resolve(move: Move, user: Fighter, opponent: Fighter) -> Outcome:
    rules, draws, damage = move.rules, 0, 0
    for effect in move.effects:
        value = effect.value
        match effect.type:
            case "hit":
                user, opponent, dealt = _attack(effect, user, opponent, rules.tokens == "per_hit")
                damage += dealt
            case "block":
                user = user._replace(block=min(move.block_cap, user.block + value))
            case "strength":
                user = user._replace(strength=min(rules.strength_cap, user.strength + value))
            case "vulnerable":
                tokens = min(rules.vulnerable_cap, opponent.vulnerable + value)
                opponent = opponent._replace(vulnerable=tokens)
            case "weak":
                opponent = opponent._replace(weak=min(rules.weak_cap, opponent.weak + value))
            case "lose_hp":
                opponent = opponent._replace(health=max(0, opponent.health - value))
            case "draw":
                draws += value
            case _:
                assert_never(effect.type)
        if opponent.health == 0:
            break
    return Outcome(user, opponent, draws, damage)


def enemy_turn(action: Move, hero: Fighter, enemy: Fighter) -> Outcome:
    return resolve(action, unblocked(enemy), hero)


def unblocked(fighter: Fighter) -> Fighter:
    return fighter._replace(block=0) if fighter.block else fighter


def hit_damage(power: int, is_weak: bool, is_vulnerable: bool) -> int:
    if is_weak == is_vulnerable:
        return power
    return 2 * power if is_vulnerable else max(0, power - 1)


def _attack(
    effect: Effect, user: Fighter, target: Fighter, wears_per_hit: bool
) -> tuple[Fighter, Fighter, int]:
    health, block, strength, vulnerable, weak = target
    total = 0
    for _ in range(effect.times):
        damage = hit_damage(effect.value + user.strength, user.weak > 0, vulnerable > 0)
        absorbed = min(block, damage)
        block, health, total = block - absorbed, max(0, health - damage + absorbed), total + damage
        if wears_per_hit:
            vulnerable = max(0, vulnerable - 1)
        if health == 0:
            break
    if not wears_per_hit:
        vulnerable, user = max(0, vulnerable - 1), user._replace(weak=max(0, user.weak - 1))
    return user, Fighter(health, block, strength, vulnerable, weak), total
