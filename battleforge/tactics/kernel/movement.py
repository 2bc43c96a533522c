"""Distances and reach."""

from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import NONE, Arena, Array, Walk


@inlined
def distance(arena: Arena, a: int, b: int) -> int:
    one, other = arena.tiles[a], arena.tiles[b]
    return int(abs(one.x - other.x) + abs(one.y - other.y))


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
def spread(arena: Arena, occupant: Array, walk: Walk, found: Array, count: int, speed: int) -> int:
    """Add to `found[:count]` the tiles that are one move from any of them; return the new count.

    The marks stay in `walk` until `forget` clears them.
    """
    size = len(walk.queue)
    for position in range(count):
        tile = found[position]
        walk.speed_left[tile], walk.via[tile], walk.queue[position] = speed, tile, tile
    head, waiting = 0, count
    while waiting:
        tile = walk.queue[head]
        head = head + 1 if head + 1 < size else 0
        waiting -= 1
        walk.queued[tile] = False
        for side in range(4):
            step = arena.neighbours[tile, side]
            if step == NONE or occupant[step] != NONE:
                continue
            left = walk.speed_left[tile] - arena.tiles[step].cost
            if left <= walk.speed_left[step]:
                continue
            if walk.speed_left[step] == NONE:
                found[count] = step
                count += 1
            walk.speed_left[step], walk.via[step] = left, walk.via[tile]
            if left > 0 and not walk.queued[step]:
                tail = head + waiting
                walk.queue[tail if tail < size else tail - size] = step
                walk.queued[step] = True
                waiting += 1
    return count


@inlined
def forget(walk: Walk, found: Array, count: int) -> None:
    for position in range(count):
        walk.speed_left[found[position]] = NONE
