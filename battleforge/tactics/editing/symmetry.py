"""Mirror images on a board."""

from math import dist
from statistics import fmean
from typing import Literal

from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.model.scenario import Scenario

Symmetry = Literal["none", "left and right", "top and bottom", "half turn"]


def mirrored(board: Board, tile: Tile, symmetry: Symmetry) -> Tile:
    x, y = tile
    if symmetry in ("left and right", "half turn"):
        x = board.width - 1 - x
    if symmetry in ("top and bottom", "half turn"):
        y = board.height - 1 - y
    return x, y


def mirrored_team(scenario: Scenario, team: str, symmetry: Symmetry) -> str:
    """Whose side mirrors a team's own: the enemy's, unless the mirror runs through both."""
    board = scenario.board
    enemy = next((other for other in scenario.teams if other != team), team)
    own, theirs = (scenario.teams[each].zone_tiles(board) for each in (team, enemy))
    images = {mirrored(board, tile, symmetry) for tile in own}
    if not theirs or not own:
        known = own or theirs
        return team if any(mirrored(board, tile, symmetry) in known for tile in known) else enemy
    image = _centre(images)
    return team if dist(image, _centre(own)) < dist(image, _centre(theirs)) else enemy


def _centre(tiles: set[Tile]) -> tuple[float, float]:
    return fmean(x for x, _ in tiles), fmean(y for _, y in tiles)
