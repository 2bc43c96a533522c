"""Each way of winning, in words."""

from collections.abc import Callable

from battleforge.core.text.words import capitalised, counted, listed
from battleforge.tactics.grid.board import reading_order, tile_text
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import tiles_of
from battleforge.tactics.rules.goals import is_met, standing_in
from battleforge.tactics.rules.match import Match

MOST_TILES_NAMED = 3

Called = Callable[[str], str]  # from a unit's id to what the text calls it


def goal_text(scenario: Scenario, called: Called = str) -> str:
    """For both teams, with no full stop at the end."""
    if not any(scenario.goals()):
        return _victory_text(scenario)
    ways = {team: ways_to_win(scenario, team, called) for team in scenario.teams}
    if len({*ways.values()}) == 1:
        return f"Win by {ways.popitem()[1]}"
    return capitalised("; ".join(f"team {team} wins by {way}" for team, way in ways.items()))


def ways_to_win(scenario: Scenario, team: str, called: Called = str) -> str:
    """To follow "wins by". Defeating every enemy always wins, and is named only if all else is."""
    ways = [way_text(scenario, goal, called) for goal in scenario.teams[team].goals]
    if scenario.victory.condition == "hold_objective":
        ways.append(_victory_text(scenario).replace("Hold", "holding", 1))
    return ", or by ".join(ways) or "defeating every enemy"


def way_text(scenario: Scenario, goal: Goal, called: Called = str) -> str:
    names = [called(each) for each in goal.unit_ids]
    match goal.kind:
        case "defeat":
            return f"defeating {listed(names) or 'nobody'}"
        case "reach":
            return f"getting {listed(names, 'or') or 'a unit'} to {_place(scenario, goal, 'or')}"
        case "score":
            return f"scoring {counted(goal.amount, 'point')} on {_place(scenario, goal, 'and')}"
        case "survive":
            return f"surviving {counted(goal.amount, 'round')}"


def _place(scenario: Scenario, goal: Goal, conjunction: str) -> str:
    tiles = sorted(tiles_of(goal.zone, scenario.board), key=reading_order)
    if len(tiles) == 1:
        return tile_text(tiles[0])
    if 0 < len(tiles) <= MOST_TILES_NAMED:
        return listed((f"({tile_text(tile)})" for tile in tiles), conjunction)
    return "the marked tiles"


def _victory_text(scenario: Scenario) -> str:
    victory = scenario.victory
    match victory.condition:
        case "eliminate_all":
            return "Defeat every enemy"
        case "hold_objective":
            where = tile_text(victory.objective) if victory.objective else "the objective"
            return f"Hold {where} for {counted(victory.rounds or 0, 'round')}"


def outcome_text(match: Match, called: Called = str) -> str:
    if match.reason == "round_limit":
        return f"Undecided after {match.round} rounds" if match.round > 1 else "Undecided"
    if match.reason == "mutual_defeat":
        return "Undecided: both teams fall together"
    ways = {"objective": "holding the objective", "eliminated": "defeating every enemy"}
    return f"Team {match.winner} wins by {ways.get(str(match.reason)) or _goal_met(match, called)}"


def _goal_met(match: Match, called: Called) -> str:
    team = str(match.winner)
    goals = match.design.teams[team].goals
    goal = next(each for each in goals if each.kind == match.reason and is_met(match, team, each))
    if goal.kind == "reach":
        unit = match.unit(standing_in(match, team, goal)[0])
        return f"getting {called(unit.id)} to {tile_text(unit.at)}"
    if goal.kind == "score":
        return "{} points to {}".format(*sorted(match.points.values(), reverse=True))
    return way_text(match.design, goal, called)
