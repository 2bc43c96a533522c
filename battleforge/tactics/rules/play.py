"""How a match starts, and what each action does to it."""

from dataclasses import replace

from battleforge.core.dice import checked_seed, splitmix64
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.references import respelt
from battleforge.core.protocols import require_valid
from battleforge.core.supplied import supplies
from battleforge.core.text.words import suggestion
from battleforge.tactics.grid.sight import facing_towards
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import actions, arithmetic, goals, turns
from battleforge.tactics.rules.actions import Action, Charge, Move, Run, Shoot, Strike, Use
from battleforge.tactics.rules.events import Event, Found, Moved, Rolled, Step
from battleforge.tactics.rules.legality import refusal
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import step_text
from battleforge.tactics.rules.resolving.combat import resolve
from battleforge.tactics.rules.resolving.exchange import play_free_strikes
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.tactics.rules.resolving.triggers import run_kill_triggers, run_triggers
from battleforge.tactics.rules.skirmish import adjacent_enemies, odds
from battleforge.tactics.rules.turns import Outcome
from battleforge.tactics.rules.units import Unit, deployment


@supplies(Scenario.start)
def start(scenario: Scenario, first: str | None = None, seed: int = 0) -> Match:
    return turns.begin_match(deployed_match(scenario, first, seed))[0]


def opening_events(match: Match) -> list[Event]:
    """What the triggers of its first turn did, which belongs to no action."""
    if not match.design.catalog.triggers:
        return []
    return turns.begin_match(deployed_match(match.design, match.first, match.seed))[1]


def deployed_match(scenario: Scenario, first: str | None = None, seed: int = 0) -> Match:
    """Before initiative is rolled, and before the triggers of the first turn have run."""
    require_valid(scenario)
    if first is None:
        first = scenario.first or scenario.team_ids[0]
    first = respelt(first, scenario.teams)
    if first not in scenario.team_ids:
        raise UsageError(
            f"There is no team {first!r} to begin. {suggestion(first, scenario.teams)}"
        )
    tally = FrozenDict(dict.fromkeys(scenario.teams, 0))
    return Match(
        scenario, checked_seed(seed), first, deployment(scenario), first, tally, points=tally
    )


@supplies(Match.apply)
def apply(match: Match, action: Action | str) -> Match:
    action = checked_action(match, action)
    after, events = _act(match, action)
    step = Step(match.active_team, action, tuple(events), turns.turn_owner(match))
    history, log = (*match.history, action), (*match.log, step_text(step, after))
    return replace(after, history=history, log=log, _steps=(*match._steps, step))


def checked_action(match: Match, action: Action | str) -> Action:
    action = _respelt(match, actions.as_action(action))
    if reason := refusal(match, action):
        raise IllegalActionError(f"Cannot play '{action}'. {reason}")
    return action


def _respelt(match: Match, action: Action) -> Action:
    """With its ids as the design spells them."""
    if str(action).isascii():
        return action
    catalog, units = match.design.catalog, [unit.id for unit in match.units]
    ids = {"unit": units, "target": units, "ability": catalog.abilities, "weapon": catalog.weapons}
    keys = (key for key in ids if hasattr(action, key))
    return replace(action, **{key: respelt(getattr(action, key), ids[key]) for key in keys})


def _act(match: Match, action: Action) -> Outcome:
    if isinstance(action, actions.End):
        return turns.end_turn(match)
    unit = match.unit(action.unit)
    stays_hidden = unit.is_hidden and isinstance(action, actions.Face)
    match, unit = turns.spend_action(match, unit._with(is_hidden=stays_hidden), action)
    match action:
        case Move() | Run() | Charge():
            return _travel(match, unit, action)
        case actions.Attack():
            facing = unit.facing and facing_towards(unit.at, match.unit(action.target).at)
            return _strike(match, unit._with(has_attacked=True, facing=facing), action)
        case Use():
            return _use(match, unit, action)
        case Shoot():
            return _shoot(match, unit._with(has_attacked=True), action)
        case actions.Face():
            return match._with_units([unit._with(facing=action.facing)]), []
        case actions.Hide() | actions.Reveal():
            return match._with_units([unit._with(is_hidden=isinstance(action, actions.Hide))]), []


def _travel(match: Match, unit: Unit, action: Move | Run | Charge) -> Outcome:
    result = Resolution(match)
    result.units[unit.id] = unit
    play_free_strikes(result, unit.id, action.to)
    if result.units[unit.id].is_alive:
        arrive(result, action)
    return goals.judged(result.match), result.events


def arrive(result: Resolution, action: Move | Run | Charge) -> None:
    match, unit = result.match, result.units[action.unit]
    result.units[unit.id] = _arrived(match, unit, action)
    result.events.append(Moved(unit.at))
    for enemy in (each for each in adjacent_enemies(match, unit, action.to) if each.is_hidden):
        result.units[enemy.id] = enemy._with(is_hidden=False)
        result.events.append(Found(enemy.id))
    run_triggers(result, "move", [Roles(unit.id)])


def _arrived(match: Match, unit: Unit, action: Move | Run | Charge) -> Unit:
    if isinstance(action, Charge):
        facing = facing_towards(action.to, match.unit(action.target).at)
        return unit._with(at=action.to, facing=facing, has_charged=True)
    turned, is_run = unit.facing and facing_towards(unit.at, action.to), isinstance(action, Run)
    return unit._with(at=action.to, facing=turned, has_run=is_run, has_moved=not is_run)


def _use(match: Match, unit: Unit, use: Use) -> Outcome:
    cooldowns, charges, name = unit.cooldowns, unit.charges, use.ability
    if cooldown := match.design.catalog.abilities[name].cooldown:
        cooldowns = FrozenDict({**cooldowns, name: cooldown + 1})
    if name in charges:
        charges = FrozenDict({**charges, name: charges[name] - 1})
    unit = unit._with(has_used_ability=True, cooldowns=cooldowns, charges=charges)
    return _strike(match, unit, use)


def _shoot(match: Match, unit: Unit, shot: Shoot) -> Outcome:
    roll = splitmix64(match.seed, match.dice_rolled) % arithmetic.DIE_FACES + 1
    rolled = Rolled(odds(match, shot).needed, roll)
    match = replace(match, dice_rolled=match.dice_rolled + 1)
    if not rolled.hits:
        return match._with_units([unit]), [rolled]
    match, impacts = _strike(match, unit, shot)
    return match, [rolled, *impacts]


def _strike(match: Match, unit: Unit, action: Strike) -> Outcome:
    result = resolve(match._with_units([unit]), action)
    run_kill_triggers(result, first_event=0)
    return goals.judged(result.match), result.events
