"""The text beside the board. Jinja escapes whatever a designer wrote."""

from battleforge.analysis.tactics.players import bot_name
from battleforge.core.colours import team_colours
from battleforge.core.words import counted
from battleforge.tactics.actions import Attack, End, Move, Use
from battleforge.tactics.board import Tile, tile_text
from battleforge.tactics.descriptions import ability_text, goal_text, terrain_text
from battleforge.tactics.legality import refusal, routes, why_cannot_act
from battleforge.tactics.match import Match
from battleforge.tactics.rules import impacts, impacts_text, outcome_text
from battleforge.widgets.parts import macros
from battleforge.widgets.tactics.playtest import Playtest

_macros = macros(
    "tactics/panels.html",
    bot_name=bot_name,
    counted=counted,
    goal_text=goal_text,
    outcome_text=outcome_text,
    team_colours=team_colours,
)


def scoreboard_html(playtest: Playtest) -> str:
    return str(_macros["scoreboard"](playtest.match, {} if playtest.is_watching else playtest.bots))


def unit_html(playtest: Playtest) -> str:
    """The card of the unit under the pointer, or else of the selected one."""
    match = playtest.match
    pointed = match.unit_at(playtest.hover) if playtest.hover else None
    return str(_macros["unit_card"](match, pointed or playtest.selected))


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
    if playtest.ability is not None:
        catalog = match.design.catalog
        text = ability_text(catalog.abilities[playtest.ability])
        return f"{text} Click where to use it, or press Esc to cancel."
    return why_cannot_act(match, unit) or (
        f"Click a dot to move {unit.id}, or a filled square to attack. "
        "An outlined enemy can be hit after one move."
    )


def _hover_text(playtest: Playtest, tile: Tile) -> str | None:
    match, action = playtest.match, playtest.action_at(tile)
    board = match.design.board
    ground = f"{tile_text(tile)}, {board.terrain_id(tile)} ({terrain_text(board.terrain(tile))})"
    if action is None:
        return None if match.unit_at(tile) or match.is_over else f"Tile {ground}."
    if reason := refusal(match, action):
        return reason
    if isinstance(action, Move):
        unit = match.unit(action.unit)
        cost = routes(match, unit)[tile].cost
        return f"Move to {ground}: the path costs {cost} of {unit.speed}."
    assert isinstance(action, Attack | Use)
    name = (
        match.design.catalog.ability_label(action.ability) if isinstance(action, Use) else "Attack"
    )
    return f"{name}: {impacts_text(impacts(match, action))}."
