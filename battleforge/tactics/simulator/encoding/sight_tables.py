"""Which tiles have a clear line to which, and which are in range, as tables."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from battleforge.compiler.tile_sets import as_words, empty_sets
from battleforge.tactics.grid.sight import crossings
from battleforge.tactics.simulator.encoding.layout import Array
from battleforge.tactics.simulator.encoding.travel_tables import Extent


@lru_cache(maxsize=8)  # most tweaks leave the map alone
def sight_table(extent: Extent, blocks: tuple[bool, ...]) -> Array:
    """A set for each tile. Every pair of tiles with the same offset is judged at once."""
    walls, table = np.array(blocks), np.ones((len(blocks), len(blocks)), np.bool_)
    if not walls.any():
        return as_words(table)
    # In axial coordinates, with a frame of open tiles, an offset is the same step from any tile.
    x, y = (each - each.min() + 1 for each in extent.axial_tiles)
    width = int(x.max()) + 2
    places, framed = y * width + x, np.zeros((y.max() + 2) * width, np.bool_)
    framed[places] = walls
    starts, goals = np.triu_indices(len(blocks), 1)
    across, down = x[goals] - x[starts], y[goals] - y[starts]
    offsets = down * 2 * width + across
    order = np.argsort(offsets, kind="stable")
    for pairs in np.split(order, np.flatnonzero(np.diff(offsets[order])) + 1) if len(order) else ():
        if between := crossings(int(across[pairs[0]]), int(down[pairs[0]]), extent.grid.is_hex):
            crossed = places[starts[pairs], None, None] + np.array(between) @ (1, width)
            is_clear = ~framed[crossed].all(axis=2).any(axis=1)
            table[starts[pairs], goals[pairs]] = table[goals[pairs], starts[pairs]] = is_clear
    return as_words(table)


def aim_table(ranges: Collection[tuple[int, bool]], distances: Array, sight: Array) -> Array:
    """For each range and each tile, the set of tiles within it, and in sight if that is needed."""
    table = empty_sets(len(ranges), len(sight))
    for rows, (reach, needs_sight) in zip(table, ranges, strict=True):
        rows[:] = as_words(distances[:, : len(sight)] <= reach) & (sight if needs_sight else -1)
    return table
