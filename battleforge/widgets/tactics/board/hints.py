"""What the line above the board says, above all of what a click would do."""

from collections.abc import Sequence
from typing import NamedTuple

from battleforge.core.errors import IllegalActionError
from battleforge.core.text.words import counted, listed
from battleforge.tactics.grid.board import Tile, path_to, tile_text
from battleforge.tactics.odds.foresight import Foreseen, after_travel, foreseen, free_strikes
from battleforge.tactics.rules.actions import Action, Attack, Charge, Face, Move, Run, Shoot, Use
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.rules.goal_text import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import entry_costs
from battleforge.tactics.rules.narration import impacts_text, with_weapon
from battleforge.tactics.rules.skirmish import dash_routes, missiles, odds, seen_enemies
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.widgets.tactics.board import stakes
from battleforge.widgets.tactics.board.advice import advice, gives_up_move, waiting_text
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
from battleforge.widgets.tactics.board.orders import WEAPON_KEYS, order_label
from battleforge.widgets.tactics.board.playtest import Playtest

LONGEST_AREA_TEXT = 110  # letters: about two lines above the narrowest board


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
        return Hint(waiting_text(playtest))
    if playtest.hover is not None and (pointed := _hover_hint(playtest, playtest.hover)):
        return pointed
    if match.is_over:
        return Hint(f"{outcome_text(match, lambda each: match.unit(each)._called)}.")
    return None if playtest.is_watching else Hint(advice(playtest))


def _hover_hint(playtest: Playtest, tile: Tile) -> Hint | None:
    match, choices, order = playtest.named, playtest.choices, playtest.order
    try:
        plan = playtest.plan_at(tile)
    except IllegalActionError as error:
        if choices and choices.unit.team != match.active_team and not match.unit_at(tile):
            return _tile_hint(playtest, tile)
        is_armed = choices and order and not order.is_aimed
        return Hint(str(error), weapons=_weapon_rows(playtest, tile, None) if is_armed else ())
    if not (plan and choices):
        return None if match.unit_at(tile) or match.is_over else _tile_hint(playtest, tile)
    if isinstance(plan[0], Use):
        told = _ability_hint(match, plan[0])
    elif isinstance(attack := plan[-1], Attack) and match.design.catalog.combat:
        rows = _weapon_rows(playtest, tile, attack)
        told = Hint(_exchange_text(choices, plan[0], attack, rows), weapons=rows)
    else:
        offer = _offer(match, plan[0]) if isinstance(plan[0], Shoot) and not order else ""
        told = Hint(_forecast(choices, plan) + offer)
    return told._replace(text=told.text + _consequences(playtest, choices, plan))


def _tile_hint(playtest: Playtest, tile: Tile) -> Hint:
    ground = _ground(playtest.named, tile, playtest.selected)
    return Hint(f"Tile {ground}.{_threat_text(playtest, tile)}")


def _threat_text(playtest: Playtest, tile: Tile) -> str:
    if (shown := playtest.threat_filter) is None:
        return ""
    enemy, victim = shown
    able = playtest.threats.threatening(tile, victim)
    names = listed(each._called for each in able if enemy in (None, each.id))
    return f" Threatened by {names}." if names else ""


def _consequences(playtest: Playtest, choices: Choices, plan: Plan) -> str:
    """For the rest of the unit's turn, and for who wins."""
    match, first, last, text = choices.match, plan[0], plan[-1], ""
    if isinstance(last, Attack | Shoot):
        text += stakes.attack_stakes(match, match.unit(last.target))
    if isinstance(first, Move | Run | Charge):
        at_stake = stakes.travel_stakes(playtest.threats, first)
        return text + (at_stake or _threat_text(playtest, first.to))
    if gives_up_move(choices):
        text += " Acting gives up its move."
    return text + stakes.present_danger(playtest.threats, choices.unit)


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


def _ground(match: Match, tile: Tile, unit: Unit | None) -> str:
    board, catalog, own = match.design.board, match.design.catalog, None
    if unit and catalog.movement.cost is not None:
        cost = entry_costs(match, unit).get(board.terrain_id(tile))
        own = f"cost {cost} for {unit._called}" if cost else f"impassable to {unit._called}"
    facts = terrain_text(catalog, board.terrain(tile), own)
    return f"{tile_text(tile)}, {board.terrain_id(tile)} ({facts})"


def _forecast(choices: Choices, plan: Plan) -> str:
    match = choices.match
    match plan:
        case [Move() | Charge() as way, Attack() as attack]:
            verb = _charge_words(match, way) if isinstance(way, Charge) else "Move"
            note = move_dice_text(match.design)
            result = _results_text(match, foreseen(after_travel(match, way), attack))
            return f"{verb} to {tile_text(way.to)}, and attack: {result}. {note}".strip()
        case [Move() | Run() | Charge() as way]:
            return _travel_text(choices, way)
        case [Face() as turn]:
            return f"Face {turn.facing}.{_view(match, turn)}"
        case [Attack() as attack]:
            return f"Attack: {_results_text(match, foreseen(match, attack))}."
        case [Shoot() as shot]:
            return _shot_text(match, shot)
    raise AssertionError(f"no click plays {plan}")


def _charge_words(match: Match, charge: Charge) -> str:
    return f"Charge {match.unit(charge.target)._called},"


def _travel_text(choices: Choices, way: Move | Run | Charge) -> str:
    match, unit = choices.match, choices.unit
    ways = dash_routes(match, unit)
    cost, budget = ways[way.to].cost, unit.speed * DASH
    verb, after = "Run", ""
    if isinstance(way, Move):
        verb, budget, after = "Move", unit.speed, _view(match, way)
        after += free_strikes_text(match, free_strikes(match, way))
    elif isinstance(way, Charge):
        verb = _charge_words(match, way)
        after = " It can then attack." if unit.actions_left > 1 else " No action is left to attack."
    passed = listed(u._called for u in map(match.unit_at, path_to(ways, way.to)[1:]) if u)
    path = f"the path through {passed}" if passed else "the path"
    if enemies := listed(each._called for each in choices.controlled.get(way.to, ())):
        after = f" It ends there, in the zone of control of {enemies}.{after}"
    return f"{verb} to {_ground(match, way.to, unit)}: {path} costs {cost} of {budget}.{after}"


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
