"""What a click on a tile plays. The marks, the preview and the click all ask here."""

import math

from battleforge.core.errors import IllegalActionError
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import facing_towards
from battleforge.tactics.odds.foresight import foreseen
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Action, Attack, Charge, Face, Move, Run, Shoot, Use
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.rules.legality import refusal, unit_actions, why_out_of_reach
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import routes
from battleforge.tactics.rules.turns import why_has_moved
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.turn_text import has_unit_turns
from battleforge.widgets.tactics.board.choices import Approach, Choices, Plan
from battleforge.widgets.tactics.board.orders import Order, why_cannot_attack


def plan_at(choices: Choices, order: Order | None, tile: Tile) -> Plan:
    """Empty if the click only selects. One that is refused raises, with the reason."""
    match, unit = choices.match, choices.unit
    occupant = match.unit_at(tile)
    if order is not None and order.is_aimed:
        action = _ordered_action(match, unit, order, tile)
    elif occupant is None:
        action = _way_to(match, unit, tile)
    elif not _is_to_play(match, unit) or occupant.team == unit.team:
        return ()
    elif match.design.catalog.combat:
        return chosen_approach(choices, order, occupant).plan
    elif plan := _plan_against(match, unit, occupant, choices.legal):
        return plan
    else:
        raise IllegalActionError(_why_no_plan(match, unit, occupant))
    if reason := refusal(match, action):
        raise IllegalActionError(reason)
    return (action,)


def _is_to_play(match: Match, unit: Unit) -> bool:
    """If not, it was selected only to be looked at."""
    if has_unit_turns(match):
        return unit.id in match.active_units
    return unit.team == match.active_team and not match.is_over


def first_steps(choices: Choices, order: Order | None) -> dict[str, Action]:
    """The enemies to mark, each with the kind of action that its `plan_at` begins with."""
    match, unit, legal = choices.match, choices.unit, choices.legal
    if order is not None and order.is_aimed:
        shots = (action for action in legal if isinstance(action, Shoot))
        return {shot.target: shot for shot in shots if order == Order("shoot", shot.weapon)}
    if not match.design.catalog.combat:
        plans = {e.id: _plan_against(match, unit, e, legal) for e in match.enemies_of(unit)}
        return {enemy: plan[0] for enemy, plan in plans.items() if plan}
    steps: dict[Attack, Action] = {a: next(iter(by)) for a, by in choices.moves_into_reach.items()}
    direct = [(action, action) for action in legal if isinstance(action, Attack)]
    pairs = (*steps.items(), *direct)
    return {a.target: step for a, step in pairs if order is None or a.weapon == order.name}


def chosen_approach(choices: Choices, order: Order | None, enemy: Unit) -> Approach:
    """With the weapon that was picked, or else the usual one. If there is none, it raises."""
    match, unit, attacks = choices.match, choices.unit, choices.attacks_on(enemy)
    if order is not None:
        attacks = [Attack(unit.id, enemy.id, order.name)]
    if found := choices.approach(attacks[0]) if order else choices.usual_approach(enemy):
        return found
    if reason := why_cannot_attack(match, unit):
        raise IllegalActionError(reason)
    reason = why_out_of_reach(match, attacks) if len(attacks) > 1 else refusal(match, attacks[0])
    if unit.actions_left > 1:
        raise IllegalActionError(f"{reason} No move brings it into range.")
    late = why_has_moved(match, unit) or f"With one action left, {unit._called} cannot move first."
    raise IllegalActionError(f"{reason} {late}")


def other_orders(match: Match, shot: Shoot) -> list[Order]:
    """The buttons that offer another way to fight this shot's target."""
    orders = (
        Order("shoot", action.weapon) if isinstance(action, Shoot) else Order("charge")
        for action in unit_actions(match, match.unit(shot.unit))
        if isinstance(action, Shoot | Charge) and action.target == shot.target and action != shot
    )
    return [*dict.fromkeys(orders)]


def _plan_against(match: Match, unit: Unit, enemy: Unit, legal: list[Action]) -> Plan:
    """An attack, or else the best shot that can hit, or else a way to close in."""
    if (attack := Attack(unit.id, enemy.id)) in legal:
        return (attack,)
    shots = [each for each in legal if isinstance(each, Shoot) and each.target == enemy.id]
    shots.sort(key=lambda shot: _shot_value(match, shot), reverse=True)
    if shots and skirmish.odds(match, shots[0]).chance:
        return (shots[0],)
    return _closing_in(match, unit, enemy, legal) or tuple(shots[:1])


def _shot_value(match: Match, shot: Shoot) -> tuple[float, float]:
    """Its average damage, as far as the target can take it, and then its chance."""
    target, chance = match.unit(shot.target), skirmish.odds(match, shot).chance
    damage = foreseen(match, shot).mean_harm(target.id)
    return chance * min(damage, target.health + target.shield), chance


