"""Which tiles have a clear line to which, and which are in range, as tables."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from battleforge.compiler.tile_sets import as_words, empty_sets
from battleforge.tactics.grid.sight import crossings
from battleforge.tactics.simulator.encoding.layout import Array


@lru_cache(maxsize=8)  # most tweaks leave the map alone
def sight_table(width: int, blocks: tuple[bool, ...]) -> Array:
    """A set for each tile. Every pair of tiles with the same offset is judged at once."""
    walls, height = np.array(blocks), len(blocks) // width
    numbers = np.arange(len(blocks)).reshape(height, width)
    table = np.ones((len(blocks), len(blocks)), np.bool_)
    for down in range(height if walls.any() else 0):
        for across in range(1 - width if down else 1, width):
            if between := crossings(across, down):
                starts = numbers[: height - down, max(0, -across) : width - max(0, across)].ravel()
                steps = np.array(between) @ (1, width)
                is_clear = ~walls[starts[:, None, None] + steps].all(axis=2).any(axis=1)
                goals = starts + across + down * width
                table[starts, goals] = table[goals, starts] = is_clear
    return as_words(table)


def aim_table(ranges: Collection[tuple[int, bool]], distances: Array, sight: Array) -> Array:
    """For each range and each tile, the set of tiles within it, and in sight if that is needed."""
    table = empty_sets(len(ranges), len(sight))
    for rows, (reach, needs_sight) in zip(table, ranges, strict=True):
        rows[:] = as_words(distances[:, : len(sight)] <= reach) & (sight if needs_sight else -1)
    return table
