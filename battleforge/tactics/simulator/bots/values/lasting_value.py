"""What `greedy` thinks of effects that last.

It guesses the blows that they will add or save, and values those like any other.
"""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.output import horizon
from battleforge.tactics.simulator.bots.values.threats import threat_from
from battleforge.tactics.simulator.bots.values.unit_value import (
    attack_worth,
    loss,
    per_turn,
    relief,
)
from battleforge.tactics.simulator.bots.weights import IDLE, LIKELY, Mind
from battleforge.tactics.simulator.encoding.layout import (
    CHANGE_ATTACK,
    CHANGE_DEFENSE,
    POISON,
    REGENERATE,
    SHIELD,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.queries import can_act, can_attack, changed_stat, damage


@compiled
def lasting_worth(
    arena: Arena, state: State, mind: Mind, weights: Record, source: int, index: int, wound: int
) -> float:
    """For the unit's own team, beyond what is left of the same effect."""
    unit, effect = state.units[index], arena.effects[source]
    held, turns = 0, horizon(effect.turns)
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        if entry.source == source:
            held, turns = entry.value, turns - horizon(entry.turns)
    if effect.type == POISON:
        return -_poisoning(
            state, mind, weights, index, wound, effect.value * (held == 0), effect.value * turns
        )
    pressure = LIKELY * pressure_on(arena, state, mind, index, unit.tile)
    # The first turn of a change can be judged from the board; the rest are a guess.
    is_new = held == 0
    later = (turns - is_new) * (LIKELY if pressure > 0 else IDLE)
    if effect.type == REGENERATE:
        need = unit.max_health - unit.health + pressure + per_turn(state, index, POISON)
        worth = relief(mind, weights, index, min(effect.value * turns, need), unit.health)
        worth *= weights.protection
    elif effect.type == SHIELD:
        added = min(effect.value - held, unit.max_health)
        needed = min(added, max(0.0, pressure - unit.shield))
        spare = (added - needed) * (IDLE if effect.turns != 1 else 0.0)
        worth = relief(mind, weights, index, 2 * needed + spare, unit.health + unit.shield)
        worth *= weights.protection
    elif effect.type == CHANGE_ATTACK:
        worth = _attack_change(arena, state, mind, weights, index, effect.value, is_new, later)
        worth *= weights.attack_change
    elif effect.type == CHANGE_DEFENSE:
        worth = _defense_change(arena, state, mind, weights, index, effect.value, held, later)
        worth *= weights.defense_change
    else:
        worth = _speed_change(arena, state, mind, weights, index, effect.value, held, later)
    return worth


@inlined
def _poisoning(
    state: State, mind: Mind, weights: Record, index: int, wound: int, next_turn: int, in_all: float
) -> float:
    unit = state.units[index]
    health = unit.health - max(0, wound - unit.shield)
    left = health - per_turn(state, index, POISON)
    if left <= 0:
        return 0.0
    if next_turn >= left:  # it falls before it acts again
        return loss(state, mind, weights, index, unit.health + unit.shield)
    share = min(1.0, in_all / health)
    return float(weights.poison * mind.views[index].worth * share / mind.turn[0].typical_hit)


@inlined
def _speed_change(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    change: int,
    held: int,
    later: float,
) -> float:
    unit = state.units[index]
    before = changed_stat(unit.speed, -held)
    after = changed_stat(before, change)
    is_enemy = unit.team != state.status[0].active
    is_felt = held == 0 and (is_enemy or (unit.actions_left > 0 and mind.views[index].will_move))
    worth = weights.tempo * (is_felt + later) * (after - before) / max(1, before, after)
    if is_felt and (is_enemy or unit.actions_left > 1):
        worth += weights.slowing * menace(arena, state, mind, weights, index, unit.tile, after)
        worth -= weights.slowing * menace(arena, state, mind, weights, index, unit.tile, before)
    return float(worth)


@compiled
def pressure_on(arena: Arena, state: State, mind: Mind, index: int, tile: int) -> float:
    """The damage that a unit on this tile would take if all its enemies chose it."""
    total = 0.0
    for other in each_bit(state.living[1 - state.units[index].team]):
        enemy = state.units[other]
        total += threat_from(arena, state, mind, other, enemy.tile, enemy.speed, index, tile)
    return total


@compiled
def menace(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int, speed: int
) -> float:
    """The worth of the best blow that a unit could strike in a turn begun on this tile."""
    best = 0.0
    for other in each_bit(state.living[1 - state.units[index].team]):
        victim = state.units[other]
        wound = threat_from(arena, state, mind, index, tile, speed, other, victim.tile)
        best = max(best, loss(state, mind, weights, other, wound))
    return LIKELY * best


@inlined
def _attack_change(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    change: int,
    is_new: bool,
    later: float,
) -> float:
    unit, view = state.units[index], mind.views[index]
    each_turn, victims = 0.0, 0
    for other in each_bit(state.living[1 - unit.team]):
        victim = state.units[other]
        after = damage(view.power + change * is_new, victim.defense, 0)
        before = damage(view.power - change * (not is_new), victim.defense, 0)
        each_turn += loss(state, mind, weights, other, view.accuracy * after)
        each_turn -= loss(state, mind, weights, other, view.accuracy * before)
        victims += 1
    each_turn /= victims
    worth = later * each_turn
    if is_new and unit.team != state.status[0].active:
        is_near = menace(arena, state, mind, weights, index, unit.tile, unit.speed) > 0
        worth += each_turn * (1.0 if is_near else IDLE)
    elif is_new and unit.actions_left > 0 and view.will_attack:
        worth += attack_worth(arena, state, mind, weights, index, unit.bonus + change)
        worth -= attack_worth(arena, state, mind, weights, index, unit.bonus)
    return worth


@inlined
def _defense_change(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    change: int,
    held: int,
    later: float,
) -> float:
    unit, saved = state.units[index], 0.0
    before, shelter = changed_stat(unit.defense, -held), arena.shelter[unit.tile]
    after = changed_stat(before, change)
    for other in each_bit(state.living[1 - unit.team]):
        foe, view = state.units[other], mind.views[other]
        is_near = threat_from(arena, state, mind, other, foe.tile, foe.speed, index, unit.tile) > 0
        if foe.team == state.status[0].active:
            is_near = is_near and can_act(foe) and can_attack(foe)
        blows = LIKELY * (is_near * (held == 0) + later)
        less = damage(view.power, before, shelter) - damage(view.power, after, shelter)
        saved += blows * view.accuracy * less
    worth = loss(state, mind, weights, index, min(abs(saved), unit.health + unit.shield - 0.5))
    return worth if saved > 0 else -worth
