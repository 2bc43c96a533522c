"""How far every tile is from every other, which is how the bots find their way round walls."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from battleforge.tactics.kernel.layout import IMPASSABLE, Array

UNREACHABLE = 2**24  # more than the dearest path on the largest board


def neighbour_table(width: int, height: int) -> Array:
    """`[tile, side]`. Where the board ends it gives the tile itself, so no search need check."""
    numbers = np.arange(width * height, dtype=np.int32).reshape(height, width)
    framed = np.pad(numbers, 1, mode="edge")
    sides = (framed[:-2, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:], framed[2:, 1:-1])
    return np.stack(sides, axis=-1).reshape(-1, 4)


@lru_cache(maxsize=8)
def distance_table(width: int, height: int) -> Array:
    y, x = np.divmod(np.arange(width * height), width)
    return np.asarray(abs(x[:, None] - x) + abs(y[:, None] - y), np.int16)


@lru_cache(maxsize=8)  # most tweaks leave the map alone
def travel_table(width: int, costs: tuple[int, ...], dearest_step: int) -> Array:
    """`[goal, tile]`: the cost from a tile to beside a goal, by steps of at most `dearest_step`."""
    size, cost = len(costs), np.array(costs)
    neighbours = neighbour_table(width, size // width)
    is_inside = neighbours != np.arange(size)[:, None]
    source, side = np.nonzero(is_inside)
    target = neighbours[source, side]
    allowed = (cost[target] <= dearest_step) & (cost[source] != IMPASSABLE)
    source, target = source[allowed], target[allowed]
    backwards = csr_array((cost[target], (target, source.astype(np.int32))), shape=(size, size))
    # The extra row is for the sides where the board ends.
    to_tile = np.vstack([dijkstra(backwards), np.full(size, np.inf)])
    to_beside = to_tile[np.where(is_inside, neighbours, size)].min(axis=1)
    # With no way there, nearer is still better: an ability may reach across the water.
    straight = distance_table(width, size // width).astype(np.int64)
    fallback = UNREACHABLE + straight * max(1, dearest_step)
    return np.asarray(np.where(np.isfinite(to_beside), to_beside, fallback), np.int32)
