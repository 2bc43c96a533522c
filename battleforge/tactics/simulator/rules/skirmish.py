"""Facing, sight and engagement: what the skirmish rules ask about a unit."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.tactics.grid import directions
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, NONE, Design, Record, State
from battleforge.tactics.simulator.rules.movement import around, distance, tiles_of
from battleforge.tactics.simulator.rules.queries import has_dashed, heading, is_clear

DIRECTIONS = len(directions.STEPS)
_STEPS = np.array(directions.STEPS)
_FACING_BY_STEP = np.full((3, 3), NONE)
_FACING_BY_STEP[tuple(_STEPS.T + 1)] = range(DIRECTIONS)

_in_arc = inlined(directions.in_arc)


@inlined
def longest_move(design: Design, speed: int) -> int:
    """How far a unit can go and still strike, if nobody engages it."""
    return speed * DASH if design.is_skirmish else speed


@inlined
def facing_towards(design: Design, start: int, goal: int) -> int:
    here, there = design.tiles[start], design.tiles[goal]
    step_x, step_y = heading(there.x - here.x, there.y - here.y)
    return int(_FACING_BY_STEP[step_x + 1, step_y + 1])


@inlined
def is_ahead(design: Design, start: int, facing: int, goal: int) -> bool:
    here, there = design.tiles[start], design.tiles[goal]
    return _in_arc(there.x - here.x, there.y - here.y, _STEPS[facing, 0], _STEPS[facing, 1])


@inlined
def sees(design: Design, tile: int, facing: int, enemy: Record) -> bool:
    is_exposed = not enemy.is_hidden and is_clear(design, tile, enemy.tile)
    return bool(is_exposed and is_ahead(design, tile, facing, enemy.tile))


@inlined
def enemy_beside(design: Design, state: State, unit: Record, tile: int, side: int) -> int:
    other = state.occupant[design.neighbours[tile, side]]
    return int(other) if other != NONE and state.units[other].team != unit.team else NONE


@inlined
def is_free(design: Design, state: State, unit: Record) -> bool:
    """What running, hiding and shooting all ask of a unit."""
    is_engaged = around(design, tiles_of(state, 1 - unit.team))[unit.tile]
    return not (unit.has_attacked or has_dashed(unit) or is_engaged)


@inlined
def farthest_shot(design: Design, state: State, unit: Record, tile: int, facing: int) -> int:
    """How far off a target may be, by the closest-target rule."""
    limit = IMPASSABLE
    if design.closest_target:
        for other in each_bit(state.living[1 - unit.team]):
            if sees(design, tile, facing, state.units[other]):
                limit = min(limit, distance(design, tile, state.units[other].tile))
    return limit
