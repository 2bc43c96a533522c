"""Rosters and price lists as HTML."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from battleforge.armies import wording
from battleforge.armies.catalog import ArmyCatalog, name_of
from battleforge.armies.pieces import piece_of
from battleforge.armies.selections import Selection
from battleforge.core.errors import Violation
from battleforge.core.markup import WebPage
from battleforge.core.words import counted
from battleforge.tactics.catalog import STATS
from battleforge.tactics.effect_text import ability_text, weapon_text

if TYPE_CHECKING:
    from battleforge.armies.lists import ArmyList

MOST_PROBLEMS_SHOWN = 100


class Profile(NamedTuple):
    """One model's numbers, and its weapons and abilities by name."""

    stats: Sequence[object] = ("",) * len(STATS)
    kit: Sequence[str] = ()


def profile(selection: Selection, catalog: ArmyCatalog) -> Profile:
    tactics, unit = catalog.tactics_catalog, catalog.units.get(selection.unit)
    if unit is None or (archetype := tactics.archetypes.get(unit.archetype)) is None:
        return Profile()
    piece = piece_of(selection, catalog)
    return Profile(
        [piece.get(stat, archetype.bounds(stat).default) for stat in STATS],
        [
            *map(tactics.weapon_label, piece["weapons"]),
            *map(tactics.ability_label, piece["abilities"]),
        ],
    )


def _kit_rules(army: "ArmyList", catalog: ArmyCatalog) -> Iterator[tuple[str, str]]:
    tactics = catalog.tactics_catalog
    selections = (unit for each in army.detachments for unit in each.units)
    pieces = [piece_of(each, catalog) for each in selections if each.unit in catalog.units]
    weapons, abilities = (
        {k for p in pieces for k in p[table]} for table in ("weapons", "abilities")
    )
    for key, weapon in tactics.weapons.items():
        if key in weapons:
            yield tactics.weapon_label(key), weapon_text(weapon)
    for key, ability in tactics.abilities.items():
        if key in abilities:
            yield tactics.ability_label(key), ability_text(ability)


@cache
def _macros() -> Any:
    environment = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    environment.globals |= {
        "STATS": STATS,
        "MOST_PROBLEMS_SHOWN": MOST_PROBLEMS_SHOWN,
        "Selection": Selection,
        "counted": counted,
        "name_of": name_of,
        "profile": profile,
        "wording": wording,
    }
    return environment.get_template("sheets.html").module


def roster(army: "ArmyList", catalog: ArmyCatalog) -> WebPage:
    costs, problems = army.cost(catalog), army.validate(catalog)
    page = _macros().roster(army, catalog, costs, problems, list(_kit_rules(army, catalog)))
    return WebPage(str(page).strip() + "\n")


def catalog_html(catalog: ArmyCatalog) -> str:
    return str(_macros().price_list(catalog))


def violations_html(problems: Sequence[Violation]) -> str:
    return str(_macros().violations(problems))
