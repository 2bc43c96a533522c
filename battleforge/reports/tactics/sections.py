"""The tactics pages of a report."""

from functools import partial
from typing import Any

import pandas as pd

from battleforge.analysis.findings.findings import Question
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import estimate_text, number_text
from battleforge.analysis.running.waiting import meanwhile
from battleforge.analysis.tactics import sides, substitutions, worth
from battleforge.analysis.tactics.exact import checks
from battleforge.analysis.tactics.exact.damage import stats_in_use
from battleforge.analysis.tactics.lineups import is_mirror
from battleforge.analysis.tactics.questions import own_questions
from battleforge.core.protocols import level_player
from battleforge.core.text.words import counted, listed
from battleforge.reports.page.blocks import (
    Block,
    Section,
    TableBlock,
    chart,
    study_table,
)
from battleforge.reports.page.context import GamePages, ReportContext, begin_pages, game_pages
from battleforge.reports.page.sections import length_section, outcome_section, steps_section
from battleforge.reports.plots import outcome_plots
from battleforge.reports.tactics import balance_plots
from battleforge.reports.tactics.goal_sections import (
    falls_section,
    frailest_text,
    heat_map,
    level_facts,
    reasons_section,
)
from battleforge.reports.tactics.own_rule_sections import telling_stats, value_text
from battleforge.reports.tactics.provenance import catalog_text
from battleforge.reports.tactics.reference import HALF, reference_sections
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.picture import match_picture
from battleforge.tactics.rules.goal_text import goal_text
from battleforge.tactics.rules.units import deployment
from battleforge.tactics.text.names import called
from battleforge.tactics.text.story import eventful_log

SIDES_SECONDS, SIDES_SHARE = 5, 1 / 5
WORTH_SECONDS, WORTH_SHARE = 10, 1 / 10
MATCHUPS_SECONDS, MATCHUPS_SHARE = 5, 1 / 12  # the share is for each pair
MIRROR = (
    "Both teams have the same archetypes, and a mirror match hides one that is overpowered. To "
    "find that, play mixed teams against each other with bf.studies.matchups."
)

Part = tuple[list[Section], list[Question]]


@begin_pages.register
def _begin(design: Scenario, context: ReportContext) -> None:
    reference_sections(_sharing(design, context))
    if len(context.all_designs) == 1:  # only the last few are remembered
        study = substitutions.substitutions_of(design)
        meanwhile(partial(worth.removals, design))
        meanwhile(lambda: _matchup_matches(study, context) and study.designs)


def _sharing(design: Scenario, context: ReportContext) -> tuple[Scenario, ...]:
    scenarios = (each for each in context.all_designs if isinstance(each, Scenario))
    return tuple(each for each in scenarios if each.catalog == design.catalog)


@game_pages.register
def _scenario_pages(design: Scenario, context: ReportContext) -> GamePages:
    catalog, results, sample = design.catalog, context.results, context.sample
    player, has_goals = level_player(design), any(design.goals())
    sharing = _sharing(design, context)
    # These come before the studies, so that their charts are drawn while those play.
    opening = [
        outcome_section(results),
        *([reasons_section(results)] if has_goals else []),
        *([falls_section(design, results, player)] if player else []),
    ]
    closing = [length_section(results, tells_endings=not has_goals), _units(design, results)]
    matchups, verdict = _matchups(design, context)
    parts = (
        matchups,
        _sides(design, context),
        _worth(design, context),
        steps_section(context),
    )
    facts = (
        level_facts(design, results, player)
        if player
        else [MIRROR] * (is_mirror(design) and not verdict)
    )
    length = (
        f"A match lasts {number_text('rounds', sample.estimate('rounds').value)} rounds on average."
    )
    checked = checks.checks(sharing[0])
    failing = [f"{checks.tally(checked)}: see “Checks”, below."] * any(
        checked["verdict"] != "passes"
    )
    return GamePages(
        premise=f"{_premise(design)} {catalog_text(catalog)}",
        questions=sorted(
            (question for _, asked in parts for question in asked),
            key=lambda question: question.topic == substitutions.OUTCLASSED,
        ),
        own_questions=own_questions,
        otherwise=frailest_text(design, results, player)
        if player
        else {"lead": _even_text(sample), **verdict},
        facts=[*failing, *facts, length],
        sections=[
            *opening,
            *(section for sections, _ in parts for section in sections),
            *closing,
            _heat_maps(design, results),
        ],
        reference=reference_sections(sharing),
        draw=match_picture,
        tell=eventful_log,
        method="The win share of whoever begins counts only decided matches. " * design.has_starter
        + "In a score, an undecided match counts a half.",
    )


