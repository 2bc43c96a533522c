"""The buttons under a unit's card: abilities, weapons and skirmish actions."""

from typing import Literal, NamedTuple

from battleforge.core.text.words import counted
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.legality import why_cannot_use
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import weapon_words
from battleforge.tactics.rules.turns import why_cannot_act, why_has_acted
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.effect_text import ability_text, scripts_code, weapon_text

WEAPON_KEYS = tuple("123456789")

_HELP = {
    "run": "Goes at twice the speed, to a tile next to no enemy. It cannot attack afterwards.",
    "charge": "Goes at twice the speed, to a tile next to an enemy. It can then attack.",
    "face": "Turns towards a tile. It sees the 90 degrees ahead.",
    "hide": "In cover: it cannot be shot, charged or picked out until it acts.",
    "reveal": "Comes out of hiding, so that it can shoot.",
}


class Order(NamedTuple):
    kind: Literal["attack", "use", "shoot", "run", "charge", "face", "hide", "reveal"]
    name: str = ""  # of the ability or weapon

    @property
    def needs_tile(self) -> bool:
        return self.kind not in ("hide", "reveal")

    @property
    def is_aimed(self) -> bool:
        """A weapon of a designer's own combat is only held: clicks move and select as usual."""
        return self.kind != "attack"


def weapon_orders(match: Match, unit: Unit) -> list[Order]:
    """None where there is nothing to pick between."""
    has_choice = match.design.catalog.combat and len(unit.weapons) > 1
    return [Order("attack", name) for name in unit.weapons if has_choice]


def orders_for(match: Match, unit: Unit) -> list[Order]:
    orders = [*weapon_orders(match, unit), *(Order("use", name) for name in unit.abilities)]
    if match.design.catalog.rules.skirmish:
        orders += [Order("shoot", name) for name in skirmish.missiles(match, unit)]
        orders += [Order("run"), Order("charge"), Order("face")]
        orders.append(Order("reveal" if unit.is_hidden else "hide"))
    return orders


def order_label(match: Match, unit: Unit, order: Order) -> str:
    catalog = match.design.catalog
    if order.kind == "attack":
        return f"{unit.weapons.index(order.name) + 1} · {weapon_words(order.name, catalog)}"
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
    if order.kind in ("attack", "shoot"):
        return weapon_text(match.design.catalog.weapons[order.name])
    return _HELP[order.kind]


def order_tooltip(match: Match, order: Order) -> str:
    """Its help, and the lines of any scripts."""
    catalog = match.design.catalog
    entry = (catalog.abilities if order.kind == "use" else catalog.weapons).get(order.name)
    return f"{order_help(match, order)}\n{scripts_code(entry) if entry else ''}".strip()


def why_cannot_attack(match: Match, unit: Unit) -> str | None:
    """Whatever the target."""
    reason = why_cannot_act(match, unit) or skirmish.why_has_attacked(unit)
    return reason or why_has_acted(match, unit)


def why_not(match: Match, unit: Unit, order: Order) -> str | None:
    if order.kind == "shoot":
        return " ".join(match.why_cannot_shoot(unit.id)) or None
    if reason := why_cannot_act(match, unit):
        return reason
    if order.kind == "use":
        return why_cannot_use(match, unit, order.name)
    if order.kind == "attack":
        return why_cannot_attack(match, unit)
    if order.kind == "hide":
        return skirmish.why_cannot_hide(match, unit)
    return skirmish.why_cannot_dash(match, unit) if order.kind in ("run", "charge") else None
