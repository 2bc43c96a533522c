"""What to do next, for the line above the board while the pointer is on nothing."""

from battleforge.analysis.running.progress import COMPILE_TIME
from battleforge.compiler.cache import is_compiling
from battleforge.core.text.words import listed
from battleforge.tactics.bot_names import BEHAVIOUR
from battleforge.tactics.rules.actions import Use
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import weapon_words
from battleforge.tactics.rules.skirmish import missiles
from battleforge.tactics.rules.turns import (
    turn_owner,
    why_cannot_act,
    why_has_acted,
    why_has_moved,
)
from battleforge.tactics.text.turn_text import end_label, has_unit_turns
from battleforge.widgets.tactics.board import stakes
from battleforge.widgets.tactics.board.choices import Choices
from battleforge.widgets.tactics.board.clicks import first_steps
from battleforge.widgets.tactics.board.orders import order_help
from battleforge.widgets.tactics.board.playtest import Playtest

_CLICK_WHAT = {
    "use": "where to use it",
    "shoot": "an enemy",
    "run": "a tile",
    "charge": "an enemy or a tile",
    "face": "a tile",
}


def waiting_text(playtest: Playtest) -> str:
    match = playtest.named
    whose = f" It is {match.unit(match._turn_of)._called}'s turn." if match._turn_of else ""
    if is_compiling():
        return f"Compiling the bot, once, in {COMPILE_TIME}. To play on, choose Two people."
    if playtest.bots[match.active_team] == BEHAVIOUR:
        return f"Team {match.active_team} is playing by its behaviour.{whose}"
    if playtest.is_bot_learning:
        return (
            f"The bot is learning to play team {match.active_team}, which can take half a minute."
        )
    return f"The bot is playing team {match.active_team}.{whose}"


def advice(playtest: Playtest) -> str:
    match, choices, order = playtest.named, playtest.choices, playtest.order
    danger = stakes.present_danger(playtest.threats)
    if choices is None:
        shading = " The enemy threatens the striped tiles." * playtest.shows_threats
        return _turn_text(match) + (danger or shading)
    unit = choices.unit
    if unit.team != match.active_team:
        if unit.id in playtest.threats.holding:
            return f"{unit._called} never moves. It threatens the striped tiles in its next turn."
        return (
            f"The dots show where {unit._called} could go in one move, "
            "and the stripes what it threatens in its next turn."
        )
    if order is not None and not order.is_aimed:
        weapon = weapon_words(order.name, match.design.catalog)
        moving = ", or a dot to move" if choices.can_move else ""
        return f"Click a marked enemy to attack with {weapon}{moving}. Esc puts it away."
    if order is not None:
        return f"Click {_CLICK_WHAT[order.kind]}, or press Esc. {order_help(match, order)}"
    if reason := why_cannot_act(match, unit):
        return reason + danger
    notes = (
        " A move to a ! draws a free strike." * any(choices.free_strikes.values()),
        " A zone of control ends a move at a square."
        * any(move.to in choices.controlled for move in choices.free_strikes),
        f" The stripes show where {unit._called} would be threatened." * playtest.shows_threats,
    )
    return _choices_text(choices) + (stakes.winning_move(choices) or danger or "".join(notes))


def _turn_text(match: Match) -> str:
    team, owner = match.active_team, turn_owner(match)
    if owner is None:
        if not match.active_units:
            return "Every unit has acted. Press End turn."
        if match.design.catalog.turn.actions == "any_two":
            return f"Team {team}: click a unit. Its dots are the actions that it has left."
        order = ", and then" if match.design.catalog.turn.actions == "move_then_act" else " and"
        return f"Team {team}: click a unit. Each may move{order} attack or use an ability."
    name = match.unit(owner)._called
    if not match.active_units:
        return f"{name} has nothing left to do. Press {end_label(match)}."
    if len(match.active_units) == 1:
        return f"It is {name}'s turn: click it."
    return f"Team {team}: pick a unit by acting with it. To end now would spend {name}'s turn."


def gives_up_move(choices: Choices) -> bool:
    """Whether it could move now, but not after an attack or ability."""
    return choices.match.design.catalog.turn.actions == "move_then_act" and choices.can_move


def _choices_text(choices: Choices) -> str:
    match, unit = choices.match, choices.unit
    if match.design.catalog.turn.actions != "any_two" or has_unit_turns(match):
        return _legal_choices_text(choices)
    verb = "shoot or attack" if missiles(match, unit) else "attack"
    sight = "" if unit.facing is None else " It sees the tiles that are lit."
    if unit.speed == 0:
        return (
            f"{unit._called} has speed 0, and cannot move. Click a marked enemy to {verb}.{sight}"
        )
    if unit.has_attacked and unit.facing is None:
        return f"{unit._called} has attacked. Click a dot to move it, or click another unit."
    if match.design.catalog.combat:
        return f"Click a dot to move {unit._called}, or point at a marked enemy for the odds."
    if unit.facing is None:
        return (
            f"Click a dot to move {unit._called}, or a marked enemy to attack. "
            "If it is only outlined, the click moves there first."
        )
    return (
        f"Click a dot to move {unit._called}, a ring to run or charge, "
        f"or a marked enemy to {verb}.{sight}"
    )


def _legal_choices_text(choices: Choices) -> str:
    match, unit = choices.match, choices.unit
    can_attack = bool(first_steps(choices, None))
    can_use = any(isinstance(each, Use) for each in choices.legal)
    combat = match.design.catalog.combat
    offers = {
        "click a dot to move": choices.can_move,
        "point at a marked enemy for the odds" if combat else "click a marked enemy": can_attack,
        "press an ability": can_use,
    }
    state = " has moved" if why_has_moved(match, unit) else ""
    state = " has acted" if why_has_acted(match, unit) else state
    if not (offered := listed((text for text, holds in offers.items() if holds), "or")):
        has_others = len(match.active_units) > 1
        way_on = "Click another unit, or press" if has_others else "Press"
        return f"{unit._called} has nothing left to do. {way_on} {end_label(match)}."
    warning = " Acting gives up its move." * ((can_attack or can_use) and gives_up_move(choices))
    return f"{unit._called}{state}: {offered}.{warning}"
