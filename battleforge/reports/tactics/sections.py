"""The tactics pages of a report: the map, the units and the exact analysis."""

import pandas as pd

from battleforge.analysis.ladder import Rung, climb
from battleforge.analysis.overview import estimate_text
from battleforge.analysis.results import Results
from battleforge.analysis.tactics import exact, shooting
from battleforge.core.targets import flattened
from battleforge.core.words import counted, listed
from battleforge.files.overlays import differences
from battleforge.files.saving import shared_catalog
from battleforge.reports import outcome_plots
from battleforge.reports.blocks import Block, Section, Table, chart, still
from battleforge.reports.ladder import ladder_section, reward_finding, warnings
from battleforge.reports.reporting import GamePages, game_pages, length_section, outcome_section
from battleforge.reports.tactics import exact_plots, shooting_plots
from battleforge.reports.tactics.findings import findings
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.descriptions import goal_text
from battleforge.tactics.effect_text import ability_text, weapon_text
from battleforge.tactics.picture import scenario_picture
from battleforge.tactics.scenario import Scenario

HALF = (4.7, 3.0)  # inches: two such charts fit side by side
WHOLE = (8.0, 3.2)
MOST_CHANGES_NAMED = 6
ACTIONS_FOR_SEARCH = 40_000
FEWEST_SEARCHED = 20
LEVELS = (
    "Three bots played this design: random takes any legal action, greedy takes what looks best "
    "now, and search plans a whole turn and looks at the replies. A verdict that holds from one "
    "level to the next is more likely to hold for people."
)


@game_pages.register
def _scenario_pages(design: Scenario, results: Results) -> GamePages:
    catalog = design.catalog
    premise = (
        f"{goal_text(design)}, within {counted(design.max_rounds, 'round')}. "
        f"The numbers come from the {catalog.id} catalog{_catalog_changes(catalog)}."
    )
    ladder = climb(design, _rungs(results), results.seed)
    sections = [outcome_section(results), ladder_section(ladder, LEVELS)]
    sections += [length_section(results), _units(design, results)]
    sections += [_stats(catalog), _damage(catalog), *_weapons(catalog), _hits(catalog)]
    method = "first_mover_share is the share of decided matches won by the team that began."
    picture = still(scenario_picture(design), "The map")
    sentences = [*findings(results), reward_finding(ladder), *warnings(ladder)]
    return GamePages(picture, premise, sentences, sections, method)


def _rungs(results: Results) -> list[Rung]:
    """`search` plays as many matches as take a few times as long as the main run."""
    n = len(results.matches)
    affordable = min(n / 25, ACTIONS_FOR_SEARCH / results.matches["actions"].mean())
    searched = min(n, max(FEWEST_SEARCHED, 20 * round(affordable / 20)))
    quick = min(n, 10 * searched)
    return [Rung("random", quick), Rung("greedy", quick), Rung("search", searched)]


def _catalog_changes(catalog: Catalog) -> str:
    shared = shared_catalog(catalog)
    if shared is None or shared == catalog:
        return ""
    overlay = differences(shared.to_data(), catalog.to_data(), catalog.to_data(defaults=False))
    changes = [f"{path} = {value}" for path, value in flattened(overlay).items()]
    return f", with {listed(changes) if 0 < len(changes) <= MOST_CHANGES_NAMED else 'changes'}"


def _units(scenario: Scenario, results: Results) -> Section:
    summary, units = results.unit_summary(), scenario.start().units
    roster = pd.DataFrame(
        {
            "unit": unit.id,
            "team": unit.team,
            "archetype": unit.archetype,
            "health": unit.max_health,
            "attack": unit.attack,
            "defense": unit.defense,
            "speed": unit.speed,
            "abilities": ", ".join(map(scenario.catalog.ability_label, unit.abilities)),
        }
        for unit in units
    )
    if any(unit.weapons for unit in units):
        roster["weapons"] = [
            ", ".join(map(scenario.catalog.weapon_label, u.weapons)) for u in units
        ]
    record = {unit.id: {"unit": f"{unit.id} {unit.archetype}"} for unit in units}
    for row in summary.reset_index().to_dict("records"):
        text = estimate_text(row["metric"], row["value"], row["low"], row["high"])
        record[row["unit"]][row["metric"].replace("_", " ")] = text
    size = (HALF[0], 0.9 + 0.26 * len(units))
    blocks: list[Block] = [
        Table(roster),
        "What each unit does in an average match, with 95% intervals. Damage counts only the "
        "health that was really taken away.",
        [chart(outcome_plots.units, summary, m, size=size) for m in ("damage_dealt", "survived")],
        Table(pd.DataFrame(record.values())),
    ]
    return Section("Units", blocks)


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
            1, Table(pd.DataFrame(abilities, columns=["ability", "label", "what it does"]))
        )
    if not healing.empty:
        blocks += [
            "A target whose bar stays under the line can be healed faster than that attacker "
            "can hurt it.",
            [
                chart(exact_plots.healing, healing, a, size=tall)
                for a in healing["ability"].unique()
            ],
            Table(healing, fold="The numbers"),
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
