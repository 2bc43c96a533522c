"""Cards, intents and what they did, in words."""

from collections.abc import Iterable

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.encounter import HERO
from battleforge.cards.model.entries import Card, Enemy
from battleforge.cards.rules.match import Fight
from battleforge.core.text.words import counted

PILE_NAMES = {
    "draw_pile": "Draw pile",
    "discard_pile": "Discard pile",
    "exhaust_pile": "Exhaust pile",
    "powers": "Powers",
}


def effect_text(effect: Effect, by_enemy: bool = False) -> str:
    value = effect.amount
    return {
        "hit": f"Deal {value} damage" + (f" {effect.times} times." if effect.times != 1 else "."),
        "block": f"Gain {value} Block.",
        "strength": f"Gain {value} Strength.",
        "vulnerable": f"Apply {value} Vulnerable.",
        "weak": f"Apply {value} Weak.",
        "lose_hp": f"{'Hero' if by_enemy else 'Enemy'} loses {value} health.",
        "draw": f"{'Hero draws' if by_enemy else 'Draw'} {value} card{'s' * (value != 1)}.",
    }.get(effect.type, f"{effect.type} {value}.")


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
    if fight.winner is None:
        return f"Both still stand after {counted(fight.round, 'round')}."
    name, health = (fight.hero.name, fight.hero.health)
    if fight.winner != HERO:
        name, health = fight.enemy.name, fight.enemy.health
    return f"{name} wins in round {fight.round}, with {health} health left."
