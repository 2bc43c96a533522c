"""How `greedy` picks where to stand and where to aim an ability."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import Tiles, fetch, only
from battleforge.tactics.simulator.bots.buffers import TIE_BREAK, Desk, offer
from battleforge.tactics.simulator.bots.planning.reach import approach
from battleforge.tactics.simulator.bots.values.area_value import weigh_centres
from battleforge.tactics.simulator.bots.values.effect_value import AS_CASTER, IN_AREA, benefit
from battleforge.tactics.simulator.bots.values.shove_value import shove_worth
from battleforge.tactics.simulator.bots.values.tile_value import best_of
from battleforge.tactics.simulator.bots.values.unit_value import reserve_price
from battleforge.tactics.simulator.bots.weights import CENTRES_PER_SHOVE, MOST_SHOVES, Mind
from battleforge.tactics.simulator.encoding.layout import (
    ALLY,
    ANY_TIME,
    EARLY,
    ENEMY,
    NONE,
    SELF,
    USE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import distance, within
from battleforge.tactics.simulator.rules.queries import aims_from, everyone, targets


@inlined
def plan_ability(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> None:
    """Improve a unit's plan, if it can, by using this ability here or after a move."""
    unit, ability, plan = state.units[index], arena.abilities[slot], desk.plans[index]
    covered, own = weigh_centres(arena, state, mind, desk, weights, index, slot)
    if not covered and not ability.on_caster:
        return
    anyway = _wherever_aimed(arena, state, mind, weights, index, slot)
    idle = own, anyway
    if ability.timing == EARLY and (own != 0 or ability.on_caster):
        idle = _if_idle(arena, state, mind, weights, index, slot)
    centres = covered & targets(arena, state, unit, ability)  # wherever the caster goes
    if ability.target in (SELF, ALLY):
        centres -= only(unit.tile)
    most = max(0.0, best_of(arena, desk.area, covered)[0])
    is_placed = ability.moves_caster or (ability.shoves and not ability.shoves_from_centre)
    is_sacrifice = ability.price >= unit.health + unit.shield
    has_two, stands = unit.actions_left > 1, fetch(desk.stands[index])
    if has_two and idle[0] <= 0 and idle[1] <= 0:
        stands &= within(arena, centres, ability.range) | covered
    # Where it stands, and then the other tiles, best first, while any could improve the plan.
    tile, rest = unit.tile, max(plan.best_step, plan.hit - plan.cover) if has_two else -plan.cover
    most_work = mind.turn[0].work + MOST_SHOVES * CENTRES_PER_SHOVE
    while tile != NONE:
        # To gain from its own bonus, a unit needs its other action for the attack.
        can_attack_too = tile == unit.tile and has_two and plan.hit > 0
        for_self, always = (own, anyway) if can_attack_too else idle
        if is_sacrifice:
            rest = 0.0  # where it stands will not matter
        at_best = most + max(for_self, 0.0) + always
        if is_placed or (at_best > TIE_BREAK and at_best + rest > plan.gain):
            value, centre = _best_centre(
                arena, state, mind, desk, weights, index, slot, centres, tile, for_self
            )
            if value + always > TIE_BREAK and centre != NONE:
                use = pack(USE, index, slot, centre)
                _offer_use(arena, state, desk, index, slot, tile, use, value + always + rest)
        elif tile != unit.tile:
            return
        if not has_two or (is_placed and mind.turn[0].work > most_work):
            return
        stands -= only(tile)
        footing, tile = best_of(arena, mind.footings[index], stands)
        rest = footing - plan.here


@inlined
def _offer_use(
    arena: Arena, state: State, desk: Desk, index: int, slot: int, tile: int, use: int, gain: float
) -> None:
    unit, timing, plan = state.units[index], arena.abilities[slot].timing, desk.plans[index]
    if tile != unit.tile:
        offer(plan, gain, approach(arena, state, desk, index, tile), use, timing)
    elif unit.actions_left > 1 and plan.hit > plan.best_step and timing != EARLY:
        offer(plan, gain, plan.attack, NONE, ANY_TIME)  # the ability is aimed after the attack
    else:
        offer(plan, gain, use, NONE, timing)


@inlined
def _if_idle(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, slot: int
) -> tuple[float, float]:
    """The worth to a caster that will not attack or move afterwards: in its area, and anywhere."""
    view, ability = mind.views[index], arena.abilities[slot]
    first, end, meant = ability.first_effect, ability.end_effect, (view.will_attack, view.will_move)
    view.will_attack = view.will_move = False
    own = benefit(arena, state, mind, weights, first, end, index, IN_AREA, 0)
    anyway = _wherever_aimed(arena, state, mind, weights, index, slot)
    view.will_attack, view.will_move = meant
    return own, anyway


@inlined
def _wherever_aimed(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, slot: int
) -> float:
    ability, worth = arena.abilities[slot], 0.0
    if ability.on_caster:
        first, end = ability.first_effect, ability.end_effect
        worth += benefit(arena, state, mind, weights, first, end, index, AS_CASTER, 0)
    if ability.is_limited:
        worth -= reserve_price(arena, state, mind, weights, index, slot)
    return worth


@inlined
def _best_centre(
    arena: Arena,
    state: State,
    mind: Mind,
    desk: Desk,
    weights: Record,
    index: int,
    slot: int,
    centres: Tiles,
    tile: int,
    for_self: float,
) -> tuple[float, int]:
    """The best tile to name, for a caster that stands on `tile`."""
    ability, best, centre = arena.abilities[slot], -np.inf, NONE
    centres &= aims_from(arena, ability, tile)
    for candidate in centres if ability.target == ENEMY else centres | only(tile):
        mind.turn[0].work += 1
        is_inside = distance(arena, tile, candidate) <= ability.radius
        value = desk.area[candidate] + is_inside * for_self + TIE_BREAK * uniform(mind.stream)
        if ability.shoves and not ability.shoves_from_centre:
            value += _shoves_from(arena, state, mind, weights, index, slot, tile, candidate)
        if ability.moves_caster and tile == state.units[index].tile:
            first, end = ability.first_effect, ability.end_effect
            value += shove_worth(
                arena, state, mind, weights, first, end, index, candidate, index, tile
            )
        best, centre = max(best, value), where(value > best, candidate, centre)
    return best, centre


@compiled
def _shoves_from(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    slot: int,
    tile: int,
    centre: int,
) -> float:
    ability, worth = arena.abilities[slot], 0.0
    first, end = ability.first_effect, ability.end_effect
    for other in each_bit(everyone(state)):
        unit = state.units[other]
        is_inside = distance(arena, unit.tile, centre) <= ability.radius
        if is_inside and other != index:
            worth += shove_worth(arena, state, mind, weights, first, end, other, tile, index, tile)
    return worth
