"""Who may act and what is left of a unit's turn, in words."""

from itertools import takewhile
from typing import Literal, NamedTuple

from battleforge.core.text.words import counted
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.odds.foresight import turns_ahead
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.turns import turn_owner, why_has_acted, why_has_moved
from battleforge.tactics.rules.units import Unit

Standing = Literal["now", "ready", "waiting", "done", "fallen"]

STANDINGS: dict[Standing, str] = {
    "now": "its turn",
    "ready": "may take this turn",
    "waiting": "turn to come",
    "done": "has had its turn",
    "fallen": "defeated",
}
_RULES = {
    "sides": "A turn is a whole team's.",
    "alternate": "The teams take turns, each picking one unit that has not acted in this round.",
    "initiative": "The units go one at a time, by an initiative that is settled at the start.",
    "any_two": "A unit has two actions.",
    "move_then_act": "A unit may move once, and then attack or use an ability.",
    "move_and_act": "A unit has one move and one attack or ability, in either order.",
}


class Place(NamedTuple):
    """A unit's, in a round of single units' turns."""

    unit: Unit
    standing: Standing


def turn_rules_text(catalog: Catalog) -> str:
    return f"{_RULES[catalog.turn.order]} {_RULES[catalog.turn.actions]}"


def has_unit_turns(match: Match) -> bool:
    return match.design.catalog.turn.order != "sides"


def places(match: Match) -> list[Place]:
    """By initiative, or else as in the file. Empty where a turn is a whole team's."""
    units = [*map(match.unit, match._order)] or match.units
    return [Place(unit, standing(match, unit)) for unit in units if has_unit_turns(match)]


def standing(match: Match, unit: Unit) -> Standing:
    if not unit.is_alive:
        return "fallen"
    if match.is_over:
        return "done"
    if unit.id == match._turn_of:
        return "now"
    if unit.id in match.active_units:
        return "ready"
    if order := match._order:
        return "waiting" if order.index(unit.id) > order.index(str(match._turn_of)) else "done"
    return "waiting" if unit.actions_left else "done"


def teams_to_come(match: Match) -> list[str]:
    """For each turn of this round after the present one."""
    later = takewhile(lambda each: each.round == match.round, turns_ahead(match))
    return [each.active_team for each in later if not each.is_over]


def actions_text(match: Match, unit: Unit) -> str:
    """What it may still do. Empty if there is nothing to say."""
    if match.is_over:
        return ""
    if has_unit_turns(match) and (place := standing(match, unit)) not in ("now", "ready"):
        return STANDINGS[place]
    if unit.team != match.active_team:
        return ""
    kind = match.design.catalog.turn.actions
    if kind == "any_two":
        return f"{counted(unit.actions_left, 'action')} left"
    if not unit.actions_left:
        return "nothing left to do"
    if why_has_moved(match, unit):
        return "may still act"
    if why_has_acted(match, unit):
        return "may still move"
    return "may move, then act" if kind == "move_then_act" else "may move and act"


def end_label(match: Match) -> str:
    owner = None if match.is_over else turn_owner(match)
    return f"End {match.unit(owner)._called}'s turn" if owner else "End turn"
