"""Who has won, and each way of winning in words."""

from dataclasses import replace

from battleforge.core.frozen import FrozenDict
from battleforge.core.text.words import counted
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.events import Event, Held
from battleforge.tactics.rules.match import Match


def check_defeats(match: Match) -> Match:
    """Call this whenever a unit may have fallen."""
    standing = {unit.team for unit in match.units if unit.is_alive}
    if len(standing) == 1:
        return replace(match, winner=standing.pop(), reason="eliminated")
    return match if standing else replace(match, reason="mutual_defeat")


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
    if match.round == match.design.max_rounds:
        return replace(match, reason="round_limit"), events
    return match, events


def goal_text(scenario: Scenario) -> str:
    victory = scenario.victory
    match victory.condition:
        case "eliminate_all":
            return "Defeat every enemy"
        case "hold_objective":
            where = tile_text(victory.objective) if victory.objective else "the objective"
            return f"Hold {where} for {counted(victory.rounds or 0, 'round')}"


def outcome_text(match: Match) -> str:
    if match.reason == "round_limit":
        return f"Undecided after {match.round} rounds" if match.round > 1 else "Undecided"
    if match.reason == "mutual_defeat":
        return "Undecided: both teams fall together"
    ways = {"objective": "holding the objective", "eliminated": "defeating every enemy"}
    return f"Team {match.winner} wins by {ways[str(match.reason)]}"
