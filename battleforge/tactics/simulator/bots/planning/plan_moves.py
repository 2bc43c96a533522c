"""`greedy`'s plainest plans: moving, and attacking before or after a move."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import fetch, only
from battleforge.tactics.simulator.bots.buffers import HALFWAY, TIE_BREAK, Desk, offer
from battleforge.tactics.simulator.bots.planning.reach import approach
from battleforge.tactics.simulator.bots.values.effect_value import hit_worth
from battleforge.tactics.simulator.bots.values.tile_value import best_of, hiding_worth, weigh_tiles
from battleforge.tactics.simulator.bots.weights import Mind
from battleforge.tactics.simulator.encoding.layout import (
    ANY_TIME,
    ATTACK,
    MOVE,
    NONE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import can_attack, melee_power


@inlined
def plan_moves(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int
) -> None:
    """Begin a unit's plan with the best that it can do by moving and attacking."""
    unit, view, plan = state.units[index], mind.views[index], desk.plans[index]
    plan.gain, plan.first, plan.second, plan.timing = 0.0, NONE, NONE, ANY_TIME
    plan.best_step = plan.cover = 0.0
    near, far, footings = fetch(desk.near[index]), fetch(desk.far[index]), mind.footings[index]
    weigh_tiles(arena, state, mind, weights, index, far)
    # Staying put gets the greatest whim, so that a whim alone moves nobody.
    plan.here = footings[unit.tile] + weights.whim
    if unit.is_hidden:
        plan.cover = max(0.0, hiding_worth(arena, state, mind, weights, index, unit.tile))
        plan.here += plan.cover
    footing, tile = best_of(arena, footings, near - only(unit.tile))
    offer(plan, footing - plan.here, pack(MOVE, index, 0, tile), NONE, ANY_TIME)
    if unit.actions_left > 1:
        plan.best_step = plan.gain
    footing, tile = best_of(arena, footings, far - near)
    gain = footing - plan.here - weights.whim
    if not view.can_dash:
        offer(plan, gain, HALFWAY, pack(MOVE, index, 0, tile), ANY_TIME)
    elif tile != NONE:
        offer(plan, gain, approach(arena, state, desk, index, tile), NONE, ANY_TIME)
    plan.hit, plan.attack = 0.0, NONE
    for other in each_bit(state.living[1 - unit.team]):
        if can_attack(unit) & mind.pairs[index, other].can_strike:
            _plan_attack(arena, state, mind, desk, weights, index, other)
    if plan.hit > 0:
        offer(plan, plan.hit + plan.best_step, plan.attack, NONE, ANY_TIME)


@inlined
def _plan_attack(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, other: int
) -> None:
    """On one enemy: from where the unit stands, and from the best tile that it can move to."""
    unit, plan, goal = state.units[index], desk.plans[index], state.units[other].tile
    stands, power = fetch(desk.stands[index]), melee_power(unit)
    attack = pack(ATTACK, index, 0, goal)
    hit = hit_worth(arena, state, mind, weights, index, unit.tile, unit.melee, power, other)
    hit += TIE_BREAK * uniform(mind.stream)
    if distance(arena, unit.tile, goal) == 1 and hit > plan.hit:
        plan.hit, plan.attack = hit, attack
    best, stand = 0.0, NONE
    for side in range(4):
        tile = arena.neighbours[goal, side]
        is_open = stands[tile] & (tile != unit.tile)
        if unit.melee != NONE and arena.weapons[unit.melee].shoves and is_open:
            hit = hit_worth(arena, state, mind, weights, index, tile, unit.melee, power, other)
        gain = where(is_open & (hit > 0), hit + mind.footings[index, tile] - plan.here, 0.0)
        best, stand = max(best, gain), where(gain > best, tile, stand)
    if best > plan.gain:
        offer(plan, best, approach(arena, state, desk, index, stand), attack, ANY_TIME)
