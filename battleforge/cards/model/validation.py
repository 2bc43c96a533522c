"""The rules that an encounter must keep to be playable."""

from collections import Counter

from battleforge.cards.model.encounter import FACES, Effect, Encounter, Enemy, Hero, Rules
from battleforge.core.errors import Violation
from battleforge.core.model.checks import Violations, fault_at, known, within
from battleforge.core.model.targets import target_violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed

MAX_NUMBER = 10_000
MAX_ROUNDS = 1_000
MAX_TIMES = 100
MAX_DECK = 200


@supplies(Encounter._find_violations)
def encounter_violations(encounter: Encounter) -> Violations:
    yield from known("hero", encounter.hero, encounter.heroes, "hero")
    yield from known("enemy", encounter.enemy, encounter.enemies, "enemy")
    yield from within("max_rounds", encounter.max_rounds, 1, MAX_ROUNDS)
    yield from target_violations(encounter.targets, encounter.metrics)
    yield from within("rules.hand_size", encounter.rules.hand_size, 1, MAX_DECK)
    for cap in (key for key in Rules.model_fields if key.endswith("_cap")):
        yield from within(f"rules.{cap}", getattr(encounter.rules, cap), 0, MAX_NUMBER)
    for name, card in encounter.cards.items():
        yield from within(f"cards.{name}.cost", card.cost, 0, MAX_NUMBER)
        yield from _effects(f"cards.{name}", card.effects)
    for name, hero in encounter.heroes.items():
        yield from _hero(f"heroes.{name}", hero, encounter)
    for name, enemy in encounter.enemies.items():
        yield from within(f"enemies.{name}.health", enemy.health, 1, MAX_NUMBER)
        yield from _pattern(f"enemies.{name}", enemy)
        for position, action in enumerate(enemy.actions):
            yield from _effects(f"enemies.{name}.actions.{position}", action.effects)


def _effects(owner: str, effects: tuple[Effect, ...]) -> Violations:
    for position, effect in enumerate(effects):
        path = f"{owner}.effects.{position}"
        yield from within(f"{path}.value", effect.value, 0, MAX_NUMBER)
        yield from within(f"{path}.times", effect.times, 1, MAX_TIMES)
        if effect.type != "hit" and effect.times > 1:
            problem = f"is {effect.times}, but only a hit repeats. Raise its value."
            yield fault_at("out_of_range", f"{path}.times", problem, value=effect.times)


def _hero(path: str, hero: Hero, encounter: Encounter) -> Violations:
    yield from within(f"{path}.health", hero.health, 1, MAX_NUMBER)
    yield from within(f"{path}.energy", hero.energy, 0, MAX_NUMBER)
    for card, copies in hero.deck.items():
        yield from known(f"{path}.deck", card, encounter.cards, "card")
        yield from within(f"{path}.deck.{card}", copies, 0, MAX_DECK)
    size = sum(max(0, copies) for copies in hero.deck.values())
    if size == 0:
        yield fault_at(
            "empty_deck", f"{path}.deck", "is empty. Give it at least one copy of a card."
        )
    elif size > MAX_DECK:
        problem = f"has {size:,} cards, but the most is {MAX_DECK}."
        yield fault_at("out_of_range", f"{path}.deck", problem, value=size)


def _pattern(path: str, enemy: Enemy) -> Violations:
    def mismatch(key: str, problem: str) -> Violation:
        return fault_at("pattern_mismatch", f"{path}.{key}", problem)

    count = len(enemy.actions)
    if count == 0:
        yield mismatch("actions", "is empty. Add an action.")
        return
    if enemy.pattern == "single" and count > 1:
        problem = f"has {counted(count, 'action')}, but the pattern is single."
        yield mismatch("actions", f"{problem} Keep one, or make the pattern track or die.")
    if enemy.pattern != "track" and enemy.loop_to is not None:
        yield mismatch("loop_to", "is set, but only a track loops. Remove it.")
    elif enemy.loop_to is not None and not 0 <= enemy.loop_to < count:
        yield mismatch("loop_to", f"is {enemy.loop_to}. Give a position from 0 to {count - 1}.")
    for position, action in enumerate(enemy.actions):
        key = f"actions.{position}.rolls"
        if enemy.pattern != "die" and action.rolls:
            yield mismatch(key, f"is set, but the pattern is {enemy.pattern}. Remove it.")
        elif enemy.pattern == "die" and not action.rolls:
            yield mismatch(key, "is missing. Give the faces that lead to it, as in [1, 2].")
    if enemy.pattern == "die" and (faults := _die_faults(enemy)):
        yield mismatch("actions", f"must hold each face from 1 to 6 once, but {faults}.")


def _die_faults(enemy: Enemy) -> str:
    rolls = Counter(roll for action in enemy.actions for roll in action.rolls or ())
    faults = {
        "lacks": [face for face in FACES if face not in rolls],
        "repeats": [face for face in FACES if rolls[face] > 1],
        "holds": [roll for roll in rolls if roll not in FACES],
    }
    return ", and ".join(f"{verb} {listed(faces)}" for verb, faces in faults.items() if faces)
