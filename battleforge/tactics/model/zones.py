"""Places on a map as a file gives them: tiles, rectangles, and zones of both."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from battleforge.core.model.file_model import Whole, numbers
from battleforge.tactics.grid.board import Board, Tile


def _checked_rectangle(area: tuple[int, ...]) -> tuple[int, ...]:
    (left, top), (right, bottom) = area[:2], area[-2:]
    if left > right or top > bottom:
        better = [min(left, right), min(top, bottom), max(left, right), max(top, bottom)]
        raise ValueError(f"the rectangle {list(area)} is inverted. Write {better}")
    return area


def _checked_zone(zone: object) -> object:
    if isinstance(zone, list) and zone and all(isinstance(item, int) for item in zone):
        raise ValueError(f"a zone is a list of tiles and rectangles. Write {[zone]}")
    return zone


Position = Annotated[tuple[Whole, Whole], numbers(2, like="a tile [x, y]")]
Area = Annotated[
    tuple[Whole, ...],
    numbers(2, 4, like="a tile [x, y] or a rectangle [x0, y0, x1, y1]"),
    AfterValidator(_checked_rectangle),
]
Zone = Annotated[tuple[Area, ...], BeforeValidator(_checked_zone)]


def tiles_of(zone: Zone, board: Board) -> set[Tile]:
    """The part of it that is on the board."""
    return {
        (x, y)
        for area in set(zone)
        for y in range(max(area[1], 0), min(area[-1] + 1, board.height))
        for x in range(max(area[0], 0), min(area[-2] + 1, board.width))
    }


def is_in(zone: Zone, tile: Tile) -> bool:
    x, y = tile
    return any(area[0] <= x <= area[-2] and area[1] <= y <= area[-1] for area in zone)


def corners_off(zone: Zone, board: Board) -> set[Tile]:
    corners = {corner for area in zone for corner in ((area[0], area[1]), (area[-2], area[-1]))}
    return {corner for corner in corners if corner not in board}
