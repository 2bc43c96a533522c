"""Placing, moving and removing units and the objective."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from battleforge.core.errors import UsageError
from battleforge.tactics.editing.symmetry import Symmetry, twin, twin_team
from battleforge.tactics.grid.board import Tile, distance
from battleforge.tactics.model.scenario import Placement, Scenario

USUAL_HOLD_ROUNDS = 3


class Seat(NamedTuple):
    """A unit's place in the file. Its id would not do, since a draft may repeat one."""

    team: str
    position: int

    @property
    def path(self) -> tuple[str, str, str, int]:
        return "teams", self.team, "units", self.position

    @property
    def key(self) -> str:
        return f"teams.{self.team}.units.{self.position}"


def seats(scenario: Scenario) -> Iterator[tuple[Seat, Placement]]:
    for name, team in scenario.teams.items():
        yield from ((Seat(name, position), unit) for position, unit in enumerate(team.units))


def seat_at(scenario: Scenario, tile: Tile) -> Seat | None:
    """Of several units on a tile, the one that is drawn on top."""
    return next((seat for seat, unit in reversed([*seats(scenario)]) if unit.at == tile), None)


def unit_in(scenario: Scenario, seat: Seat) -> Placement:
    return scenario.teams[seat.team].units[seat.position]


def team_for(scenario: Scenario, tile: Tile) -> str:
    """The team whose zone is nearest."""
    if not scenario.teams:
        raise UsageError("There is no team for this unit. Add one on the Scenario page.")

    def gap(team: str) -> float:
        zone = scenario.teams[team].zone_tiles(scenario.board)
        return min((distance(tile, each) for each in zone), default=float("inf"))

    return min(scenario.teams, key=gap)


def with_unit(
    scenario: Scenario, archetype: str, tile: Tile, symmetry: Symmetry = "none"
) -> Scenario:
    team, opposite = team_for(scenario, tile), twin(scenario.board, tile, symmetry)
    scenario = _joined(scenario, team, archetype, tile)
    if seat_at(scenario, opposite) is None:
        scenario = _joined(scenario, twin_team(scenario, team, symmetry), archetype, opposite)
    return scenario


def _joined(scenario: Scenario, team: str, archetype: str, tile: Tile) -> Scenario:
    units = scenario.teams[team].units
    taken = {unit.id for _, unit in scenario.placements()}
    # New ids go on from the team's own, as w5 follows w4.
    stem = units[-1].id.rstrip("0123456789") if units and units[-1].id[-1].isdigit() else team[0]
    unit_id = next(each for number in count(1) if (each := f"{stem}{number}") not in taken)
    unit = {"id": unit_id, "archetype": archetype, "at": tile}
    return scenario.tweak({Seat(team, len(units)).key: unit})


def _with_twin(scenario: Scenario, seat: Seat, symmetry: Symmetry) -> list[Seat]:
    """This unit, and then the one of its kind that mirrors it, if there is one."""
    unit = unit_in(scenario, seat)
    other = seat_at(scenario, twin(scenario.board, unit.at, symmetry))
    if other is None or unit_in(scenario, other).at == unit.at:
        return [seat]
    return [seat, other] if unit_in(scenario, other).archetype == unit.archetype else [seat]


def with_unit_moved(
    scenario: Scenario, seat: Seat, tile: Tile, symmetry: Symmetry = "none"
) -> Scenario:
    goals = zip(
        _with_twin(scenario, seat, symmetry),
        (tile, twin(scenario.board, tile, symmetry)),
        strict=False,
    )
    return scenario.tweak({f"{each.key}.at": goal for each, goal in goals})


def without_unit(scenario: Scenario, seat: Seat, symmetry: Symmetry = "none") -> Scenario:
    return scenario.tweak({each.key: None for each in _with_twin(scenario, seat, symmetry)})


def with_unit_in_team(scenario: Scenario, seat: Seat, team: str) -> Scenario:
    """The unit becomes the last of that team."""
    goal = Seat(team, len(scenario.teams[team].units))
    return scenario.tweak({goal.key: unit_in(scenario, seat), seat.key: None})


def with_objective(scenario: Scenario, tile: Tile | None) -> Scenario:
    """The way to win follows: hold the objective if there is one, or else defeat every enemy."""
    victory: dict[str, object] = {"condition": "eliminate_all", "notes": scenario.victory.notes}
    if tile is not None:
        rounds = scenario.victory.rounds or USUAL_HOLD_ROUNDS
        victory |= {"condition": "hold_objective", "objective": tile, "rounds": rounds}
    return scenario.tweak({"victory": victory})
