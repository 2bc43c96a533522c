"""Placing, moving and removing units and the objective."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from battleforge.core.errors import UsageError
from battleforge.tactics.editing.symmetry import Symmetry, images, mirrored, mirrored_team
from battleforge.tactics.editing.unit_ids import without_lost_names
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.scenario import Placement, Scenario

USUAL_HOLD_ROUNDS = 3


class UnitSlot(NamedTuple):
    """A unit's place in the file. Its id would not do, since a draft may repeat one."""

    team: str
    position: int

    @property
    def path(self) -> tuple[str, str, str, int]:
        return "teams", self.team, "units", self.position

    @property
    def key(self) -> str:
        return f"teams.{self.team}.units.{self.position}"


def slots(scenario: Scenario) -> Iterator[tuple[UnitSlot, Placement]]:
    for name, team in scenario.teams.items():
        yield from ((UnitSlot(name, position), unit) for position, unit in enumerate(team.units))


def slot_at(scenario: Scenario, tile: Tile) -> UnitSlot | None:
    """Of several units on a tile, the one that is drawn on top."""
    return next((slot for slot, unit in reversed([*slots(scenario)]) if unit.at == tile), None)


def unit_in(scenario: Scenario, slot: UnitSlot) -> Placement:
    return scenario.teams[slot.team].units[slot.position]


def team_for(scenario: Scenario, tile: Tile) -> str:
    """The team whose zone is nearest."""
    if not scenario.teams:
        raise UsageError("There is no team for this unit. Add one on the Scenario page.")

    def gap(team: str) -> float:
        zone = scenario.teams[team].zone_tiles(scenario.board)
        return min((scenario.board.distance(tile, each) for each in zone), default=float("inf"))

    return min(scenario.teams, key=gap)


def with_unit(
    scenario: Scenario, archetype: str, tile: Tile, symmetry: Symmetry = "none"
) -> Scenario:
    team, opposite = team_for(scenario, tile), mirrored(scenario.board, tile, symmetry)
    scenario = _joined(scenario, team, archetype, tile)
    if opposite in scenario.board and slot_at(scenario, opposite) is None:
        scenario = _joined(scenario, mirrored_team(scenario, team, symmetry), archetype, opposite)
    return scenario


def _joined(scenario: Scenario, team: str, archetype: str, tile: Tile) -> Scenario:
    units = scenario.teams[team].units
    taken = {unit.id for _, unit in scenario.placements()}
    # New ids go on from the team's own, as w5 follows w4.
    stem = units[-1].id.rstrip("0123456789") if units and units[-1].id[-1].isdigit() else team[0]
    unit_id = next(each for number in count(1) if (each := f"{stem}{number}") not in taken)
    unit = {"id": unit_id, "archetype": archetype, "at": tile}
    return scenario.tweak({UnitSlot(team, len(units)).key: unit})


def _with_mirrored(scenario: Scenario, slot: UnitSlot, symmetry: Symmetry) -> list[UnitSlot]:
    """This unit, and then the one of its kind that mirrors it, if there is one."""
    unit = unit_in(scenario, slot)
    other = slot_at(scenario, mirrored(scenario.board, unit.at, symmetry))
    if other is None or unit_in(scenario, other).at == unit.at:
        return [slot]
    return [slot, other] if unit_in(scenario, other).archetype == unit.archetype else [slot]


def with_unit_moved(
    scenario: Scenario, slot: UnitSlot, tile: Tile, symmetry: Symmetry = "none"
) -> Scenario:
    """The unit that mirrors it stays where it is, if the tile has no image."""
    tiles = tile, *images(scenario.board, [tile], symmetry)
    goals = zip(_with_mirrored(scenario, slot, symmetry), tiles, strict=False)
    return scenario.tweak({f"{each.key}.at": goal for each, goal in goals})


def without_unit(scenario: Scenario, slot: UnitSlot, symmetry: Symmetry = "none") -> Scenario:
    removals = {each.key: None for each in _with_mirrored(scenario, slot, symmetry)}
    return without_lost_names(scenario, scenario.tweak(removals))


def with_unit_in_team(scenario: Scenario, slot: UnitSlot, team: str) -> Scenario:
    """The unit becomes the last of that team."""
    goal = UnitSlot(team, len(scenario.teams[team].units))
    moved = scenario.tweak({goal.key: unit_in(scenario, slot), slot.key: None})
    return without_lost_names(scenario, moved)


def with_objective(scenario: Scenario, tile: Tile | None) -> Scenario:
    """The way to win follows: hold the objective if there is one, or else defeat every enemy."""
    victory: dict[str, object] = {"condition": "eliminate_all", "notes": scenario.victory.notes}
    if tile is not None:
        rounds = scenario.victory.rounds or USUAL_HOLD_ROUNDS
        victory |= {"condition": "hold_objective", "objective": tile, "rounds": rounds}
    return scenario.tweak({"victory": victory})
