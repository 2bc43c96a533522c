"""Tweak paths for scenarios and catalogs, and what one number for a stat means."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import Data, FileModel, fields_by_key
from battleforge.core.model.own_stats import is_number_stat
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
from battleforge.core.text.words import nearest, spelt_as, suggestion
from battleforge.formulas.tweaks import write_out_cell
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import OWN_TABLES, USUAL_TABLES
from battleforge.tactics.model.changes.shifts import (
    following_edit,
    is_edited_copy,
    shifted,
    shifted_bounds,
)
from battleforge.tactics.model.entries import STAT_FLOORS, Bounds, OwnWeapon, displaced_keys
from battleforge.tactics.model.own_rules import TABLE_OF, StatKind
from battleforge.tactics.model.scenario import Placement, Scenario, Team, metrics_in

_CATALOG_KEYS = [key for key in fields_by_key(Catalog) if key not in Scenario.model_fields]


@supplies(Scenario.tweak)
def tweaked_scenario(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    data = _as_written(scenario)
    catalog_data = data.pop("catalog")
    for team in data["teams"].values():
        team.setdefault("goals", [])  # so that a path can add the first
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
                for *_, unit in _units(data):
                    _offer_own_stats(unit, catalog.to_data() if catalog else catalog_data, "unit")
                _tweak_scenario(data, path.split("."), value)
        except UnknownPathError as unknown:
            raise unknown.explained(scenario.id, path) from None
    source = f"{scenario.id}, as tweaked"
    if catalog is None:
        catalog = Catalog.from_data(catalog_data, source)._with_source(scenario.catalog._source)
    tweaked = type(scenario).from_data({**data, "catalog": catalog}, source)
    return tweaked._with_source(scenario._source)


def _as_written(scenario: Scenario) -> Data:
    """Without the empty lists of weapons, which would disarm its units if `[combat]` came in."""
    return FileModel.to_data(scenario)


def with_edited_catalog(scenario: Scenario, catalog: Catalog) -> Scenario:
    """With a new version of its catalog. Where a stat was shifted, units' own values follow."""
    data = _as_written(scenario) | {"catalog": catalog}
    _follow_edits(data, scenario.catalog, catalog)
    edited = type(scenario).from_data(data, f"{scenario.id}, with the catalog {catalog.id}")
    return edited._with_source(scenario._source)


def _follow_edits(data: Data, before: Catalog, after: Catalog) -> None:
    for *_, unit in _units(data):
        old, new = (
            each.archetypes.get(spelt_as(unit["archetype"], each.archetypes))
            for each in (before, after)
        )
        if old is None or new is None:
            continue
        for stat in {*unit} & {*before.number_stats} & {*after.number_stats}:
            written = [_as_bounds(each._by_key().get(stat)) for each in (old, new)]
            if all(written):
                unit[stat] = following_edit(stat, unit[stat], *written)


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
        tweak_target(data, rest, value, metrics_in(data))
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
    check_start(steps, data, fields_by_key(Catalog))
    if steps[0] in (*OWN_TABLES, *USUAL_TABLES):
        data.setdefault(steps[0], [] if steps[0] == "checks" else {})
    for kind, table in TABLE_OF.items():
        if steps[:2] == ["stats", kind]:
            as_table(data["stats"]).setdefault(kind, {})
        for name in steps[1:2] if steps[0] == table else ():
            entries = as_table(data.get(table))
            _offer_own_stats(as_table(entries.get(spelt_as(name, entries))), data, kind)
    steps = respelt_path(data, steps)
    match steps:
        case ["archetypes", name, stat] if type(value) is int:
            followers = [unit for unit in units if unit.get("archetype") == name]
            value = _move_stat(data, name, stat, value, followers) or value
        case ["tables", name] if isinstance(value, list):  # a whole table, as a dict is
            as_table(data["tables"]).setdefault(name, value)
        case ["tables", _] | ["stats", "unit" | "weapon" | "terrain", _]:
            _require_declared(data, steps, value)
        case ["tables", _, _, *_] if value is not None:
            write_out_cell(data, steps[1:], value, TABLE_OF.items())
        case ["abilities", name, "effects", _, *_]:
            _list_effects(as_table(as_table(data.get("abilities")).get(name)))
        case [table, name, key]:
            for displaced in displaced_keys(data, table, {key: value}):
                as_table(as_table(data.get(table)).get(name)).pop(displaced, None)
    assign(data, Catalog, steps, value)


def _require_declared(data: Data, steps: list[str], value: object) -> None:
    """A new name may be a slip of the pen, so one value declares nothing. This says how to."""
    *path, name = steps
    names = reduce(lambda table, key: as_table(table.get(key)), path, data)
    if not (name in names or isinstance(value, dict) or nearest(name, names)):
        advice = f"To add it, declare it in the file, or give the whole of {'.'.join(path)!r}."
        raise UnknownPathError([name], (), f"{suggestion(name, names)} " * bool(names) + advice)


def _list_effects(ability: Data) -> None:
    """`effect` and `value` are the first of an ability's `effects`, to a path that goes there."""
    if "effect" in ability and "value" in ability:
        ability["effects"] = [{"type": ability.pop("effect"), "value": ability.pop("value")}]


def _declared(catalog: Data, kind: StatKind) -> Data:
    return as_table(as_table(catalog.get("stats")).get(kind))


def _offer_own_stats(entry: Data, catalog: Data, kind: StatKind) -> None:
    """So that a path may lead to those that it leaves out. None stands for a key that is absent."""
    keys = fields_by_key(Placement if kind == "unit" else OwnWeapon).keys()
    for name in _declared(catalog, kind).keys() - keys - STAT_FLOORS.keys():
        entry.setdefault(name, None)


def _as_bounds(written: object) -> list[int]:
    """Empty if it is no such thing."""
    numbers: list[Any] = [*written] if isinstance(written, list | tuple) else [written]
    return numbers if len(numbers) <= 3 and all(map(is_number_stat, numbers)) else []


def _move_stat(catalog: Data, name: str, stat: str, default: int, units: list[Data]) -> list[int]:
    """The bounds moved to a new default. The units' named values move with them, in place."""
    usual = 0 if stat in STAT_FLOORS else _declared(catalog, "unit").get(stat)
    given = as_table(as_table(catalog.get("archetypes")).get(name)).get(stat)
    written = _as_bounds(usual if given is None else given)
    if not is_number_stat(usual) or not written:
        return []
    followers = [unit for unit in units if is_number_stat(unit.get(stat))]
    for unit in followers:
        unit[stat] = shifted(stat, unit[stat], Bounds.of(written).default, default)
    if given is None and followers:  # it had no bounds, so its new ones must hold them all
        values = [default, *(unit[stat] for unit in followers)]
        return [min(values), default, max(values)]
    return shifted_bounds(stat, written, default)
