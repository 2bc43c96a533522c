"""Distances and reach."""

from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import NONE, Arena, Array, Walk


@inlined
def distance(arena: Arena, a: int, b: int) -> int:
    return int(arena.distances[a, b])


@inlined
def diamond_rows(arena: Arena, centre: int, radius: int) -> range:
    y = arena.tiles[centre].y
    return range(max(0, y - radius), min(arena.height, y + radius + 1))


@inlined
def diamond_row(arena: Arena, centre: int, radius: int, y: int) -> range:
    """The tiles of row `y` that are at most `radius` from `centre`."""
    x, spare = arena.tiles[centre].x, radius - abs(y - arena.tiles[centre].y)
    start = y * arena.width
    return range(start + max(0, x - spare), start + min(arena.width, x + spare + 1))


@compiled
def spread(
    arena: Arena, occupant: Array, walk: Walk, found: Array, starts: int, count: int, speed: int
) -> int:
    """Add to `found[:count]` the tiles one move from any of `found[:starts]`; return the new count.

    The marks stay in `walk` until `forget` clears them. `found` needs room for one tile more than
    the board has.
    """
    marks, queue, wrap = walk.marks, walk.queue, len(walk.queue) - 1
    for position in range(starts):
        tile = found[position]
        marks[tile].speed_left, marks[tile].via, queue[position] = speed, tile, tile
    head, tail = 0, starts
    while head < tail:
        tile = queue[head & wrap]
        head += 1
        marks[tile].is_queued = False
        speed_left, via = marks[tile].speed_left, marks[tile].via
        for side in range(4):
            step = arena.neighbours[tile, side]
            mark, left = marks[step], speed_left - arena.tiles[step].cost
            if (left > mark.speed_left) & (occupant[step] == NONE):
                # Always write, and then count or not: a branch would often be guessed wrong.
                found[count] = queue[tail & wrap] = step
                count += mark.speed_left == NONE
                tail += (left > 0) & ~mark.is_queued
                mark.speed_left, mark.via = left, via
                mark.is_queued |= left > 0
    return count


@inlined
def explore(arena: Arena, occupant: Array, walk: Walk, found: Array, tile: int, speed: int) -> int:
    """`spread` from one tile."""
    found[0] = tile
    return spread(arena, occupant, walk, found, 1, 1, speed)


@inlined
def forget(walk: Walk, found: Array, count: int) -> None:
    for position in range(count):
        walk.marks[found[position]].speed_left = NONE
