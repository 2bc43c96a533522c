"""Resizing a map. Units and the objective are never dropped, even if they end up off it."""

from typing import Literal

from battleforge.core.arguments import whole_number
from battleforge.core.text.words import counted, listed
from battleforge.tactics.editing.painting import areas, plain_terrain
from battleforge.tactics.editing.units import slots
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Scenario

Edges = Literal["right and bottom", "all sides", "left and top"]


def resized(scenario: Scenario, width: int, height: int, edges: Edges) -> Scenario:
    """Add or cut rows and columns at these edges. New tiles are plain ground."""
    whole_number("The width", width, 1, MAX_BOARD_SIDE)
    whole_number("The height", height, 1, MAX_BOARD_SIDE)
    board, terrain = scenario.board, scenario.catalog.terrain
    share = {"right and bottom": 0, "all sides": 0.5, "left and top": 1}[edges]
    right, down = int((width - board.width) * share), int((height - board.height) * share)

    def moved(tile: Tile) -> Tile:
        return tile[0] + right, tile[1] + down

    rows = [[terrain[plain_terrain(terrain)].symbol] * width for _ in range(height)]
    kept = {tile: (x, y) for tile in board for x, y in [moved(tile)] if 0 <= x < width}
    kept = {tile: (x, y) for tile, (x, y) in kept.items() if 0 <= y < height}
    for tile, (x, y) in kept.items():
        rows[y][x] = board.terrain(tile).symbol
    changes: dict[str, object] = {"map": "\n".join(map("".join, rows))}
    changes |= {f"{slot.key}.at": moved(unit.at) for slot, unit in slots(scenario)}
    for name, team in scenario.teams.items():
        zone = team.zone_tiles(board)
        if (left := {kept[tile] for tile in zone if tile in kept}) != zone:
            changes[f"teams.{name}.zone"] = areas(left)
    if scenario.victory.objective is not None:
        changes["victory.objective"] = moved(scenario.victory.objective)
    if scenario.map_origin is not None:
        changes["map_origin"] = scenario.map_origin[0] - right, scenario.map_origin[1] - down
    return scenario.tweak(changes)


def resize_text(before: Scenario, after: Scenario) -> str:
    """What a resize did, with all that it cut off."""
    board = after.board
    sentences = [f"The map is now {board.width}x{board.height}."]
    strays = [unit.id for _, unit in after.placements() if unit.at not in board]
    if after.victory.objective is not None and after.victory.objective not in board:
        strays.append("the objective")
    if strays:
        sentences.append(f"Kept, but off the map: {listed(strays)}.")
    for name, team in before.teams.items():
        if lost := len(team.zone_tiles(before.board)) - len(after.teams[name].zone_tiles(board)):
            sentences.append(f"The zone of {name} lost {counted(lost, 'tile')}.")
    return " ".join(sentences)
