"""What happened, in the words of the log and of previews."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby

from battleforge.core.text.words import capitalised, counted, listed
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import (
    Event,
    Found,
    Held,
    Moved,
    Rolled,
    Step,
    Struck,
    Triggered,
)
from battleforge.tactics.rules.goals import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Lasting

Called = Callable[[str], str]  # from a unit's id to what the text calls it
Passage = tuple[Event | None, list[Impact]]  # a strike or a trigger, and what it did


def step_text(step: Step, after: Match, called: Called = str) -> str:
    """A line of the log."""
    line = " ".join(_sentences(step, after.design, called))
    return f"{line} {outcome_text(after)}." if after.is_over else line


def _sentences(step: Step, scenario: Scenario, called: Called) -> Iterator[str]:
    (_, own), *passages = _passages(step.events)
    if line := _action_text(step, own, scenario, called):
        yield line
    for cause, group in groupby(passages, key=lambda passage: passage[0]):
        results = [impacts for _, impacts in group]
        told = impacts_text(chain(*results), called)
        match cause:
            case Struck():
                yield _strikes_text(cause, results, scenario.catalog, called)
            case Triggered():
                yield f"{capitalised(cause.name.replace('_', ' '))}: {told}."
            case Moved():
                yield _move_text(step, called)
            case Held():
                tally = f"{cause.rounds} of {scenario.victory.rounds}"
                yield f"{called(cause.unit)} holds the objective for {cause.team}: {tally}."
            case _:
                yield f"Then {told}."


def _passages(events: Iterable[Event]) -> list[Passage]:
    """The first is what the action itself did. Poison and regeneration have no cause either."""
    passages: list[Passage] = [(None, [])]
    was_tick = False
    for event in events:
        if isinstance(event, Impact):
            if event.is_tick and not was_tick:
                passages.append((None, []))
            passages[-1][1].append(event)
            was_tick = event.is_tick
        elif not isinstance(event, Rolled | Found):
            passages.append((event, []))
    return passages


def _action_text(step: Step, impacts: list[Impact], scenario: Scenario, called: Called) -> str:
    action, catalog = step.action, scenario.catalog
    if isinstance(action, actions.End):
        return f"Team {step.team} ends its turn."
    unit, told = called(action.unit), impacts_text(impacts, called)
    match action:
        case actions.Move() | actions.Run() | actions.Charge():
            is_struck = step.all_of(Struck)
            return f"{unit} sets out for {tile_text(action.to)}." if is_struck else ""
        case actions.Attack() if catalog.combat:
            return f"{unit} attacks {called(action.target)}."
        case actions.Attack():
            return f"{unit} attacks: {told}."
        case actions.Use():
            if not impacts and any(
                each.script for each in catalog.abilities[action.ability].all_effects
            ):
                told = "nothing changes"
            label = catalog.ability_label(action.ability)
            return f"{unit} uses {label} on {tile_text(action.at)}: {told}."
        case actions.Shoot():
            label, (die,) = catalog.weapon_label(action.weapon), step.all_of(Rolled)
            shot = f"shoots {label} at {called(action.target)}"
            shot += f", needs {die.needed} and rolls {die.roll}"
            return f"{unit} {shot}: {told if die.hits else 'a miss'}."
        case actions.Face():
            return f"{unit} turns to face {action.facing}."
        case actions.Hide():
            return f"{unit} hides."
        case actions.Reveal():
            return f"{unit} comes out of hiding."


def _move_text(step: Step, called: Called) -> str:
    action = step.action
    assert isinstance(action, actions.Move | actions.Run | actions.Charge)
    whom = f" {called(action.target)}" if isinstance(action, actions.Charge) else ""
    way = f"from {tile_text(step.all_of(Moved)[0].start)} to {tile_text(action.to)}"
    found = "".join(f" It finds {called(each.unit)} hiding." for each in step.all_of(Found))
    return f"{called(action.unit)} {action.kind}s{whom} {way}.{found}"


def _strikes_text(
    strike: Struck, results: list[list[Impact]], catalog: Catalog, called: Called
) -> str:
    """Of one unit's strikes in a row."""
    verb = "makes a free strike" if strike.is_free else "strikes"
    times = f" {len(results)} times" if len(results) > 1 else ""
    weapon = f" with {catalog.weapon_label(strike.weapon)}" if strike.weapon else ""
    start, impacts = f"{called(strike.unit)} {verb}{times}{weapon}", [*chain(*results)]
    if not impacts:
        return f"{start}: no damage."
    hits = [each for each in impacts if each.effect == "deal_damage"]
    if len(results) > 1 and hits:
        each_hit = (sum(i.amount + i.absorbed for i in own if i in hits) for own in results)
        start += f", for {', '.join(map(str, each_hit))}"
    if len(hits) == len(impacts):
        amount, absorbed = sum(each.amount for each in hits), sum(each.absorbed for each in hits)
        impacts = [hits[0]._replace(amount=amount, absorbed=absorbed)]
    return f"{start}: {impacts_text(impacts, called)}."


