"""Resizing a map. Units and the objective are never dropped, even if they end up off it."""

from collections.abc import Iterator
from typing import Literal

from battleforge.core.arguments import whole_number
from battleforge.core.text.words import counted, listed
from battleforge.tactics.editing.painting import areas, plain_terrain
from battleforge.tactics.editing.units import slots
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import Zone, tiles_of

Edges = Literal["right and bottom", "all sides", "left and top"]


def resized(scenario: Scenario, width: int, height: int, edges: Edges) -> Scenario:
    """Add or cut rows and columns at these edges. New tiles are plain ground.

    The old map keeps its shape. On hexes, that can take one line more than was asked for.
    """
    whole_number("The width", width, 1, MAX_BOARD_SIDE)
    whole_number("The height", height, 1, MAX_BOARD_SIDE)
    board, catalog = scenario.board, scenario.catalog
    offset, (width, height) = _placing(scenario, (width, height), edges)
    kept = _kept(scenario, offset, (width, height))
    rows = [[catalog.terrain[plain_terrain(catalog)].symbol] * width for _ in range(height)]
    for tile, (x, y) in kept.items():
        rows[y][x] = board.terrain(tile).symbol
    changes: dict[str, object] = {"map": "\n".join(map("".join, rows))}
    changes |= {f"{s.key}.at": board.grid.moved(unit.at, offset) for s, unit in slots(scenario)}
    for path, _, zone in _zones(scenario):
        tiles = tiles_of(zone, board)
        if (left := {kept[tile] for tile in tiles if tile in kept}) != tiles:
            changes[path] = areas(left)
    if scenario.victory.objective is not None:
        changes["victory.objective"] = board.grid.moved(scenario.victory.objective, offset)
    if scenario.map_origin is not None:
        changes["map_origin"] = board.grid.moved(scenario.map_origin, (-offset[0], -offset[1]))
    return scenario.tweak(changes)


def _placing(scenario: Scenario, size: Tile, edges: Edges) -> tuple[Tile, Tile]:
    """The offset by which every tile moves, and the size that the map then needs.

    Hexes that move across an odd number of lines must move half a tile along them too. They go
    the way that cuts off least. If that is more than bare ground, the lines grow by one.
    """
    board, grid = scenario.board, scenario.board.grid
    share = {"right and bottom": 0, "all sides": 0.5, "left and top": 1}[edges]
    right, down = int((size[0] - board.width) * share), int((size[1] - board.height) * share)
    onwards, back = offsets = [grid.offset((at, at), (at + right, at + down)) for at in (0, 1)]
    if onwards == back:
        return onwards, size
    used = _used_tiles(scenario)

    def loss(offset: Tile, size: Tile) -> tuple[int, int]:
        cut = set(board) - _kept(scenario, offset, size).keys()
        return len(cut & used), len(cut)

    if (right, down)[grid.shifts_rows] < 0:  # of two that are as good, a cut undoes an addition
        offsets.reverse()
    best = min(offsets, key=lambda offset: loss(offset, size))
    longer = size[0] + grid.shifts_rows, size[1] + grid.shifts_columns
    is_same_length = (size[1] == board.height, size[0] == board.width)[grid.shifts_rows]
    may_grow = is_same_length and max(longer) <= MAX_BOARD_SIDE
    if may_grow and loss(onwards, longer)[0] < loss(best, size)[0]:
        return onwards, longer
    return best, size


def _kept(scenario: Scenario, offset: Tile, size: Tile) -> dict[Tile, Tile]:
    """Where each tile goes, if it stays on the map."""
    moved = {tile: scenario.board.grid.moved(tile, offset) for tile in scenario.board}
    return {tile: (x, y) for tile, (x, y) in moved.items() if 0 <= x < size[0] and 0 <= y < size[1]}


def _used_tiles(scenario: Scenario) -> set[Tile]:
    board, plain = scenario.board, plain_terrain(scenario.catalog)
    things = {scenario.victory.objective, *(unit.at for _, unit in scenario.placements())}
    used = {tile for tile in board if tile in things or board.terrain_id(tile) != plain}
    return used.union(*(tiles_of(zone, board) for *_, zone in _zones(scenario)))


def _zones(scenario: Scenario) -> Iterator[tuple[str, str, Zone]]:
    """Each with its path, and what to call it."""
    for name, team in scenario.teams.items():
        yield f"teams.{name}.zone", f"The zone of {name}", team.zone
        for position, goal in enumerate(team.goals):
            if goal.zone_key:
                path = f"teams.{name}.goals.{position}.{goal.zone_key}"
                yield path, f"The {goal.kind} goal of {name}", goal.zone


def resize_text(before: Scenario, after: Scenario, asked: Tile) -> str:
    """What a resize did, with all that it cut off."""
    board = after.board
    sentences = [f"The map is now {board.width}x{board.height}."]
    if (board.width, board.height) != asked:
        line = "row" if board.grid.shifts_columns else "column"
        sentences.append(
            f"The hexes moved half a tile to keep their shape, which took one more {line}."
        )
    strays = [unit.id for _, unit in after.placements() if unit.at not in board]
    if after.victory.objective is not None and after.victory.objective not in board:
        strays.append("the objective")
    if strays:
        sentences.append(f"Kept, but off the map: {listed(strays)}.")
    for (_, name, old), (*_, new) in zip(_zones(before), _zones(after), strict=True):
        if lost := len(tiles_of(old, before.board)) - len(tiles_of(new, board)):
            sentences.append(f"{name} lost {counted(lost, 'tile')}.")
    return " ".join(sentences)
