"""The definition of the game: how a match starts, and what each action does to it."""

from collections.abc import Iterable
from dataclasses import replace

from battleforge.core.dice import checked_seed, splitmix64
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.references import respelt
from battleforge.core.protocols import require_valid
from battleforge.core.text.words import suggestion
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.grid.sight import facing_towards
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.actions import (
    Action,
    Attack,
    Charge,
    End,
    Face,
    Hide,
    Move,
    Reveal,
    Run,
    Shoot,
    Strike,
    Use,
    as_action,
)
from battleforge.tactics.rules.combat import Resolution, resolved
from battleforge.tactics.rules.legality import refusal
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import impacts_text, outcome_text
from battleforge.tactics.rules.skirmish import adjacent_enemies, odds
from battleforge.tactics.rules.units import Unit, deployed


def start(scenario: Scenario, first: str | None, seed: int) -> Match:
    require_valid(scenario)
    if first is None:
        first = scenario.first or scenario.team_ids[0]
    first = respelt(first, scenario.teams)
    if first not in scenario.team_ids:
        raise UsageError(
            f"There is no team {first!r} to begin. {suggestion(first, scenario.teams)}"
        )
    units = tuple(deployed(scenario, *placed) for placed in scenario.placements())
    tally = FrozenDict(dict.fromkeys(scenario.teams, 0))
    return Match(scenario, checked_seed(seed), first, units, first, tally)


def apply(match: Match, given: Action | str) -> Match:
    action = _respelt(match, as_action(given))
    if reason := refusal(match, action):
        raise IllegalActionError(f"Cannot play '{action}'. {reason}")
    if isinstance(action, End):
        after, words = _end_turn(match)
    else:
        unit = match.unit(action.unit)
        stays_hidden = unit.is_hidden and isinstance(action, Face)
        unit = unit._with(actions_left=unit.actions_left - 1, is_hidden=stays_hidden)
        after, words = _act(match, unit, action)
    if after.is_over:
        words += f" {outcome_text(after)}."
    return replace(after, history=(*match.history, action), log=(*match.log, words))


def _respelt(match: Match, action: Action) -> Action:
    """With its ids as the design spells them."""
    if str(action).isascii():
        return action
    catalog, units = match.design.catalog, [unit.id for unit in match.units]
    ids = {"unit": units, "target": units, "ability": catalog.abilities, "weapon": catalog.weapons}
    keys = (key for key in ids if hasattr(action, key))
    return replace(action, **{key: respelt(getattr(action, key), ids[key]) for key in keys})


def _act(match: Match, unit: Unit, action: Action) -> tuple[Match, str]:
    """`unit` has paid for the action already."""
    match action:
        case Move() | Run() | Charge():
            return _travel(match, unit, action)
        case Attack():
            facing = unit.facing and facing_towards(unit.at, match.unit(action.target).at)
            unit = unit._with(has_attacked=True, facing=facing)
            return _strike(match, unit, action, "attacks")
        case Use():
            return _use(match, unit, action)
        case Shoot():
            return _shoot(match, unit._with(has_attacked=True), action)
        case Face():
            unit, deed = unit._with(facing=action.facing), f"turns to face {action.facing}"
        case Hide():
            unit, deed = unit._with(is_hidden=True), "hides"
        case Reveal():
            deed = "comes out of hiding"
    return _with_units(match, [unit]), f"{unit.id} {deed}."


def _with_units(match: Match, changed: Iterable[Unit]) -> Match:
    by_id = {unit.id: unit for unit in changed}
    return replace(match, units=tuple(by_id.get(unit.id, unit) for unit in match.units))


