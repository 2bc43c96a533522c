"""Warnings: what an encounter allows, but can never happen or be used."""

from collections.abc import Sequence

from battleforge.cards.model.encounter import Effect, Encounter, Enemy, Hero, Rules
from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.model.targets import target_warnings
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted


@supplies(Encounter._find_warnings)
def encounter_warnings(encounter: Encounter) -> Violations:
    ceilings = {}
    if fighter := encounter.heroes.get(encounter.hero):
        ceilings["health_left"] = fighter.health, f"the hero begins with {fighter.health} health"
    targets, teams = encounter.targets, encounter.team_ids
    yield from target_warnings(targets, teams, encounter.max_rounds, **ceilings)
    for name, card in encounter.cards.items():
        yield from _effects(f"cards.{name}", card.effects, encounter.rules, "hero")
    for name, hero in encounter.heroes.items():
        yield from _hero(name, hero, encounter)
    for name, enemy in encounter.enemies.items():
        yield from _enemy(f"enemies.{name}", enemy, encounter)
    for table in ("cards", "heroes", "enemies"):
        yield from lookalikes(table, getattr(encounter, table))


def _effects(owner: str, effects: Sequence[Effect], rules: Rules, side: str) -> Violations:
    for position, effect in enumerate(effects):
        path = f"{owner}.effects.{position}"
        cap = f"{side}_block_cap" if effect.type == "block" else f"{effect.type}_cap"
        if effect.value == 0 and effect.type != "hit":  # Strength adds to a hit
            problem = f"is 0, so this {effect.type} does nothing. Raise it, or remove the effect."
            yield fault_at("no_effect", f"{path}.value", problem)
        elif getattr(rules, cap, None) == 0:
            problem = (
                f"gives {effect.type}, but rules.{cap} is 0. Raise that, or remove the effect."
            )
            yield fault_at("no_effect", path, problem)


def _can_harm(effects: Sequence[Effect]) -> bool:
    gains_strength = any(each.type == "strength" and each.value for each in effects)
    return any(
        (each.type in ("hit", "lose_hp") and each.value) or (each.type == "hit" and gains_strength)
        for each in effects
    )


def _hero(name: str, hero: Hero, encounter: Encounter) -> Violations:
    deck = {key: card for key, card in encounter.cards.items() if hero.deck.get(key, 0) > 0}
    for key, card in deck.items():
        # One with no effects is there to clog the hand.
        if card.cost > hero.energy and card.effects:
            problem = (
                f"is {card.cost}, but {name} has {hero.energy} energy, and can never play it. "
                f"Lower it, or raise heroes.{name}.energy."
            )
            yield fault_at("never_used", f"cards.{key}.cost", problem)
    playable = [each for card in deck.values() if card.cost <= hero.energy for each in card.effects]
    if deck and not _can_harm(playable):
        problem = "has no card that can be played and does harm, so it never wins. Add an attack."
        yield fault_at("cannot_win", f"heroes.{name}.deck", problem)


def _enemy(path: str, enemy: Enemy, encounter: Encounter) -> Violations:
    for position, action in enumerate(enemy.actions):
        yield from _effects(f"{path}.actions.{position}", action.effects, encounter.rules, "enemy")
    if enemy.pattern == "track" and len(enemy.actions) > encounter.max_rounds > 0:
        problem = (
            f"is never reached, since a fight ends after {counted(encounter.max_rounds, 'round')}. "
            "Shorten the track, or raise max_rounds."
        )
        yield fault_at("never_used", f"{path}.actions.{encounter.max_rounds}", problem)
    if enemy.actions and not _can_harm([each for a in enemy.actions for each in a.effects]):
        yield fault_at("cannot_win", f"{path}.actions", "do no harm, so it never wins. Add a hit.")
