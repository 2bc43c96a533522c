"""Whose units may act, and what happens as the turn passes."""

from collections.abc import Sequence
from dataclasses import replace

from battleforge.core.dice import splitmix64
from battleforge.core.frozen import FrozenDict
from battleforge.tactics.model.own_rules import Moment
from battleforge.tactics.rules import arithmetic, goals
from battleforge.tactics.rules.actions import Action, Move
from battleforge.tactics.rules.events import Event
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.tactics.rules.resolving.triggers import run_triggers
from battleforge.tactics.rules.units import Unit

Outcome = tuple[Match, list[Event]]


def why_cannot_act(match: Match, unit: Unit) -> str | None:
    if match.is_over:
        return "The match is over."
    if unit.team != match.active_team:
        return f"{unit._called} is in team {unit.team}, and it is not this team's turn."
    if not unit.is_alive:
        return f"{unit._called} is defeated."
    if match._turn_of not in (None, unit.id):
        return f"It is the turn of {match.unit(match._turn_of)._called}, not of {unit._called}."
    if unit.actions_left == 0 and match._turn_of != unit.id and _order(match) == "alternate":
        return f"{unit._called} has had its turn in this round."
    if unit.actions_left == 0:
        return f"{unit._called} has no actions left this turn."
    return None


def why_has_moved(match: Match, unit: Unit) -> str | None:
    """Where a turn has only one move."""
    if unit.has_moved and match.design.catalog.turn.actions != "any_two":
        return f"{unit._called} has already moved this turn."
    return None


def why_has_acted(match: Match, unit: Unit) -> str | None:
    """Where a turn has an attack or an ability, and not both."""
    if match.design.catalog.turn.actions == "any_two":
        return None
    if unit.has_attacked or unit.has_used_ability:
        deed = "attacked" if unit.has_attacked else "used an ability"
        return f"{unit._called} has already {deed} this turn, and may only move."
    return None


def spend_action(match: Match, unit: Unit, action: Action) -> tuple[Match, Unit]:
    is_last = match.design.catalog.turn.actions == "move_then_act" and not isinstance(action, Move)
    if _order(match) == "alternate":
        match = replace(match, _turn_of=unit.id)
    return match, unit._with(actions_left=0 if is_last else unit.actions_left - 1)


def turn_owner(match: Match) -> str | None:
    """The unit whose turn an `end` would end now, or None if a turn is a whole team's."""
    if _order(match) == "alternate" and not match._turn_of:
        return next(iter(match.active_units), None)
    return match._turn_of


def units_in_turn(match: Match) -> list[str]:
    """Those whose turn an `end` would end now."""
    owner = turn_owner(match)
    return [owner] if owner else _members(match, match.active_team)


def pending_bonus(match: Match, unit: Unit) -> int:
    """What it can still use. Where a turn is one unit's, a bonus waits for that turn."""
    is_kept = unit.team == match.active_team or _order(match) != "sides"
    return unit.bonus if is_kept and not match.is_over else 0


def _order(match: Match) -> str:
    return match.design.catalog.turn.order


def _members(match: Match, team: str) -> list[str]:
    return [unit.id for unit in match.units if unit.team == team]


def _other_team(match: Match) -> str:
    return next(team for team in match.design.teams if team != match.active_team)


def begin_match(match: Match) -> Outcome:
    """From the deployed units, which all have their actions."""
    if _order(match) == "initiative":
        return _next_in_order(_with_initiative(match), 0)
    units = _members(match, match.first) if _order(match) == "sides" else _everyone(match)
    return _triggered(match, "turn_start", units)


def _everyone(match: Match) -> list[str]:
    return [unit.id for unit in match.units]


