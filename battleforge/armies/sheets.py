"""Rosters and price lists as HTML."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from battleforge.armies import wording
from battleforge.armies.model.catalog import ArmyCatalog, kit_of, name_of
from battleforge.armies.model.pieces import loadouts, usual_stats
from battleforge.armies.model.selections import Selection
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.text.effect_text import own_stats_text

MOST_PROBLEMS_SHOWN = 100
FEW_COLUMNS = len(STATS)  # with more, a model's weapons go beneath its numbers
MOST_COLUMNS = 8  # of stats; any more are told in words


class Profile(NamedTuple):
    """Models of a unit that are alike: their numbers, and their weapons and abilities by name."""

    models: int
    stats: Sequence[object]  # under the catalog's `stat_columns`
    kit: Sequence[str] = ()
    traits: str = ""  # their other stats, in words


def stat_columns(catalog: ArmyCatalog) -> list[str]:
    """Not attack or defense if no rule reads them, nor an own number that is 0 for every model."""
    tactics, units = catalog.tactics_catalog, catalog.units.values()
    archetypes = {unit.archetype for unit in units} & tactics.archetypes.keys()

    def is_shown(stat: str) -> bool:
        if stat in STATS:
            return stat not in tactics.unread_stats
        options = (option for unit in units for option in unit.options.values())
        is_given = any(tactics.bounds(each, stat).default for each in archetypes)
        return is_given or any(stat in each.stat_changes for each in options)

    return [*filter(is_shown, tactics.number_stats)][:MOST_COLUMNS]


def profiles(selection: Selection, catalog: ArmyCatalog, columns: Sequence[str]) -> list[Profile]:
    tactics, unit = catalog.tactics_catalog, catalog.units.get(selection.unit)
    if unit is None or unit.archetype not in tactics.archetypes:
        return [Profile(selection.models, [""] * len(columns))]
    usual = usual_stats(unit.archetype, tactics)
    others = [stat for stat in tactics.declared("unit") if stat not in columns]
    alike = Counter[tuple[tuple[object, ...], tuple[str, ...], str]]()
    for models, _, piece in loadouts(selection, catalog):
        stats = usual | piece
        kit = wording.kit_names(kit_of(piece["weapons"], piece["abilities"]), tactics)
        traits = own_stats_text({stat: stats[stat] for stat in others if stats[stat]})
        alike[tuple(stats[stat] for stat in columns), tuple(kit), traits] += models
    return [Profile(models, *profile) for profile, models in alike.items()]


@cache
def macros() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to load

    environment = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    environment.globals |= {
        "FEW_COLUMNS": FEW_COLUMNS,
        "MOST_PROBLEMS_SHOWN": MOST_PROBLEMS_SHOWN,
        "Selection": Selection,
        "counted": counted,
        "name_of": name_of,
        "profiles": profiles,
        "stat_columns": stat_columns,
        "wording": wording,
    }
    return environment.get_template("sheets.html").module


@supplies(ArmyCatalog._repr_html_)
def catalog_html(catalog: ArmyCatalog) -> str:
    return str(macros().price_list(catalog))
