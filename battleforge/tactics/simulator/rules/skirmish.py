"""Facing, sight and engagement: what the skirmish rules ask about a unit."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.tactics.grid import sight
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, NONE, Arena, Record, State
from battleforge.tactics.simulator.rules.movement import around, crowd, distance
from battleforge.tactics.simulator.rules.queries import heading, is_clear, is_rushed

DIRECTIONS = len(sight.STEPS)
_STEPS = np.array(sight.STEPS)
_FACING_BY_STEP = np.full((3, 3), NONE)
_FACING_BY_STEP[tuple(_STEPS.T + 1)] = range(DIRECTIONS)

_in_arc = inlined(arithmetic.in_arc)
roll_needed = inlined(arithmetic.roll_needed)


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
    is_exposed = not enemy.is_hidden and is_clear(arena, tile, enemy.tile)
    return bool(is_exposed and is_ahead(arena, tile, facing, enemy.tile))


@inlined
def enemy_beside(arena: Arena, state: State, unit: Record, tile: int, side: int) -> int:
    other = state.occupant[arena.neighbours[tile, side]]
    return int(other) if other != NONE and state.units[other].team != unit.team else NONE


@inlined
def is_free(arena: Arena, state: State, unit: Record) -> bool:
    """What running, hiding and shooting all ask of a unit."""
    is_engaged = around(arena, crowd(state, 1 - unit.team))[unit.tile]
    return not (unit.has_attacked or is_rushed(unit) or is_engaged)


@inlined
def farthest_shot(arena: Arena, state: State, unit: Record, tile: int, facing: int) -> int:
    """How far off a target may be, by the closest-target rule."""
    limit = IMPASSABLE
    if arena.closest_target:
        for other in each_bit(state.living[1 - unit.team]):
            if sees(arena, tile, facing, state.units[other]):
                limit = min(limit, distance(arena, tile, state.units[other].tile))
    return limit
