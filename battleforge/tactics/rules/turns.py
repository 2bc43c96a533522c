"""Whose units may act, and what happens as the turn passes."""

from dataclasses import replace

from battleforge.core.frozen import FrozenDict
from battleforge.tactics.rules import arithmetic, goals
from battleforge.tactics.rules.combat import Resolution
from battleforge.tactics.rules.events import Event
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit


def why_cannot_act(match: Match, unit: Unit) -> str | None:
    if match.is_over:
        return "The match is over."
    if unit.team != match.active_team:
        return f"{unit.id} is in team {unit.team}, and it is not this team's turn."
    if not unit.is_alive:
        return f"{unit.id} is defeated."
    if unit.actions_left == 0:
        return f"{unit.id} has no actions left this turn."
    return None


def end_turn(match: Match) -> tuple[Match, list[Event]]:
    completes_round = match.active_team != match.first
    match, events = goals.score_round(match) if completes_round else (match, [])
    next_team = next(team for team in match.design.teams if team != match.active_team)
    if not match.is_over and any(unit.lasting for unit in match.units):
        result = Resolution(match)
        result.start_turn(next_team)
        match = goals.check_defeats(match._with_units(result.units.values()))
        events += result.impacts
    if match.is_over:
        return match, events
    acting = (unit for unit in match.units if unit.team == next_team and unit.is_alive)
    match = match._with_units(map(_ready_for_turn, acting))
    return replace(match, active_team=next_team, round=match.round + completes_round), events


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
