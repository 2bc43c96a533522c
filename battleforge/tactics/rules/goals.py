"""Who has won."""

from dataclasses import replace

from battleforge.core.frozen import FrozenDict
from battleforge.tactics.model.goals import Goal, GoalKind
from battleforge.tactics.model.zones import is_in
from battleforge.tactics.rules.events import Event, Held, Scored
from battleforge.tactics.rules.match import Match


def is_met(match: Match, team: str, goal: Goal) -> bool:
    """Ask of `score` and `survive` only as a round ends."""
    match goal.kind:
        case "defeat":
            return not any(match.unit(each).is_alive for each in goal.unit_ids)
        case "reach":
            return bool(standing_in(match, team, goal))
        case "score":
            others = (points for other, points in match.points.items() if other != team)
            return match.points[team] >= goal.amount and match.points[team] > max(others)
        case "survive":
            return match.round >= goal.amount


def standing_in(match: Match, team: str, goal: Goal) -> list[str]:
    """The units that count for a goal, and stand in its zone."""
    own = (unit for unit in match.units if unit.team == team and unit.is_alive)
    return [unit.id for unit in own if goal.is_for(unit.id) and is_in(goal.zone, unit.at)]


def judged(match: Match) -> Match:
    """Call this whenever a unit may have fallen or moved."""
    standing = {unit.team for unit in match.units if unit.is_alive}
    if len(standing) == 1:
        return replace(match, winner=standing.pop(), reason="eliminated")
    if not standing:
        return replace(match, reason="mutual_defeat")
    return _won_by(match, "defeat", "reach") or match


def _won_by(match: Match, *kinds: GoalKind) -> Match | None:
    for team, goal in sorted(match.design.goals(), key=lambda each: each[0] != match.active_team):
        if goal.kind in kinds and is_met(match, team, goal):
            return replace(match, winner=team, reason=goal.kind)
    return None


def score_round(match: Match) -> tuple[Match, list[Event]]:
    """Call this as each round ends."""
    victory, events = match.design.victory, list[Event]()
    if victory.objective is not None and (holder := match.unit_at(victory.objective)):
        held = match.objective_tally[holder.team] + 1
        tally = FrozenDict({**match.objective_tally, holder.team: held})
        match = replace(match, objective_tally=tally)
        events.append(Held(holder.id, holder.team, held))
        if held == victory.rounds:
            return replace(match, winner=holder.team, reason="objective"), events
    for team, goal in match.design.goals():
        if goal.kind == "score" and (gained := len(standing_in(match, team, goal))):
            total = match.points[team] + gained
            match = replace(match, points=FrozenDict({**match.points, team: total}))
            events.append(Scored(team, gained, total))
    if won := _won_by(match, "score") or _won_by(match, "survive"):
        return won, events
    if match.round == match.design.max_rounds:
        return replace(match, reason="round_limit"), events
    return match, events
