"""The parts of a list and a catalog in a player's words."""

from battleforge.armies.catalog import ArmyCatalog, Constraint, Option, name_of
from battleforge.armies.selections import Detachment, Selection
from battleforge.tactics.catalog import STATS, Catalog
from battleforge.tactics.effect_text import ability_text, weapon_text

TIMES = "\N{MULTIPLICATION SIGN}"


def is_outside(number: int, least: int | None, most: int | None) -> bool:
    return (least is not None and number < least) or (most is not None and number > most)


def range_text(least: int | None, most: int | None, unit: str = "") -> str:
    """What follows "takes"."""
    if most is None:
        return f"at least {least or 0:,}{unit}"
    if least == most:
        return f"exactly {most:,}{unit}"
    return f"{least:,}{unit} to {most:,}{unit}" if least else f"at most {most:,}{unit}"


def type_name(detachment: Detachment, catalog: ArmyCatalog) -> str:
    return name_of(detachment.type, catalog.detachment_types.get(detachment.type))


def detachment_name(number: int, detachment: Detachment, catalog: ArmyCatalog) -> str:
    own = f', "{detachment.name}"' if detachment.name else ""
    return f"Detachment {number} ({type_name(detachment, catalog)}{own})"


def unit_name(key: str, catalog: ArmyCatalog) -> str:
    return name_of(key, catalog.units.get(key))


def options_text(selection: Selection, catalog: ArmyCatalog) -> str:
    """In the catalog's order, and then those that it lacks."""
    unit, taken = catalog.units.get(selection.unit), selection.options
    offered = unit.options if unit else {}
    return ", ".join(
        name_of(key, offered.get(key)) + f" {TIMES}{taken[key]:,}" * (taken[key] > 1)
        for key in {**offered, **taken}
        if key in taken
    )


def grants_text(option: Option, tactics: Catalog) -> str:
    stats = ((stat, getattr(option.stats, stat)) for stat in STATS)
    return " ".join(
        [
            *(f"{step:+} {stat}." for stat, step in stats if step),
            *(weapon_text(tactics.weapons[key]) for key in option.weapons),
            *(ability_text(tactics.abilities[key]) for key in option.abilities),
        ]
    )


def price_text(option: Option) -> str:
    return f"{option.points:+,}{' per model' * option.per_model}"


def selector_name(constraint: Constraint, catalog: ArmyCatalog) -> str:
    return constraint.category or unit_name(constraint.unit or "", catalog)


def constraint_text(constraint: Constraint, catalog: ArmyCatalog) -> str:
    name, ends = selector_name(constraint, catalog), (constraint.min, constraint.max)
    if constraint.kind == "points_share":
        return f"Spend {range_text(*ends, '%')} of the points limit on {name}."
    holder = "A list" if constraint.scope == "army" else "Each detachment"
    return f"{holder} takes {range_text(*ends)} {name} unit{'s' * ((ends[1] or ends[0]) != 1)}."