def _premise(scenario: Scenario) -> str:
    text = goal_text(scenario, called(scenario).__getitem__)
    rounds, kinds = counted(scenario.max_rounds, "round"), {g.kind for _, g in scenario.goals()}
    if "survive" in kinds:  # the limit is never reached
        text += "."
    else:
        text += f". The limit is {rounds}." if kinds else f", within {rounds}."
    if level_player(scenario):
        return f"{text} Team {scenario.fixed_teams[0]} is the game's own enemy."
    return text + " Both teams play by their behaviour." * bool(scenario.fixed_teams)


def _even_text(sample: Sample) -> str:
    if sample.outcomes["undecided"].all():
        return "No match was decided."
    shares = (
        f"{team} wins {number_text('win_share', sample.estimate(f'win_share.{team}').value)}"
        for team in sample.design.team_ids
    )
    return f"Neither team is clearly favoured: {listed(shares)}."


def _matchups(scenario: Scenario, context: ReportContext) -> tuple[Part, dict[str, str]]:
    """With what to say if no archetype is found to be overpowered."""
    study, title, runner = substitutions.substitutions_of(scenario), "Matchups", context.runner
    if not study.pairs or not runner.is_one_bot(scenario):
        return ([], []), {}
    if not (n := _matchup_matches(study, context)):
        return ([Section(title)], []), {}
    if not study.designs:
        return ([], []), {}
    table, kept = substitutions.substitution_table(study, runner, n), study.kept
    unplayed = len(scenario.catalog.archetypes) - len(study.names)
    size = balance_plots.substitutions_size(len(study.names))
    blocks: list[Block] = [
        f"Two teams of {study.places} were alike but for the archetype in one place, and took "
        "turns at each side. If the two archetypes are worth the same, each team scores 50%. One "
        f"that clearly scores over {substitutions.LOPSIDED:.0%} against every other is "
        "overpowered. The units have their archetype's own numbers, and all that it may carry. "
        "A scenario can be even all the same, so check it again after you change an archetype."
        + f" As the goals name {listed(kept)}, the teams also had those as they are." * bool(kept)
        + f" This leaves out {counted(unplayed, 'archetype')} of the catalog." * bool(unplayed)
        + " To play whole teams against each other, use bf.studies.matchups.",
        [chart(balance_plots.substitutions, table, size=size)],
        study_table(table, "The numbers"),
    ]
    part = [Section(title, blocks)], [*substitutions.substitution_questions(study, n)]
    return part, {substitutions.OVERPOWERED: substitutions.strongest_text(table)}


def _matchup_matches(study: substitutions.Substitutions, context: ReportContext) -> int:
    return context.matches_for(len(study.pairs), MATCHUPS_SECONDS, MATCHUPS_SHARE)


def _sides(scenario: Scenario, context: ReportContext) -> Part:
    title = "The map, or the units?"
    if scenario.fixed_teams or not context.runner.is_one_bot(scenario):
        return [], []
    if not (n := context.matches_for(3, SIDES_SECONDS, SIDES_SHARE)):
        return [Section(title)], []
    table = sides.side_table(scenario, context.runner, n, context.sample)
    blocks: list[Block] = [
        f"Each row is the score of whoever stands where team {scenario.team_ids[0]} starts. With "
        "the same units on both sides, a fair map gives 50%. If the lead goes with the units when "
        "they are swapped, it comes from them."
        + " Each side keeps its goals." * any(scenario.goals())
        + " Here the teams take turns to begin, though the scenario fixes who does."
        * (scenario.first is not None and scenario.has_starter),
        [chart(balance_plots.sides, table, size=(9, 3.4))],
        study_table(table, "The numbers"),
    ]
    return [Section(title, blocks)], sides.side_questions(scenario, n)


