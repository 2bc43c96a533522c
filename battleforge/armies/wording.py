"""The parts of a list and a catalog in a player's words."""

from collections.abc import Sequence

from battleforge.armies.model.catalog import ArmyCatalog, Constraint, Kit, Option, Unit, name_of
from battleforge.armies.model.selections import Detachment, Selection
from battleforge.core.errors import Violation, headline
from battleforge.core.model.own_stats import OwnValue
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.text.effect_text import ability_text, own_stats_text, weapon_text

TIMES = "\N{MULTIPLICATION SIGN}"
CANNOT_FIGHT = ("team_size", "stat_bounds")  # of a list's warnings


def verdict(problems: Sequence[Violation], warnings: Sequence[Violation]) -> str:
    if problems:
        return counted(len(problems), "problem")
    if any(each.rule in CANNOT_FIGHT for each in warnings):
        return "Cannot fight"
    return f"Valid, with {counted(len(warnings), 'warning')}" if warnings else "Valid"


def message_text(found: Violation) -> str:
    return headline(found) if "line" in found.values else found.message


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


def unit_place(number: int, position: int, detachment: Detachment, catalog: ArmyCatalog) -> str:
    return f"unit {position} of detachment {number}, {type_name(detachment, catalog)}"


def models_text(models: int) -> str:
    """What follows a unit's name."""
    return f" {TIMES}{models:,}" * (models > 1)


def kit_names(kit: Kit, tactics: Catalog) -> list[str]:
    label = {"weapons": tactics.weapon_label, "abilities": tactics.ability_label}
    return [label[table](key) for table, key in kit]


def unit_name(key: str, catalog: ArmyCatalog) -> str:
    return name_of(key, catalog.units.get(key))


def options_text(selection: Selection, catalog: ArmyCatalog) -> str:
    """In the catalog's order, and then those that it lacks."""
    unit, taken = catalog.units.get(selection.unit), selection.options
    offered = unit.options if unit else {}
    return ", ".join(
        _option_text(key, offered.get(key), taken[key], selection.models)
        for key in {**offered, **taken}
        if key in taken
    )


def _option_text(key: str, option: Option | None, times: int, models: int) -> str:
    text = name_of(key, option) + f" {TIMES}{times:,}" * (times > 1)
    equipped = option.equipped(models) * times if option else models
    return text + f" (on {equipped:,} of {models:,})" * (equipped < models)


def reach_text(option: Option, models: int, times: int) -> str:
    """How many of a unit's models an option equips, as taken or else if taken once."""
    if models == 1:
        return ""
    equipped = option.equipped(models) * max(times, 1)
    if equipped >= models:
        return "Equips both models." if models == 2 else f"Equips all {models:,} models."
    return f"Equips {equipped:,} of {models:,} models."


def kit_rule(table: str, key: str, tactics: Catalog) -> str:
    """What a weapon or an ability does. A player has no catalog in which to look up a default."""
    if table == "abilities":
        return ability_text(tactics.abilities[key])
    if tactics.combat and (stats := own_stats_text(tactics.own_stats("weapon", key))):
        return f"{capitalised(stats)}."
    return weapon_text(tactics.weapons[key])


def grants_text(option: Option, tactics: Catalog) -> str:
    stats = (_change_text(*pair) for pair in option.stat_changes.items())
    return " ".join([*stats, *(kit_rule(*each, tactics) for each in option.kit)])


def _change_text(stat: str, change: OwnValue) -> str:
    name = stat_name(stat)
    if isinstance(change, bool):
        return f"{capitalised(name)}: {'yes' if change else 'no'}."
    if isinstance(change, int):
        return f"{change:+} {name}."
    if isinstance(change, tuple):
        return f"Adds {listed(change)} to {name}."
    return f"{capitalised(name)}: {change or 'none'}."


def stat_name(stat: str) -> str:
    return stat.replace("_", " ")


def price_text(option: Option) -> str:
    return f"{option.points:+,}{' per model' * option.per_model}"


def terms_text(option: Option, unit: Unit) -> str:
    """What a price list adds to an option's price."""
    terms = [f"up to {option.max:,} times"] * (option.max > 1)
    if option.equips is not None and option.equips < unit.models[1]:
        terms.insert(0, f"for {counted(option.equips, 'model')}")
    elif unit.models[1] > 1 and not option.per_model:
        terms.insert(0, "for the whole unit")
    return f" ({', '.join(terms)})" if terms else ""


def selector_name(constraint: Constraint, catalog: ArmyCatalog) -> str:
    return constraint.category or unit_name(constraint.unit or "", catalog)


def constraint_text(constraint: Constraint, catalog: ArmyCatalog) -> str:
    name, ends = selector_name(constraint, catalog), (constraint.min, constraint.max)
    if constraint.kind == "points_share":
        return f"Spend {range_text(*ends, '%')} of the points limit on {name}."
    holder = "A list" if constraint.scope == "army" else "Each detachment"
    return f"{holder} takes {range_text(*ends)} {name} unit{'s' * ((ends[1] or ends[0]) != 1)}."
