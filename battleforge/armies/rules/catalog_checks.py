"""The rules that an army catalog must keep."""

from collections.abc import Sequence

from battleforge.armies.model.catalog import ArmyCatalog, Constraint, Group, Option, Unit
from battleforge.armies.model.limits import (
    MAX_DETACHMENTS,
    MAX_MODELS,
    MAX_POINTS,
    MAX_TIMES,
    MAX_UNITS,
)
from battleforge.armies.model.pieces import allowed_range, changed
from battleforge.armies.model.prices import prices
from battleforge.core.model.checks import Violations, fault_at, known, repeated, within
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed, nearest
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import Archetype
from battleforge.tactics.validation.catalog_checks import KIT


@supplies(ArmyCatalog._find_violations)
def catalog_violations(catalog: ArmyCatalog) -> Violations:
    yield from catalog.tactics_catalog.validate() or _formulas(catalog)
    yield from _range("detachments", catalog.detachments, 0, MAX_DETACHMENTS)
    in_use = {category for unit in catalog.units.values() for category in unit.categories}
    for position, constraint in enumerate(catalog.constraints):
        yield from _constraint(f"constraints.{position}", constraint, catalog)
    for key, kind in catalog.detachment_types.items():
        yield from within(f"detachment_types.{key}.max", kind.max, 0, MAX_DETACHMENTS)
        for category, (least, most) in kind.slots.items():
            path = f"detachment_types.{key}.slots.{category}"
            yield from _range(path, (least, most), 0, MAX_UNITS)
            if least > 0:
                yield from known(path, category, sorted(in_use), "category among the units")
    for key, unit in catalog.units.items():
        yield from _unit(f"units.{key}", unit, catalog)
    for price in prices(catalog):  # an option may be a drawback, which gives points back
        yield from within(price.key, price.points, -MAX_POINTS if price.option else 0, MAX_POINTS)


def _formulas(catalog: ArmyCatalog) -> Violations:
    """Options can bring words, and a unit the blank weapon, that the tables must have too."""
    tactics, models = catalog.tactics_catalog, {}
    units = {k: unit for k, unit in catalog.units.items() if unit.archetype in tactics.archetypes}
    for key, unit in units.items():
        usual = tactics.own_stats("unit", unit.archetype)
        for name, option in unit.options.items():
            if words := {k: each for k, each in option.stats.own.items() if isinstance(each, str)}:
                models[f"{key} with {name}"] = usual | words
    has_unarmed = any(
        not unit.weapons_in(tactics) and not any(each.weapons for each in unit.options.values())
        for unit in units.values()
    )
    if models or has_unarmed:
        yield from tactics.programs_for(models, has_unarmed).violations


def _range(
    path: str, ends: Sequence[int | None], least: int, most: int, keys: Sequence[object] = (0, 1)
) -> Violations:
    for key, end in zip(keys, ends, strict=True):
        yield from within(f"{path}.{key}", end, least, most)
    low, high = ends
    if low is not None and high is not None and low > high:
        problem = f"runs from {low} down to {high}. Put the smaller number first."
        yield fault_at("inverted_bounds", path, problem)


def _constraint(path: str, constraint: Constraint, catalog: ArmyCatalog) -> Violations:
    yield from known(f"{path}.unit", constraint.unit, catalog.units, "unit")
    yield from known(f"{path}.category", constraint.category, catalog.categories, "category")
    most = 100 if constraint.kind == "points_share" else MAX_DETACHMENTS * MAX_UNITS
    yield from _range(path, (constraint.min, constraint.max), 0, most, ("min", "max"))
    if constraint.min is None and constraint.max is None:
        yield fault_at("no_bound", path, "bounds nothing. Give it a min or a max.")


def _unit(path: str, unit: Unit, catalog: ArmyCatalog) -> Violations:
    archetypes = catalog.tactics_catalog.archetypes
    yield from known(f"{path}.archetype", unit.archetype, archetypes, "archetype")
    yield from _misspelt_slot(f"{path}.categories", unit, catalog)
    yield from _range(f"{path}.models", unit.models, 1, MAX_MODELS)
    for key in repeated(key for group in unit.groups.values() for key in group.options):
        problem = f"has the option {key!r} in more than one group. Rename one."
        yield fault_at("duplicate_option", path, problem, option=key)
    if archetype := archetypes.get(unit.archetype):
        yield from _kit(path, unit, unit.archetype, archetype)
    for key, group in unit.groups.items():
        yield from _group(f"{path}.groups.{key}", group)
        for name, option in group.options.items() if archetype else ():
            place = f"{path}.groups.{key}.options.{name}"
            yield from _kit(place, option, unit.archetype, archetypes[unit.archetype])
            times = min(option.max, group.choose[1]) if group.choose else option.max
            if (fewest := unit.models[0]) > 0:  # the most that one model can get
                times = -(-times * option.equipped(fewest) // fewest)
            yield from _stats(place, option, times, unit.archetype, catalog.tactics_catalog)


def _misspelt_slot(path: str, unit: Unit, catalog: ArmyCatalog) -> Violations:
    """A unit may be kept out of every list on purpose, so only a near miss is a fault."""
    for category in () if unit.slot_in(catalog.slots) else unit.categories:
        if close := nearest(category, catalog.slots):
            problem = (
                f"names {category!r}, but no detachment has such a slot, so no list can "
                f"take the unit. Did you mean {close!r}?"
            )
            yield fault_at("unknown_reference", path, problem, value=category)


def _group(path: str, group: Group) -> Violations:
    for key, option in group.options.items():
        yield from within(f"{path}.options.{key}.max", option.max, 1, MAX_TIMES)
        yield from within(f"{path}.options.{key}.equips", option.equips, 1, MAX_MODELS)
    if group.choose is not None:
        yield from _range(f"{path}.choose", group.choose, 0, MAX_TIMES)
        if (offered := sum(option.max for option in group.options.values())) < group.choose[0]:
            problem = (
                f"asks for {group.choose[0]}, but its options can be taken only {offered} "
                "times in all. Add an option, or lower choose."
            )
            yield fault_at("too_few_options", path, problem)


def _kit(path: str, giver: Unit | Option, name: str, archetype: Archetype) -> Violations:
    for table, noun in KIT.items():
        allowed = getattr(archetype, table)
        for each in getattr(giver, table):
            if each not in allowed:
                problem = (
                    f"grants the {noun} {each!r}, but the {name} archetype allows "
                    f"{listed(map(repr, allowed)) or 'none'}. "
                    f"Remove it, or add it to archetypes.{name}.{table}."
                )
                yield fault_at(f"{noun}_not_allowed", path, problem, **{noun: each})


def _stats(path: str, option: Option, times: int, name: str, tactics: Catalog) -> Violations:
    for stat in (stat for stat in tactics.number_stats if stat in option.stat_changes):
        lowest, highest = allowed_range(name, stat, tactics)
        value = changed(tactics.bounds(name, stat).default, option.stat_changes[stat], times)
        if not lowest <= value <= highest:
            problem = (
                f"can take {stat} to {value}, but the {name} archetype allows {lowest} to "
                f"{highest}. Change it, or archetypes.{name}.{stat}."
            )
            if lowest == highest:
                bounds = [min(lowest, value), lowest, max(lowest, value)]
                problem = (
                    f"can take {stat} to {value}, but the {name} archetype allows only {lowest}. "
                    f"Make archetypes.{name}.{stat} {bounds}: its lowest, default and highest."
                )
            yield fault_at("stat_bounds", path, problem, stat=stat, value=value)
