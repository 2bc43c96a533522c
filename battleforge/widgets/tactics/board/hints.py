"""What the line above the board says: what a click would do, or else what to do next."""

from collections.abc import Sequence
from typing import NamedTuple

from battleforge.core.errors import IllegalActionError
from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.odds.foresight import Foreseen, after_travel, foreseen, free_strikes
from battleforge.tactics.rules.actions import Action, Attack, Charge, Face, Move, Run, Shoot, Use
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.rules.goal_text import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import impacts_text, weapon_words, with_weapon
from battleforge.tactics.rules.skirmish import dash_routes, missiles, odds, seen_enemies
from battleforge.tactics.rules.turns import why_cannot_act
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.widgets.tactics.board.choices import Choices, Plan
from battleforge.widgets.tactics.board.clicks import other_orders
from battleforge.widgets.tactics.board.odds_display import (
    Chart,
    WeaponRow,
    chart_of,
    free_strikes_text,
    move_dice_text,
    prospect_text,
    weapon_row,
)
from battleforge.widgets.tactics.board.orders import WEAPON_KEYS, order_help, order_label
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
    units: list[str]  # their names
    chart: Chart | None = None


class Hint(NamedTuple):
    text: str
    outcomes: tuple[Outcome, ...] = ()  # to list beside the board
    weapons: tuple[WeaponRow, ...] = ()  # likewise


def hint(playtest: Playtest) -> Hint | None:
    """None if there is nothing to say but how a replay stands."""
    match = playtest.named
    if playtest.is_bots_turn:
        return Hint(f"The bot is playing team {match.active_team}.")
    if playtest.hover is not None and (pointed := _hover_hint(playtest, playtest.hover)):
        return pointed
    if match.is_over:
        return Hint(f"{outcome_text(match)}.")
    return None if playtest.is_watching else Hint(_advice(playtest))


def _advice(playtest: Playtest) -> str:
    match, unit = playtest.named, playtest.selected
    if unit is None:
        if all(why_cannot_act(match, each) for each in match.units):
            return "Every unit has acted. Press End turn."
        return f"Team {match.active_team}: click a unit. Its dots are the actions that it has left."
    if unit.team != match.active_team:
        return (
            f"The dots show where {unit._called} could go in one move, when it is its team's turn."
        )
    if (order := playtest.order) is not None and not order.is_aimed:
        weapon = weapon_words(order.name, match.design.catalog)
        return f"Click a marked enemy to attack with {weapon}, or a dot to move. Esc puts it away."
    if order is not None:
        return f"Click {_CLICK_WHAT[order.kind]}, or press Esc. {order_help(match, order)}"
    is_risky = playtest.choices and any(playtest.choices.free_strikes.values())
    warning = " A move to a ! draws a free strike." if is_risky else ""
    return why_cannot_act(match, unit) or _choices_text(match, unit) + warning


def _choices_text(match: Match, unit: Unit) -> str:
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


def _hover_hint(playtest: Playtest, tile: Tile) -> Hint | None:
    match, choices, order = playtest.named, playtest.choices, playtest.order
    try:
        plan = playtest.plan_at(tile)
    except IllegalActionError as error:
        is_armed = choices and order and not order.is_aimed
        return Hint(str(error), weapons=_weapon_rows(playtest, tile, None) if is_armed else ())
    if not (plan and choices):
        is_quiet = match.unit_at(tile) or match.is_over
        return None if is_quiet else Hint(f"Tile {_ground(match, tile)}.")
    if isinstance(plan[0], Use):
        return _ability_hint(match, plan[0])
    if isinstance(attack := plan[-1], Attack) and match.design.catalog.combat:
        rows = _weapon_rows(playtest, tile, attack)
        return Hint(_exchange_text(choices, plan[0], attack, rows), weapons=rows)
    offer = _offer(match, plan[0]) if isinstance(plan[0], Shoot) and not order else ""
    return Hint(_forecast(match, plan) + offer)


def _weapon_rows(playtest: Playtest, tile: Tile, chosen: Attack | None) -> tuple[WeaponRow, ...]:
    """None unless some weapon reaches an enemy there."""
    choices, enemy = playtest.choices, playtest.named.unit_at(tile)
    attacks = choices.attacks_on(enemy) if choices and enemy else []
    rows = tuple(weapon_row(choices, each, each == chosen) for each in attacks if choices)
    return rows if any(row.charts for row in rows) else ()


def _exchange_text(
    choices: Choices, first: Action, attack: Attack, rows: Sequence[WeaponRow]
) -> str:
    match, chosen = choices.match, next(row for row in rows if row.is_chosen)
    start, warning = "Attack", ""
    if isinstance(first, Move):
        start = f"Move to {tile_text(first.to)}, and attack"
        warning = free_strikes_text(match, choices.free_strikes[first])
    whom = match.unit(attack.target)._called + with_weapon(attack.weapon, match.design.catalog)
    other, own = chosen.charts
    sampled = "" if own.prospect.is_exact else ", in a sample"
    keyed = zip(WEAPON_KEYS, rows, strict=False)
    others = [f"{key} for {row.weapon}" for key, row in keyed if row.charts and not row.is_chosen]
    offer = f" Press {listed(others, 'or')}." if others else ""
    chances = filter(None, [other.hurt, f"{other.defeat} to kill", f"{own.defeat} to die"])
    return f"{start} {whom}: {', '.join(chances)}{sampled}.{warning}{offer}"


