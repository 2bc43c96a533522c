"""Tweak paths for scenarios and catalogs, and what one number for a stat means."""

from collections.abc import Iterator, Mapping
from typing import TypeGuard

from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import Data
from battleforge.core.model.references import respelt
from battleforge.core.model.targets import tweak_target
from battleforge.core.model.tweaks import (
    UnknownPathError,
    as_table,
    assign,
    check_start,
    checked_changes,
    missing_start,
    respelt_path,
)
from battleforge.core.supplied import supplies
from battleforge.core.text.words import spelt_as
from battleforge.tactics.model.catalog import STAT_FLOORS, Bounds, Catalog, displaced_keys
from battleforge.tactics.model.scenario import Scenario, Team, metric_names
from battleforge.tactics.model.shifts import following_edit, is_edited_copy, shifted, shifted_bounds

_CATALOG_KEYS = [key for key in Catalog.model_fields if key not in Scenario.model_fields]


@supplies(Scenario.tweak)
def tweaked_scenario(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    data = scenario.to_data()
    catalog_data = data.pop("catalog")
    # Catalog changes go first, so that a unit's value given beside them is not moved by them.
    ordered = sorted(checked_changes(changes).items(), key=lambda c: not _catalog_steps(c[0]))
    catalog = _replacement_catalog(scenario, changes) if "catalog" in changes else None
    if catalog is not None and is_edited_copy(catalog, scenario.catalog):
        _follow_edits(data, scenario.catalog, catalog)
    for path, value in ordered:
        try:
            if steps := _catalog_steps(path):
                tweak_catalog(catalog_data, steps, value, [unit for *_, unit in _units(data)])
            else:
                check_start(path.split("."), catalog_data, [*Scenario.model_fields, "units"])
                _tweak_scenario(data, path.split("."), value)
        except UnknownPathError as unknown:
            raise unknown.explained(scenario.id, path) from None
    source = f"{scenario.id}, as tweaked"
    if catalog is None:
        catalog = Catalog.from_data(catalog_data, source)._with_source(scenario.catalog._source)
    tweaked = type(scenario).from_data({**data, "catalog": catalog}, source)
    return tweaked._with_source(scenario._source)


def with_edited_catalog(scenario: Scenario, catalog: Catalog) -> Scenario:
    """With a new version of its catalog. Where a stat was shifted, units' own values follow."""
    data = scenario.to_data() | {"catalog": catalog}
    _follow_edits(data, scenario.catalog, catalog)
    edited = type(scenario).from_data(data, f"{scenario.id}, with the catalog {catalog.id}")
    return edited._with_source(scenario._source)


def _follow_edits(data: Data, before: Catalog, after: Catalog) -> None:
    for *_, unit in _units(data):
        tables = before.archetypes, after.archetypes
        old, new = (each.get(spelt_as(unit["archetype"], each)) for each in tables)
        for stat in unit.keys() & STAT_FLOORS.keys() if old and new else ():
            unit[stat] = following_edit(stat, unit[stat], getattr(old, stat), getattr(new, stat))


def _replacement_catalog(scenario: Scenario, changes: Mapping[str, object]) -> Catalog:
    catalog = changes["catalog"]
    if not isinstance(catalog, Catalog) or any(map(_catalog_steps, changes)):
        raise UsageError(
            f"{scenario.id}: to swap the catalog, give a loaded one, as in "
            'tweak({"catalog": bf.load("standard")}), and change its numbers in a separate tweak.'
        )
    return catalog


def _catalog_steps(path: str) -> list[str]:
    """The steps inside the catalog; none if the path stays in the scenario."""
    steps = path.split(".")
    if steps[0] == "catalog":
        return steps[1:]
    return steps if steps[0] in _CATALOG_KEYS else []


def _tweak_scenario(data: Data, steps: list[str], value: object) -> None:
    head, *rest = steps
    if head == "units":
        _tweak_unit(data, steps, value)
    elif head == "targets" and rest:
        tweak_target(data, rest, value, metric_names(as_table(data.get("teams"))))
    elif head in Scenario.model_fields:
        assign(data, Scenario, steps, value)
    elif head in [unit.get("id") for *_, unit in _units(data)]:
        raise missing_start("units", steps)
    else:
        raise UnknownPathError(steps, [*Scenario.model_fields, "units", *_CATALOG_KEYS])


def _units(data: Data) -> Iterator[tuple[str, int, Data]]:
    """Each unit's team, position and table, past whatever an earlier change left misshapen."""
    for name, team in as_table(data.get("teams")).items():
        units = as_table(team).get("units")
        for position, unit in enumerate(units if isinstance(units, list) else []):
            yield name, position, as_table(unit)


def _tweak_unit(data: Data, steps: list[str], value: object) -> None:
    if len(steps) == 1:
        raise UnknownPathError(steps, (), "Name a unit, as in 'units.r1.health'.")
    _, unit_id, *rest = steps
    places = {str(unit.get("id")): (team, at) for team, at, unit in reversed([*_units(data)])}
    unit_id = spelt_as(unit_id, places)
    team, position = places.get(unit_id, (None, None))
    teams = as_table(data.get("teams"))
    if isinstance(value, dict) and not rest:
        value = {"id": unit_id, **value}
        new_team = respelt(value.pop("team", team), teams)
        if new_team not in list(teams):
            advice = f'To add it, put a "team" in its table: one of {list(teams)}.'
            raise UnknownPathError([unit_id], (), advice)
        if new_team != team:
            if team is not None:
                assign(teams[team], Team, ["units", str(position)], None)
            team = new_team
            position = sum(owner == team for owner, *_ in _units(data))
    if team is None:
        raise UnknownPathError([unit_id, *rest], list(reversed(places)))
    assign(teams[team], Team, ["units", str(position), *rest], value)


@supplies(Catalog._assign)
def _tweak_lone_catalog(_: Catalog, data: Data, steps: list[str], value: object) -> None:
    tweak_catalog(data, steps, value, units=[])


def tweak_catalog(data: Data, steps: list[str], value: object, units: list[Data]) -> None:
    check_start(steps, data, Catalog.model_fields)
    steps = respelt_path(data, steps)
    match steps:
        case ["archetypes", name, stat] if stat in STAT_FLOORS and type(value) is int:
            written = as_table(as_table(data.get("archetypes")).get(name)).get(stat)
            written = [written] if type(written) is int else written
            if _is_bounds(written):
                followers = [unit for unit in units if unit.get("archetype") == name]
                value = _move_stat(stat, written, value, followers)
        case ["abilities", name, "effects", _, *_]:
            _list_effects(as_table(as_table(data.get("abilities")).get(name)))
        case [table, name, key]:
            for displaced in displaced_keys(table, {key: value}):
                as_table(as_table(data.get(table)).get(name)).pop(displaced, None)
    assign(data, Catalog, steps, value)


def _list_effects(ability: Data) -> None:
    """`effect` and `value` are the first of an ability's `effects`, to a path that goes there."""
    if "effect" in ability and "value" in ability:
        ability["effects"] = [{"type": ability.pop("effect"), "value": ability.pop("value")}]


def _is_bounds(written: object) -> TypeGuard[list[int]]:
    return (
        isinstance(written, list)
        and len(written) in (1, 2, 3)
        and all(type(number) is int for number in written)
    )


def _move_stat(stat: str, written: list[int], default: int, units: list[Data]) -> list[int]:
    """The bounds moved to a new default. The units' named values move with them, in place."""
    for unit in units:
        if stat in unit:
            unit[stat] = shifted(stat, unit[stat], Bounds.of(written).default, default)
    return shifted_bounds(stat, written, default)
