"""How much `greedy` thinks that a unit or an ability can do in a turn, as a share of health."""

from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    APPLY_BUFF,
    CHANGE_ATTACK,
    CHANGE_DEFENSE,
    DEAL_DAMAGE,
    NONE,
    PIERCE,
    POISON,
    REGENERATE,
    RESTORE_HEALTH,
    SHIELD,
    Arena,
    Array,
    Record,
    State,
)
from battleforge.tactics.kernel.mind import FADE, Mind
from battleforge.tactics.kernel.queries import damage, melee_power
from battleforge.tactics.kernel.threats import hit_chance


@inlined
def horizon(turns: int) -> float:
    """How many turns something counts for, each being less sure than the one before."""
    return float((1 - (0.0 if turns == NONE else FADE**turns)) / (1 - FADE))


@inlined
def output(arena: Arena, state: State, mind: Mind, weights: Record, index: int) -> float:
    """What a unit can take away, or give back, in a turn. It also notes its best weapon."""
    unit, view = state.units[index], mind.views[index]
    view.power, view.accuracy = melee_power(unit), 1.0
    hit = _mean_share(arena, state, 1 - unit.team, True, view.power + unit.melee_sting)
    for slot in range(unit.first_missile, unit.end_missile):
        weapon = arena.weapons[slot]
        power, chance = weapon.strength + unit.attack_change, hit_chance(weapon.to_hit)
        shot = chance * _mean_share(arena, state, 1 - unit.team, True, power + weapon.sting)
        if shot > hit:
            hit, view.power, view.accuracy = shot, power, chance
    best = 0.0
    for slot in range(unit.first_ability, unit.end_ability):
        if state.readiness[slot].charges != 0:
            share = ability_output(arena, state, weights, unit, slot)
            best = max(best, share / (1 + arena.abilities[slot].cooldown / 2))
    return hit + best


@inlined
def ability_output(arena: Arena, state: State, weights: Record, unit: Record, slot: int) -> float:
    ability, total = arena.abilities[slot], 0.0
    for source in range(ability.first_effect, ability.end_effect):
        if arena.effects[source].is_useful:
            total += _effect_output(arena, state, weights, unit, arena.effects[source])
    return float(total * (1 + 0.25 * min(ability.radius, 4)))


@inlined
def _effect_output(
    arena: Arena, state: State, weights: Record, unit: Record, effect: Record
) -> float:
    foes, amount = 1 - unit.team, float(abs(effect.value))
    if effect.type in (POISON, REGENERATE):
        amount *= horizon(effect.turns)
    if effect.type in (DEAL_DAMAGE, PIERCE, POISON):
        share = _mean_share(arena, state, foes, effect.type == DEAL_DAMAGE, amount)
        return float(share * weights.blaster_worth)
    if effect.type in (RESTORE_HEALTH, REGENERATE, SHIELD):
        return float(_mean_share(arena, state, unit.team, False, amount) * weights.healer_worth)
    hit = _mean_share(arena, state, foes, True, melee_power(unit))
    if effect.type in (APPLY_BUFF, CHANGE_ATTACK, CHANGE_DEFENSE):
        return (_mean_share(arena, state, foes, True, melee_power(unit) + amount) - hit) / 2
    return hit * min(1.0, amount / unit.base_speed) / 2  # it gains or costs somebody a move


@inlined
def _mean_share(arena: Arena, state: State, team: int, is_blow: bool, value: float) -> float:
    return _share_of(
        state.units[arena.team_start[team] : arena.team_start[team + 1]], is_blow, float(value)
    )


@compiled
def _share_of(units: Array, is_blow: bool, value: float) -> float:
    total, count = 0.0, 0
    for index in range(len(units)):
        unit = units[index]
        if unit.health > 0:
            amount = damage(int(value), unit.defense, 0) if is_blow else value
            total += min(1.0, amount / unit.max_health)
            count += 1
    return total / count
