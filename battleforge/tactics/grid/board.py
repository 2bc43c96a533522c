"""The grid: tiles, their terrain, and the cheapest ways across them."""

import heapq
import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from battleforge.tactics.grid.terrain import Terrain

Tile = tuple[int, int]


def distance(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def tile_text(tile: Sequence[int]) -> str:
    return f"{tile[0]},{tile[1]}"


def reading_order(tile: Tile) -> tuple[int, int]:
    return tile[1], tile[0]


class Route(NamedTuple):
    """The cheapest way to a tile: its cost, and the tile before it."""

    cost: int
    previous: Tile | None


class Board:
    def __init__(self, rows: Sequence[str], terrain: Mapping[str, Terrain]) -> None:
        self.width, self.height = len(rows[0]), len(rows)
        self._rows = rows
        self._id_by_symbol = {entry.symbol: name for name, entry in reversed([*terrain.items()])}
        self._by_symbol = {symbol: terrain[name] for symbol, name in self._id_by_symbol.items()}
        self._steps: dict[Tile, list[tuple[Tile, int]]] = {}

    def __contains__(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def __iter__(self) -> Iterator[Tile]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def terrain(self, tile: Tile) -> Terrain:
        return self._by_symbol[self._rows[tile[1]][tile[0]]]

    def terrain_id(self, tile: Tile) -> str:
        return self._id_by_symbol[self._rows[tile[1]][tile[0]]]

    def within(self, centre: Tile, radius: int) -> list[Tile]:
        """The tiles at most `radius` from `centre`, in reading order."""
        centre_x, centre_y = centre
        tiles: list[Tile] = []
        for y in range(max(0, centre_y - radius), min(self.height, centre_y + radius + 1)):
            spare = radius - abs(y - centre_y)
            columns = range(max(0, centre_x - spare), min(self.width, centre_x + spare + 1))
            tiles += [(x, y) for x in columns]
        return tiles

    def routes(
        self, starts: Iterable[Tile], budget: float = math.inf, blocked: Container[Tile] = ()
    ) -> dict[Tile, Route]:
        """Every tile that orthogonal steps reach within `budget`, the starts included."""
        found = dict.fromkeys(starts, Route(0, None))
        frontier = sorted((0, tile) for tile in found)
        while frontier:
            cost, tile = heapq.heappop(frontier)
            for step, entry_cost in self._steps.get(tile) or self._find_steps(tile):
                # A cost is paid on entering, so the first way found to a tile is its cheapest.
                if step not in found and cost + entry_cost <= budget and step not in blocked:
                    found[step] = Route(cost + entry_cost, tile)
                    heapq.heappush(frontier, (cost + entry_cost, step))
        return found

    def _find_steps(self, tile: Tile) -> list[tuple[Tile, int]]:
        """The passable neighbours with their costs, which are kept: every move asks again."""
        x, y = tile
        steps = self._steps[tile] = [
            (step, cost)
            for step in ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1))
            if step in self and (cost := self.terrain(step).move_cost) is not None
        ]
        return steps


def path_to(routes: Mapping[Tile, Route], goal: Tile) -> list[Tile]:
    """The tiles from the start of `routes` to `goal`, both included."""
    path = [goal]
    while (previous := routes[path[-1]].previous) is not None:
        path.append(previous)
    return path[::-1]