def _ground(match: Match, tile: Tile) -> str:
    board = match.design.board
    facts = terrain_text(match.design.catalog, board.terrain(tile))
    return f"{tile_text(tile)}, {board.terrain_id(tile)} ({facts})"


def _forecast(match: Match, plan: Plan) -> str:
    match plan:
        case [Move() | Charge() as way, Attack() as attack]:
            verb = _charge_words(match, way) if isinstance(way, Charge) else "Move"
            note = move_dice_text(match.design)
            result = _results_text(match, foreseen(after_travel(match, way), attack))
            return f"{verb} to {tile_text(way.to)}, and attack: {result}. {note}".strip()
        case [Move() | Run() | Charge() as way]:
            return _travel_text(match, way)
        case [Face() as turn]:
            return f"Face {turn.facing}.{_view(match, turn)}"
        case [Attack() as attack]:
            return f"Attack: {_results_text(match, foreseen(match, attack))}."
        case [Shoot() as shot]:
            return _shot_text(match, shot)
    raise AssertionError(f"no click plays {plan}")


def _charge_words(match: Match, charge: Charge) -> str:
    return f"Charge {match.unit(charge.target)._called},"


def _travel_text(match: Match, way: Move | Run | Charge) -> str:
    unit = match.unit(way.unit)
    cost, budget = dash_routes(match, unit)[way.to].cost, unit.speed * DASH
    verb, after = "Run", ""
    if isinstance(way, Move):
        verb, budget, after = "Move", unit.speed, _view(match, way)
        after += free_strikes_text(match, free_strikes(match, way))
    elif isinstance(way, Charge):
        verb = _charge_words(match, way)
        after = " It can then attack." if unit.actions_left > 1 else " No action is left to attack."
    return f"{verb} to {_ground(match, way.to)}: the path costs {cost} of {budget}.{after}"


def _shot_text(match: Match, shot: Shoot) -> str:
    roll = odds(match, shot)
    why = "".join(f", +1 {each}" for each in roll.penalties)
    needed = f"{roll.needed} ({roll.needed - len(roll.penalties)}{why})" if why else roll.needed
    weapon = match.design.catalog.weapon_label(shot.weapon)
    result = _results_text(match, foreseen(match, shot))
    return f"{roll.chance:.0%} to hit: {weapon} needs {needed}. On a hit, {result}."


def _offer(match: Match, shot: Shoot) -> str:
    buttons = [order_label(match, match.unit(shot.unit), o) for o in other_orders(match, shot)]
    return f" Or first press {listed(buttons, 'or')}." if buttons else ""


def _view(match: Match, action: Move | Face) -> str:
    """For an archer, whom it would see afterwards."""
    if not missiles(match, match.unit(action.unit)):
        return ""
    after = after_travel(match, action) if isinstance(action, Move) else match.apply(action)
    seen = listed(enemy._called for enemy in seen_enemies(after, after.unit(action.unit)))
    return f" It would see {seen or 'no enemy'}."


def _words_by_unit(results: Foreseen) -> dict[str, str]:
    """What follows the name of each unit that is reached, by its id."""
    parts = {each.unit.id: [prospect_text(each)] for each in results.prospects}
    for unit_id in dict.fromkeys(each.unit.id for each in results.certain):
        own = (each for each in results.certain if each.unit.id == unit_id)
        parts.setdefault(unit_id, []).append(impacts_text(own, lambda _: "").lstrip())
    return {unit_id: ", and ".join(words) for unit_id, words in parts.items()}


def _results_text(match: Match, results: Foreseen) -> str:
    told = (f"{match.unit(key)._called} {words}" for key, words in _words_by_unit(results).items())
    return "; ".join(told) or "it reaches nobody"


def _ability_hint(match: Match, use: Use) -> Hint:
    catalog, results = match.design.catalog, foreseen(match, use)
    label, by_unit = catalog.ability_label(use.ability), _words_by_unit(results)
    if not by_unit and any(each.script for each in catalog.abilities[use.ability].all_effects):
        return Hint(f"{label}: nothing would change.")
    text = f"{label}: {_results_text(match, results)}."
    is_short = len(text) <= LONGEST_AREA_TEXT or len(by_unit) < 2
    if is_short and not results.prospects:
        return Hint(text)
    charts = {each.unit.id: chart_of(each) for each in results.prospects}
    alike: dict[object, Outcome] = {}
    for unit in map(match.unit, by_unit):
        words, chart = by_unit[unit.id], charts.get(unit.id)
        shared = unit.id if chart else (unit.team, words)
        alike.setdefault(shared, Outcome(unit.team, words, [], chart)).units.append(unit._called)
    if not is_short:
        reached = _head_count(match, [*map(match.unit, by_unit)])
        defeated = _head_count(match, [each.unit for each in results.certain if each.defeats])
        defeats = f"; it defeats {defeated}" if defeated else ""
        text = f"{label} reaches {reached}{defeats}. The side panel lists each."
    return Hint(text, tuple(alike.values()))


def _head_count(match: Match, units: list[Unit]) -> str:
    friends = sum(unit.team == match.active_team for unit in units)
    counts = (len(units) - friends, "enemy", "enemies"), (friends, "friend", "friends")
    return listed(counted(*each) for each in counts if each[0])
