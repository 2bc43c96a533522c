"""Pushing and pulling. The result depends on no direction, team or order of units."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import groupby

from battleforge.tactics.grid.board import Board, Costs, Tile
from battleforge.tactics.grid.directions import heading, hex_lean


def landings(
    board: Board, movers: Mapping[Tile, Costs], occupied: Collection[Tile], origin: Tile, tiles: int
) -> dict[Tile, Tile]:
    """Where each mover ends, `tiles` away from `origin`, or towards it if that is negative."""
    way = 1 if tiles > 0 else -1
    places, taken = {start: start for start in movers}, set(occupied)

    def rank(start: Tile) -> int:
        return -way * board.distance(places[start], origin)

    def next_tile(start: Tile) -> Tile:
        tile = places[start]
        steps = _nearest_steps(board, tile, origin, way)
        ends = [board.grid.moved(tile, s) for s in steps if board.can_step(tile, s, movers[start])]
        free = [end for end in ends if end not in taken]
        return free[0] if len(free) == 1 else tile

    for _ in range(abs(tiles)):
        before = dict(places)
        # Those in front go first, and so make room for those behind.
        for starts in [[*alike] for _, alike in groupby(sorted(places, key=rank), rank)]:
            goals = {start: next_tile(start) for start in starts}
            claims = Counter(goals.values())
            for start, goal in goals.items():
                if goal not in taken and claims[goal] == 1:
                    taken ^= {places[start], goal}
                    places[start] = goal
        if places == before:
            break
    return places


def _nearest_steps(board: Board, tile: Tile, origin: Tile, way: int) -> list[Tile]:
    """On hexes, a tile can lie exactly between two."""
    if tile == origin:
        return []
    across, down = (way * each for each in board.grid.offset(origin, tile))
    if not board.grid.is_hex:
        return [heading(across, down)]
    leans = {step: hex_lean(across, down, *step) for step in board.grid.steps}
    return [step for step, lean in leans.items() if lean == max(leans.values())]
