"""What a unit's models are on the board."""

from battleforge.armies.catalog import ArmyCatalog
from battleforge.armies.selections import Selection
from battleforge.core.models import Data
from battleforge.tactics.catalog import STATS


def piece_of(selection: Selection, catalog: ArmyCatalog) -> Data:
    """One model of a known unit, as a scenario lists it. A stat that no option changes is left out.

    The catalog's order is used, so that the order in which options were picked changes nothing.
    """
    unit, taken = catalog.units[selection.unit], selection.options
    options = {key: option for key, option in unit.options.items() if key in taken}
    piece: Data = {"archetype": unit.archetype}
    for table in ("abilities", "weapons"):
        granted = (each for giver in (unit, *options.values()) for each in getattr(giver, table))
        piece[table] = list(dict.fromkeys(granted))
    archetype = catalog.tactics_catalog.archetypes.get(unit.archetype)
    for stat in STATS:
        step = sum(getattr(option.stats, stat) * taken[key] for key, option in options.items())
        if step and archetype is not None:
            piece[stat] = archetype.bounds(stat).default + step
    return piece
