"""Whose units may act, and what happens as the turn passes."""

from dataclasses import replace

from battleforge.core.frozen import FrozenDict
from battleforge.tactics.model.own_rules import Moment
from battleforge.tactics.rules import arithmetic, goals
from battleforge.tactics.rules.events import Event
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.triggers import run_team_triggers
from battleforge.tactics.rules.units import Unit


def why_cannot_act(match: Match, unit: Unit) -> str | None:
    if match.is_over:
        return "The match is over."
    if unit.team != match.active_team:
        return f"{unit._called} is in team {unit.team}, and it is not this team's turn."
    if not unit.is_alive:
        return f"{unit._called} is defeated."
    if unit.actions_left == 0:
        return f"{unit._called} has no actions left this turn."
    return None


def end_turn(match: Match) -> tuple[Match, list[Event]]:
    match, events = _triggered(match, "turn_end")
    completes_round = match.active_team != match.first
    if completes_round and not match.is_over:
        match, scored = goals.score_round(match)
        events += scored
    next_team = next(team for team in match.design.teams if team != match.active_team)
    if not match.is_over and any(unit.lasting for unit in match.units):
        result = Resolution(match)
        result.start_turn(next_team)
        match = goals.check_defeats(result.match)
        events += result.events
    if match.is_over:
        return match, events
    acting = (unit for unit in match.units if unit.team == next_team and unit.is_alive)
    ready = match._with_units(map(_ready_for_turn, acting))
    after, begun = begin_turn(
        replace(ready, active_team=next_team, round=match.round + completes_round)
    )
    if after.is_over:
        after = replace(after, active_team=match.active_team, round=match.round)
    return after, events + begun


def begin_turn(match: Match) -> tuple[Match, list[Event]]:
    """Once the active team has its actions."""
    return _triggered(match, "turn_start")


def _triggered(match: Match, on: Moment) -> tuple[Match, list[Event]]:
    if not match.design.catalog.triggers:
        return match, []
    result = Resolution(match)
    run_team_triggers(result, on, match.active_team)
    return goals.check_defeats(result.match), result.events


def _ready_for_turn(unit: Unit) -> Unit:
    cooldowns = unit.cooldowns and FrozenDict(
        {name: wait - 1 for name, wait in unit.cooldowns.items() if wait > 1}
    )
    return unit._with(
        actions_left=arithmetic.ACTIONS_PER_TURN,
        bonus=0,
        cooldowns=cooldowns,
        has_attacked=False,
        has_used_ability=False,
        has_moved=False,
        has_run=False,
        has_charged=False,
    )
