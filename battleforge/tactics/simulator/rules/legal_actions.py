"""The legal actions, in the order that the Python rules give, without listing them one by one."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.compiler.tile_sets import Tiles, empty_sets, load_set, one_tile, store_set
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Array, Design, State
from battleforge.tactics.simulator.encoding.packing import pack, unpack
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.combat import in_reach
from battleforge.tactics.simulator.rules.exchange import reaches, slots_of
from battleforge.tactics.simulator.rules.movement import around, distance, tiles_of
from battleforge.tactics.simulator.rules.paths import reachable
from battleforge.tactics.simulator.rules.queries import (
    aims_from,
    can_attack,
    can_move,
    can_use_ability,
    everyone,
    has_cover,
    is_ready,
    nth_tile,
    targets,
)
from battleforge.tactics.simulator.rules.scripts import load_units
from battleforge.tactics.simulator.rules.skirmish import DIRECTIONS, farthest_shot, is_free, sees
from battleforge.tactics.simulator.rules.turns import able_units


class ActionList(NamedTuple):
    """Each row is an action without its tile, and the tiles that it may name."""

    actions: Array
    tiles: Array
    counts: Array  # of the legal actions in the rows before


def new_action_list(design: Design, units: int) -> ActionList:
    # For each unit: attacks and charges, and then moving, running, turning and hiding.
    rows = units * (2 * units + DIRECTIONS + 3) + len(design.weapons) * units
    rows += len(design.own.weapon_rows) * units + len(design.abilities) + 2
    return ActionList(
        aligned_zeros(rows, np.int64), empty_sets(rows), aligned_zeros(rows, np.int64)
    )


@inlined
def list_actions(design: Design, state: State, frontiers: Array, listing: ActionList) -> int:
    """Fill the list, and return how many legal actions there are."""
    return list_actions_of(design, state, frontiers, listing, everyone(state))


@compiled
def list_actions_of(
    design: Design, state: State, frontiers: Array, listing: ActionList, units: int
) -> int:
    """The same for these units alone. The last action is always the end of the turn."""
    if goals.is_over(state):
        return 0
    row = 0
    if design.own.has_combat:
        load_units(design, state, everyone(state))
    for index in each_bit(able_units(state) & units):
        unit = state.units[index]
        if can_move(unit):
            here = one_tile(unit.tile)
            moves = reachable(design, state, frontiers, index, here, unit.speed) - here
            row = _add(listing, row, pack(codes.MOVE, index, 0, 0), moves)
        if can_attack(unit) and design.own.has_combat:
            row = _add_own_attacks(design, state, listing, row, index)
        elif can_attack(unit):
            for other in each_bit(state.living[1 - unit.team]):
                enemy = state.units[other]
                if in_reach(unit, distance(design, unit.tile, enemy.tile)):
                    row = _add(listing, row, pack(codes.ATTACK, index, 0, 0), one_tile(enemy.tile))
        for slot in range(unit.first_ability, unit.end_ability):
            if can_use_ability(unit) and is_ready(state, slot):
                ability = design.abilities[slot]
                aims = targets(design, state, unit, ability) & aims_from(design, ability, unit.tile)
                row = _add(listing, row, pack(codes.USE, index, slot, 0), aims)
        if design.is_skirmish:
            row = _add_skirmish_actions(design, state, frontiers, listing, row, index)
    return int(listing.counts[_add_one(listing, row, codes.END)])


@inlined
def nth_action(listing: ActionList, position: int) -> int:
    row = 0
    while listing.counts[row + 1] <= position:
        row += 1
    tile = nth_tile(listing.tiles[row], position - listing.counts[row])
    return int(listing.actions[row] | pack(0, 0, 0, tile))


@compiled
def is_legal(
    design: Design, state: State, frontiers: Array, listing: ActionList, action: int
) -> bool:
    kind, index, detail, tile = unpack(action)
    count, row = list_actions_of(design, state, frontiers, listing, 1 << index), 0
    while listing.counts[row] < count:
        if (
            listing.actions[row] == pack(kind, index, detail, 0)
            and load_set(listing.tiles[row])[tile]
        ):
            return True
        row += 1
    return False


@inlined
def _add(listing: ActionList, row: int, action: int, tiles: Tiles) -> int:
    listing.actions[row], listing.counts[row + 1] = action, listing.counts[row] + len(tiles)
    store_set(listing.tiles[row], tiles)
    return row + 1


@inlined
def _add_one(listing: ActionList, row: int, action: int) -> int:
    return _add(listing, row, action, one_tile(0))


@compiled
def _add_own_attacks(
    design: Design, state: State, listing: ActionList, row: int, index: int
) -> int:
    for other in each_bit(state.living[1 - state.units[index].team]):
        for slot in slots_of(design, index):
            if reaches(design, state, index, slot, other):
                attack = pack(codes.ATTACK, index, slot, 0)
                row = _add(listing, row, attack, one_tile(state.units[other].tile))
    return row


@compiled
def _add_skirmish_actions(
    design: Design, state: State, frontiers: Array, listing: ActionList, row: int, index: int
) -> int:
    unit = state.units[index]
    free = is_free(design, state, unit)
    if free and not unit.has_moved:
        dash = reachable(
            design, state, frontiers, index, one_tile(unit.tile), DASH * unit.speed
        ) - one_tile(unit.tile)
        runs = dash - around(design, tiles_of(state, 1 - unit.team))
        row = _add(listing, row, pack(codes.RUN, index, 0, 0), runs)
        for other in each_bit(state.living[1 - unit.team]):
            enemy = state.units[other]
            if not enemy.is_hidden:
                charges = dash & around(design, one_tile(enemy.tile))
                row = _add(listing, row, pack(codes.CHARGE, index, other, 0), charges)
    for facing in range(DIRECTIONS):
        if facing != unit.facing:
            row = _add_one(listing, row, pack(codes.FACE, index, facing, 0))
    if unit.is_hidden or (free and has_cover(design, unit.tile)):
        row = _add_one(
            listing, row, pack(codes.REVEAL if unit.is_hidden else codes.HIDE, index, 0, 0)
        )
    if free and not unit.is_hidden:
        limit = farthest_shot(design, state, unit, unit.tile, unit.facing)
        for slot in range(unit.first_missile, unit.end_missile):
            for other in each_bit(state.living[1 - unit.team]):
                enemy, reach = state.units[other], min(limit, design.weapons[slot].range)
                is_near = distance(design, unit.tile, enemy.tile) <= reach
                if is_near and sees(design, unit.tile, unit.facing, enemy):
                    row = _add(
                        listing, row, pack(codes.SHOOT, index, slot, 0), one_tile(enemy.tile)
                    )
    return row
