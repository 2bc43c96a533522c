"""Warnings: what an encounter allows, but can never happen or be used."""

from collections.abc import Iterable

from battleforge.cards.model.effects import ACT_ONCE, Effect
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Enemy, Hero, Rules
from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.model.targets import target_warnings
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed
from battleforge.formulas.documents import two_spellings

# Where these can lead, only playing would tell.
_OPEN_ENDED = ("status", "script", "summon", "add_card", "move_card", "upgrade_card")
_OF_A_CARD = ("play", "draw", "exhaust", "discard")
_FOR_EVERYONE = ("fight_start", "round_end", "shuffle", *_OF_A_CARD)


@supplies(Encounter._find_warnings)
def encounter_warnings(encounter: Encounter) -> Violations:
    ceilings, programs = {}, encounter._programs
    fighter = encounter.heroes.get(encounter.hero)
    if fighter and "full_health" not in programs.sets():
        ceilings["health_left"] = fighter.health, f"the hero begins with {fighter.health} health"
    targets, teams = encounter.targets, encounter.team_ids
    yield from target_warnings(targets, teams, encounter.max_rounds, **ceilings)
    for owner, effects in encounter._effect_lists():
        yield from _effects(owner, effects, encounter.rules)
    for name, hero in encounter.heroes.items():
        yield from _hero(name, hero, encounter)
    for name, enemy in encounter.enemies.items():
        yield from _enemy(f"enemies.{name}", enemy, encounter)
    for table in ("cards", "heroes", "enemies", "triggers", "relics"):
        yield from lookalikes(table, getattr(encounter, table))
    yield from programs.warnings
    if encounter.stats.fighter or encounter.stats.card or encounter.own_tables:
        yield from two_spellings(programs.words)
    if not programs.violations:
        yield from _own_rules(encounter)
        yield from _triggers(encounter)
    if (limit := encounter.rules.hand_limit) and limit < encounter.rules.hand_size:
        problem = f"is {limit}, so no round draws all of rules.hand_size. Raise it, or lower that."
        yield fault_at("never_used", "rules.hand_limit", problem)


def _effects(owner: str, effects: Iterable[Effect], rules: Rules) -> Violations:
    side = {"cards": "hero", "enemies": "enemy"}.get(owner.partition(".")[0])
    for position, effect in enumerate(effects):
        path, is_own = f"{owner}.effects.{position}", effect.reaches == "self"
        cap = f"{side}_block_cap" if effect.type == "block" and is_own else f"{effect.type}_cap"
        if effect.value == 0 and effect.type != "hit":  # Strength adds to a hit
            problem = f"is 0, so this {effect.type} does nothing. Raise it, or remove the effect."
            yield fault_at("no_effect", f"{path}.value", problem)
        elif getattr(rules, cap, None) == 0 and isinstance(effect.value, int) and effect.value > 0:
            problem = (
                f"gives {effect.type}, but rules.{cap} is 0. Raise that, or remove the effect."
            )
            yield fault_at("no_effect", path, problem)
        elif effect.pick == "all" and effect.value is not None:
            problem = "is not used, since pick is all. Remove it, or pick another way."
            yield fault_at("never_used", f"{path}.value", problem)
        elif effect.type == "move_card" and effect.source == effect.to != "draw":
            yield fault_at(
                "no_effect", f"{path}.to", "is the pile that it comes from. Name another."
            )


def _can_harm(effects: list[Effect], encounter: Encounter) -> bool:
    effects = [*effects, *_triggered(encounter)]
    is_raised = encounter.combat.hit is not None or any(
        each.type == "strength" and each.value for each in effects
    )
    return any(
        each.type in _OPEN_ENDED
        or (each.type in ("hit", "lose_hp", "damage") and each.value)
        or (each.type == "hit" and is_raised)
        for each in effects
    )


def _triggered(encounter: Encounter) -> list[Effect]:
    triggers = (*encounter.triggers.values(), *encounter.relics.values())
    return [effect for trigger in triggers for effect in trigger.effects]


