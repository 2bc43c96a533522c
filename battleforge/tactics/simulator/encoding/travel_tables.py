"""How far every tile is from every other, which is how the bots find their way round walls."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from battleforge.compiler.lanes import padded
from battleforge.tactics.grid.grids import Grid
from battleforge.tactics.simulator.encoding.layout import IMPASSABLE, Array

ROOM_RADIUS = 2
FEW_TILES = 256


class Extent(NamedTuple):
    grid: Grid
    width: int
    height: int

    @property
    def tiles(self) -> Any:
        """All of them as one: an array of columns, and one of rows."""
        y, x = np.divmod(np.arange(self.width * self.height), self.width)
        return x, y

    @property
    def axial_tiles(self) -> Any:
        return self.grid.axial(self.tiles)

    def numbers(self, tiles: Any, otherwise: Any) -> Array:
        x, y = tiles
        is_inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return np.asarray(np.where(is_inside, y * self.width + x, otherwise))


class Mobility(NamedTuple):
    """Units that have the same one share a travel table."""

    costs: tuple[int, ...]  # by tile
    dearest_step: int  # that it can pay for


@lru_cache(maxsize=8)
def neighbour_table(extent: Extent) -> Array:
    """`[tile, side]`. Where the board ends it gives the tile itself, so no search need check."""
    own = np.arange(extent.width * extent.height)
    sides = [extent.numbers(each, own) for each in extent.grid.neighbours(extent.tiles)]
    return np.stack(sides, axis=-1).astype(np.int32)


@lru_cache(maxsize=8)
def distance_table(extent: Extent) -> Array:
    x, y = extent.tiles
    return padded(np.asarray(extent.grid.distance((x[:, None], y[:, None]), (x, y)), np.int16))


@lru_cache(maxsize=8)
def room_table(extent: Extent, is_open: tuple[bool, ...]) -> Array:
    near = (distance_table(extent)[:, : len(is_open)] <= ROOM_RADIUS) & is_open
    return padded(np.asarray(near.sum(axis=1) / near.sum(axis=1).max(), np.float32))


@lru_cache(maxsize=8)
def slant_table(extent: Extent) -> Array:
    """The tiles that have a neighbour below them to the left, and those with one to the right."""
    x, y = extent.tiles
    below = [(x + across, y + 1) for across in (-1, 1)]
    is_beside = [extent.grid.distance((x, y), each) == 1 for each in below]
    return np.asarray(np.logical_and(is_beside, [extent.numbers(each, -1) >= 0 for each in below]))


@lru_cache(maxsize=4)  # most tweaks leave the map alone
def travel_tables(extent: Extent, mobilities: tuple[Mobility, ...]) -> tuple[Array, Array]:
    """`travel_cost` and `strike_cost`."""
    tables = (_one_mobility(extent, *mobility) for mobility in mobilities)
    travel_cost, strike_cost = zip(*tables, strict=True)
    return padded(np.stack(travel_cost)), padded(np.stack(strike_cost))


def _one_mobility(extent: Extent, costs: tuple[int, ...], dearest: int) -> tuple[Array, Array]:
    size, cost, neighbours = len(costs), np.array(costs), neighbour_table(extent)
    is_inside, is_open = neighbours != np.arange(size)[:, None], cost != IMPASSABLE
    is_allowed = is_inside & (cost[neighbours] <= dearest) & is_open[:, None]
    for column, offset in enumerate(extent.grid.steps):
        if flanks := extent.grid.flanks(extent.tiles, offset):
            is_allowed[:, column] &= is_open[[extent.numbers(each, 0) for each in flanks]].any(
                axis=0
            )
    source, side = np.nonzero(is_allowed)
    target = neighbours[source, side]
    backwards = np.full((size, size), np.inf, np.float32)
    backwards[target, source] = cost[target]
    # The extra row is for the sides where the board ends.
    to_tile = np.vstack([cheapest_ways(backwards), np.full(size, np.inf)]).astype(np.float32)
    to_beside = to_tile[np.where(is_inside, neighbours, size)].min(axis=1)
    # With no way there, nearer is still better: an ability may reach across the water.
    has_way, straight = np.isfinite(to_beside), distance_table(extent)[:, :size]
    longest, step = to_beside.max(where=has_way, initial=0), np.float32(max(1, dearest))
    travel_cost = np.where(has_way, to_beside, longest + (straight + extent.width) * step)
    return travel_cost, to_beside.T


def cheapest_ways(steps: Array) -> Array:
    """`[start, goal]`, from the cost of each single step."""
    if len(steps) > FEW_TILES:
        from scipy.sparse.csgraph import dijkstra

        return np.asarray(dijkstra(steps))
    # On a small board, Floyd and Warshall's way takes far less time than importing SciPy.
    ways = np.where(np.eye(len(steps), dtype=bool), np.float32(0), steps)
    for through in range(len(ways)):
        np.minimum(ways, ways[:, through, None] + ways[through], out=ways)
    return ways