def _with_initiative(match: Match) -> Match:
    state, formula = Resolution(match), match.design._programs.initiative
    values = [state.value(formula, Roles(each)) if formula else 0 for each in state.units]
    rolled = state.rolls.rolled
    lots = [splitmix64(match.seed, rolled + position) for position in range(len(values))]
    ranks = dict(zip(state.units, zip(values, lots, strict=True), strict=True))
    order = tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))
    team = match.unit(order[0]).team
    match = match._with_units(unit._with(actions_left=0) for unit in match.units)
    return replace(
        match, first=team, active_team=team, dice_rolled=rolled + len(lots), _order=order
    )


def end_turn(match: Match) -> Outcome:
    ending = units_in_turn(match)
    after, events = _triggered(match, "turn_end", ending)
    if not after.is_over:
        if _order(match) != "sides":
            after = after._with_units([after.unit(ending[0])._with(actions_left=0, bonus=0)])
        after, later = _PASSES[_order(match)](after)
        events += later
    if after.is_over:
        after = replace(
            after, active_team=match.active_team, round=match.round, _turn_of=match._turn_of
        )
    return after, events


def _next_side(match: Match) -> Outcome:
    team, completes_round = _other_team(match), match.active_team != match.first
    match, events = _next_round(match) if completes_round else (match, [])
    match, begun = _give_actions(match, _members(match, team))
    return replace(match, active_team=team), events + begun


def _next_to_pick(match: Match) -> Outcome:
    match = replace(match, _turn_of=None)
    waiting = {unit.team for unit in match.units if unit.is_alive and unit.actions_left}
    if waiting:
        team = _other_team(match) if _other_team(match) in waiting else match.active_team
        return replace(match, active_team=team), []
    match, events = _next_round(match)
    match, begun = _give_actions(match, _everyone(match))
    return replace(match, active_team=match.first), events + begun


def _next_by_initiative(match: Match) -> Outcome:
    return _next_in_order(match, match._order.index(str(match._turn_of)) + 1)


def _next_in_order(match: Match, position: int) -> Outcome:
    """The fallen keep their places, since what they gave still counts down there."""
    events = list[Event]()
    while not match.is_over:
        if position == len(match._order):
            (match, scored), position = _next_round(match), 0
            events += scored
        unit_id, position = match._order[position], position + 1
        match, begun = _give_actions(match, [unit_id])
        events += begun
        if not match.is_over and (unit := match.unit(unit_id)).is_alive:
            return replace(match, active_team=unit.team, _turn_of=unit_id), events
    return match, events


_PASSES = {"sides": _next_side, "alternate": _next_to_pick, "initiative": _next_by_initiative}


def _next_round(match: Match) -> Outcome:
    match, events = goals.score_round(match)
    return replace(match, round=match.round + 1), events


def _give_actions(match: Match, units: Sequence[str]) -> Outcome:
    events = list[Event]()
    if not match.is_over and any(unit.lasting for unit in match.units):
        result = Resolution(match)
        result.count_down(units)
        match, events = goals.judged(result.match), result.events
    if match.is_over:
        return match, events
    keeps_bonus = _order(match) != "sides"
    living = (unit for unit in match.units if unit.id in units and unit.is_alive)
    ready = match._with_units(ready_for_turn(unit, keeps_bonus) for unit in living)
    match, begun = _triggered(ready, "turn_start", units)
    return match, events + begun


def _triggered(match: Match, on: Moment, units: Sequence[str]) -> Outcome:
    if not match.design.catalog.triggers:
        return match, []
    result = Resolution(match)
    run_triggers(result, on, [*map(Roles, units)])
    return goals.judged(result.match), result.events


def ready_for_turn(unit: Unit, keeps_bonus: bool) -> Unit:
    cooldowns = unit.cooldowns and FrozenDict(
        {name: wait - 1 for name, wait in unit.cooldowns.items() if wait > 1}
    )
    return unit._with(
        actions_left=arithmetic.ACTIONS_PER_TURN,
        bonus=unit.bonus * keeps_bonus,
        cooldowns=cooldowns,
        has_attacked=False,
        has_used_ability=False,
        has_moved=False,
        has_run=False,
        has_charged=False,
    )
