"""Whether the units can stand in their zones, get to the objective, and get at each other."""

from collections.abc import Iterable
from itertools import combinations, islice

from battleforge.core.errors import violation
from battleforge.core.model.checks import Violations, fault_at, within
from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import Tile, reading_order, tile_text
from battleforge.tactics.model.limits import MAX_ROUNDS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import corners_off
from battleforge.tactics.validation.access import Access

MOST_ZONES_COMPARED = 16  # a draft with more teams has been told so, and comparing is slow
_BY_COSTS = (
    "zone_impassable",
    "objective_impassable",
    "objective_unreachable",
    "teams_disconnected",
)


def in_order(tiles: Iterable[Tile]) -> tuple[tuple[Tile, ...], str]:
    ordered = tuple(sorted(tiles, key=reading_order))
    return ordered, listed(f"({tile_text(tile)})" for tile in ordered)


def ground_violations(scenario: Scenario, access: Access) -> Violations:
    by_condition = {"hold_objective": _hold_objective, "eliminate_all": _eliminate_all}
    checks = _zones, _starting_tiles, by_condition[scenario.victory.condition]
    cost = scenario._programs.cost
    knows_costs = cost is None or bool(cost.statements)  # a formula with a mistake says nothing
    for check in checks:
        yield from (v for v in check(scenario, access) if knows_costs or v.rule not in _BY_COSTS)


def _zones(scenario: Scenario, access: Access) -> Violations:
    board, zones = scenario.board, access.zones
    for name, team in scenario.teams.items():
        if not team.zone:
            message = f"The zone of team {name} has no tile. Add one, or a rectangle."
            yield violation("zone_empty", message, team=name)
        tiles, where = in_order(corners_off(team.zone, board))
        if tiles:
            message = (
                f"The zone of team {name} leaves the board at {where}. "
                f"The last tile is {board.width - 1},{board.height - 1}."
            )
            yield violation("zone_off_board", message, team=name, tiles=tiles)
        entered = access.terrains_of(name)
        tiles, where = in_order(t for t in zones[name] if board.terrain_id(t) not in entered)
        if tiles:
            what = "impassable terrain"
            if any(board.terrain_id(tile) in scenario.passable for tile in tiles):
                what = "terrain that none of its units can enter,"
            message = (
                f"The zone of team {name} covers {what} at {where}. Change the map or the zone."
            )
            yield violation("zone_impassable", message, team=name, tiles=tiles)
    for one, other in combinations(islice(zones, MOST_ZONES_COMPARED), 2):
        tiles, where = in_order(zones[one] & zones[other])
        if tiles:
            message = f"The zones of {one} and {other} share {where}. Move them apart."
            yield violation("zone_overlap", message, teams=(one, other), tiles=tiles)


def _starting_tiles(scenario: Scenario, access: Access) -> Violations:
    """Where a friend could stand, so that the zone itself is in order."""
    for team, unit in scenario.placements():
        terrain = scenario.board.terrain_id(unit.at) if unit.at in scenario.board else None
        if terrain in access.terrains_of(team) - scenario.entry_costs[unit.id].keys():
            message = (
                f"Unit {unit.id} starts at {tile_text(unit.at)}, on {terrain}, which it cannot "
                "enter. Move it, or change movement.cost."
            )
            yield violation("zone_impassable", message, unit=unit.id, team=team, tiles=(unit.at,))


def _hold_objective(scenario: Scenario, access: Access) -> Violations:
    board, objective, rounds = scenario.board, scenario.victory.objective, scenario.victory.rounds
    if rounds is None or rounds < 1:
        found = "not set" if rounds is None else rounds
        message = f"victory.rounds is {found}, but hold_objective needs at least 1."
        yield violation("hold_rounds", message, path="victory.rounds", value=rounds)
    else:
        yield from within("victory.rounds", rounds, 1, MAX_ROUNDS)
    if objective is None:
        message = "hold_objective needs an objective. Add `objective = [x, y]` to [victory]."
        yield violation("objective_count", message, path="victory.objective")
        return
    subject = f"The objective at {tile_text(objective)}"
    if objective not in board:
        message = f"{subject} is off the {board.width}x{board.height} board. Move it."
        yield violation("objective_off_board", message, tiles=(objective,))
    elif not any(board.terrain_id(objective) in access.terrains_of(each) for each in access.zones):
        message = f"{subject} is on {board.terrain_id(objective)}, which is impassable. Move it."
        yield violation("objective_impassable", message, tiles=(objective,))
    else:
        for name, zone in access.zones.items():
            if zone and not access.leads_from_zone(name, {objective}):
                message = f"{subject} cannot be reached from the zone of team {name}. Open a path."
                yield violation("objective_unreachable", message, team=name, tiles=(objective,))


def _eliminate_all(scenario: Scenario, access: Access) -> Violations:
    victory = scenario.victory
    if victory.objective is not None:
        message = "eliminate_all has no objective. Remove victory.objective, or use hold_objective."
        yield violation("objective_count", message, tiles=(victory.objective,))
    if victory.rounds is not None and victory.rounds < 1:
        message = f"victory.rounds is {victory.rounds}. Remove it: eliminate_all does not use it."
        yield violation("hold_rounds", message, path="victory.rounds", value=victory.rounds)
    if len(access.zones) != 2 or not all(access.zones.values()) or not _needs_a_fight(scenario):
        return
    (one, its_zone), (other, their_zone) = access.zones.items()
    is_joined = access.leads_from_zone(one, their_zone) or access.leads_from_zone(other, its_zone)
    if not (is_joined or access.can_harm(one) or access.can_harm(other)):
        message = (
            f"No passable path joins the zones of {one} and {other}, and no unit can harm an enemy "
            "from its own side. Open a path, or give one a longer reach."
        )
        yield violation("teams_disconnected", message, teams=(one, other))


def _needs_a_fight(scenario: Scenario) -> bool:
    return all(goal.kind == "defeat" for _, goal in scenario.goals())


def ground_warnings(scenario: Scenario, access: Access) -> Violations:
    """For a valid scenario. `access` goes by the speeds that its units have."""
    victory, teams = scenario.victory, scenario.team_ids
    if victory.rounds is not None and victory.objective is None:
        problem = "is set, but eliminate_all has nothing to hold. Remove it, or use hold_objective."
        yield fault_at("never_used", "victory.rounds", problem)
    elif victory.rounds is not None and victory.rounds > scenario.max_rounds:
        problem = (
            f"is {victory.rounds}, but a match ends after {counted(scenario.max_rounds, 'round')}, "
            "so the objective never wins. Lower it, or raise max_rounds."
        )
        yield fault_at("cannot_win", "victory.rounds", problem)
    if victory.objective is not None:
        for team in teams:
            if not any(victory.objective in access.region(unit) for unit in access.units_of(team)):
                problem = f"can never hold the objective: {access.obstacle(team)}"
                yield fault_at("cannot_win", f"teams.{team}", problem)
        return
    harmless = [team for team in teams if not access.can_be_rid_of(team)]
    if len(harmless) == len(teams):
        outcome = ", so no match is ever decided" if _needs_a_fight(scenario) else ""
        problem = f"can never get at each other{outcome}: {access.obstacle(*teams)}"
        yield fault_at("cannot_win", "teams", problem)
    elif harmless and all(goal.kind == "defeat" for goal in scenario.teams[harmless[0]].goals):
        problem = f"can never harm an enemy, so it cannot win: {access.obstacle(*harmless)}"
        yield fault_at("cannot_win", f"teams.{harmless[0]}", problem)
