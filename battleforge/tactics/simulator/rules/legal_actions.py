"""The legal actions, in the order that the Python rules give, without listing them one by one."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.compiler.tile_sets import Tiles, empty_sets, fetch, keep, only
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.encoding.layout import (
    ATTACK,
    CHARGE,
    END,
    FACE,
    HIDE,
    MOVE,
    NONE,
    REVEAL,
    RUN,
    SHOOT,
    USE,
    Arena,
    Array,
    State,
)
from battleforge.tactics.simulator.encoding.packing import pack, unpack
from battleforge.tactics.simulator.rules.movement import around, crowd, distance, spread
from battleforge.tactics.simulator.rules.queries import (
    aims_from,
    can_act,
    can_attack,
    has_cover,
    is_ready,
    is_rushed,
    nth_tile,
    targets,
)
from battleforge.tactics.simulator.rules.skirmish import DIRECTIONS, farthest_shot, is_free, sees


class Menu(NamedTuple):
    """Each row is an action without its tile, and the tiles that it may name."""

    actions: Array
    tiles: Array
    counts: Array  # of the legal actions in the rows before


def new_menu(arena: Arena, units: int) -> Menu:
    # For each unit: attacks and charges, and then moving, running, turning and hiding.
    rows = units * (2 * units + DIRECTIONS + 3) + len(arena.weapons) * units
    rows += len(arena.abilities) + 2
    return Menu(aligned_zeros(rows, np.int64), empty_sets(rows), aligned_zeros(rows, np.int64))


@compiled
def list_actions(arena: Arena, state: State, rims: Array, menu: Menu) -> int:
    """Fill the menu, and return how many legal actions there are."""
    status, row = state.status[0], 0
    if status.reason != NONE:
        return 0
    for index in each_bit(state.living[status.active]):
        unit = state.units[index]
        if not can_act(unit):
            continue
        if not is_rushed(unit):
            moves = spread(arena, state, rims, only(unit.tile), unit.speed) - only(unit.tile)
            row = _add(menu, row, pack(MOVE, index, 0, 0), moves)
        if can_attack(unit):
            for other in each_bit(state.living[1 - unit.team]):
                enemy = state.units[other]
                if distance(arena, unit.tile, enemy.tile) == 1:
                    row = _add(menu, row, pack(ATTACK, index, 0, 0), only(enemy.tile))
        for slot in range(unit.first_ability, unit.end_ability):
            if not unit.has_used_ability and is_ready(state, slot):
                ability = arena.abilities[slot]
                aims = targets(arena, state, unit, ability) & aims_from(arena, ability, unit.tile)
                row = _add(menu, row, pack(USE, index, slot, 0), aims)
        if arena.is_skirmish:
            row = _add_skirmish_actions(arena, state, rims, menu, row, index)
    return int(menu.counts[_add_one(menu, row, END)])


@inlined
def nth_action(menu: Menu, position: int) -> int:
    row = 0
    while menu.counts[row + 1] <= position:
        row += 1
    tile = nth_tile(fetch(menu.tiles[row]), position - menu.counts[row])
    return int(menu.actions[row] | pack(0, 0, 0, tile))


@compiled
def is_legal(arena: Arena, state: State, rims: Array, menu: Menu, action: int) -> bool:
    count, row = list_actions(arena, state, rims, menu), 0
    kind, index, detail, tile = unpack(action)
    while menu.counts[row] < count:
        if menu.actions[row] == pack(kind, index, detail, 0) and fetch(menu.tiles[row])[tile]:
            return True
        row += 1
    return False


@inlined
def _add(menu: Menu, row: int, action: int, tiles: Tiles) -> int:
    menu.actions[row], menu.counts[row + 1] = action, menu.counts[row] + len(tiles)
    keep(menu.tiles[row], tiles)
    return row + 1


@inlined
def _add_one(menu: Menu, row: int, action: int) -> int:
    return _add(menu, row, action, only(0))


@compiled
def _add_skirmish_actions(
    arena: Arena, state: State, rims: Array, menu: Menu, row: int, index: int
) -> int:
    unit = state.units[index]
    free = is_free(arena, state, unit)
    if free and not unit.has_moved:
        dash = spread(arena, state, rims, only(unit.tile), DASH * unit.speed) - only(unit.tile)
        runs = dash - around(arena, crowd(state, 1 - unit.team))
        row = _add(menu, row, pack(RUN, index, 0, 0), runs)
        for other in each_bit(state.living[1 - unit.team]):
            enemy = state.units[other]
            if not enemy.is_hidden:
                charges = dash & around(arena, only(enemy.tile))
                row = _add(menu, row, pack(CHARGE, index, other, 0), charges)
    for facing in range(DIRECTIONS):
        if facing != unit.facing:
            row = _add_one(menu, row, pack(FACE, index, facing, 0))
    if unit.is_hidden or (free and has_cover(arena, unit.tile)):
        row = _add_one(menu, row, pack(REVEAL if unit.is_hidden else HIDE, index, 0, 0))
    if free and not unit.is_hidden:
        limit = farthest_shot(arena, state, unit, unit.tile, unit.facing)
        for slot in range(unit.first_missile, unit.end_missile):
            for other in each_bit(state.living[1 - unit.team]):
                enemy, reach = state.units[other], min(limit, arena.weapons[slot].range)
                is_near = distance(arena, unit.tile, enemy.tile) <= reach
                if is_near and sees(arena, unit.tile, unit.facing, enemy):
                    row = _add(menu, row, pack(SHOOT, index, slot, 0), only(enemy.tile))
    return row
