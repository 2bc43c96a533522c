"""What happened, in the words of the log and of previews."""

from collections.abc import Iterable

from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import tile_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import Found, Held, Moved, Rolled, Step
from battleforge.tactics.rules.goals import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Lasting


def step_text(step: Step, after: Match) -> str:
    """A line of the log."""
    line = _action_text(step, after.design)
    return f"{line} {outcome_text(after)}." if after.is_over else line


def _action_text(step: Step, scenario: Scenario) -> str:
    action, impacts = step.action, step.all_of(Impact)
    match action:
        case actions.End():
            line = f"Team {step.team} ends its turn."
            for held in step.all_of(Held):
                tally = f"{held.rounds} of {scenario.victory.rounds}"
                line += f" {held.unit} holds the objective for {held.team}: {tally}."
            return f"{line} Then {impacts_text(impacts)}." if impacts else line
        case actions.Move() | actions.Run() | actions.Charge():
            whom = f" {action.target}" if isinstance(action, actions.Charge) else ""
            way = f"from {tile_text(step.all_of(Moved)[0].start)} to {tile_text(action.to)}"
            found = "".join(f" It finds {each.unit} hiding." for each in step.all_of(Found))
            return f"{action.unit} {action.kind}s{whom} {way}.{found}"
        case actions.Attack():
            return f"{action.unit} attacks: {impacts_text(impacts)}."
        case actions.Use():
            label = scenario.catalog.ability_label(action.ability)
            return f"{action.unit} uses {label} on {tile_text(action.at)}: {impacts_text(impacts)}."
        case actions.Shoot():
            label, (die,) = scenario.catalog.weapon_label(action.weapon), step.all_of(Rolled)
            shot = f"shoots {label} at {action.target}, needs {die.needed} and rolls {die.roll}"
            return f"{action.unit} {shot}: {impacts_text(impacts) if die.hits else 'a miss'}."
        case actions.Face():
            return f"{action.unit} turns to face {action.facing}."
        case actions.Hide():
            return f"{action.unit} hides."
        case actions.Reveal():
            return f"{action.unit} comes out of hiding."


def impacts_text(results: Iterable[Impact]) -> str:
    by_unit: dict[str, list[str]] = {}
    for each in results:
        by_unit.setdefault(each.unit.id, []).append(_impact_text(each))
    return (
        "; ".join(f"{unit} {listed(own)}" for unit, own in by_unit.items()) or "it reaches nobody"
    )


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
