"""A team's legal actions and some that are not, kept from one action to the next.

A unit's rows take no notice of where its friends stand, or of who blocks a path.
So they hold until it acts itself or a unit falls, where `legal_actions` must list everything anew.
"""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import aligned_zeros, block, where
from battleforge.compiler.tile_sets import Tiles, bits, empty_sets, load_set, one_tile, store_set
from battleforge.tactics.model.limits import MAX_ABILITIES
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, State
from battleforge.tactics.simulator.encoding.packing import pack, unpack
from battleforge.tactics.simulator.rules import queries
from battleforge.tactics.simulator.rules.combat import reached_from
from battleforge.tactics.simulator.rules.movement import tiles_of
from battleforge.tactics.simulator.rules.paths import can_move_to
from battleforge.tactics.simulator.rules.turns import is_one_unit_a_turn

MOVES, ATTACKS, FIRST_ABILITY = range(3)  # a unit's rows


class Possible(NamedTuple):
    tiles: Array  # [unit, row]: a set
    counts: Array  # [unit, row]
    totals: Array  # by unit


def new_possible(units: int) -> Possible:
    shape = units, FIRST_ABILITY + MAX_ABILITIES
    return Possible(
        empty_sets(*shape), aligned_zeros(shape, np.int64), aligned_zeros(units, np.int64)
    )


@inlined
def can_be_kept(design: Design) -> bool:
    """Whether an action changes no other unit's place or speed, and is of a standard kind."""
    return not (
        design.is_skirmish
        or design.own.has_scripts
        or design.has_shoves
        or design.has_lasting
        or is_one_unit_a_turn(design)
    )


@inlined
def note_possible(design: Design, state: State, possible: Possible, index: int) -> None:
    unit, counts = state.units[index], possible.counts[index]
    possible.totals[index] = 0
    if unit.actions_left == 0:
        return
    here, enemies = one_tile(unit.tile), tiles_of(state, 1 - unit.team)
    free, counts[MOVES] = load_set(design.all_tiles) - enemies - here, 0
    for number in range(design.blocks * queries.can_move(unit)):
        at = block(number)
        near = bits(free[at] & (design.strike_cost[unit.mobility, unit.tile][at] < unit.speed))
        possible.tiles[index, MOVES, number] = near
        counts[MOVES] += bit_count(near)
    possible.totals[index] = counts[MOVES]
    _note(
        possible,
        index,
        ATTACKS,
        reached_from(design, unit, here) & enemies,
        queries.can_attack(unit),
    )
    for slot in range(unit.first_ability, unit.end_ability):
        ability = design.abilities[slot]
        aims = queries.aims_from(design, ability, unit.tile)
        aims &= (
            free | here
            if ability.target == codes.ALLY
            else queries.targets(design, state, unit, ability)
        )
        is_allowed = queries.can_use_ability(unit) & queries.is_ready(state, slot)
        _note(possible, index, FIRST_ABILITY + slot - unit.first_ability, aims, is_allowed)


@inlined
def _note(possible: Possible, index: int, row: int, tiles: Tiles, is_allowed: bool) -> None:
    store_set(possible.tiles[index, row], tiles)
    possible.counts[index, row] = count = len(tiles) * is_allowed
    possible.totals[index] += count


@inlined
def count_possible(possible: Possible, units: int) -> int:
    """With the end of the turn."""
    count = 1
    for index in each_bit(units):
        count += possible.totals[index]
    return count


@inlined
def nth_possible(state: State, possible: Possible, units: int, position: int) -> int:
    chosen, rest = NONE, 0
    for index in each_bit(units):
        chosen, rest = where(position >= 0, index, chosen), where(position >= 0, position, rest)
        position -= possible.totals[index]
    if position >= 0:
        return codes.END
    row = 0
    while rest >= possible.counts[chosen, row]:
        row, rest = row + 1, rest - possible.counts[chosen, row]
    tile = queries.nth_tile(possible.tiles[chosen, row], rest)
    if row < FIRST_ABILITY:
        return pack(codes.MOVE if row == MOVES else codes.ATTACK, chosen, 0, tile)
    return pack(codes.USE, chosen, state.units[chosen].first_ability + row - FIRST_ABILITY, tile)


@inlined
def is_allowed(design: Design, state: State, frontiers: Array, action: int) -> bool:
    """Whether a possible action is legal."""
    kind, index, slot, tile = unpack(action)
    if kind == codes.MOVE:
        return state.occupant[tile] == NONE and can_move_to(design, state, frontiers, index, tile)
    if kind == codes.USE and design.abilities[slot].target == codes.ALLY:
        return bool(state.occupant[tile] != NONE)
    return True