def impacts_text(results: Iterable[Impact], called: Called = str) -> str:
    by_unit: dict[str, list[str]] = {}
    for each in results:
        by_unit.setdefault(each.unit.id, []).append(_impact_text(each))
    told = (f"{called(unit)} {listed(own)}" for unit, own in by_unit.items())
    return "; ".join(told) or "it reaches nobody"


def lasting_text(catalog: Catalog, lasting: Lasting) -> str:
    value, (table, name, _) = lasting.value, lasting.source
    label = catalog.ability_label(name) if table == "abilities" else catalog.weapon_label(name)
    does = {
        "shield": f"a shield of {value}",
        "poison": f"loses {value} health a turn",
        "regenerate": f"regains {value} health a turn",
    }.get(lasting.type, f"{value:+} {lasting.type.removeprefix('change_')}")
    left = "" if lasting.turns is None else f", {counted(lasting.turns, 'turn')} left"
    return f"{label}: {does}{left}."


def for_turns(turns: int | None) -> str:
    return "" if turns is None else f" for {counted(turns, 'turn')}"


def _impact_text(impact: Impact) -> str:
    amount, duration = impact.amount, for_turns(impact.turns)
    match impact.effect:
        case _ if impact.is_damage:
            return _damage_text(impact)
        case _ if impact.is_healing:
            return f"regains {amount} health"
        case "push" | "pull" if impact.to is not None:
            moved = f"is {impact.effect}ed to {tile_text(impact.to)}"
            return "does not budge" if impact.to == impact.unit.at else moved
        case "script" if impact.stat:
            name = impact.stat.replace("_", " ")
            if isinstance(impact.unit.stats.get(impact.stat), bool):
                return f"gains '{name}'" if amount else f"loses '{name}'"
            return f"now has {name} {amount}"
        case "apply_buff":
            return f"gets +{amount} attack"
        case "shield":
            return f"gets a shield of {amount}{duration}"
        case "poison":
            return f"will take {amount} poison damage a turn{duration}"
        case "regenerate":
            return f"will regain {amount} health a turn{duration}"
        case "change_attack" | "change_defense" | "change_speed":
            return f"gets {amount:+} {impact.effect.removeprefix('change_')}{duration}"
    raise NotImplementedError(f"The log has no words for the effect {impact.effect}.")


def _damage_text(impact: Impact) -> str:
    if impact.absorbed and not impact.amount:
        return (
            f"loses {impact.absorbed} of its shield ({impact.unit.shield - impact.absorbed} left)"
        )
    shield = f"loses its shield of {impact.absorbed}, " if impact.absorbed else ""
    kind = {"pierce": "piercing ", "poison": "poison "}.get(impact.effect, "")
    rest = "and is defeated" if impact.defeats else f"({impact.unit.health - impact.amount} left)"
    return f"{shield}takes {impact.amount} {kind}damage {rest}"