def _worth(scenario: Scenario, context: ReportContext) -> Part:
    things = f"abilities{', spare weapons' * bool(scenario.catalog.combat)} and units"
    title = f"Worth of {things}"
    if not (n := context.matches_for(len(worth.removals(scenario)), WORTH_SECONDS, WORTH_SHARE)):
        return [Section(title)], []
    table = worth.worth_table(scenario, context.runner, n)
    blocks: list[Block] = [
        f"Each team was denied each of its {things} in turn. What its win share lost is "
        "that thing's worth. A bar to the left means that the bot did better without it. "
        + " ".join(table.attrs["notes"]),
        [chart(balance_plots.worth, table, size=balance_plots.worth_size(len(table)))],
        study_table(table, "The numbers", hide=("name",)),
    ]
    return [Section(title, blocks)], worth.worth_questions(scenario, context.runner, n)


def _heat_maps(scenario: Scenario, results: Results) -> Section:
    engine: Any = results._engine
    maps = {
        f"Where team {team} stands": amounts
        for team, amounts in zip(scenario.teams, engine.traffic("stand"), strict=True)
    }
    maps["Where damage is taken"] = engine.traffic("fight").sum(axis=0)
    if level_player(scenario):  # the player's falls have a section of their own
        (enemy,) = scenario.fixed_teams
        maps[f"Where team {enemy} falls"] = engine.traffic("fall")[scenario.team_ids.index(enemy)]
    else:
        maps["Where units fall"] = engine.traffic("fall").sum(axis=0)
    pictures = [heat_map(scenario, amounts, title) for title, amounts in maps.items()]
    words = (
        "The lighter a tile, the more happens there; its number is its share of the total, in "
        "percent. A unit stands where it ends its turn. Dark ground plays little or no part."
    )
    return Section("Heat maps", [words, pictures])


def _roster(scenario: Scenario) -> list[Block]:
    catalog, units = scenario.catalog, deployment(scenario)
    own = telling_stats(catalog, "unit", [unit.stats for unit in units])
    roster = pd.DataFrame(
        {
            "unit": unit.id,
            "team": unit.team,
            "archetype": unit.archetype,
            "weapons": ", ".join(map(catalog.weapon_label, unit.weapons)) or "none",
            "abilities": ", ".join(map(catalog.ability_label, unit.abilities)) or "none",
            **{stat: getattr(unit, stat) for stat in STATS if stat in stats_in_use(catalog)},
            **{stat + " " * (stat == "unit"): value_text(unit.stats[stat]) for stat in own},
        }
        for unit in units
    )
    if any(unit.health < unit.max_health for unit in units):
        roster["health"] = [f"{unit.health} of {unit.max_health}" for unit in units]
    if catalog.combat and not any(unit.abilities for unit in units):
        roster = roster.drop(columns="abilities")
    words = "The units on the map, with what each carries."
    if not any(unit.weapons for unit in units):
        words += " No unit has a weapon, so all fight bare-handed." * bool(catalog.weapons)
        roster = roster.drop(columns="weapons")
    return [words, TableBlock(roster, name="Roster")]


def _units(scenario: Scenario, results: Results) -> Section:
    summary, units = results.unit_summary(), deployment(scenario)
    record = {
        unit.id: {"unit": outcome_plots.unit_label(unit.id, unit.archetype)} for unit in units
    }
    for row in summary.reset_index().to_dict("records"):
        text = estimate_text(row["metric"], row["value"], row["low"], row["high"])
        record[row["unit"]][row["metric"].replace("_", " ")] = text
    size = (HALF[0], 0.9 + 0.26 * len(units))
    blocks: list[Block] = [
        *_roster(scenario),
        "What each unit does in an average match, with 95% intervals. Damage counts only the "
        "health that was really taken away. An archetype that both teams have cancels out here, "
        "however strong it is: judging that takes matchups.",
        [chart(outcome_plots.units, summary, m, size=size) for m in ("damage_dealt", "survived")],
        TableBlock(pd.DataFrame(record.values()), data=summary),
    ]
    return Section("Units", blocks)
