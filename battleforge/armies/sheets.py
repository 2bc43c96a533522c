"""Rosters and price lists as HTML."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from battleforge.armies import wording
from battleforge.armies.model.catalog import ArmyCatalog, kit_of, name_of
from battleforge.armies.model.pieces import loadouts
from battleforge.armies.model.selections import Selection
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted
from battleforge.tactics.model.catalog import STATS

MOST_PROBLEMS_SHOWN = 100


class Profile(NamedTuple):
    """Models of a unit that are alike: their numbers, and their weapons and abilities by name."""

    models: int
    stats: Sequence[object] = ("",) * len(STATS)
    kit: Sequence[str] = ()


def profiles(selection: Selection, catalog: ArmyCatalog) -> list[Profile]:
    tactics, unit = catalog.tactics_catalog, catalog.units.get(selection.unit)
    if unit is None or (archetype := tactics.archetypes.get(unit.archetype)) is None:
        return [Profile(selection.models)]
    alike = Counter[tuple[tuple[int, ...], tuple[str, ...]]]()
    for models, _, piece in loadouts(selection, catalog):
        stats = tuple(piece.get(stat, archetype.bounds(stat).default) for stat in STATS)
        kit = wording.kit_names(kit_of(piece["weapons"], piece["abilities"]), tactics)
        alike[stats, tuple(kit)] += models
    return [Profile(models, stats, kit) for (stats, kit), models in alike.items()]


@cache
def macros() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to load

    environment = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    environment.globals |= {
        "STATS": STATS,
        "MOST_PROBLEMS_SHOWN": MOST_PROBLEMS_SHOWN,
        "Selection": Selection,
        "counted": counted,
        "name_of": name_of,
        "profiles": profiles,
        "wording": wording,
    }
    return environment.get_template("sheets.html").module


@supplies(ArmyCatalog._repr_html_)
def catalog_html(catalog: ArmyCatalog) -> str:
    return str(macros().price_list(catalog))
