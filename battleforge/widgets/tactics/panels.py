"""The text beside the board. Jinja escapes whatever a designer wrote."""

from battleforge.analysis.tactics.players import bot_name
from battleforge.core.colours import team_colours
from battleforge.core.errors import IllegalActionError
from battleforge.core.words import counted, listed
from battleforge.tactics.actions import Action, Attack, Charge, End, Face, Move, Run, Shoot, Use
from battleforge.tactics.board import Tile, tile_text
from battleforge.tactics.descriptions import goal_text, terrain_text
from battleforge.tactics.effect_text import weapon_text
from battleforge.tactics.formulas import DASH
from battleforge.tactics.legality import refusal, why_cannot_act
from battleforge.tactics.match import Match
from battleforge.tactics.narration import impacts_text, lasting_text, outcome_text
from battleforge.tactics.picture.marks import mark_of
from battleforge.tactics.resolution import impacts
from battleforge.tactics.skirmish import dash_routes, missiles, odds, seen_enemies
from battleforge.tactics.units import Unit
from battleforge.widgets.parts import macros
from battleforge.widgets.tactics.orders import order_help, readiness
from battleforge.widgets.tactics.playtest import Playtest

_CLICK_WHAT = {
    "use": "where to use it",
    "shoot": "an enemy",
    "run": "a tile",
    "charge": "an enemy or a tile",
    "face": "a tile",
}

_macros = macros(
    "tactics/panels.html",
    bot_name=bot_name,
    counted=counted,
    goal_text=goal_text,
    lasting_text=lasting_text,
    mark_of=mark_of,
    readiness=readiness,
    weapon_text=weapon_text,
    outcome_text=outcome_text,
    team_colours=team_colours,
)


def scoreboard_html(playtest: Playtest) -> str:
    return str(_macros["scoreboard"](playtest.match, {} if playtest.is_watching else playtest.bots))


def _shown_unit(playtest: Playtest) -> Unit | None:
    """The one under the pointer, or else the selected one."""
    return (playtest.hover and playtest.match.unit_at(playtest.hover)) or playtest.selected


def unit_html(playtest: Playtest) -> str:
    match, unit = playtest.match, _shown_unit(playtest)
    weapon = unit and match.design.catalog.best_melee(unit.weapons)
    edge = weapon and match.design.catalog.weapons[weapon].attack_bonus
    return str(_macros["unit_card"](match, unit, edge or 0))


def notes_html(playtest: Playtest) -> str:
    """What the card has no room for. Why a unit cannot shoot is always about the selected one."""
    match, unit = playtest.match, _shown_unit(playtest)
    shooter = playtest.selected or unit
    faults = match.why_cannot_shoot(shooter.id) if shooter and shooter.facing else []
    return str(_macros["notes"](match, unit, shooter, faults)) if unit else ""


def log_lines(match: Match) -> list[tuple[str, str, bool]]:
    teams = [match.first, *(team for team in match.design.teams if team != match.first)]
    lines, turns = [], 0
    for action, words in zip(match.history, match.log, strict=True):
        colour = team_colours(match.design.team_ids, teams[turns % 2]).body
        lines.append((colour, words, isinstance(action, End)))
        turns += isinstance(action, End)
    return lines


def hint(playtest: Playtest) -> str | None:
    """What the pointer is over and what a click would do there, or else what to do next."""
    match, unit = playtest.match, playtest.selected
    if playtest.is_bots_turn:
        return f"The bot is playing team {match.active_team}."
    if playtest.hover is not None and (words := _hover_text(playtest, playtest.hover)):
        return words
    if match.is_over:
        return f"{outcome_text(match)}."
    if playtest.is_watching:
        return None
    if unit is None:
        if all(why_cannot_act(match, each) for each in match.units):
            return "Every unit has acted. Press End turn."
        return f"Team {match.active_team}: click a unit. Its dots are the actions that it has left."
    if unit.team != match.active_team:
        return f"The dots show where {unit.id} could go in one move, when it is its team's turn."
    if (order := playtest.order) is not None:
        return f"Click {_CLICK_WHAT[order.kind]}, or press Esc. {order_help(match, order)}"
    if unit.facing is not None:
        deed = "shoot" if missiles(match, unit) else "charge"
        return why_cannot_act(match, unit) or (
            f"Click a dot to move {unit.id}, a ring to run or charge, or an enemy to attack or "
            f"{deed}. It sees the tiles that are lit."
        )
    return why_cannot_act(match, unit) or (
        f"Click a dot to move {unit.id}, or a filled square to attack. "
        "An outlined enemy can be hit after one move."
    )


def _hover_text(playtest: Playtest, tile: Tile) -> str | None:
    match = playtest.match
    try:
        action = playtest.action_at(tile)
    except IllegalActionError as error:
        return str(error)
    if action is None:
        return None if match.unit_at(tile) or match.is_over else f"Tile {_ground(match, tile)}."
    return refusal(match, action) or _forecast(match, action)


def _ground(match: Match, tile: Tile) -> str:
    board = match.design.board
    facts = terrain_text(match.design.catalog, board.terrain(tile))
    return f"{tile_text(tile)}, {board.terrain_id(tile)} ({facts})"


def _forecast(match: Match, action: Action) -> str | None:
    match action:
        case Move() | Run() | Charge():
            unit = match.unit(action.unit)
            cost, budget = dash_routes(match, unit)[action.to].cost, unit.speed * DASH
            deed = f"Charge {action.target}," if isinstance(action, Charge) else "Run"
            if isinstance(action, Move):
                deed, budget = "Move", unit.speed
            where = _ground(match, action.to)
            return f"{deed} to {where}: the path costs {cost} of {budget}.{_view(match, action)}"
        case Face():
            return f"Face {action.facing}.{_view(match, action)}"
        case Attack():
            return f"Attack: {impacts_text(impacts(match, action))}."
        case Use():
            label = match.design.catalog.ability_label(action.ability)
            return f"{label}: {impacts_text(impacts(match, action))}."
        case Shoot():
            shot = odds(match, action)
            why = "".join(f", +1 {each}" for each in shot.penalties)
            roll = (
                f"{shot.needed} ({shot.needed - len(shot.penalties)}{why})" if why else shot.needed
            )
            result = impacts_text(impacts(match, action))
            weapon = match.design.catalog.weapon_label(action.weapon)
            return f"{shot.chance:.0%} to hit: {weapon} needs {roll}. On a hit, {result}."
    return None


def _view(match: Match, action: Move | Run | Charge | Face) -> str:
    """For an archer, whom it would see afterwards."""
    if isinstance(action, Run | Charge) or not missiles(match, match.unit(action.unit)):
        return ""
    after = match.apply(action)
    seen = listed(enemy.id for enemy in seen_enemies(after, after.unit(action.unit)))
    return f" It would see {seen or 'no enemy'}."
