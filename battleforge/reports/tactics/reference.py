"""The pages of a report that follow exactly from a catalog."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import pandas as pd

from battleforge.analysis.tactics.exact import checks, damage, duels, own_damage, shooting
from battleforge.analysis.tactics.exact.fights import ROUNDS
from battleforge.analysis.tactics.exact.pairs import with_words_of
from battleforge.analysis.tactics.parameters import TacticsParameters
from battleforge.core.text.words import counted, listed
from battleforge.reports.page.blocks import Block, Chart, Section, TableBlock, chart
from battleforge.reports.tactics import duel_plots, exact_plots, shooting_plots
from battleforge.reports.tactics.battlefield_sections import battlefield_sections
from battleforge.reports.tactics.own_rule_sections import (
    checks_sections,
    rules_sections,
    stats_section,
)
from battleforge.reports.tactics.shaded_grids import alike_terrains
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.own_rules import STAT_KINDS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.text.effect_text import ability_text, scripts_code, weapon_text

HALF = (4.7, 3.0)  # inches: two such charts fit side by side
WHOLE = (8.0, 3.2)
MOST_CHARTED = 16  # archetypes, in the charts of damage under `[combat]`
MOST_UNFOLDED = 10  # archetypes that are beaten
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
    # A formula may name what is left out.
    return with_words_of(scenarios[0], Catalog.from_data(data | {"checks": []}, catalog.id))


@lru_cache(maxsize=32)  # scenarios on one catalog get the very same sections
def reference_sections(users: tuple[Scenario, ...]) -> tuple[Section, ...]:
    whole = users[0].catalog
    fielded = fielded_part(whole, users)
    return (
        *battlefield_sections(users),
        *rules_sections(whole),
        *checks_sections(checks.checks(users[0])),
        _stats(fielded, _left_out(whole, fielded)),
        _duels(fielded),
        _damage(fielded),
        *_weapons(fielded),
        _own_hits(fielded) if fielded.combat else _hits(fielded),
    )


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
    opening = (
        "From here on no bot plays: the figures follow from the catalog. They use each "
        "archetype's own numbers, which a unit of this scenario may override." + left_out
    )
    if catalog.combat or any(map(catalog.declared, STAT_KINDS)):
        return stats_section(catalog, opening)
    blocks: list[Block] = [
        opening,
        [chart(exact_plots.stat_bounds, bounds, size=(WHOLE[0], 1.4 + 0.24 * len(bounds)))],
        TableBlock(bounds, fold="The numbers"),
    ]
    return Section("Stat bounds", blocks)


def _duels(catalog: Catalog) -> Section:
    table, size = duels.duels(catalog), duel_plots.duels_size(len(catalog.archetypes))
    beaten = table.beaten.query("beaten_by != ''")
    fold = "Who beats whom" * (len(beaten) > MOST_UNFOLDED)
    blocks: list[Block] = [
        "Two units start at full health on the same terrain, and take turns to attack until one "
        f"falls, for up to {ROUNDS} rounds. Each attacks with its best weapon, from the distance "
        "that suits it. The strongest archetypes come first."
        + " Some fights have too many outcomes to count, so their chances come from a sample."
        * (not table["is_exact"].all()),
        [
            chart(duel_plots.duels, table, terrain, size=size)
            for terrain, *_ in duel_plots.sharing_a_map(table)
        ],
        duels.beaten_text(beaten),
        *[TableBlock(beaten.reset_index(), fold, name="Beaten archetypes")] * (not beaten.empty),
        TableBlock(duels.duels_text(table), "Every duel, with the odds of one exchange", table),
    ]
    return Section("Duels", blocks)


def _curves(catalog: Catalog) -> tuple[list[Block], list[Chart]]:
    """What opens the section on damage, and the small charts that follow."""
    words = (
        "A hit does its power less the target's defense and terrain, and never less than 1. Where "
        "a curve is flat, more defense makes no difference."
        + _poison_note(catalog)
        + " A script counts by its mean." * damage.has_own_damage(catalog)
    )
    curves = damage.damage_curves(catalog)
    sources = curves["source"].unique()
    overview = chart(exact_plots.damage_curves, curves, size=_with_legend(len(sources)))
    return [words, [overview]], [
        chart(exact_plots.damage_curves, curves, each, size=HALF) for each in sources
    ]


def _own_curves(catalog: Catalog) -> tuple[list[Block], list[Chart]]:
    words = (
        "An average attack is all its strikes, misses included, as if nobody struck back or fell. "
        "Unless a chart says otherwise, it is made in round 1, at full health, and not from "
        "beside the target if the weapon reaches farther."
    )
    if len(catalog.archetypes) > MOST_CHARTED:
        advice = "With so many archetypes, chart a few with bf.exact.expected_damage."
        return [f"{words} {advice}"], []
    blocks: list[Block] = [words]
    if own_damage.curve_stats(catalog):
        curves = damage.damage_curves(catalog)
        size = _with_legend(curves["source"].nunique())
        blocks.append([chart(exact_plots.damage_curves, curves, size=size)])
    table = shooting.expected_damage(catalog)
    table = table[~table["moved"].astype(bool)]
    parts = (table[table["terrain"].isin(e)] for e in alike_terrains(table, ["expected_damage"]))
    return blocks, [
        chart(shooting_plots.expected_damage, each, size=shooting_plots.damage_grid_size(each))
        for each in parts
    ]


def _with_legend(lines: int) -> tuple[float, float]:
    return WHOLE[0], max(WHOLE[1], 1 + 0.3 * lines)


def _damage(catalog: Catalog) -> Section:
    areas, healing = damage.area_damage(catalog), damage.healing(catalog)
    opening, small = _own_curves(catalog) if catalog.combat else _curves(catalog)
    by_targets = (
        chart(exact_plots.area_damage, areas, ability, size=HALF)
        for ability in areas.loc[areas["targets"] > 1, "ability"].unique()
    )
    blocks: list[Block] = [*opening, [*small, *by_targets]]
    if catalog.abilities:
        abilities = [
            (n, catalog.ability_label(n), ability_text(a), scripts_code(a))
            for n, a in catalog.abilities.items()
        ]
        blocks.insert(1, TableBlock(_kit_table("ability", abilities), name="Abilities"))
    if not healing.empty:
        blocks += [
            "A target whose bar stays under the line can be healed faster than that attacker "
            "can hurt it.",
            [
                chart(
                    exact_plots.healing, healing, a, size=_with_legend(len(catalog.archetypes) + 1)
                )
                for a in healing["ability"].unique()
            ],
            TableBlock(_rounded(healing), "The numbers", healing, "Healing"),
        ]
    return Section("Damage" if catalog.combat and healing.empty else "Damage and healing", blocks)


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    return table.round(2).astype(object).fillna("")


def _kit_table(noun: str, rows: list[tuple[str, str, str, str]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[noun, "label", "what it does", "script"])
    return table if table["script"].any() else table.drop(columns="script")


def _poison_note(catalog: Catalog) -> str:
    has_poison = any(effect.type == "poison" for effect in catalog.effects_in_use())
    return " Poison is counted in full, over all its turns." * has_poison


def _weapons(catalog: Catalog) -> list[Section]:
    if not (catalog.rules.skirmish and catalog.weapons):
        return []
    weapons = [
        (n, catalog.weapon_label(n), weapon_text(w), scripts_code(w))
        for n, w in catalog.weapons.items()
    ]
    blocks: list[Block] = [TableBlock(_kit_table("weapon", weapons))]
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


def _own_hits(catalog: Catalog) -> Section:
    hits, stuck = damage.hits_to_defeat(catalog), damage.minimum_damage(catalog)
    side = max(HALF[0], 1.4 + 0.3 * len(catalog.archetypes))
    usual = hits[hits["stats"] == "default"]
    levels = [
        level
        for level, rows in hits.groupby("stats", sort=False)
        if level == "default" or [*rows["hits"].fillna(0)] != [*usual["hits"].fillna(0)]
    ]
    weak = usual["at_minimum"].sum()
    size = side, 1.6 + 0.3 * len(catalog.archetypes)
    blocks: list[Block] = [
        f"How many attacks it takes, on {catalog.passable[0]}, if the target never strikes back "
        "and no trigger runs."
        + f" In {weak} of the {len(usual)} pairings, an average attack does 1 damage or less."
        * bool(weak),
        [chart(exact_plots.hits_to_defeat, hits, level, size=size) for level in levels],
    ]
    stuck = stuck[stuck["stats"].isin(levels)]
    if stuck["stuck"].nunique() > 1:
        blocks.append([chart(exact_plots.minimum_damage, stuck, size=(WHOLE[0], 2.6))])
    rows = _rounded(hits).rename(columns={"hits": "attacks", "at_minimum": "1 or less"})
    return Section("Attacks to defeat", [*blocks, TableBlock(rows, "The numbers", hits)])
