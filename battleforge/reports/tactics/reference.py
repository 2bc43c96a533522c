"""The pages of a report that follow exactly from a catalog."""

from functools import lru_cache

import pandas as pd

from battleforge.analysis.tactics import exact, shooting
from battleforge.core.words import counted
from battleforge.reports.blocks import Block, Section, Table, chart
from battleforge.reports.tactics import exact_plots, shooting_plots
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.effect_text import ability_text, weapon_text

HALF = (4.7, 3.0)  # inches: two such charts fit side by side
WHOLE = (8.0, 3.2)


@lru_cache(maxsize=32)  # scenarios on one catalog get the very same sections
def reference_sections(catalog: Catalog) -> tuple[Section, ...]:
    return _stats(catalog), _damage(catalog), *_weapons(catalog), _hits(catalog)


def _stats(catalog: Catalog) -> Section:
    bounds = exact.stat_bounds(catalog)
    blocks: list[Block] = [
        "From here on nothing is simulated: the figures follow exactly from the catalog. They use "
        "each archetype's own numbers, which a unit of this scenario may override.",
        [chart(exact_plots.stat_bounds, bounds, size=(WHOLE[0], 1.4 + 0.24 * len(bounds)))],
        Table(bounds, fold="The numbers"),
    ]
    return Section("Stat bounds", blocks)


def _damage(catalog: Catalog) -> Section:
    curves, areas = exact.damage_curves(catalog), exact.area_damage(catalog)
    healing = exact.healing(catalog)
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
        blocks.insert(
            1,
            Table(
                pd.DataFrame(abilities, columns=["ability", "label", "what it does"]),
                name="Abilities",
            ),
        )
    if not healing.empty:
        blocks += [
            "A target whose bar stays under the line can be healed faster than that attacker "
            "can hurt it.",
            [
                chart(exact_plots.healing, healing, a, size=tall)
                for a in healing["ability"].unique()
            ],
            Table(healing, fold="The numbers", name="Healing"),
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
        Table(pd.DataFrame(weapons, columns=["weapon", "label", "what it does"]))
    ]
    damage, defeat = shooting.expected_damage(catalog), shooting.chance_to_defeat(catalog)
    if not damage.empty:
        size = (HALF[0], HALF[1] + 0.2 * damage["weapon"].nunique())
        blocks.append(
            "A shot is one step harder past half its range, against cover, and after a move. For "
            "each target, the first chart is the damage of an average shot. The second is how "
            "soon the target falls to one shot a turn, where the odds are best and where worst."
        )
        blocks += [
            [
                chart(shooting_plots.expected_damage, damage, target, size=size),
                chart(shooting_plots.chance_to_defeat, defeat, target, size=size),
            ]
            for target in catalog.archetypes
        ]
    return [Section("Weapons", blocks)]


def _hits(catalog: Catalog) -> Section:
    hits, stuck = exact.hits_to_defeat(catalog), exact.minimum_damage(catalog)
    at_default = hits.loc[hits["stats"] == "default", "at_minimum"]
    side = max(3.15, 1.2 + 0.4 * len(catalog.archetypes))
    size = (side, side - 0.2)
    blocks: list[Block] = [
        f"At default stats and on ground with no defense, {at_default.sum()} of "
        f"{counted(len(at_default), 'pairing')} ({at_default.mean():.0%}) are stuck at the "
        "minimum of 1 damage a hit.",
        [chart(exact_plots.hits_to_defeat, hits, s, size=size) for s in hits["stats"].unique()],
        [chart(exact_plots.minimum_damage, stuck, size=(WHOLE[0], 2.6))],
        Table(hits, fold="The numbers"),
    ]
    return Section("Hits to defeat", blocks)
