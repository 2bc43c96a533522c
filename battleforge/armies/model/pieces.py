"""What a unit's models are on the board."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from battleforge.armies.model.catalog import ArmyCatalog, Unit
from battleforge.armies.model.selections import Selection
from battleforge.core.model.file_model import Data
from battleforge.tactics.model.catalog import STATS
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
    offered = unit.options
    options = {key: each for key in taken if (each := offered[key]).kit or each.changes_stats}
    piece: Data = {"archetype": unit.archetype}
    for table in KIT:
        granted = (each for giver in (unit, *options.values()) for each in getattr(giver, table))
        piece[table] = list(dict.fromkeys(granted))
    archetype = catalog.tactics_catalog.archetypes.get(unit.archetype)
    for stat in STATS:
        step = sum(getattr(option.stats, stat) * taken[key] for key, option in options.items())
        if step and archetype is not None:
            piece[stat] = archetype.bounds(stat).default + step
    return piece
