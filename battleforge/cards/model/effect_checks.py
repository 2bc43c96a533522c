"""The rules that an effect must keep: the keys that its type takes, and what they name."""

from battleforge.cards.model.effects import (
    ACT_ONCE,
    MAY_BE_NEGATIVE,
    NEEDED_KEYS,
    Effect,
    as_ids,
    keys_of,
)
from battleforge.cards.model.encounter import FIGHTER_NUMBERS, Encounter
from battleforge.cards.model.limits import MAX_NUMBER, MAX_TIMES
from battleforge.core.model.checks import Violations, fault_at, known, within
from battleforge.core.text.words import listed

_ADVICE = {
    "stat": "Name an own stat of [stats.fighter].",
    "script": 'Write one, such as "unit.strength *= 2".',
    "enemy": "Name the enemy that comes.",
    "card": "Name the new card.",
    **dict.fromkeys(("from", "to"), "Name a pile: hand, draw, discard or exhaust."),
}


def effect_violations(owner: str, effects: tuple[Effect, ...], encounter: Encounter) -> Violations:
    for position, effect in enumerate(effects):
        path = f"{owner}.effects.{position}"
        yield from _keys(path, effect)
        yield from _numbers(path, effect)
        yield from _references(path, effect, encounter)
        if "pick" in keys_of(effect.type):
            yield from _pick(f"{path}.pick", effect, is_of_card=owner.startswith("cards."))


def _keys(path: str, effect: Effect) -> Violations:
    given, taken = effect._by_key(), keys_of(effect.type)
    for key in NEEDED_KEYS.get(effect.type, ()):
        if given[key] in (None, ()):
            yield fault_at("effect_mismatch", f"{path}.{key}", f"is missing. {_ADVICE[key]}")
    for key, value in given.items():
        if value is not None and key not in (*taken, "type", "times", "notes"):
            problem = f"is set, but the type {effect.type} takes only {listed(taken)}. Remove it."
            yield fault_at("effect_mismatch", f"{path}.{key}", problem)


def _numbers(path: str, effect: Effect) -> Violations:
    if isinstance(effect.value, int):
        least = -MAX_NUMBER * (effect.type in MAY_BE_NEGATIVE)
        yield from within(f"{path}.value", effect.value, least, MAX_NUMBER)
    if effect.type in ACT_ONCE and effect.times != 1:
        problem = f"is {effect.times}, but the type {effect.type} acts once. Remove it."
        yield fault_at("out_of_range", f"{path}.times", problem, value=effect.times)
    elif isinstance(effect.times, int):
        yield from within(f"{path}.times", effect.times, 1, MAX_TIMES)


def _references(path: str, effect: Effect, encounter: Encounter) -> Violations:
    yield from known(f"{path}.enemy", effect.enemy, encounter.enemies, "enemy")
    for card in as_ids(effect.card):
        yield from known(f"{path}.card", card, encounter.cards, "card")
    declared = encounter._declared("fighter")
    advice = "Declare it under [stats.fighter]."
    if effect.stat in FIGHTER_NUMBERS:
        advice = "A built-in stat is changed by the effect of its name, or by a script."
    yield from known(f"{path}.stat", effect.stat, declared, "own stat", advice)
    if not isinstance(declared.get(effect.stat or "", 0), int):
        problem = f"is {effect.stat!r}, which holds words. Name a stat that is a number."
        yield fault_at("effect_mismatch", f"{path}.stat", problem)


def _pick(path: str, effect: Effect, is_of_card: bool) -> Violations:
    if effect.picking == "choose" and not is_of_card:
        problem = "is missing" if effect.pick is None else "is choose"
        problem += ", but only a card's own effects let the player choose. Give random, top or all."
        yield fault_at("effect_mismatch", path, problem)
    if effect.picking == "top" and effect.source not in (None, "draw"):
        problem = "is top, but only the draw pile has one. Give choose, random or all."
        yield fault_at("effect_mismatch", path, problem)
