"""Pushing and pulling, as in `grid.shoving`. A set of units is a number with a bit for each."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, NONE, Design, State
from battleforge.tactics.simulator.rules.movement import distance, relocate
from battleforge.tactics.simulator.rules.queries import heading


@inlined
def next_tile(design: Design, tile: int, origin: int, way: int) -> int:
    """One step from `origin`, or towards it if `way` is -1; the same tile if the map forbids it."""
    here, there = design.tiles[tile], design.tiles[origin]
    step_x, step_y = heading(way * (here.x - there.x), way * (here.y - there.y))
    if not (0 <= here.x + step_x < design.width and 0 <= here.y + step_y < design.height):
        return tile
    beside, below = tile + step_x, tile + step_y * design.width
    has_gap = design.tiles[beside].cost != IMPASSABLE or design.tiles[below].cost != IMPASSABLE
    goal = below + step_x
    return goal if has_gap and design.tiles[goal].cost != IMPASSABLE else tile


@compiled
def shove(design: Design, state: State, movers: int, origin: int, way: int, tiles: int) -> None:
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
    free = 0
    for index in each_bit(rank):
        goal, claims = next_tile(design, state.units[index].tile, origin, way), 0
        for other in each_bit(rank):
            claims += next_tile(design, state.units[other].tile, origin, way) == goal
        if claims == 1 and state.occupant[goal] == NONE:
            free |= 1 << index
    for index in each_bit(free):
        unit = state.units[index]
        relocate(state, index, next_tile(design, unit.tile, origin, way))
        unit.is_hidden = 0
    return free != 0
