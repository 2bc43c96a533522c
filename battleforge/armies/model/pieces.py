"""What a unit's models are on the board."""

from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

from battleforge.armies.model.catalog import ArmyCatalog, Unit
from battleforge.armies.model.selections import Selection
from battleforge.core.model.file_model import Data
from battleforge.core.model.own_stats import OwnValue, is_number_stat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.validation.catalog_checks import KIT


class Loadout(NamedTuple):
    """Models of a unit that have the same options."""

    models: int
    options: Mapping[str, int]  # how many times each of these models has it
    piece: Data  # one of them as a scenario lists it. A stat that no option changes is left out.


def loadouts(selection: Selection, catalog: ArmyCatalog) -> list[Loadout]:
    """Of a known unit. Options are dealt round its models, so none gets two before all have one.

    The catalog's order is used, so that the order in which options were picked changes nothing.
    """
    unit, models = catalog.units[selection.unit], selection.models
    deals, dealt = {}, 0  # for each option: the model that gets it first, and how many there are
    for key, option in unit.options.items():
        if key in selection.options:
            deals[key] = dealt % models, option.equipped(models) * selection.options[key]
            dealt += deals[key][1]
    ends = {0, models, *((first + size) % models for first, size in deals.values())}
    found = []
    for start, end in pairwise(sorted(ends)):
        options = {
            key: times
            for key, (first, size) in deals.items()
            if (times := size // models + ((start - first) % models < size % models))
        }
        found.append(Loadout(end - start, options, _piece(unit, options, catalog)))
    return found


def _piece(unit: Unit, taken: Mapping[str, int], catalog: ArmyCatalog) -> Data:
    offered, tactics = unit.options, catalog.tactics_catalog
    options = {key: each for key in taken if (each := offered[key]).changes_models}
    kit = dict.fromkeys(chain(unit.kit_in(tactics), *(each.kit for each in options.values())))
    piece: Data = {table: [key for kind, key in kit if kind == table] for table in KIT}
    if (archetype := tactics.archetypes.get(unit.archetype)) is None:
        return {"archetype": unit.archetype, **piece}
    if tactics.combat:  # a defender takes the first that will do, so the order is a rule
        allowed = (each for each in archetype.weapons if ("weapons", each) in kit)
        piece["weapons"] = [*dict.fromkeys([*allowed, *piece["weapons"]])]
    changes = [(*pair, taken[key]) for key in options for pair in options[key].stat_changes.items()]
    usual = usual_stats(unit.archetype, tactics) if changes else {}
    stats = dict(usual)
    for stat, change, times in changes:
        stats[stat] = changed(stats[stat], change, times)
    piece |= {stat: value for stat, value in stats.items() if value != usual[stat]}
    return {"archetype": unit.archetype, **piece}


def usual_stats(archetype: str, tactics: Catalog) -> dict[str, OwnValue]:
    """Built-in and own."""
    built_in = {stat: tactics.bounds(archetype, stat).default for stat in STATS}
    return {**built_in, **tactics.own_stats("unit", archetype)}


def changed(value: Any, change: Any, times: int = 1) -> Any:
    """A model's stat, once it has an option this many times."""
    if isinstance(change, tuple):
        return *value, *(word for word in dict.fromkeys(change) if word not in value)
    return value + change * times if is_number_stat(change) else change


def allowed_range(archetype: str, stat: str, tactics: Catalog) -> tuple[int, int]:
    """An own number that the archetype leaves out may be anything."""
    if stat not in tactics.archetypes[archetype]._by_key():
        return -MAX_NUMBER, MAX_NUMBER
    lowest, _, highest = tactics.bounds(archetype, stat)
    return lowest, highest
