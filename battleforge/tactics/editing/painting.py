"""Painting terrain and zones, and the sets of tiles that strokes cover."""

from collections.abc import Callable, Collection

from battleforge.tactics.editing.symmetry import Symmetry, mirrored, mirrored_team
from battleforge.tactics.grid.board import Board, Tile, reading_order
from battleforge.tactics.grid.grids import GRIDS, SQUARE, Grid
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario


def line(grid: Grid, start: Tile, end: Tile) -> set[Tile]:
    """A quick drag skips tiles, so a brush joins up the ones that it was seen on."""
    grid = grid if grid.is_hex else GRIDS["diagonal"]
    across, down = grid.offset(start, end)

    def detour(tile: Tile) -> tuple[int, int]:
        x, y = grid.offset(start, tile)
        return grid.distance(tile, end), abs(x * down - y * across)

    tiles = [start]
    while tiles[-1] != end:
        tiles.append(min(grid.neighbours(tiles[-1]), key=detour))
    return set(tiles)


def rectangle(corner: Tile, opposite: Tile) -> set[Tile]:
    (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


def flood(board: Board, start: Tile, look: Callable[[Tile], object]) -> set[Tile]:
    """The tiles that look like `start`, and are joined to it by their sides."""
    grid = board.grid if board.grid.is_hex else SQUARE
    found, frontier = {start}, [start]
    while frontier:
        for tile in grid.neighbours(frontier.pop()):
            if tile in board and tile not in found and look(tile) == look(start):
                found.add(tile)
                frontier.append(tile)
    return found


def plain_terrain(catalog: Catalog, but: str | None = None) -> str:
    """Of the ground that most archetypes can enter, the cheapest and least sheltered."""
    terrain = catalog.terrain
    costs = [catalog.entry_costs(name) for name in catalog.archetypes]

    def roughness(name: str) -> tuple[int, ...]:
        paid = [each[name] for each in costs if name in each]
        return name not in catalog.passable, -len(paid), sum(paid), terrain[name].defense

    return min((name for name in terrain if name != but), key=roughness)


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
