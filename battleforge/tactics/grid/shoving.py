"""Pushing and pulling. The result depends on no direction, team or order of units."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby

from battleforge.tactics.grid.board import Board, Tile, distance
from battleforge.tactics.grid.directions import heading


def landings(
    board: Board, movers: Iterable[Tile], occupied: Collection[Tile], origin: Tile, tiles: int
) -> dict[Tile, Tile]:
    """Where each mover ends, `tiles` away from `origin`, or towards it if that is negative."""
    way = 1 if tiles > 0 else -1
    places, taken = {start: start for start in movers}, set(occupied)

    def rank(start: Tile) -> int:
        return -way * distance(places[start], origin)

    for _ in range(abs(tiles)):
        before = dict(places)
        # Those in front go first, and so make room for those behind.
        for starts in [[*alike] for _, alike in groupby(sorted(places, key=rank), rank)]:
            goals = {start: _next_tile(board, places[start], origin, way) for start in starts}
            claims = Counter(goals.values())
            for start, goal in goals.items():
                if goal not in taken and claims[goal] == 1:
                    taken ^= {places[start], goal}
                    places[start] = goal
        if places == before:
            break
    return places


def _next_tile(board: Board, tile: Tile, origin: Tile, way: int) -> Tile:
    """The same tile, if the map is in the way."""
    x, y = tile
    step_x, step_y = heading(way * (x - origin[0]), way * (y - origin[1]))

    def is_open(other: Tile) -> bool:
        return other in board and board.terrain(other).is_passable

    goal = x + step_x, y + step_y
    has_gap = is_open((x + step_x, y)) or is_open((x, y + step_y))
    return goal if is_open(goal) and has_gap else tile
