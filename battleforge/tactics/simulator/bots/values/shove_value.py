"""What `greedy` thinks of a push or pull: the blows that it opens up, and those that it saves."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.lasting_value import menace, pressure_on
from battleforge.tactics.simulator.bots.values.threats import stride_at
from battleforge.tactics.simulator.bots.values.unit_value import loss
from battleforge.tactics.simulator.bots.weights import CENTRES_PER_SHOVE, IDLE, LIKELY, Mind
from battleforge.tactics.simulator.encoding.layout import (
    CASTER,
    NONE,
    PULL,
    PUSH,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import (
    can_act,
    can_attack,
    damage,
    damage_to,
    melee_power,
    spreads_to,
)
from battleforge.tactics.simulator.rules.shoving import next_tile


@compiled
def shove_worth(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    first: int,
    end: int,
    index: int,
    origin: int,
    caster: int,
    stand: int,
) -> float:
    """The worth of the pushes and pulls among some effects, if this unit were the only one hit."""
    unit, giver = state.units[index], state.units[caster]
    is_friend, tile = unit.team == giver.team, int(unit.tile)
    mind.turn[0].work += CENTRES_PER_SHOVE
    for source in range(first, end):
        effect = arena.effects[source]
        is_reached = effect.side == CASTER if index == caster else spreads_to(effect, is_friend)
        if effect.type in (PUSH, PULL) and is_reached:
            for _ in range(effect.value):
                goal = next_tile(arena, tile, origin, 1 if effect.type == PUSH else -1)
                if goal in (tile, stand) or state.occupant[goal] not in (NONE, caster, index):
                    break
                tile = goal
    if tile == unit.tile:
        return 0.0
    good = _standing(arena, state, mind, weights, index, tile, caster)
    good -= _standing(arena, state, mind, weights, index, unit.tile, caster)
    if index == caster:
        good += _foothold(arena, state, mind, weights, index, tile)
        good -= _foothold(arena, state, mind, weights, index, unit.tile)
    if is_friend:
        return float(good - weights.inertia)
    can_follow_up = stand == giver.tile and giver.actions_left > 1 and can_attack(giver)
    if can_follow_up and distance(arena, stand, tile) == 1 != distance(arena, stand, unit.tile):
        wound = damage(melee_power(giver), unit.defense, arena.shelter[tile])
        good -= weights.opening * loss(state, mind, weights, index, wound)
    return float(-good - weights.inertia)


@compiled
def _foothold(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """For a caster that moves itself: how near the enemy is, and the blow that it could add."""
    unit, nearest, blow = state.units[index], arena.width + arena.height, 0.0
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        gap = distance(arena, tile, enemy.tile)
        nearest = min(nearest, gap)
        if gap == 1 and unit.actions_left > 1 and can_attack(unit):
            wound = damage_to(arena, enemy, melee_power(unit) + unit.bonus)
            blow = max(blow, loss(state, mind, weights, other, wound))
    return float(blow - weights.approach * nearest / unit.pace)


@inlined
def _standing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int, caster: int
) -> float:
    """Many shoves end on one tile, so its worth is kept for the rest of the caster's plan."""
    known = mind.standings[index, tile]
    if known.plan != mind.turn[0].plan:
        known.worth = _weigh_standing(arena, state, mind, weights, index, tile, caster)
        known.plan = mind.turn[0].plan
    return float(known.worth)


@compiled
def _weigh_standing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int, caster: int
) -> float:
    """The worth of a tile to a unit of either team."""
    unit = state.units[index]
    worth = weights.parry * menace(arena, state, mind, weights, index, tile, unit.speed)
    if unit.team == state.status[0].active:
        danger = LIKELY * pressure_on(arena, state, mind, index, tile)
        worth = IDLE * worth - weights.parry * loss(state, mind, weights, index, danger)
    else:
        worth -= weights.opening * _blows_to_come(arena, state, mind, weights, index, tile, caster)
    if tile == arena.objective:
        worth += mind.turn[0].hold
    elif arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective, tile] / unit.pace
        worth -= weights.astray * min(2.0, moves_away)
    return float(worth)


@inlined
def _blows_to_come(
    arena: Arena, state: State, mind: Mind, weights: Record, other: int, tile: int, caster: int
) -> float:
    """What the caster's friends could still gain this turn by hitting this enemy and no other."""
    enemy, best, wounds, forgone = state.units[other], 0.0, 0, 0.0
    for index in each_bit(state.living[1 - enemy.team]):
        unit = state.units[index]
        stride = stride_at(arena, unit.speed) if unit.actions_left > 1 else 0
        is_able = index != caster and can_act(unit) and can_attack(unit)
        if not is_able or arena.lunge[unit.gait, unit.tile, tile] > stride:
            continue
        power, elsewhere = melee_power(unit) + unit.bonus, 0.0
        for rival in each_bit(state.living[enemy.team]):
            if rival != other and mind.pairs[index, rival].can_strike:
                wound = damage_to(arena, state.units[rival], power)
                elsewhere = max(elsewhere, loss(state, mind, weights, rival, wound))
        wound = damage(power, enemy.defense, arena.shelter[tile])
        wounds, forgone = wounds + wound, forgone + elsewhere
        best = max(best, loss(state, mind, weights, other, wound) - elsewhere)
    return max(best, loss(state, mind, weights, other, wounds) - forgone)
