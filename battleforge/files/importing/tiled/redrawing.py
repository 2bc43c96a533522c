"""Keeping a scenario's units, zones and goal on their ground when its map is replaced."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from battleforge.files.importing.tiled.layers import Area
from battleforge.tactics.editing.units import slots
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.scenario import Scenario

_LEAST_LIKENESS = 0.8  # the share of tiles in which a map must agree with its earlier self


def ground_shift(before: Scenario, rows: Sequence[str], area: Area) -> Tile:
    """How far the ground moved."""
    earlier = Area(*(before.map_origin or (0, 0)), before.board.width, before.board.height)
    by_origin = earlier.x - area.x, earlier.y - area.y
    if before.map_origin is not None:
        is_same_place = min(earlier.overlap(area)[2:]) > 0
        return by_origin if is_same_place else (0, 0)
    # Only the ground itself can tell, as when Resize Map has renumbered the tiles in Tiled too.
    return _best_fit(before.map.splitlines(), rows, by_origin)


def _best_fit(before: Sequence[str], after: Sequence[str], expected: Tile) -> Tile:
    """Of the shifts that only add or only cut rows, and likewise columns, the one that fits."""
    old, new = (np.array([[*row] for row in rows]) for rows in (before, after))
    height, width = np.minimum(old.shape, new.shape)

    def likeness(shift: Tile) -> float:
        x, y = shift
        was, now = old[max(0, -y) :, max(0, -x) :], new[max(0, y) :, max(0, x) :]
        return float((was[:height, :width] == now[:height, :width]).mean())

    down, across = (
        range(min(0, b - a), max(0, b - a) + 1) for a, b in zip(old.shape, new.shape, strict=True)
    )
    best = max(
        product(across, down),
        key=lambda each: (likeness(each), -abs(each[0] - expected[0]) - abs(each[1] - expected[1])),
    )
    return best if likeness(best) >= _LEAST_LIKENESS else (0, 0)


def moves(scenario: Scenario, shift: Tile) -> dict[str, object]:
    """The tweak that shifts all that stands on the map. What ends up off it is kept."""

    def moved(numbers: Sequence[int]) -> list[int]:
        return [number + shift[at % 2] for at, number in enumerate(numbers)]

    changes: dict[str, object] = {f"{slot.key}.at": moved(u.at) for slot, u in slots(scenario)}
    changes |= {f"teams.{n}.zone": [*map(moved, team.zone)] for n, team in scenario.teams.items()}
    if scenario.victory.objective is not None:
        changes["victory.objective"] = moved(scenario.victory.objective)
    return changes


def shift_note(shift: Tile, is_given: bool) -> str:
    x, y = shift
    ways = [(x, "right"), (-x, "left"), (y, "down"), (-y, "up")]
    how_far = " and ".join(f"{count} {way}" for count, way in ways if count > 0)
    undo = f" To undo that, import again with the result as --base, and --shift {-x},{-y}."
    return f"Moved the units, zones and goal {how_far}" + (
        "." if is_given else f", with the ground.{undo}"
    )