def _hero(name: str, hero: Hero, encounter: Encounter) -> Violations:
    deck = {key: card for key, card in encounter.cards.items() if hero.deck.get(key, 0) > 0}
    types = {effect.type for _, effects in encounter._effect_lists() for effect in effects}
    dear = {
        key: card
        for key, card in deck.items()
        if isinstance(card.cost, int) and card.cost > hero.energy and "energy" not in types
    }
    for key, card in dear.items():
        if card.effects:  # one with none is there to clog the hand
            problem = (
                f"is {card.cost}, but {name} has {hero.energy} energy, and can never play it. "
                f"Lower it, or raise heroes.{name}.energy."
            )
            yield fault_at("never_used", f"cards.{key}.cost", problem)
    playable = [each for key, card in deck.items() if key not in dear for each in card.effects]
    if deck and not _can_harm(playable, encounter):
        problem = "has no card that can be played and does harm, so it never wins. Add an attack."
        yield fault_at("cannot_win", f"heroes.{name}.deck", problem)


def _enemy(path: str, enemy: Enemy, encounter: Encounter) -> Violations:
    if enemy.pattern == "track" and len(enemy.actions) > encounter.max_rounds > 0:
        problem = (
            f"is never reached, since a fight ends after {counted(encounter.max_rounds, 'round')}. "
            "Shorten the track, or raise max_rounds."
        )
        yield fault_at("never_used", f"{path}.actions.{encounter.max_rounds}", problem)
    effects = [effect for action in enemy.actions for effect in action.effects]
    has_friends = len(encounter._group) > 1
    if enemy.actions and not has_friends and not _can_harm(effects, encounter):
        yield fault_at("cannot_win", f"{path}.actions", "do no harm, so it never wins. Add a hit.")


def _own_rules(encounter: Encounter) -> Violations:
    programs, lists = encounter._programs, [*encounter._effect_lists()]
    read = programs.reads("fighter")
    given = {effect.stat for _, effects in lists for effect in effects}
    for stat in encounter._declared("fighter"):
        if stat in given and stat not in read:
            problem = f"is given, but no formula reads it. Add a trigger that reads `unit.{stat}`."
            yield fault_at("no_effect", f"stats.fighter.{stat}", problem)
    for token in ("vulnerable", "weak") if encounter.combat.hit is not None else ():
        if token not in read and any(e.type == token for _, effects in lists for e in effects):
            problem = f"never reads {token}, so those tokens do nothing. Use them in the formula."
            yield fault_at("no_effect", "combat.hit", problem)
    for path, program in programs.by_path.items():
        for name in sorted({*program.own_names} & {*programs.words.kinds["fighter"].stats}):
            if name in program.names_read:  # the formulas' own warning has the rest
                problem = f"sets its own `{name}`, and not the stat. Write `unit.{name}`."
                yield fault_at("no_effect", path, problem)


def _triggers(encounter: Encounter) -> Violations:
    for table in ("triggers", "relics"):
        for name, trigger in getattr(encounter, table).items():
            path, on = f"{table}.{name}", trigger.on
            if table == "relics" and on == "defeat":
                problem = (
                    "is defeat, but a relic runs only for the hero, whose fall ends the fight. "
                    "Let it give the hero a stat, and read that in a trigger on defeat."
                )
                yield fault_at("never_used", f"{path}.on", problem)
            once = [
                each.type for each in trigger.effects if each.type in ACT_ONCE and not each.when
            ]
            if table == "triggers" and on in _FOR_EVERYONE and once and trigger.when is None:
                problem = (
                    f"runs for every fighter, so its {once[0]} happens again for each enemy. "
                    'Add when = "unit.is_hero".'
                )
                yield fault_at("repeated_effect", path, problem)
            for at, program in encounter._programs.by_path.items() if on not in _OF_A_CARD else ():
                is_own = at.startswith(f"{path}.") and not at.endswith(".where")
                if is_own and "card" in program.names_read:
                    problem = (
                        f"reads `card`, which is blank on {on}. Only {listed(_OF_A_CARD)} have one."
                    )
                    yield fault_at("no_effect", at, problem)
