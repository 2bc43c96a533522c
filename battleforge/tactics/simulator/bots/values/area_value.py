"""What an ability is worth to `greedy` with its area centred on each tile."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import block, where
from battleforge.compiler.tile_sets import Tiles, no_tiles, only
from battleforge.tactics.simulator.bots.buffers import Desk
from battleforge.tactics.simulator.bots.values.effect_value import IN_AREA, benefit
from battleforge.tactics.simulator.bots.values.shove_value import shove_worth
from battleforge.tactics.simulator.bots.values.threats import stride_at
from battleforge.tactics.simulator.bots.weights import MOST_SHOVES, Mind
from battleforge.tactics.simulator.encoding.layout import SELF, Arena, Record, State
from battleforge.tactics.simulator.rules.dice import uniform
from battleforge.tactics.simulator.rules.movement import crowd, distance, within
from battleforge.tactics.simulator.rules.queries import targets


@inlined
def weigh_centres(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> tuple[Tiles, float]:
    """Fill `desk.area`, unless the ability is of no use.

    Returns the centres whose area has a unit that matters, and the worth to the caster itself.
    """
    caster, ability = state.units[index], arena.abilities[slot]
    first, end = ability.first_effect, ability.end_effect
    stride = stride_at(arena, caster.speed) if caster.actions_left > 1 else 0
    marks, own, is_blank = no_tiles(), 0.0, True
    reached, tried, left_out = _reached(arena, state, caster, ability, stride), marks, marks
    is_centred_shove = ability.shoves and ability.shoves_from_centre
    if is_centred_shove:
        tried, left_out = _centres_to_try(arena, state, mind, index, slot, reached, stride)
    for other in each_bit(reached):
        unit = state.units[other]
        value = benefit(arena, state, mind, weights, first, end, other, IN_AREA, 0)
        if value == 0 and not (ability.shoves or ability.on_caster):
            continue
        if other == index:
            own, value = value, 0.0  # the caster may move first, so `_best_centre` adds its share
        for number in range(arena.blocks):
            at = block(number)
            added = where(arena.distances[unit.tile][at] <= ability.radius, value, 0)
            desk.area[at] = where(is_blank, 0, desk.area[at]) + added
        marks, is_blank = marks | only(unit.tile), False
        if is_centred_shove and other != index:
            _add_shoves(arena, state, mind, desk, weights, index, slot, other, tried)
    if is_blank and ability.on_caster:
        desk.area[:] = 0
    if is_centred_shove:
        for tile in left_out:
            desk.area[tile] = -np.inf
    return marks if is_blank else within(arena, marks, ability.radius), own


@inlined
def _reached(arena: Arena, state: State, caster: Record, ability: Record, stride: int) -> int:
    """A bit for each unit that the ability might affect."""
    units = where(ability.on_friends, state.living[caster.team], 0)
    units |= where(ability.on_enemies, state.living[1 - caster.team], 0)
    for other in each_bit(units):
        gap = distance(arena, caster.tile, state.units[other].tile)
        units ^= (gap > stride + ability.range + ability.radius) << other
    return int(units)


@compiled
def _centres_to_try(
    arena: Arena, state: State, mind: Mind, index: int, slot: int, reached: int, stride: int
) -> tuple[Tiles, Tiles]:
    """Those that a shove is weighed from, and those left out because there are too many."""
    caster, ability = state.units[index], arena.abilities[slot]
    stands = within(arena, only(caster.tile), stride)
    nameable = within(arena, stands, ability.range) & targets(arena, state, caster, ability)
    nameable, shoves, left_out = nameable | stands, 0, no_tiles()
    for other in each_bit(reached & ~(1 << index)):
        shoves += len(within(arena, only(state.units[other].tile), ability.radius) & nameable)
    if shoves > MOST_SHOVES:  # it tries each tile with a unit, and some others by chance
        for tile in nameable - (crowd(state, 0) | crowd(state, 1)):
            if uniform(mind.stream) * shoves > MOST_SHOVES:
                left_out |= only(tile)
    return nameable - left_out, left_out


@compiled
def _add_shoves(
    arena: Arena,
    state: State,
    mind: Mind,
    desk: Desk,
    weights: Record,
    index: int,
    slot: int,
    other: int,
    centres: Tiles,
) -> None:
    caster, ability = state.units[index], arena.abilities[slot]
    first, end = ability.first_effect, ability.end_effect
    for tile in within(arena, only(state.units[other].tile), ability.radius) & centres:
        stand = caster.tile if ability.target != SELF else tile
        worth = shove_worth(arena, state, mind, weights, first, end, other, tile, index, stand)
        desk.area[tile] += worth
