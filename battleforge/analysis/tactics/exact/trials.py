"""A hit or an ability tried on one unit that stays where it is, by the rules' own functions."""

from collections.abc import Sequence
from dataclasses import replace

from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.odds.staging import ATTACKER
from battleforge.tactics.rules.effects import apply_effect, apply_hit, as_turn_starts
from battleforge.tactics.rules.units import Base, EffectSource, Unit

ENDLESS = 2**62  # health that nothing uses up


def dummy(defense: int, health: int = ENDLESS) -> Unit:
    stats = Base(attack=0, defense=defense, speed=1)
    return Unit("dummy", "targets", "", (0, 0), health, health, *stats, stats, (), 0)


_ATTACKER = replace(dummy(0), id=ATTACKER, team=ATTACKER)


def after_hit(
    target: Unit, terrain_defense: int, power: int | None, effects: Sequence[Effect]
) -> Unit:
    """`power` is that of the blow before the effects; an ability has none. No script runs."""
    if power is not None:
        target, _ = apply_hit(target, power, terrain_defense, _ATTACKER.id)
    for position, effect in enumerate(effects):
        is_plain = effect.type != "script" and effect.type not in SHOVES
        if target.is_alive and effect.side in ("enemies", "all") and is_plain:
            source = EffectSource("weapons", "", position)
            target, _ = apply_effect(target, effect, terrain_defense, source, _ATTACKER)
    return target


def a_round_later(target: Unit) -> Unit:
    for clock in (target.id, _ATTACKER.id) if target.lasting else ():
        target, _ = as_turn_starts(target, [clock])
    return target


def full_damage(
    defense: int, terrain_defense: int, power: int | None, effects: Sequence[Effect]
) -> int:
    """Of one hit or use, with any poison left to run its course."""
    target = after_hit(dummy(defense), terrain_defense, power, effects)
    poison = (each.value * (each.turns or 0) for each in target.lasting if each.type == "poison")
    return target.damage_taken + sum(poison)
