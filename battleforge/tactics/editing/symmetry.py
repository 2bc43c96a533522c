"""Mirror images on a board. Each keeps every distance, so on hexes some tiles may have none."""

from collections.abc import Iterable
from math import dist
from statistics import fmean
from typing import Literal

from battleforge.core.text.words import counted
from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.model.scenario import Scenario

Symmetry = Literal["none", "left and right", "top and bottom", "half turn"]


def mirrored(board: Board, tile: Tile, symmetry: Symmetry) -> Tile:
    """It is off the board for a tile that has no image."""
    x, y = tile
    flips_x, flips_y = (
        symmetry in (way, "half turn") for way in ("left and right", "top and bottom")
    )
    if board.grid.shifts_columns:
        return _mirrored_hex(tile, (board.width, board.height), flips_x, flips_y)
    if board.grid.shifts_rows:
        return _mirrored_hex((y, x), (board.height, board.width), flips_y, flips_x)[::-1]
    return board.width - 1 - x if flips_x else x, board.height - 1 - y if flips_y else y


def _mirrored_hex(tile: Tile, size: Tile, flips_across: bool, flips_along: bool) -> Tile:
    """A tile is its line, and its place along that. Odd lines are shifted half a tile along."""
    (line, place), (lines, length) = tile, size
    if not flips_along:  # a shifted line must land on a shifted one
        return (lines - 1) // 2 * 2 - line if flips_across else line, place
    if flips_across and lines % 2 == 0:
        return lines - 1 - line, length - 1 - place
    return lines - 1 - line if flips_across else line, length - 1 - place - line % 2


def images(board: Board, tiles: Iterable[Tile], symmetry: Symmetry) -> set[Tile]:
    """Of those that have one."""
    return {image for tile in tiles if (image := mirrored(board, tile, symmetry)) in board}


def unmirrored(board: Board, symmetry: Symmetry) -> list[Tile]:
    return [tile for tile in board if mirrored(board, tile, symmetry) not in board]


def unmirrored_text(board: Board, symmetry: Symmetry) -> str:
    """Which tiles have no image, and what would give them one. Empty if the mirror is exact."""
    if not (tiles := unmirrored(board, symmetry)):
        return ""
    line, side, end, across = (
        ("column", "width", "bottom", "left and right")
        if board.grid.shifts_columns
        else ("row", "height", "right", "top and bottom")
    )
    if symmetry == across:
        return f"The last {line} has no mirror image. With an odd {side}, every hex has one."
    exact = f"A half turn with an even {side}"
    return (
        f"No mirror image for the {counted(len(tiles), 'hex', 'hexes')} that "
        f"{'juts' if len(tiles) == 1 else 'jut'} out at the {end}. {exact} leaves none out."
    )


def mirrored_team(scenario: Scenario, team: str, symmetry: Symmetry) -> str:
    """Whose side mirrors a team's own: the enemy's, unless the mirror runs through both."""
    if symmetry == "none":
        return team
    board = scenario.board
    enemy = next((other for other in scenario.teams if other != team), team)
    own, theirs = (scenario.teams[each].zone_tiles(board) for each in (team, enemy))
    if not theirs or not own:
        known = own or theirs
        return team if images(board, known, symmetry) & known else enemy
    image = _centre({mirrored(board, tile, symmetry) for tile in own})
    return team if dist(image, _centre(own)) < dist(image, _centre(theirs)) else enemy


def _centre(tiles: set[Tile]) -> tuple[float, float]:
    return fmean(x for x, _ in tiles), fmean(y for _, y in tiles)
