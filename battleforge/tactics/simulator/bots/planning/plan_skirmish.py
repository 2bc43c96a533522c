"""`greedy`'s skirmish plans: shooting, hiding and turning."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import fetch, only
from battleforge.tactics.simulator.bots.buffers import TIE_BREAK, Desk, offer
from battleforge.tactics.simulator.bots.values.effect_value import hit_worth
from battleforge.tactics.simulator.bots.values.threats import chance_to_hit, is_archer
from battleforge.tactics.simulator.bots.values.tile_value import hiding_worth
from battleforge.tactics.simulator.bots.weights import LOOKOUT, Mind
from battleforge.tactics.simulator.encoding.layout import (
    ANY_TIME,
    FACE,
    HIDE,
    MOVE,
    NONE,
    REVEAL,
    SHOOT,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import around, crowd, distance
from battleforge.tactics.simulator.rules.queries import has_cover, is_clear
from battleforge.tactics.simulator.rules.skirmish import (
    DIRECTIONS,
    facing_towards,
    farthest_shot,
    is_ahead,
    is_free,
    sees,
)


@compiled
def plan_fieldcraft(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    """Improve the plan that a unit has for moving and attacking, if it can."""
    unit, plan = state.units[index], desk.plans[index]
    if is_free(arena, state, unit):
        _plan_standing(arena, state, mind, desk, weights, index)
    if unit.actions_left > 1:
        moves = fetch(desk.near[index]) - only(unit.tile)
        moves -= around(arena, crowd(state, 1 - unit.team))
        most = _most_from_a_move(arena, state, mind, weights, index) if is_archer(unit) else 0.0
        for tile in moves if most > 0 else moves & fetch(arena.cover):
            move, gain = pack(MOVE, index, 0, tile), mind.footings[index, tile] - plan.here
            if most > 0 and gain + most > plan.gain:
                facing = facing_towards(arena, unit.tile, tile)
                worth, shot = _best_shot(arena, state, mind, weights, index, tile, facing)
                if worth > 0:
                    offer(plan, gain + worth, move, shot, ANY_TIME)
            if has_cover(arena, tile):
                safety = hiding_worth(arena, state, mind, weights, index, tile)
                offer(plan, gain + safety - LOOKOUT, move, pack(HIDE, index, 0, 0), ANY_TIME)
    if is_archer(unit):
        _plan_watch(arena, state, mind, plan, index)


@inlined
def _most_from_a_move(arena: Arena, state: State, mind: Mind, weights: Record, index: int) -> float:
    """The most that a shot could be worth after a move. It rules most tiles out."""
    unit, most = state.units[index], 0.0
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        gap = distance(arena, unit.tile, enemy.tile) - unit.speed
        for slot in range(unit.first_missile, unit.end_missile):
            chance = chance_to_hit(arena, arena.weapons[slot], gap, enemy.tile, True)
            if chance > 0 and not enemy.is_hidden:
                power = arena.weapons[slot].strength + unit.attack_change
                worth = hit_worth(arena, state, mind, weights, index, unit.tile, slot, power, other)
                most = max(most, chance * worth)
    return most


@inlined
def _plan_standing(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    unit, plan = state.units[index], desk.plans[index]
    safety = 0.0
    if has_cover(arena, unit.tile):
        safety = hiding_worth(arena, state, mind, weights, index, unit.tile)
        if not unit.is_hidden:
            offer(plan, safety, pack(HIDE, index, 0, 0), NONE, ANY_TIME)
    for facing in range(DIRECTIONS if is_archer(unit) else 0):
        # Turning and coming out of hiding each take an action before the shot.
        if (facing != unit.facing) + unit.is_hidden >= unit.actions_left:
            continue
        worth, shot = _best_shot(arena, state, mind, weights, index, unit.tile, facing)
        if worth <= 0:
            continue
        if unit.is_hidden:
            offer(plan, worth - max(0.0, safety), pack(REVEAL, index, 0, 0), shot, ANY_TIME)
        elif facing != unit.facing:
            offer(plan, worth - LOOKOUT, pack(FACE, index, facing, 0), shot, ANY_TIME)
        else:
            plan.hit, plan.attack = worth, shot
            offer(plan, worth + plan.best_step, shot, NONE, ANY_TIME)


@compiled
def _best_shot(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int, facing: int
) -> tuple[float, int]:
    unit, best, action = state.units[index], 0.0, NONE
    has_moved = unit.has_moved != 0 or tile != unit.tile
    limit = farthest_shot(arena, state, unit, tile, facing)
    for other in each_bit(state.living[1 - unit.team]):
        enemy = state.units[other]
        gap = distance(arena, tile, enemy.tile)
        if gap > limit or not sees(arena, tile, facing, enemy):
            continue
        for slot in range(unit.first_missile, unit.end_missile):
            chance = chance_to_hit(arena, arena.weapons[slot], gap, enemy.tile, has_moved)
            if chance > 0:
                power = arena.weapons[slot].strength + unit.attack_change
                worth = hit_worth(arena, state, mind, weights, index, tile, slot, power, other)
                worth = chance * worth + TIE_BREAK * uniform(mind.stream)
                if worth > best:
                    best, action = worth, pack(SHOOT, index, slot, enemy.tile)
    return best, action


@inlined
def _plan_watch(arena: Arena, state: State, mind: Mind, plan: Record, index: int) -> None:
    """With an action to spare, an archer turns to where next turn's shot is likely to be."""
    unit = state.units[index]
    present = best = 0.0
    turn = NONE
    for facing in range(DIRECTIONS):
        watched = 0.0
        for other in each_bit(state.living[1 - unit.team]):
            enemy = state.units[other]
            if is_ahead(arena, unit.tile, facing, enemy.tile):
                is_seen = is_clear(arena, unit.tile, enemy.tile)
                watched += (1 + is_seen) / distance(arena, unit.tile, enemy.tile)
        watched *= 1 + TIE_BREAK * uniform(mind.stream)
        if facing == unit.facing:
            present = watched
        elif watched > best:
            best, turn = watched, facing
    if best > 2 * present:
        offer(plan, LOOKOUT, pack(FACE, index, turn, 0), NONE, ANY_TIME)
