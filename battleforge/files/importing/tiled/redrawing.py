"""Keeping a scenario's units, zones and goals on their ground when its map is replaced.

A shift is an offset on the new map's grid, so that on hexes all keeps its shape.
"""

from collections.abc import Sequence
from itertools import product

from battleforge.files.importing.tiled.frames import Frame
from battleforge.tactics.editing.painting import areas
from battleforge.tactics.editing.units import slots
from battleforge.tactics.grid.board import Board, Tile, tile_text
from battleforge.tactics.grid.grids import Grid
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import Zone, tiles_of

_LEAST_LIKENESS = 0.8  # the share of tiles in which a map must agree with its earlier self


def redrawn(
    before: Scenario, rows: Sequence[str], frame: Frame, found: Tile, given: Sequence[int] | None
) -> tuple[Scenario, list[str]]:
    """A `given` shift says where tile 0,0 goes, and comes before the one that was `found`."""
    scenario, grid = before.tweak({"map": "\n".join(rows)}), frame.orientation.grid
    is_given = given is not None
    shift = found if given is None else grid.axial((int(given[0]), int(given[1])))
    if shift != (0, 0):
        moved = scenario.tweak(_moves(before, grid, shift))
        return moved, [_shift_note(grid, shift, is_given)]
    if is_given or (frame.width, frame.height) == (before.board.width, before.board.height):
        return scenario, []
    return scenario, [
        "The map's size has changed. If the ground moved too, import it again with a "
        "shift for the units, as in --shift 0,4 for 4 down."
    ]


def ground_shift(
    before: Scenario, rows: Sequence[str], frame: Frame, usual_origin: Tile, filling: str
) -> Tile:
    """How far the ground moved. `filling` is the symbol of added tiles, if there are any."""
    grid, board = frame.orientation.grid, before.board
    if grid != board.grid and (grid.is_hex or board.grid.is_hex):
        return 0, 0  # it cannot be the same ground
    by_origin = grid.offset(frame.origin, before.map_origin or usual_origin)
    after = Board(rows, before.catalog.terrain)
    if before.map_origin is not None:
        is_same_place = any(grid.moved(tile, by_origin) in after for tile in board)
        return by_origin if is_same_place else (0, 0)
    # Only the ground itself can tell, as when Resize Map has renumbered the tiles in Tiled too.
    return _best_fit(before.map.splitlines(), rows, grid, by_origin, filling)


def _best_fit(
    before: Sequence[str], after: Sequence[str], grid: Grid, expected: Tile, filling: str
) -> Tile:
    """Of the shifts that only add or only cut rows, and likewise columns, the one that fits."""
    old, new = (
        {
            grid.axial((x, y)): symbol
            for y, row in enumerate(rows)
            for x, symbol in enumerate(row)
            if symbol != filling
        }
        for rows in (before, after)
    )

    def likeness(shift: Tile) -> float:
        pairs = [(was, new.get((q + shift[0], r + shift[1]))) for (q, r), was in old.items()]
        return sum(was == now for was, now in pairs) / max(1, sum(bool(n) for _, n in pairs))

    growth = len(after[0]) - len(before[0]), len(after) - len(before)
    across, down = (range(min(0, each), max(0, each) + 1) for each in growth)
    # Hexes that move across an odd number of lines go half a tile along them, either way.
    shifts = dict.fromkeys(
        grid.offset((at, at), (at + x, at + y)) for x, y in product(across, down) for at in (0, 1)
    )
    best = max(
        shifts,
        key=lambda each: (likeness(each), -abs(each[0] - expected[0]) - abs(each[1] - expected[1])),
    )
    return best if likeness(best) >= _LEAST_LIKENESS else (0, 0)


def _moves(scenario: Scenario, grid: Grid, shift: Tile) -> dict[str, object]:
    """The tweak that shifts all that stands on the map. What ends up off it is kept."""
    right, down = grid.moved((0, 0), shift)

    def moved(zone: Zone) -> list[list[int]]:
        if grid.moved((1, 1), shift) != (1 + right, 1 + down):  # a rectangle is one no longer
            return areas([grid.moved(tile, shift) for tile in tiles_of(zone, scenario.board)])
        return [[n + (right, down)[at % 2] for at, n in enumerate(area)] for area in zone]

    changes: dict[str, object] = {
        f"{slot.key}.at": grid.moved(unit.at, shift) for slot, unit in slots(scenario)
    }
    for name, team in scenario.teams.items():
        changes[f"teams.{name}.zone"] = moved(team.zone)
        for position, goal in enumerate(team.goals):
            if key := goal.zone_key:
                changes[f"teams.{name}.goals.{position}.{key}"] = moved(goal.zone)
    if scenario.victory.objective is not None:
        changes["victory.objective"] = grid.moved(scenario.victory.objective, shift)
    return changes


def _shift_note(grid: Grid, shift: Tile, is_given: bool) -> str:
    (x, y), back = grid.tile(shift), tile_text(grid.tile((-shift[0], -shift[1])))
    ways = [(x, "right"), (-x, "left"), (y, "down"), (-y, "up")]
    how_far = " and ".join(f"{count} {way}" for count, way in ways if count > 0)
    undo = f" To undo that, import again with the result as --base, and --shift {back}."
    return f"Moved the units, zones and goals {how_far}" + (
        "." if is_given else f", with the ground.{undo}"
    )
