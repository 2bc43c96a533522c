"""The twin of `tactics.skirmish` and `tactics.sight`."""

import numpy as np

from battleforge.tactics import formulas, sight
from battleforge.tactics.formulas import DASH
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    CHARGE,
    FACE,
    HIDE,
    IMPASSABLE,
    NONE,
    REVEAL,
    RUN,
    SHOOT,
    Arena,
    Array,
    Record,
    State,
    Walk,
)
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance, explore, forget
from battleforge.tactics.kernel.packing import pack
from battleforge.tactics.kernel.queries import heading, is_rushed, members

DIRECTIONS = len(sight.STEPS)
_STEPS = np.array(sight.STEPS)
_FACING_BY_STEP = np.full((3, 3), NONE)
_FACING_BY_STEP[tuple(_STEPS.T + 1)] = range(DIRECTIONS)

_in_arc = inlined(formulas.in_arc)
_roll_needed = inlined(formulas.roll_needed)


@inlined
def facing_towards(arena: Arena, start: int, goal: int) -> int:
    here, there = arena.tiles[start], arena.tiles[goal]
    step_x, step_y = heading(there.x - here.x, there.y - here.y)
    return int(_FACING_BY_STEP[step_x + 1, step_y + 1])


@inlined
def is_ahead(arena: Arena, start: int, facing: int, goal: int) -> bool:
    here, there = arena.tiles[start], arena.tiles[goal]
    return _in_arc(there.x - here.x, there.y - here.y, _STEPS[facing, 0], _STEPS[facing, 1])


@inlined
def sees(arena: Arena, tile: int, facing: int, enemy: Record) -> bool:
    is_exposed = enemy.health > 0 and not enemy.is_hidden and arena.sight[tile, enemy.tile]
    return bool(is_exposed and is_ahead(arena, tile, facing, enemy.tile))


@inlined
def enemy_beside(arena: Arena, state: State, unit: Record, tile: int, side: int) -> int:
    other = state.occupant[arena.neighbours[tile, side]]
    return int(other) if other != NONE and state.units[other].team != unit.team else NONE


@inlined
def is_engaged(arena: Arena, state: State, unit: Record, tile: int) -> bool:
    count = 0
    for side in range(4):
        count += enemy_beside(arena, state, unit, tile, side) != NONE
    return count > 0


@inlined
def is_free(arena: Arena, state: State, unit: Record, tile: int) -> bool:
    """What running, hiding and shooting all ask of a unit."""
    return not (unit.has_attacked or is_rushed(unit) or is_engaged(arena, state, unit, tile))


@inlined
def farthest_shot(arena: Arena, state: State, unit: Record, tile: int, facing: int) -> int:
    """How far off a target may be, by the closest-target rule."""
    limit = IMPASSABLE
    if arena.closest_target:
        for other in members(arena, 1 - unit.team):
            if sees(arena, tile, facing, state.units[other]):
                limit = min(limit, distance(arena, tile, state.units[other].tile))
    return limit


@inlined
def roll_needed(arena: Arena, weapon: Record, start: int, goal: int, has_moved: bool) -> int:
    gap, in_cover = distance(arena, start, goal), arena.tiles[goal].cover != 0
    return _roll_needed(weapon.to_hit, has_moved, gap, weapon.range, in_cover)


@compiled
def add_skirmish_actions(
    arena: Arena, state: State, walk: Walk, found: Array, actions: Array, count: int, index: int
) -> int:
    unit = state.units[index]
    free = is_free(arena, state, unit, unit.tile)
    if free and not unit.has_moved:
        count = _add_dashes(arena, state, walk, found, actions, count, index)
    for facing in range(DIRECTIONS):
        actions[count] = pack(FACE, index, facing, 0)
        count += facing != unit.facing
    if unit.is_hidden or (free and arena.tiles[unit.tile].cover):
        actions[count] = pack(REVEAL if unit.is_hidden else HIDE, index, 0, 0)
        count += 1
    if free and not unit.is_hidden:
        limit = farthest_shot(arena, state, unit, unit.tile, unit.facing)
        for slot in range(unit.first_missile, unit.end_missile):
            for other in members(arena, 1 - unit.team):
                enemy, reach = state.units[other], min(limit, arena.weapons[slot].range)
                is_near = distance(arena, unit.tile, enemy.tile) <= reach
                actions[count] = pack(SHOOT, index, slot, enemy.tile)
                count += is_near and sees(arena, unit.tile, unit.facing, enemy)
    return count


@inlined
def _add_dashes(
    arena: Arena, state: State, walk: Walk, found: Array, actions: Array, count: int, index: int
) -> int:
    unit = state.units[index]
    reached = explore(arena, state.occupant, walk, found, unit.tile, DASH * unit.speed)
    for y in diamond_rows(arena, unit.tile, DASH * unit.speed):
        for tile in diamond_row(arena, unit.tile, DASH * unit.speed, y):
            if walk.marks[tile].speed_left != NONE and tile != unit.tile:
                actions[count] = pack(RUN, index, 0, tile)
                count += not is_engaged(arena, state, unit, tile)
    for other in members(arena, 1 - unit.team):
        enemy = state.units[other]
        if enemy.health > 0 and not enemy.is_hidden:
            for tile in arena.neighbours[enemy.tile]:  # they are in reading order
                actions[count] = pack(CHARGE, index, other, tile)
                count += walk.marks[tile].speed_left != NONE
    forget(walk, found, reached)
    return count
