"""The rules that `solve` cannot take.

It keeps one position for every health that the hero may have, and drops a line of play that is
worse than another in every number. Neither holds once health can rise or be read, or once a
formula or a trigger can make more of a number a bad thing.
"""

from collections.abc import Iterator

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.encounter import Encounter
from battleforge.core.errors import TooLargeError, bulleted

# Each with whom it must reach.
_PLAIN_EFFECTS = {
    **dict.fromkeys(("hit", "damage", "lose_hp", "vulnerable", "weak"), "target"),
    **dict.fromkeys(("block", "strength"), "self"),
    "draw": None,
}
MOST_LISTED = 8


class UnsolvableError(TooLargeError):
    """`solve` cannot take one of an encounter's rules."""


def require_solvable(encounter: Encounter) -> None:
    if found := [*beyond_solving(encounter)]:
        more = [f"and {len(found) - MOST_LISTED} more"] * (len(found) > MOST_LISTED)
        raise UnsolvableError(
            f"{encounter.title} cannot be solved exactly, since solve does not take:"
            f"{bulleted(found[:MOST_LISTED] + more)}\n"
            'bf.simulate(design, bots="expert") estimates good play for any encounter.'
        )


def beyond_solving(encounter: Encounter) -> Iterator[str]:
    """Only what is in this fight counts."""
    hero = encounter.heroes[encounter.hero]
    if len(encounter._group) > 1:
        yield "several enemies (enemy)"
    if encounter.triggers:
        yield "triggers (triggers)"
    if hero.relics:
        yield f"relics (heroes.{encounter.hero}.relics)"
    if encounter.rules.hand_limit is not None:
        yield "a limit on the hand (rules.hand_limit)"
    for key in ("hit", "block", "keep_block"):
        if getattr(encounter.combat, key) is not None:
            yield f"a formula (combat.{key})"
    for name in (name for name, copies in hero.deck.items() if copies):
        card, path = encounter.cards[name], f"cards.{name}"
        if not isinstance(card.cost, int):
            yield f"a cost that varies ({path}.cost)"
        if card.playable is not None:
            yield f"a formula ({path}.playable)"
        for key in (key for key in ("innate", "retain", "fleeting") if getattr(card, key)):
            yield f"{key} cards ({path}.{key})"
        yield from _effects(path, card.effects)
    for name in dict.fromkeys(encounter._group):
        enemy, path = encounter.enemies[name], f"enemies.{name}"
        if len({*enemy.health_range}) > 1:
            yield f"health that is rolled ({path}.health)"
        if enemy.pattern == "weighted":
            yield f"a weighted pattern ({path}.pattern)"
        for position, action in enumerate(enemy.actions):
            yield from _effects(f"{path}.actions.{position}", action.effects)


def _effects(owner: str, effects: tuple[Effect, ...]) -> Iterator[str]:
    for position, effect in enumerate(effects):
        path = f"{owner}.effects.{position}"
        if effect.type not in _PLAIN_EFFECTS:
            yield f"{'healing' if effect.type == 'heal' else f'{effect.type} effects'} ({path})"
        elif effect.reaches != _PLAIN_EFFECTS[effect.type]:
            yield f"a {effect.type} that affects {effect.reaches} ({path}.affects)"
        for key, written in effect.formulas().items():
            if key != "script" and (key == "when" or not isinstance(written, int)):
                yield f"a formula ({path}.{key})"
            elif key == "value" and written < 0:
                yield f"a negative value ({path}.value)"
