"""What the line above the board says: what a click would do, or else what to do next."""

from typing import NamedTuple

from battleforge.core.errors import IllegalActionError
from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.rules.actions import Attack, Charge, Face, Move, Run, Shoot, Use
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.rules.combat import impacts
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.goals import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import impacts_text
from battleforge.tactics.rules.skirmish import dash_routes, missiles, odds, seen_enemies
from battleforge.tactics.rules.turns import why_cannot_act
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.widgets.tactics.board.clicks import Plan, other_orders
from battleforge.widgets.tactics.board.orders import order_help, order_label
from battleforge.widgets.tactics.board.playtest import Playtest

LONGEST_AREA_TEXT = 110  # letters: about two lines above the narrowest board

_CLICK_WHAT = {
    "use": "where to use it",
    "shoot": "an enemy",
    "run": "a tile",
    "charge": "an enemy or a tile",
    "face": "a tile",
}


class Outcome(NamedTuple):
    """What would happen to each of some units of one team."""

    team: str
    words: str
    units: list[str]


class Hint(NamedTuple):
    text: str
    outcomes: tuple[Outcome, ...] = ()  # to list beside the board


def hint(playtest: Playtest) -> Hint | None:
    """None if there is nothing to say but how a replay stands."""
    match = playtest.match
    if playtest.is_bots_turn:
        return Hint(f"The bot is playing team {match.active_team}.")
    if playtest.hover is not None and (pointed := _hover_hint(playtest, playtest.hover)):
        return pointed
    if match.is_over:
        return Hint(f"{outcome_text(match)}.")
    return None if playtest.is_watching else Hint(_advice(playtest))


def _advice(playtest: Playtest) -> str:
    match, unit = playtest.match, playtest.selected
    if unit is None:
        if all(why_cannot_act(match, each) for each in match.units):
            return "Every unit has acted. Press End turn."
        return f"Team {match.active_team}: click a unit. Its dots are the actions that it has left."
    if unit.team != match.active_team:
        return f"The dots show where {unit.id} could go in one move, when it is its team's turn."
    if (order := playtest.order) is not None:
        return f"Click {_CLICK_WHAT[order.kind]}, or press Esc. {order_help(match, order)}"
    return why_cannot_act(match, unit) or _choices_text(match, unit)


def _choices_text(match: Match, unit: Unit) -> str:
    verb = "shoot or attack" if missiles(match, unit) else "attack"
    sight = "" if unit.facing is None else " It sees the tiles that are lit."
    if unit.speed == 0:
        return f"{unit.id} has speed 0, and cannot move. Click a marked enemy to {verb}.{sight}"
    if unit.facing is None:
        return (
            f"Click a dot to move {unit.id}, or a marked enemy to attack. "
            "If it is only outlined, the click moves there first."
        )
    return (
        f"Click a dot to move {unit.id}, a ring to run or charge, "
        f"or a marked enemy to {verb}.{sight}"
    )


def _hover_hint(playtest: Playtest, tile: Tile) -> Hint | None:
    match = playtest.match
    try:
        plan = playtest.plan_at(tile)
    except IllegalActionError as error:
        return Hint(str(error))
    if not plan:
        is_quiet = match.unit_at(tile) or match.is_over
        return None if is_quiet else Hint(f"Tile {_ground(match, tile)}.")
    if isinstance(plan[0], Use):
        return _ability_hint(match, plan[0])
    offer = _offer(match, plan[0]) if isinstance(plan[0], Shoot) and not playtest.order else ""
    return Hint(_forecast(match, plan) + offer)


def _ground(match: Match, tile: Tile) -> str:
    board = match.design.board
    facts = terrain_text(match.design.catalog, board.terrain(tile))
    return f"{tile_text(tile)}, {board.terrain_id(tile)} ({facts})"


def _forecast(match: Match, plan: Plan) -> str:
    match plan:
        case [Move() | Charge() as way, Attack() as attack]:
            verb = f"Charge {way.target}," if isinstance(way, Charge) else "Move"
            result = impacts_text(impacts(match.apply(way), attack))
            return f"{verb} to {tile_text(way.to)}, and attack: {result}."
        case [Move() | Run() | Charge() as way]:
            return _travel_text(match, way)
        case [Face() as turn]:
            return f"Face {turn.facing}.{_view(match, turn)}"
        case [Attack() as attack]:
            return f"Attack: {impacts_text(impacts(match, attack))}."
        case [Shoot() as shot]:
            return _shot_text(match, shot)
    raise AssertionError(f"no click plays {plan}")


def _travel_text(match: Match, way: Move | Run | Charge) -> str:
    unit = match.unit(way.unit)
    cost, budget = dash_routes(match, unit)[way.to].cost, unit.speed * DASH
    verb, after = "Run", ""
    if isinstance(way, Move):
        verb, budget, after = "Move", unit.speed, _view(match, way)
    elif isinstance(way, Charge):
        verb = f"Charge {way.target},"
        after = " It can then attack." if unit.actions_left > 1 else " No action is left to attack."
    return f"{verb} to {_ground(match, way.to)}: the path costs {cost} of {budget}.{after}"


def _shot_text(match: Match, shot: Shoot) -> str:
    roll = odds(match, shot)
    why = "".join(f", +1 {each}" for each in roll.penalties)
    needed = f"{roll.needed} ({roll.needed - len(roll.penalties)}{why})" if why else roll.needed
    weapon = match.design.catalog.weapon_label(shot.weapon)
    result = impacts_text(impacts(match, shot))
    return f"{roll.chance:.0%} to hit: {weapon} needs {needed}. On a hit, {result}."


def _offer(match: Match, shot: Shoot) -> str:
    buttons = [order_label(match, match.unit(shot.unit), o) for o in other_orders(match, shot)]
    return f" Or first press {listed(buttons, 'or')}." if buttons else ""


def _view(match: Match, action: Move | Face) -> str:
    """For an archer, whom it would see afterwards."""
    if not missiles(match, match.unit(action.unit)):
        return ""
    after = match.apply(action)
    seen = listed(enemy.id for enemy in seen_enemies(after, after.unit(action.unit)))
    return f" It would see {seen or 'no enemy'}."


def _ability_hint(match: Match, use: Use) -> Hint:
    label, results = match.design.catalog.ability_label(use.ability), impacts(match, use)
    by_unit: dict[str, list[Impact]] = {}
    for each in results:
        by_unit.setdefault(each.unit.id, []).append(each)
    text = f"{label}: {impacts_text(results)}."
    if len(text) <= LONGEST_AREA_TEXT or len(by_unit) < 2:
        return Hint(text)
    alike: dict[tuple[str, str], list[str]] = {}
    for unit, own in by_unit.items():
        words = impacts_text(own).removeprefix(f"{unit} ")
        alike.setdefault((own[0].unit.team, words), []).append(unit)
    outcomes = tuple(Outcome(*shared, units) for shared, units in alike.items())
    reached = _head_count(match, [own[0].unit for own in by_unit.values()])
    defeated = _head_count(match, [each.unit for each in results if each.defeats])
    defeats = f"; it defeats {defeated}" if defeated else ""
    return Hint(f"{label} reaches {reached}{defeats}. The side panel lists each.", outcomes)


def _head_count(match: Match, units: list[Unit]) -> str:
    friends = sum(unit.team == match.active_team for unit in units)
    counts = (len(units) - friends, "enemy", "enemies"), (friends, "friend", "friends")
    return listed(counted(*each) for each in counts if each[0])
