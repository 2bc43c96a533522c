"""Cards, intents and what they did, in words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from battleforge.cards.model.encounter import HERO, Card, Effect, Enemy
from battleforge.cards.rules.combat import CACHE_SIZE, Fighter, Move, Outcome, enemy_turn, resolve
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.matchup import Matchup
from battleforge.core.text.words import counted, listed

PILE_NAMES = {
    "draw_pile": "Draw pile",
    "discard_pile": "Discard pile",
    "exhaust_pile": "Exhaust pile",
    "powers": "Powers",
}


def effect_text(effect: Effect, by_enemy: bool = False) -> str:
    value = effect.value
    return {
        "hit": f"Deal {value} damage" + (f" {effect.times} times." if effect.times > 1 else "."),
        "block": f"Gain {value} Block.",
        "strength": f"Gain {value} Strength.",
        "vulnerable": f"Apply {value} Vulnerable.",
        "weak": f"Apply {value} Weak.",
        "lose_hp": f"{'Hero' if by_enemy else 'Enemy'} loses {value} health.",
        "draw": f"{'Hero draws' if by_enemy else 'Draw'} {counted(value, 'card')}.",
    }[effect.type]


def card_lines(card: Card) -> list[str]:
    lines = [effect_text(effect) for effect in card.effects] or ["No effect."]
    return [*lines, "Exhaust."] if card.exhaust else lines


def action_text(effects: Iterable[Effect]) -> str:
    return " ".join(effect_text(effect, by_enemy=True) for effect in effects) or "Do nothing."


def when_text(enemy: Enemy, position: int) -> str:
    """When the enemy takes one of its actions."""
    if enemy.pattern == "die":
        return f"Roll {', '.join(map(str, enemy.actions[position].rolls or '?'))}"
    return f"Round {position + 1}" if enemy.pattern == "track" else "Each round"


def track_end_text(enemy: Enemy) -> str:
    if enemy.pattern != "track":
        return ""
    if enemy.loop_to is None:
        return "Then it repeats the last."
    return f"Then it goes on as from round {enemy.loop_to + 1}."


def outcome_text(fight: Fight) -> str:
    matchup = fight.design._matchup
    if fight.winner is None:
        return f"Both still stand after {counted(fight.round, 'round')}."
    name, health = (matchup.hero_name, fight.hero.health)
    if fight.winner != HERO:
        name, health = matchup.enemy_name, fight.enemy.health
    return f"{name} wins in round {fight.round}, with {health} health left."


@lru_cache(maxsize=CACHE_SIZE)
def card_log(matchup: Matchup, card: Move, hero: Fighter, enemy: Fighter, drawn: int) -> str:
    outcome = resolve(card, hero, enemy)
    own = [*_gains(hero, outcome.user), *_draws(drawn)]
    harm = [*_harm(enemy, outcome)]
    return _log_line(card.name, (matchup.enemy_name, harm), (matchup.hero_name, own))


@lru_cache(maxsize=CACHE_SIZE)
def enemy_log(matchup: Matchup, action: Move, hero: Fighter, enemy: Fighter, drawn: int) -> str:
    outcome = enemy_turn(action, hero, enemy)
    own = [*_gains(enemy._replace(block=0), outcome.user)]
    harm = [*_harm(hero, outcome), *_draws(drawn)]
    title = f"{matchup.enemy_name}'s turn"
    return _log_line(title, (matchup.hero_name, harm), (matchup.enemy_name, own))


def _log_line(title: str, *changes: tuple[str, list[str]]) -> str:
    parts = [f"{who} {listed(what)}" for who, what in changes if what]
    return f"{title}: {'; '.join(parts) or 'nothing changes'}."


def _harm(before: Fighter, outcome: Outcome) -> Iterator[str]:
    after = outcome.opponent
    if blocked := before.block - after.block:
        yield f"blocks {blocked}"
    if lost := before.health - after.health:
        yield f"loses {lost} health"
    if after.health == 0:
        yield "is defeated"
        return
    if after.vulnerable > before.vulnerable:
        yield f"now has {after.vulnerable} Vulnerable"
    if after.weak > before.weak:
        yield f"now has {after.weak} Weak"


def _gains(before: Fighter, after: Fighter) -> Iterator[str]:
    if after.block > before.block:
        yield f"gains {after.block - before.block} Block"
    if after.strength > before.strength:
        yield f"gains {after.strength - before.strength} Strength"


def _draws(count: int) -> list[str]:
    return [f"draws {counted(count, 'card')}"] if count else []
