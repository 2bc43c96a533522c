"""The numbers that a card or the enemy's action would have now, for a picture to show."""

from dataclasses import replace
from itertools import groupby
from typing import assert_never

from battleforge.cards.model.encounter import Card, Effect
from battleforge.cards.rules.combat import Fighter, Move, Outcome, resolve, unblocked
from battleforge.cards.rules.match import Fight

_UNLIMITED = 10**12


def intent_effects(fight: Fight) -> tuple[Effect, ...]:
    """What the enemy would do if the turn ended now."""
    action = fight.design._matchup.actions[fight._intent_position]
    drawable = len(fight.draw_pile) + len(fight.discard_pile) + len(fight.hand)
    return _actual(action, unblocked(fight.enemy), fight.hero, drawable)


def card_if_played(fight: Fight, card: str) -> Card:
    """With the effects that it would have if it were played next. Its draws are as written."""
    effects = _actual(fight.design._matchup.cards[card], fight.hero, fight.enemy, _UNLIMITED)
    return fight.design.cards[card].model_copy(update={"effects": effects})


def _actual(move: Move, user: Fighter, opponent: Fighter, drawable: int) -> tuple[Effect, ...]:
    """Damage is before block. Hits that differ in damage become separate effects."""
    opponent = opponent._replace(health=_UNLIMITED)  # so that hits after a fatal one have numbers
    effects = []
    for effect in move.effects:
        is_split = effect.type == "hit" and move.rules.tokens == "per_hit"
        steps = [effect.model_copy(update={"times": 1})] * effect.times if is_split else [effect]
        values = []
        for step in steps:
            # Past the cache, which knows a move by its identity.
            outcome = resolve.__wrapped__(replace(move, effects=(step,)), user, opponent)
            outcome = outcome._replace(draws=min(outcome.draws, drawable))
            values += _values(step, user, opponent, outcome)
            user, opponent, drawable = outcome.user, outcome.opponent, drawable - outcome.draws
        effects += [
            effect.model_copy(update={"value": value, "times": len([*run])})
            for value, run in groupby(values)
        ]
    return tuple(effects)


def _values(effect: Effect, user: Fighter, opponent: Fighter, outcome: Outcome) -> list[int]:
    match effect.type:
        case "hit":
            return [outcome.damage // effect.times for _ in range(effect.times)]
        case "block" | "strength":
            return [getattr(outcome.user, effect.type) - getattr(user, effect.type)]
        case "vulnerable" | "weak":
            return [getattr(outcome.opponent, effect.type) - getattr(opponent, effect.type)]
        case "lose_hp":
            return [opponent.health - outcome.opponent.health]
        case "draw":
            return [outcome.draws]
    assert_never(effect.type)
