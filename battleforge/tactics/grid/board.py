"""The board: tiles, their terrain, and the cheapest ways across them."""

import heapq
import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from battleforge.tactics.grid.grids import SQUARE, Grid
from battleforge.tactics.grid.grids import Tile as Tile
from battleforge.tactics.grid.terrain import Terrain

Costs = Mapping[str, int]  # to enter each terrain, by id. One that cannot be entered is left out


def tile_text(tile: Sequence[int]) -> str:
    return f"{tile[0]},{tile[1]}"


def reading_order(tile: Tile) -> tuple[int, int]:
    return tile[1], tile[0]


class Route(NamedTuple):
    """The cheapest way to a tile: its cost, and the tile before it."""

    cost: int
    previous: Tile | None


class Board:
    def __init__(
        self, rows: Sequence[str], terrain: Mapping[str, Terrain], grid: Grid = SQUARE
    ) -> None:
        self.width, self.height, self.grid = len(rows[0]), len(rows), grid
        self.distance = grid.distance
        self._rows = rows
        self._id_by_symbol = {entry.symbol: name for name, entry in reversed([*terrain.items()])}
        self._by_symbol = {symbol: terrain[name] for symbol, name in self._id_by_symbol.items()}
        used = set().union(*rows)
        self.terrain_ids = [name for each, name in self._id_by_symbol.items() if each in used][::-1]
        self.listed_costs: Costs = {
            name: each.move_cost for name, each in terrain.items() if each.move_cost is not None
        }
        self._steps: dict[frozenset[str], dict[Tile, list[tuple[Tile, str]]]] = {}

    def __contains__(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def __iter__(self) -> Iterator[Tile]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def terrain(self, tile: Tile) -> Terrain:
        return self._by_symbol[self._rows[tile[1]][tile[0]]]

    def terrain_id(self, tile: Tile) -> str:
        return self._id_by_symbol[self._rows[tile[1]][tile[0]]]

    def neighbours(self, tile: Tile) -> list[Tile]:
        return [each for each in self.grid.neighbours(tile) if each in self]

    def within(self, centre: Tile, radius: int) -> list[Tile]:
        """The tiles at most `radius` from `centre`, in reading order."""
        columns = range(max(0, centre[0] - radius), min(self.width, centre[0] + radius + 1))
        rows = range(max(0, centre[1] - radius), min(self.height, centre[1] + radius + 1))
        return [(x, y) for y in rows for x in columns if self.distance(centre, (x, y)) <= radius]

    def can_step(self, tile: Tile, step: Tile, costs: Container[str]) -> bool:
        """Whether the ground allows it, whatever the speed."""
        goal, flanks = self.grid.moved(tile, step), self.grid.flanks(tile, step)
        if goal not in self or self.terrain_id(goal) not in costs:
            return False
        return not flanks or any(self.terrain_id(each) in costs for each in flanks)

    def routes(
        self,
        starts: Iterable[Tile],
        budget: float = math.inf,
        blocked: Container[Tile] = (),
        costs: Costs | None = None,
        stops: Container[Tile] = (),
        dearest_step: float = math.inf,
    ) -> dict[Tile, Route]:
        """Every tile within `budget`, the starts included. A way that enters a stop ends there."""
        costs = self.listed_costs if costs is None else costs
        steps = self._steps.setdefault(frozenset(costs), {})  # kept, since every move asks again
        found = dict.fromkeys(starts, Route(0, None))
        frontier = sorted((0, tile) for tile in found)
        while frontier:
            cost, tile = heapq.heappop(frontier)
            if tile not in steps:
                steps[tile] = self._steps_from(tile, costs)
            for step, terrain in steps[tile]:
                # A cost is paid on entering, so the first way found to a tile is its cheapest.
                if step in found or step in blocked or costs[terrain] > dearest_step:
                    continue
                if (total := cost + costs[terrain]) <= budget:
                    found[step] = Route(total, tile)
                    if step not in stops:
                        heapq.heappush(frontier, (total, step))
        return found

    def regions(self, costs: Container[str]) -> Mapping[Tile, int]:
        """A number for each tile that can be entered, which those that a path joins share."""
        symbols = frozenset(each for each, name in self._id_by_symbol.items() if name in costs)
        return _regions(tuple(self._rows), symbols, self.grid)

    def _steps_from(self, tile: Tile, costs: Costs) -> list[tuple[Tile, str]]:
        allowed = (step for step in self.grid.steps if self.can_step(tile, step, costs))
        return [(to := self.grid.moved(tile, step), self.terrain_id(to)) for step in allowed]


@lru_cache(maxsize=16)  # most tweaks leave the map alone
def _regions(rows: tuple[str, ...], symbols: frozenset[str], grid: Grid) -> dict[Tile, int]:
    terrain = {
        each: Terrain(symbol=each, move_cost=1 if each in symbols else None)
        for each in set().union(*rows)
    }
    board, numbers = Board(rows, terrain, grid), dict[Tile, int]()
    for tile in board:
        if tile not in numbers and board.terrain_id(tile) in symbols:
            numbers |= dict.fromkeys(board.routes([tile]), len(numbers))
    return numbers


def path_to(routes: Mapping[Tile, Route], goal: Tile) -> list[Tile]:
    """The tiles from the start of `routes` to `goal`, both included."""
    path = [goal]
    while (previous := routes[path[-1]].previous) is not None:
        path.append(previous)
    return path[::-1]
