"""The pages of a report that follow exactly from a catalog."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import pandas as pd

from battleforge.analysis.tactics.exact import damage, shooting
from battleforge.analysis.tactics.parameters import TacticsParameters
from battleforge.core.text.words import counted, listed
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart
from battleforge.reports.tactics import exact_plots, shooting_plots
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.text.effect_text import ability_text, weapon_text

HALF = (4.7, 3.0)  # inches: two such charts fit side by side
WHOLE = (8.0, 3.2)
_NOUNS = {
    "archetypes": ("archetype",),
    "abilities": ("ability", "abilities"),
    "weapons": ("weapon",),
    "terrain": ("kind of terrain", "kinds of terrain"),
}


def fielded_part(catalog: Catalog, scenarios: Sequence[Scenario]) -> Catalog:
    """Without the entries that none of these has on its map."""
    fielded = [TacticsParameters(each).fielded for each in scenarios]
    symbols, data = {symbol for each in scenarios for symbol in each.map}, catalog.to_data()
    data["terrain"] = {k: v for k, v in data["terrain"].items() if v["symbol"] in symbols}
    for table in ("archetypes", "abilities", "weapons"):
        used = {name for each in fielded for name in each[table]}
        data[table] = {name: entry for name, entry in data[table].items() if name in used}
    for archetype, table in product(data["archetypes"].values(), ("abilities", "weapons")):
        archetype[table] = [name for name in archetype[table] if name in data[table]]
    return Catalog.from_data(data, catalog.id)


@lru_cache(maxsize=32)  # scenarios on one catalog get the very same sections
def reference_sections(whole: Catalog, fielded: Catalog) -> tuple[Section, ...]:
    stats = _stats(fielded, _left_out(whole, fielded))
    return stats, _damage(fielded), *_weapons(fielded), _hits(fielded)


def _left_out(whole: Catalog, fielded: Catalog) -> str:
    unused = [
        counted(count, *nouns)
        for table, nouns in _NOUNS.items()
        if (count := len(getattr(whole, table)) - len(getattr(fielded, table)))
    ]
    if not unused:
        return ""
    return (
        f" They leave out what is not on the map: {listed(unused)}. For the whole catalog, use "
        "bf.exact."
    )


def _stats(catalog: Catalog, left_out: str) -> Section:
    bounds = damage.stat_bounds(catalog)
    blocks: list[Block] = [
        "From here on nothing is simulated: the figures follow exactly from the catalog. They use "
        "each archetype's own numbers, which a unit of this scenario may override." + left_out,
        [chart(exact_plots.stat_bounds, bounds, size=(WHOLE[0], 1.4 + 0.24 * len(bounds)))],
        TableBlock(bounds, fold="The numbers"),
    ]
    return Section("Stat bounds", blocks)


def _damage(catalog: Catalog) -> Section:
    curves, areas = damage.damage_curves(catalog), damage.area_damage(catalog)
    healing = damage.healing(catalog)
    tall = (WHOLE[0], max(WHOLE[1], 1 + 0.3 * curves["source"].nunique()))  # room for the legend
    by_source = (
        chart(exact_plots.damage_curves, curves, source, size=HALF)
        for source in curves["source"].unique()
    )
    by_targets = (
        chart(exact_plots.area_damage, areas, ability, size=HALF)
        for ability in areas.loc[areas["targets"] > 1, "ability"].unique()
    )
    blocks: list[Block] = [
        "A hit does its power less the target's defense and terrain, and never less than 1. Where "
        "a curve is flat, more defense makes no difference." + _poison_note(catalog),
        [chart(exact_plots.damage_curves, curves, size=tall)],
        [*by_source, *by_targets],
    ]
    if catalog.abilities:
        abilities = [
            (n, catalog.ability_label(n), ability_text(a)) for n, a in catalog.abilities.items()
        ]
        table = pd.DataFrame(abilities, columns=["ability", "label", "what it does"])
        blocks.insert(1, TableBlock(table, name="Abilities"))
    if not healing.empty:
        blocks += [
            "A target whose bar stays under the line can be healed faster than that attacker "
            "can hurt it.",
            [
                chart(exact_plots.healing, healing, a, size=tall)
                for a in healing["ability"].unique()
            ],
            TableBlock(healing, fold="The numbers", name="Healing"),
        ]
    return Section("Damage and healing", blocks)


def _poison_note(catalog: Catalog) -> str:
    has_poison = any(effect.type == "poison" for effect in catalog.effects_in_use())
    return " Poison is counted in full, over all its turns." * has_poison


def _weapons(catalog: Catalog) -> list[Section]:
    if not (catalog.rules.skirmish and catalog.weapons):
        return []
    weapons = [(n, catalog.weapon_label(n), weapon_text(w)) for n, w in catalog.weapons.items()]
    blocks: list[Block] = [
        TableBlock(pd.DataFrame(weapons, columns=["weapon", "label", "what it does"]))
    ]
    expected, defeat = shooting.expected_damage(catalog), shooting.chance_to_defeat(catalog)
    if not expected.empty:
        blocks.append(
            "A shot is one step harder past half its range, against cover, and after a move. For "
            "each target, the first chart is the damage of an average shot. The second is how "
            "soon the target falls to one shot a turn, where the odds are best and where worst."
        )
        blocks += [
            [
                chart(shooting_plots.expected_damage, expected, target, size=HALF),
                chart(shooting_plots.chance_to_defeat, defeat, target, size=HALF),
            ]
            for target in catalog.archetypes
        ]
    return [Section("Weapons", blocks)]


def _hits(catalog: Catalog) -> Section:
    hits, stuck = damage.hits_to_defeat(catalog), damage.minimum_damage(catalog)
    at_default = hits.loc[hits["stats"] == "default", "at_minimum"]
    side = max(3.15, 1.2 + 0.4 * len(catalog.archetypes))
    size = (side, side - 0.2)
    blocks: list[Block] = [
        f"At default stats and on ground with no defense, {at_default.sum()} of "
        f"{counted(len(at_default), 'pairing')} ({at_default.mean():.0%}) are stuck at the "
        "minimum of 1 damage a hit.",
        [chart(exact_plots.hits_to_defeat, hits, s, size=size) for s in hits["stats"].unique()],
        [chart(exact_plots.minimum_damage, stuck, size=(WHOLE[0], 2.6))],
        TableBlock(hits, fold="The numbers"),
    ]
    return Section("Hits to defeat", blocks)