def _travel(match: Match, unit: Unit, action: Move | Run | Charge) -> tuple[Match, str]:
    deed = f"charges {action.target}" if isinstance(action, Charge) else f"{action.kind}s"
    words = f"{unit.id} {deed} from {tile_text(unit.at)} to {tile_text(action.to)}."
    if not match.design.catalog.rules.skirmish:
        return _with_units(match, [unit._with(at=action.to)]), words
    if isinstance(action, Charge):
        facing = facing_towards(action.to, match.unit(action.target).at)
        unit = unit._with(at=action.to, facing=facing, has_charged=True)
    else:
        facing, is_run = facing_towards(unit.at, action.to), isinstance(action, Run)
        unit = unit._with(at=action.to, facing=facing, has_run=is_run, has_moved=not is_run)
    found = [enemy for enemy in adjacent_enemies(match, unit, unit.at) if enemy.is_hidden]
    words += "".join(f" It finds {enemy.id} hiding." for enemy in found)
    return _with_units(match, [unit, *(each._with(is_hidden=False) for each in found)]), words


def _use(match: Match, unit: Unit, use: Use) -> tuple[Match, str]:
    catalog, name = match.design.catalog, use.ability
    cooldowns, charges = unit.cooldowns, unit.charges
    if cooldown := catalog.abilities[name].cooldown:
        cooldowns = FrozenDict({**cooldowns, name: cooldown + 1})
    if name in charges:
        charges = FrozenDict({**charges, name: charges[name] - 1})
    unit = unit._with(has_used_ability=True, cooldowns=cooldowns, charges=charges)
    return _strike(match, unit, use, f"uses {catalog.ability_label(name)} on {tile_text(use.at)}")


def _shoot(match: Match, unit: Unit, shot: Shoot) -> tuple[Match, str]:
    needed, label = odds(match, shot).needed, match.design.catalog.weapon_label(shot.weapon)
    roll = splitmix64(match.seed, match.dice_rolled) % arithmetic.DIE_FACES + 1
    match = replace(match, dice_rolled=match.dice_rolled + 1)
    deed = f"shoots {label} at {shot.target}, needs {needed} and rolls {roll}"
    if roll < needed:
        return _with_units(match, [unit]), f"{unit.id} {deed}: a miss."
    return _strike(match, unit, shot, deed)


def _strike(match: Match, unit: Unit, action: Strike, deed: str) -> tuple[Match, str]:
    result = resolved(_with_units(match, [unit]), action)
    return _judged(match, result), f"{unit.id} {deed}: {impacts_text(result.impacts)}."


def _judged(match: Match, result: Resolution) -> Match:
    """With the units as `result` leaves them, and over if a team is gone."""
    match = replace(match, units=tuple(result.units.values()))
    standing = {unit.team for unit in match.units if unit.is_alive}
    if len(standing) == 1:
        return replace(match, winner=standing.pop(), reason="eliminated")
    return match if standing else replace(match, reason="mutual_defeat")


def _end_turn(match: Match) -> tuple[Match, str]:
    words = f"Team {match.active_team} ends its turn."
    completes_round = match.active_team != match.first
    if completes_round:
        match, scoring = _complete_round(match)
        words += scoring
    next_team = next(team for team in match.design.teams if team != match.active_team)
    if not match.is_over and any(unit.lasting for unit in match.units):
        result = Resolution(match)
        result.start_turn(next_team)
        match = _judged(match, result)
        words += f" Then {impacts_text(result.impacts)}." if result.impacts else ""
    if match.is_over:
        return match, words
    rested = (_rested(unit) for unit in match.units if unit.team == next_team and unit.is_alive)
    match = _with_units(match, rested)
    return replace(match, active_team=next_team, round=match.round + completes_round), words


def _rested(unit: Unit) -> Unit:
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


def _complete_round(match: Match) -> tuple[Match, str]:
    victory, words = match.design.victory, ""
    if victory.objective is not None and (holder := match.unit_at(victory.objective)):
        held = match.objective_tally[holder.team] + 1
        tally = FrozenDict({**match.objective_tally, holder.team: held})
        match = replace(match, objective_tally=tally)
        words = f" {holder.id} holds the objective for {holder.team}: {held} of {victory.rounds}."
        if held == victory.rounds:
            return replace(match, winner=holder.team, reason="objective"), words
    if match.round == match.design.max_rounds:
        return replace(match, reason="round_limit"), words
    return match, words
