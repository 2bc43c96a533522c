"""What bears on who wins: each team's goals, and the moves that meet one or put one at risk."""

from collections.abc import Iterator

from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.odds.foresight import after_travel
from battleforge.tactics.odds.threats import Threats
from battleforge.tactics.rules.actions import Charge, Move, Run
from battleforge.tactics.rules.goal_text import ways_to_win
from battleforge.tactics.rules.goals import judged, standing_in
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit
from battleforge.widgets.tactics.board.choices import Choices


def goal_sentence(match: Match, team: str) -> str:
    return f"Wins by {ways_to_win(match.design, team, lambda each: match.unit(each)._called)}."


def last_round(match: Match) -> int:
    """No match goes on past the rounds that a team must survive."""
    goals = (goal for _, goal in match.design.goals() if goal.kind == "survive")
    return next((goal.amount for goal in goals), match.design.max_rounds)


def progress(match: Match, team: str) -> Iterator[str]:
    for goal in match.design.teams[team].goals:
        if goal.kind == "score":
            yield f"{match.points[team]} of {counted(goal.amount, 'point')}"
        elif goal.kind == "survive" and not match.is_over:
            yield f"{counted(goal.amount - match.round + 1, 'round')} left to survive"
        elif goal.kind == "defeat" and len(goal.unit_ids) > 1:
            fallen = sum(not match.unit(each).is_alive for each in goal.unit_ids)
            yield f"{fallen} of {len(goal.unit_ids)} defeated"


def must_survive(match: Match, unit: Unit) -> bool:
    """Whether its defeat would now meet a goal of the enemy's."""
    goals = (goal for _, goal in match.design.goals() if goal.kind == "defeat")
    living = ({each for each in goal.unit_ids if match.unit(each).is_alive} for goal in goals)
    return {unit.id} in living


def _endangered(threats: Threats) -> dict[str, list[Unit]]:
    """Those of the team to play that must survive, by id, with the enemies that could strike."""
    match = threats.match
    own = (u for u in match.units if u.team == match.active_team and must_survive(match, u))
    return {unit.id: found for unit in own if (found := threats.attackers(unit.id))}


def _danger_text(match: Match, unit_id: str, attackers: list[Unit], verb: str) -> str:
    names = listed(each._called for each in attackers)
    return f" {match.unit(unit_id)._called} must survive, and {verb} within reach of {names}."


def present_danger(threats: Threats, only: Unit | None = None) -> str:
    """This and the others have a space before them, or are empty."""
    found = (each for each in _endangered(threats).items() if only is None or each[0] == only.id)
    return "".join(_danger_text(threats.match, *each, "is") for each in found)


def _wins(after: Match) -> bool:
    return judged(after).winner == after.active_team


def winning_move(choices: Choices) -> str:
    match = choices.match
    has_zone = any(goal.kind == "reach" for goal in match.design.teams[match.active_team].goals)
    moves = (each for each in choices.free_strikes if has_zone)
    move = next((each for each in moves if _wins(after_travel(match, each))), None)
    return f" A move to {tile_text(move.to)} wins the match." if move else ""


def travel_stakes(threats: Threats, way: Move | Run | Charge) -> str:
    after = after_travel(threats.match, way)
    if _wins(after):
        return " Getting there wins the match."
    team, text = after.active_team, ""
    goals = (goal for goal in after.design.teams[team].goals if goal.kind == "score")
    if any(way.unit in standing_in(after, team, goal) for goal in goals):
        text = " It scores a point there as each round ends."
    before = _endangered(threats)
    for unit_id, attackers in _endangered(Threats(after, threats.holding)).items():
        known = {each.id for each in before.get(unit_id, ())}
        if unit_id == way.unit or any(each.id not in known for each in attackers):
            text += _danger_text(after, unit_id, attackers, "would be")
    return text


def attack_stakes(match: Match, target: Unit) -> str:
    return " Its defeat wins the match." if must_survive(match, target) else ""
