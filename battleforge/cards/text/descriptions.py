"""Cards, relics, triggers and enemies' actions in words, as the file gives them.

They need no valid design. Given the `design`, they call other cards and enemies by their names.
"""

from collections.abc import Iterable

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.entries import ALL_ENERGY, Card, Enemy, Moment, Trigger
from battleforge.cards.model.limits import MAX_TRIGGER_RUNS
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.narration import fighter_names
from battleforge.cards.text.readings import IT, YOU, Reader, does, on_one_line, whose
from battleforge.cards.text.sentences import effect_text, lower_first
from battleforge.core.text.words import counted, listed

TIMES = "\N{MULTIPLICATION SIGN}"
PILE_NAMES = {
    "draw_pile": "Draw pile",
    "discard_pile": "Discard pile",
    "exhaust_pile": "Exhaust pile",
    "powers": "Powers",
    "deck": "Deck",
}
KEYWORDS = {
    "innate": "it starts on top of the draw pile",
    "retain": "it stays in your hand when the turn ends",
    "fleeting": "it is exhausted if it is in your hand when the turn ends",
    "exhaust": "once played, it leaves the fight",
}
_MOMENTS: dict[Moment, str] = {
    "fight_start": "At the start of a fight",
    "fight_end": "When you win a fight",
    "turn_start": "At the start of {whose} turn",
    "turn_end": "At the end of {whose} turn",
    "round_end": "At the end of a round",
    "play": "When you play a card",
    "draw": "When you draw a card",
    "exhaust": "When a card is exhausted",
    "discard": "When an effect discards a card",
    "shuffle": "When the draw pile is refilled",
    "harm": "When {are} about to lose health",
    "afflict": "When {are} about to be given a status",
    "hit": "When {are} hit",
    "block": "When {whose} Block rises",
    "defeat": "When {are} defeated",
}


def card_reader(card: Card, design: Encounter | None) -> Reader:
    return Reader(design, is_x=card.takes_all_energy)


def enemy_reader(design: Encounter | None) -> Reader:
    return Reader(design, IT, YOU)


def card_lines(card: Card, design: Encounter | None = None) -> list[str]:
    """The designer's own text, or else a sentence for each effect and keyword."""
    if card.text:
        return [card.text]
    reader = card_reader(card, design)
    return around_effects(card, reader, [effect_text(each, reader) for each in card.effects])


def around_effects(card: Card, reader: Reader, effects: list[str]) -> list[str]:
    """With what the card says of its cost, of when it can be played, and of where it goes."""
    lines = []
    if cost_text(card) == "?":
        lines.append(f"Costs {reader.amount(card.cost).of('energy')}.")
    if is_unplayable(card):
        lines.append("Unplayable.")
    elif card.playable is not None and on_one_line(card.playable).lower() not in ("true", "1"):
        lines.append(f"Play only if {reader.condition(card.playable)}.")
    lines += effects or ["No effect."] * (not is_unplayable(card))
    keywords = " ".join(f"{key.capitalize()}." for key in KEYWORDS if getattr(card, key))
    return [*lines, keywords] if keywords else lines


def is_unplayable(card: Card) -> bool:
    return card.playable is not None and on_one_line(card.playable).lower() in ("false", "0")


def cost_text(card: Card) -> str:
    """A number or X, or `?` for a formula, which the card's lines then give."""
    cost = on_one_line(card.cost)
    return ALL_ENERGY if card.takes_all_energy else cost if cost.lstrip("-").isdecimal() else "?"


def action_text(effects: Iterable[Effect], design: Encounter | None = None) -> str:
    """Of an enemy."""
    return " ".join(effect_text(each, enemy_reader(design)) for each in effects) or "Do nothing."


def relic_text(relic: Trigger, design: Encounter | None = None) -> str:
    return trigger_text(relic, design, YOU)


def trigger_text(
    trigger: Trigger, design: Encounter | None = None, unit: str = IT, about: str = ""
) -> str:
    """As it runs for `unit`. In the help `about` a status, having that goes without saying."""
    if trigger.text:
        return trigger.text
    when = "" if trigger.when is None else on_one_line(trigger.when)
    unit = YOU if when == "unit.is_hero" or trigger.on == "fight_end" else unit
    target = "the first enemy" if unit == YOU else YOU if about else "its foe"
    reader = Reader(design, unit, "the attacker" if trigger.on == "hit" else target)
    opening = _MOMENTS[trigger.on].format(whose=whose(unit), are=does(unit, "are"))
    if trigger.when is not None and when not in ("unit.is_hero", f"unit.{about}"):
        opening += f", if {reader.condition(trigger.when)}"
    # Nobody chooses a trigger's target, so the text must say who it is.
    effects = (each.model_copy(update={"affects": each.reaches}) for each in trigger.effects)
    words = " ".join(effect_text(each, reader, about=about) for each in effects)
    return f"{opening}: {lower_first(words) or 'nothing happens.'}"


def when_text(enemy: Enemy, position: int) -> str:
    """When the enemy takes one of its actions."""
    action = enemy.actions[position]
    if enemy.pattern == "weighted":
        weights = [1 if each.weight is None else each.weight for each in enemy.actions]
        numbers = [max(0, each) for each in weights if isinstance(each, int)]
        if len(numbers) < len(weights) or not sum(numbers):
            return action.id or "Sometimes"
        return f"{numbers[position] / sum(numbers):.0%} of rounds"
    if enemy.pattern == "die":
        return f"Roll {', '.join(map(str, action.rolls or '?'))}"
    return f"Round {position + 1}" if enemy.pattern == "track" else "Each round"


def track_end_text(enemy: Enemy) -> str:
    if enemy.pattern != "track":
        return ""
    if enemy.loop_to is None:
        return "Then it repeats the last."
    return f"Then it goes on as from round {enemy.loop_to + 1}."


def names_in(fight: Fight) -> list[str]:
    """By place, as the log calls them."""
    return fighter_names(fight.design, [*map(dict, fight._fighters)])


def outcome_text(fight: Fight) -> str:
    if fight.reason == "trigger_limit":
        return f"Triggers ran {MAX_TRIGGER_RUNS:,} times in one action, so the fight was stopped."
    if fight.winner is None:
        both = "Both" if len(fight.enemies) == 1 else "Both sides"
        return f"{both} still stand after {counted(fight.round, 'round')}."
    names = names_in(fight)
    standing = [fight.hero] if fight.winner == HERO else [e for e in fight.enemies if e.health]
    if not standing:
        return f"Both sides fall in round {fight.round}, which is a defeat."
    who = listed(names[each.place] for each in standing)
    verb, health = "wins" if len(standing) == 1 else "win", sum(e.health for e in standing)
    return f"{who} {verb} in round {fight.round}, with {health} health left."


def choice_text(fight: Fight) -> str:
    """What the card that waits asks for."""
    assert fight.choice is not None
    card, left = fight.design._rulebook.cards[fight.choice.card], fight.choice.left
    still = {"value": min(left, len(fight.choice.among)), "when": None}
    effect = card.card.effects[fight.choice.effect].model_copy(update=still)
    return f"{card.name}: {lower_first(effect_text(effect, Reader(fight.design)))}"