def _closing_in(match: Match, unit: Unit, enemy: Unit, legal: list[Action]) -> Plan:
    """With one action left, only a charge at that enemy is worth making without the attack."""
    ways = [
        a
        for a in legal
        if isinstance(a, Move | Charge) and match.design.board.distance(a.to, enemy.at) == 1
    ]
    charges = [way for way in ways if isinstance(way, Charge) and way.target == enemy.id]
    if not ways or unit.has_attacked:
        return ()
    if unit.actions_left == 1:
        return (_cheapest(match, unit, charges),) if charges else ()
    return _cheapest(match, unit, charges or ways), Attack(unit.id, enemy.id)


def _cheapest(match: Match, unit: Unit, ways: list[Charge] | list[Move | Charge]) -> Move | Charge:
    """Among equals, the one that ends in the best defense."""
    board, paths = match.design.board, skirmish.dash_routes(match, unit)
    return min(ways, key=lambda way: (paths[way.to].cost, -board.terrain(way.to).defense))


def _why_no_plan(match: Match, unit: Unit, enemy: Unit) -> str:
    if reason := why_cannot_attack(match, unit) or skirmish.why_rushed(unit):
        return reason
    melee = _why_cannot_close_in(match, unit, enemy)
    if not (reaches := skirmish.missiles(match, unit)):
        return melee
    longest = max(reaches, key=reaches.__getitem__)
    return f"No shot: {refusal(match, Shoot(unit.id, longest, enemy.id))} No attack: {melee}"


def _why_cannot_close_in(match: Match, unit: Unit, enemy: Unit) -> str:
    if reason := why_has_moved(match, unit):
        return f"{enemy._called} is out of range. {reason}"
    ways, beside = routes(match, unit, math.inf), match.design.board.neighbours(enemy.at)
    costs = [ways[t].cost for t in beside if t in ways and match.unit_at(t) in (None, unit)]
    if not costs:
        return f"{enemy._called} is out of reach: every way to a tile beside it is blocked."
    if (cost := min(costs)) <= unit.speed:
        need = f"needs two to reach {enemy._called} and attack"
        return f"{unit._called} has one action left, and {need}."
    budget = f"speed {unit.speed}"
    if match.design.catalog.rules.skirmish:
        if cost <= DASH * unit.speed:
            reason = skirmish.why_cannot_dash(match, unit) or skirmish.why_hidden(enemy)
            return f"Only a charge would reach {enemy._called}, and {reason}"
        budget += f", or {DASH * unit.speed} at a charge"
    way = f"the way to it costs {cost}, and {unit._called} has {budget}"
    return f"{enemy._called} is out of range: {way}."


def _ordered_action(match: Match, unit: Unit, order: Order, tile: Tile) -> Action:
    """It may be one that the rules refuse. A click that means nothing at all raises."""
    occupant = match.unit_at(tile)
    match order.kind:
        case "use":
            return Use(unit.id, order.name, tile)
        case "run":
            return Run(unit.id, tile)
        case "charge" if charge := _charge(match, unit, tile):
            return charge
        case "charge":
            raise IllegalActionError("Click an enemy, or the tile beside one to charge to.")
        case "face" if tile != unit.at:
            return Face(unit.id, facing_towards(unit.at, tile))
        case "shoot" if occupant is not None:
            return Shoot(unit.id, order.name, occupant.id)
    raise IllegalActionError(
        "Click an enemy to shoot." if order.kind == "shoot" else "Click another tile to face it."
    )


def _way_to(match: Match, unit: Unit, tile: Tile) -> Action:
    is_dash = (
        match.design.catalog.rules.skirmish
        and tile not in routes(match, unit)
        and not skirmish.why_cannot_dash(match, unit)
    )
    return (_charge(match, unit, tile) or Run(unit.id, tile)) if is_dash else Move(unit.id, tile)


def _charge(match: Match, unit: Unit, tile: Tile) -> Action | None:
    """At an enemy by the cheapest way, or to a tile and at the weakest enemy beside it."""
    if (enemy := match.unit_at(tile)) and enemy.team != unit.team:
        legal = unit_actions(match, unit)
        if charges := [a for a in legal if isinstance(a, Charge) and a.target == enemy.id]:
            return _cheapest(match, unit, charges)
        raise IllegalActionError(
            skirmish.why_hidden(enemy) or _why_cannot_close_in(match, unit, enemy)
        )
    enemies = skirmish.adjacent_enemies(match, unit, tile)
    enemy = min(enemies, key=lambda each: (each.is_hidden, each.health), default=None)
    return Charge(unit.id, enemy.id, tile) if enemy else None
