"""How much `greedy` thinks that a unit or an ability can do in a turn, as a share of health."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.threats import hit_chance
from battleforge.tactics.simulator.bots.weights import FADE, Mind
from battleforge.tactics.simulator.encoding.layout import (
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
    Record,
    State,
)
from battleforge.tactics.simulator.rules.queries import damage, everyone, melee_power


@inlined
def horizon(turns: int) -> float:
    """How many turns something counts for, each being less sure than the one before."""
    return float((1 - (0.0 if turns == NONE else FADE**turns)) / (1 - FADE))


@inlined
def note_outputs(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    """Set each unit's `output`, and the typical hit. Most turns leave them as they were."""
    turn = mind.turn[0]
    has_changed = (turn.blaster_worth, turn.healer_worth) != (
        weights.blaster_worth,
        weights.healer_worth,
    )
    for index in range(len(state.units)):
        unit, view, exhausted = state.units[index], mind.views[index], 0
        for slot in range(unit.first_ability, unit.end_ability):
            exhausted = exhausted << 1 | (state.readiness[slot].charges == 0)
        stats = (unit.attack_change << 16 | unit.defense) << 1 | (unit.health > 0)
        has_changed |= (view.stats != stats) | (view.exhausted != exhausted)
        view.stats, view.exhausted = stats, exhausted
    if has_changed:
        turn.blaster_worth, turn.healer_worth = weights.blaster_worth, weights.healer_worth
        total, living = 0.0, 0
        for index in each_bit(everyone(state)):
            mind.views[index].output = _output(arena, state, mind, weights, index)
            total, living = total + mind.views[index].output, living + 1
        turn.typical_hit = total / living


@compiled
def _output(arena: Arena, state: State, mind: Mind, weights: Record, index: int) -> float:
    """What a unit can take away, or give back, in a turn. It also notes its best weapon."""
    unit, view = state.units[index], mind.views[index]
    view.power, view.accuracy = melee_power(unit), 1.0
    hit = _mean_share(state, 1 - unit.team, True, float(view.power + unit.melee_sting))
    for slot in range(unit.first_missile, unit.end_missile):
        weapon = arena.weapons[slot]
        power, chance = weapon.strength + unit.attack_change, hit_chance(weapon.to_hit)
        shot = chance * _mean_share(state, 1 - unit.team, True, float(power + weapon.sting))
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
            total += _effect_output(state, weights, unit, arena.effects[source])
    return float(total * (1 + 0.25 * min(ability.radius, 4)))


@inlined
def _effect_output(state: State, weights: Record, unit: Record, effect: Record) -> float:
    foes, amount = 1 - unit.team, float(abs(effect.value))
    if effect.type in (POISON, REGENERATE):
        amount *= horizon(effect.turns)
    if effect.type in (DEAL_DAMAGE, PIERCE, POISON):
        share = _mean_share(state, foes, effect.type == DEAL_DAMAGE, amount)
        return float(share * weights.blaster_worth)
    if effect.type in (RESTORE_HEALTH, REGENERATE, SHIELD):
        return float(_mean_share(state, unit.team, False, amount) * weights.healer_worth)
    hit = _mean_share(state, foes, True, float(melee_power(unit)))
    if effect.type in (APPLY_BUFF, CHANGE_ATTACK, CHANGE_DEFENSE):
        return (_mean_share(state, foes, True, melee_power(unit) + amount) - hit) / 2
    return hit * min(1.0, amount / unit.pace) / 2  # it gains or costs somebody a move


@compiled
def _mean_share(state: State, team: int, is_blow: bool, value: float) -> float:
    total = 0.0
    for index in each_bit(state.living[team]):
        unit = state.units[index]
        amount = damage(int(value), unit.defense, 0) if is_blow else value
        total += min(1.0, amount / unit.max_health)
    return float(total / bit_count(state.living[team]))
