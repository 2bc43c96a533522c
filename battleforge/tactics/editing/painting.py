"""Painting terrain and zones, and the sets of tiles that strokes cover."""

from collections.abc import Callable, Collection, Mapping

from battleforge.tactics.editing.symmetry import Symmetry, mirrored, mirrored_team
from battleforge.tactics.grid.board import Board, Tile, reading_order
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.scenario import Scenario


def line(start: Tile, end: Tile) -> set[Tile]:
    """A quick drag skips tiles, so a brush joins up the ones that it was seen on."""
    across, down = end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down), 1)
    return {
        (start[0] + round(across * step / steps), start[1] + round(down * step / steps))
        for step in range(steps + 1)
    }


def rectangle(corner: Tile, opposite: Tile) -> set[Tile]:
    (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


def flood(board: Board, start: Tile, look: Callable[[Tile], object]) -> set[Tile]:
    """The tiles that look like `start`, and that orthogonal steps over such tiles reach."""
    found, frontier = {start}, [start]
    while frontier:
        for tile in board.within(frontier.pop(), 1):
            if tile not in found and look(tile) == look(start):
                found.add(tile)
                frontier.append(tile)
    return found


def plain_terrain(terrain: Mapping[str, Terrain]) -> str:
    """The cheapest and least sheltered ground."""
    return min(
        terrain,
        key=lambda t: (not terrain[t].is_passable, terrain[t].move_cost or 0, terrain[t].defense),
    )


def with_terrain(
    scenario: Scenario, tiles: Collection[Tile], terrain: str, symmetry: Symmetry = "none"
) -> Scenario:
    board, rows = scenario.board, [list(row) for row in scenario.map.splitlines()]
    for x, y in {*tiles, *(mirrored(board, tile, symmetry) for tile in tiles)}:
        if (x, y) in board:
            rows[y][x] = scenario.catalog.terrain[terrain].symbol
    return scenario.tweak({"map": "\n".join(map("".join, rows))})


def with_zone(
    scenario: Scenario, tiles: Collection[Tile], team: str | None, symmetry: Symmetry = "none"
) -> Scenario:
    """Give tiles to one team's zone, or with None to nobody's."""
    board = scenario.board
    other = team and mirrored_team(scenario, team, symmetry)
    owners = {mirrored(board, tile, symmetry): other for tile in tiles} | dict.fromkeys(tiles, team)
    changes = {}
    for name, each in scenario.teams.items():
        before = each.zone_tiles(board)
        after = {tile for tile in {*before, *owners} if owners.get(tile, name) == name}
        if (after := {tile for tile in after if tile in board}) != before:
            changes[f"teams.{name}.zone"] = areas(after)
    return scenario.tweak(changes)


def areas(tiles: Collection[Tile]) -> list[list[int]]:
    """A zone as a file holds it: a few rectangles, and tiles where they stand alone."""
    left, found = set(tiles), []
    for x, y in sorted(tiles, key=reading_order):
        if (x, y) not in left:
            continue
        right, bottom = x, y
        while (right + 1, y) in left:
            right += 1
        while rectangle((x, bottom + 1), (right, bottom + 1)) <= left:
            bottom += 1
        left -= rectangle((x, y), (right, bottom))
        found.append([x, y] if (x, y) == (right, bottom) else [x, y, right, bottom])
    return found
