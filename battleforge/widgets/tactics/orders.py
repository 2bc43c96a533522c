"""The buttons under a unit's card, and the action that each makes of a click on a tile."""

from typing import Literal, NamedTuple

from battleforge.core.errors import IllegalActionError
from battleforge.core.words import counted
from battleforge.tactics import skirmish
from battleforge.tactics.actions import Action, Attack, Charge, Face, Move, Run, Shoot, Use
from battleforge.tactics.board import Tile, distance
from battleforge.tactics.effect_text import ability_text, weapon_text
from battleforge.tactics.legality import refusal, why_cannot_act, why_cannot_use
from battleforge.tactics.match import Match
from battleforge.tactics.movement import routes
from battleforge.tactics.resolution import impacts
from battleforge.tactics.sight import facing_towards
from battleforge.tactics.units import Unit

_HELP = {
    "run": "Goes at twice the speed, to a tile next to no enemy. It cannot attack afterwards.",
    "charge": "Goes at twice the speed, to a tile next to an enemy. It can then attack.",
    "face": "Turns towards a tile. It sees the 90 degrees ahead.",
    "hide": "In cover: it cannot be shot, charged or picked out until it acts.",
    "reveal": "Comes out of hiding, so that it can shoot.",
}


class Order(NamedTuple):
    kind: Literal["use", "shoot", "run", "charge", "face", "hide", "reveal"]
    name: str = ""  # of the ability or weapon

    @property
    def needs_tile(self) -> bool:
        return self.kind not in ("hide", "reveal")


def orders_for(match: Match, unit: Unit) -> list[Order]:
    orders = [Order("use", name) for name in unit.abilities]
    if match.design.catalog.rules.skirmish:
        orders += [Order("shoot", name) for name in skirmish.missiles(match, unit)]
        orders += [Order("run"), Order("charge"), Order("face")]
        orders.append(Order("reveal" if unit.is_hidden else "hide"))
    return orders


def order_label(match: Match, unit: Unit, order: Order) -> str:
    catalog = match.design.catalog
    if order.kind == "shoot":
        return f"Shoot {catalog.weapon_label(order.name)}"
    if order.kind != "use":
        return order.kind.capitalize()
    ability = catalog.abilities[order.name]
    facts = [] if ability.target == "self" else [f"range {ability.range}"]
    facts += [f"radius {ability.radius}"] if ability.radius else []
    return " · ".join([catalog.ability_label(order.name), *(readiness(unit, order.name) or facts)])


def readiness(unit: Unit, ability: str) -> list[str]:
    """Nothing, for an ability that is ready and has no limit."""
    charges, wait = unit.charges.get(ability), unit.cooldowns.get(ability)
    facts = [f"ready in {counted(wait, 'turn')}"] if wait and charges != 0 else []
    return facts if charges is None else [*facts, f"{counted(charges, 'use')} left"]


def order_help(match: Match, order: Order) -> str:
    if order.kind == "use":
        return ability_text(match.design.catalog.abilities[order.name])
    if order.kind == "shoot":
        return weapon_text(match.design.catalog.weapons[order.name])
    return _HELP[order.kind]


def why_not(match: Match, unit: Unit, order: Order) -> str | None:
    if order.kind == "shoot":
        return " ".join(match.why_cannot_shoot(unit.id)) or None
    if reason := why_cannot_act(match, unit):
        return reason
    if order.kind == "use":
        return why_cannot_use(match, unit, order.name)
    if order.kind == "hide":
        return skirmish.why_cannot_hide(match, unit)
    return skirmish.why_cannot_dash(match, unit) if order.kind in ("run", "charge") else None


def ordered_action(match: Match, unit: Unit, order: Order, tile: Tile) -> Action:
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


def plain_action(match: Match, unit: Unit, tile: Tile) -> Action | None:
    """What a click means when no button is pressed; None if it only selects."""
    occupant = match.unit_at(tile)
    if occupant is None:
        return _way_to(match, unit, tile)
    if match.is_over or not unit.team == match.active_team != occupant.team:
        return None
    shots = [Shoot(unit.id, name, occupant.id) for name in skirmish.missiles(match, unit)]
    if distance(unit.at, tile) == 1 or not match.design.catalog.rules.skirmish:
        return Attack(unit.id, occupant.id)
    if not shots:
        return _charge(match, unit, tile)
    return max(shots, key=lambda shot: _expected_damage(match, shot))


def _way_to(match: Match, unit: Unit, tile: Tile) -> Action:
    is_dash = (
        match.design.catalog.rules.skirmish
        and tile not in routes(match, unit)
        and not skirmish.why_cannot_dash(match, unit)
    )
    return (_charge(match, unit, tile) or Run(unit.id, tile)) if is_dash else Move(unit.id, tile)


def _charge(match: Match, unit: Unit, tile: Tile) -> Charge | None:
    """At an enemy by the cheapest way, or to a tile and at the weakest enemy beside it."""
    if (enemy := match.unit_at(tile)) and enemy.team != unit.team:
        ways = routes(match, unit, float("inf"))
        sides = [each for each in match.design.board.within(tile, 1) if each != tile]
        side = min(sides, key=lambda each: ways[each].cost if each in ways else float("inf"))
        return Charge(unit.id, enemy.id, side)
    enemies = skirmish.adjacent_enemies(match, unit, tile)
    enemy = min(enemies, key=lambda each: (each.is_hidden, each.health), default=None)
    return Charge(unit.id, enemy.id, tile) if enemy else None


def _expected_damage(match: Match, shot: Shoot) -> float:
    if refusal(match, shot):
        return -1
    on_target = [each for each in impacts(match, shot) if each.unit.id == shot.target]
    damage = sum(each.amount + each.absorbed for each in on_target if each.is_damage)
    damage += sum(each.amount * (each.turns or 0) for each in on_target if each.effect == "poison")
    return skirmish.odds(match, shot).chance * damage
