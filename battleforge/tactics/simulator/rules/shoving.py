"""Pushing and pulling, as in `grid.shoving`. A set of units is a number with a bit for each."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, NONE, Design, State
from battleforge.tactics.simulator.rules.movement import distance, relocate
from battleforge.tactics.simulator.rules.paths import can_enter, note_costs
from battleforge.tactics.simulator.rules.queries import heading, hex_lean


@inlined
def next_tile(design: Design, state: State, index: int, tile: int, origin: int, way: int) -> int:
    """One step from `origin`, or towards it if `way` is -1; the same tile if the map forbids it."""
    here, there = design.tiles[tile], design.tiles[origin]
    across, down = way * (here.x - there.x), way * (here.y - there.y)
    if design.is_hex:
        return _next_hex(design, state, index, tile, across, down)
    step_x, step_y = heading(across, down)
    if not (0 <= here.x + step_x < design.width and 0 <= here.y + step_y < design.height):
        return tile
    beside, below = tile + step_x, tile + step_y * design.width
    has_gap = can_enter(design, state, index, beside) or can_enter(design, state, index, below)
    goal = below + step_x
    return goal if has_gap and can_enter(design, state, index, goal) else tile


@compiled
def _next_hex(design: Design, state: State, index: int, tile: int, across: int, down: int) -> int:
    """Exactly between two steps, it takes the open one."""
    most, found, count = 1, tile, 0
    for side in range(len(design.steps)):
        lean = hex_lean(across, down, design.steps[side, 0], design.steps[side, 1])
        goal = design.neighbours[tile, side]
        if lean > most:
            most, count = lean, 0
        is_open = goal != tile and state.occupant[goal] == NONE
        if lean == most and is_open and can_enter(design, state, index, goal):
            found, count = goal, count + 1
    return int(found) if count == 1 else tile


@compiled
def shove(design: Design, state: State, movers: int, origin: int, way: int, tiles: int) -> None:
    for index in each_bit(movers):
        note_costs(design, state, index)
    for _ in range(tiles):
        waiting, has_moved = movers, False
        while waiting:
            rank = _front_rank(design, state, waiting, origin, way)
            waiting ^= rank
            has_moved |= _step(design, state, rank, origin, way)
        if not has_moved:
            return


@inlined
def _front_rank(design: Design, state: State, movers: int, origin: int, way: int) -> int:
    rank, lead = 0, -IMPASSABLE
    for index in each_bit(movers):
        progress = way * distance(design, state.units[index].tile, origin)
        if progress > lead:
            rank, lead = 0, progress
        if progress == lead:
            rank |= 1 << index
    return rank


@inlined
def _step(design: Design, state: State, rank: int, origin: int, way: int) -> bool:
    """All of a rank choose their tiles before any moves."""
    units, landings, free = state.units, state.landings, 0
    for index in each_bit(rank):
        landings[index] = next_tile(design, state, index, units[index].tile, origin, way)
    for index in each_bit(rank):
        claims = 0
        for other in each_bit(rank):
            claims += landings[other] == landings[index]
        free |= (claims == 1 and state.occupant[landings[index]] == NONE) << index
    for index in each_bit(free):
        relocate(state, index, landings[index])
        units[index].is_hidden = 0
    return free != 0
