"""Facing, and lines between tiles. It is all whole-number geometry."""

from functools import cache
from typing import Literal, NamedTuple, get_args

from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.grid.directions import STEPS, heading, hex_lean, in_arc
from battleforge.tactics.grid.grids import HEX_STEPS

Facing = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
FACINGS: tuple[Facing, ...] = get_args(Facing)


def step_of(facing: Facing) -> Tile:
    return STEPS[FACINGS.index(facing)]


def facing_towards(start: Tile, goal: Tile) -> Facing:
    """The tiles must differ."""
    return FACINGS[STEPS.index(heading(goal[0] - start[0], goal[1] - start[1]))]


def is_ahead(start: Tile, facing: Facing, goal: Tile) -> bool:
    return in_arc(goal[0] - start[0], goal[1] - start[1], *step_of(facing))


class Crossing(NamedTuple):
    """A line is blocked here if both tiles block. They are one tile, or one to each side."""

    one: Tile
    other: Tile


@cache
def crossings(across: int, down: int, is_hex: bool = False) -> tuple[Crossing, ...]:
    """What lies between the centres of 0,0 and another tile, all in axial coordinates."""
    return _hex_crossings(across, down) if is_hex else _square_crossings(across, down)


def _square_crossings(across: int, down: int) -> tuple[Crossing, ...]:
    width, height = abs(across), abs(down)
    step_x, step_y = (across > 0) - (across < 0), (down > 0) - (down < 0)
    found, x, y = [], 0, 0
    while (x, y) != (across, down):
        # Which grid line the segment meets next: below 0 a vertical one, and at 0 both at once.
        lead = (2 * abs(x) + 1) * height - (2 * abs(y) + 1) * width
        if lead == 0:
            found.append(Crossing((x + step_x, y), (x, y + step_y)))
        x, y = x + step_x * (lead <= 0), y + step_y * (lead >= 0)
        found.append(Crossing((x, y), (x, y)))
    return tuple(found[:-1])


def _hex_crossings(across: int, down: int) -> tuple[Crossing, ...]:
    # How far each pair of a hex's corners lies to the side of its centre, seen along the line.
    corners = abs(across - down), abs(2 * across + down), abs(across + 2 * down)
    length, found = hex_lean(across, down, across, down), []
    waiting, seen, beside = [(0, 0)], set[Tile](), dict[int, Tile]()
    while waiting:
        x, y = waiting.pop()
        for tile in {(x + step_x, y + step_y) for step_x, step_y in HEX_STEPS} - seen:
            seen.add(tile)
            along, aside = hex_lean(across, down, *tile), 3 * abs(across * tile[1] - down * tile[0])
            if not 0 < along < length or aside > max(corners):
                continue
            waiting.append(tile)
            if aside < max(corners):
                found.append(Crossing(tile, tile))
            elif 0 in corners and beside.setdefault(along, tile) != tile:  # along an edge
                found.append(Crossing(beside[along], tile))
    return tuple(found)


def has_line(board: Board, start: Tile, goal: Tile) -> bool:
    def blocks(offset: Tile) -> bool:
        tile = board.grid.moved(start, offset)
        return tile in board and board.terrain(tile).blocks_sight

    between = crossings(*board.grid.offset(start, goal), board.grid.is_hex)
    return not any(blocks(one) and blocks(other) for one, other in between)


def in_view(board: Board, start: Tile, facing: Facing, goal: Tile) -> bool:
    return is_ahead(start, facing, goal) and has_line(board, start, goal)
