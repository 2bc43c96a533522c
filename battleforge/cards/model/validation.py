"""The rules that an encounter must keep to be playable."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from battleforge.cards.model.effect_checks import effect_violations
from battleforge.cards.model.encounter import FIGHTER_NUMBERS, Encounter
from battleforge.cards.model.entries import FACES, KIND_OF, Enemy, Hero, Rules, StatKind
from battleforge.cards.model.limits import MAX_DECK, MAX_ENEMIES, MAX_NUMBER, MAX_ROUNDS
from battleforge.core.errors import Violation
from battleforge.core.model.checks import Violations, fault_at, known, repeated, within
from battleforge.core.model.own_stats import own_numbers
from battleforge.core.model.targets import target_violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed
from battleforge.formulas.documents import stat_violations, table_violations


@supplies(Encounter._find_violations)
def encounter_violations(encounter: Encounter) -> Violations:
    yield from known("hero", encounter.hero, encounter.heroes, "hero")
    yield from group_violations("enemy", encounter._group, encounter)
    yield from within("max_rounds", encounter.max_rounds, 1, MAX_ROUNDS)
    yield from target_violations(encounter.targets, encounter.metrics)
    yield from _rules(encounter)
    for name, card in encounter.cards.items():
        yield from _number(f"cards.{name}.cost", card.cost)
        yield from known(f"cards.{name}.upgrade", card.upgrade, encounter.cards, "card")
    for name, hero in encounter.heroes.items():
        yield from _hero(f"heroes.{name}", hero, encounter)
    for name, enemy in encounter.enemies.items():
        yield from _health(f"enemies.{name}.health", *enemy.health_range)
        yield from _pattern(f"enemies.{name}", enemy)
    for owner, effects in encounter._effect_lists():
        yield from effect_violations(owner, effects, encounter)
    yield from _own_rules(encounter)


def group_violations(path: str, group: Sequence[str], encounter: Encounter) -> Violations:
    for enemy in dict.fromkeys(group):
        yield from known(path, enemy, encounter.enemies, "enemy")
    if not 1 <= len(group) <= MAX_ENEMIES:
        problem = f"has {len(group)} enemies. Give it from 1 to {MAX_ENEMIES}."
        yield fault_at("out_of_range", path, problem, value=len(group))


def relic_violations(path: str, relics: Sequence[str], encounter: Encounter) -> Violations:
    for relic in dict.fromkeys(relics):
        yield from known(path, relic, encounter.relics, "relic")
    for relic in repeated(relics):
        yield fault_at("duplicate_entry", path, f"has {relic!r} twice. Remove one.")


def _number(path: str, written: int | str | None) -> Violations:
    if isinstance(written, int):
        yield from within(path, written, 0, MAX_NUMBER)


def _rules(encounter: Encounter) -> Violations:
    rules = encounter.rules
    yield from within("rules.hand_size", rules.hand_size, 1, MAX_DECK)
    yield from within("rules.hand_limit", rules.hand_limit, 1, MAX_DECK)
    for cap in (key for key in Rules.model_fields if key.endswith("_cap")):
        yield from _number(f"rules.{cap}", getattr(rules, cap))
    for stat in rules.lasting:
        advice = "Declare it under [stats.fighter]."
        if stat in FIGHTER_NUMBERS:
            advice = (
                "Of the built-in stats only health lasts. A fight_start trigger can restore one."
            )
        yield from known("rules.lasting", stat, encounter._declared("fighter"), "own stat", advice)


def _own_rules(encounter: Encounter) -> Violations:
    for kind in get_args(StatKind):
        declared = getattr(encounter.stats, kind)
        yield from stat_violations(kind, declared, encounter._reserved_stats(kind))
    for table in KIND_OF:
        for name, entry in getattr(encounter, table).items():
            yield from own_numbers(f"{table}.{name}", entry)
    for key in ("hit", "block", "keep_block"):
        if isinstance(number := getattr(encounter.combat, key), int):
            yield from _number(f"combat.{key}", number)
    yield from table_violations(encounter._programs)
    yield from encounter._programs.violations


def _hero(path: str, hero: Hero, encounter: Encounter) -> Violations:
    yield from within(f"{path}.health", hero.health, 1, MAX_NUMBER)
    yield from _number(f"{path}.energy", hero.energy)
    yield from relic_violations(f"{path}.relics", hero.relics, encounter)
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


def _health(path: str, lowest: int, highest: int) -> Violations:
    for end in dict.fromkeys((lowest, highest)):
        yield from within(path, end, 1, MAX_NUMBER)
    if lowest > highest:
        problem = f"is [{lowest}, {highest}]. Put the lower number first."
        yield fault_at("inverted_bounds", path, problem)


def _pattern(path: str, enemy: Enemy) -> Violations:
    def mismatch(key: str, problem: str) -> Violation:
        return fault_at("pattern_mismatch", f"{path}.{key}", problem)

    count, pattern = len(enemy.actions), enemy.pattern
    if count == 0:
        yield mismatch("actions", "is empty. Add an action.")
        return
    if pattern == "single" and count > 1:
        problem = f"has {counted(count, 'action')}, but the pattern is single."
        yield mismatch("actions", f"{problem} Keep one, or choose another pattern.")
    if pattern != "track" and enemy.loop_to is not None:
        yield mismatch("loop_to", "is set, but only a track loops. Remove it.")
    elif enemy.loop_to is not None and not 0 <= enemy.loop_to < count:
        yield mismatch("loop_to", f"is {enemy.loop_to}. Give a position from 0 to {count - 1}.")
    for position, action in enumerate(enemy.actions):
        at = f"actions.{position}"
        for key, is_given, owner, advice in (
            ("rolls", bool(action.rolls), "die", "Give the faces that lead to it, as in [1, 2]."),
            ("weight", action.weight is not None, "weighted", "Give a number or a formula."),
        ):
            if is_given and pattern != owner:
                yield mismatch(f"{at}.{key}", f"is set, but the pattern is {pattern}. Remove it.")
            elif pattern == owner and not is_given:
                yield mismatch(f"{at}.{key}", f"is missing. {advice}")
        if pattern == "weighted" and action.id is None:
            yield mismatch(f"{at}.id", 'is missing. Give a word, such as "bite".')
        yield from _number(f"{path}.{at}.weight", action.weight)
    for twice in repeated(action.id for action in enemy.actions if action.id):
        yield fault_at("duplicate_entry", f"{path}.actions", f"has {twice!r} twice. Rename one.")
    if pattern == "die" and (faults := _die_faults(enemy)):
        yield mismatch("actions", f"must hold each face from 1 to 6 once, but {faults}.")


def _die_faults(enemy: Enemy) -> str:
    rolls = Counter(roll for action in enemy.actions for roll in action.rolls or ())
    faults = {
        "lacks": [face for face in FACES if face not in rolls],
        "repeats": [face for face in FACES if rolls[face] > 1],
        "holds": [roll for roll in rolls if roll not in FACES],
    }
    return ", and ".join(f"{verb} {listed(faces)}" for verb, faces in faults.items() if faces)
