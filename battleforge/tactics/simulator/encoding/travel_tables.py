"""How far every tile is from every other, which is how the bots find their way round walls."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from battleforge.compiler.lanes import padded
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, Array


def neighbour_table(width: int, height: int) -> Array:
    """`[tile, side]`. Where the board ends it gives the tile itself, so no search need check."""
    numbers = np.arange(width * height, dtype=np.int32).reshape(height, width)
    framed = np.pad(numbers, 1, mode="edge")
    sides = (framed[:-2, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:], framed[2:, 1:-1])
    return np.stack(sides, axis=-1).reshape(-1, 4)


@lru_cache(maxsize=8)
def distance_table(width: int, height: int) -> Array:
    y, x = np.divmod(np.arange(width * height), width)
    return padded(np.asarray(abs(x[:, None] - x) + abs(y[:, None] - y), np.int16))


@lru_cache(maxsize=4)  # most tweaks leave the map alone
def travel_tables(
    width: int, costs: tuple[int, ...], mobilities: tuple[int, ...]
) -> tuple[Array, Array]:
    """`travel_cost` and `strike_cost`. A mobility is the costliest step that a unit can pay for."""
    travel_cost, strike_cost = zip(
        *(_one_mobility(width, costs, mobility) for mobility in mobilities), strict=True
    )
    return padded(np.stack(travel_cost)), padded(np.stack(strike_cost))


def _one_mobility(width: int, costs: tuple[int, ...], highest_cost: int) -> tuple[Array, Array]:
    size, cost = len(costs), np.array(costs)
    neighbours = neighbour_table(width, size // width)
    is_inside = neighbours != np.arange(size)[:, None]
    source, side = np.nonzero(is_inside)
    target = neighbours[source, side]
    allowed = (cost[target] <= highest_cost) & (cost[source] != IMPASSABLE)
    source, target = source[allowed], target[allowed]
    backwards = csr_array((cost[target], (target, source.astype(np.int32))), shape=(size, size))
    # The extra row is for the sides where the board ends.
    to_tile = np.vstack([dijkstra(backwards), np.full(size, np.inf)]).astype(np.float32)
    to_beside = to_tile[np.where(is_inside, neighbours, size)].min(axis=1)
    # With no way there, nearer is still better: an ability may reach across the water.
    has_way, straight = np.isfinite(to_beside), distance_table(width, size // width)[:, :size]
    longest, step = to_beside.max(where=has_way, initial=0), np.float32(max(1, highest_cost))
    travel_cost = np.where(has_way, to_beside, longest + (straight + width) * step)
    return travel_cost, to_beside.T
