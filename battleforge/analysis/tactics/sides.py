"""Whether a team's lead comes from its side of the map or from its units."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.arguments import require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.findings.findings import Question, leader
from battleforge.analysis.parameters.variants import Variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import DEFAULT_MATCHES
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import SMALLEST_EDGE, beyond, holm
from battleforge.analysis.statistics.intervals import RISK, Estimate, score, wilson
from battleforge.analysis.tactics.lineups import army_of, lined_up, units_in_formulas
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, main_team, require_valid
from battleforge.core.text.words import listed
from battleforge.tactics.model.scenario import Scenario

SCORE = "win_share"


class Setups(NamedTuple):
    designed: Variant
    swapped: Variant
    both_first: Variant  # both sides have the first team's units
    both_second: Variant


def sides(
    scenario: Scenario,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> StudyTable:
    """Is it the map or the units? Play with the units swapped, and with the same on both sides.

    A row has the score of the first team's side as `value`, `low` and `high`, where an undecided
    match counts a half, and that score `if_first` and `if_second`. With the same units on both
    sides, a fair map gives 50%. The teams take turns to begin, even if the scenario fixes who does.
    Goals and behaviours stay with their side. In a level, the score is that of the player's.
    """
    require("sides", scenario, Scenario, 'bf.load("ford")')
    require_valid(scenario)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    if not runner.is_one_bot(scenario):
        raise UsageError(
            "bots: sides takes one bot, or the better one's lead would seem the map's."
        )
    playable = [*{each.design: None for each in setups(scenario) if each.design is not None}]
    runner.require_sensible("This study of sides", playable, len(playable), n)
    return side_table(scenario, runner, n)


@lru_cache(maxsize=2)  # a report asks several times
def setups(scenario: Scenario) -> Setups:
    one, other = (army_of(scenario, team) for team in scenario.teams)
    designed = Variant({}, scenario.tweak({"first": None}))
    if named := units_in_formulas(scenario):
        problem = f"A formula names {listed(named)} by id. Use a stat, which can change sides."
        return Setups(designed, *[Variant({}, None, problem)] * 3)
    if sorted(map(repr, one)) == sorted(map(repr, other)):
        return Setups(designed, designed, designed, designed)
    pairs = (other, one), (one, one), (other, other)
    return Setups(designed, *(lined_up(scenario, pair) for pair in pairs))


def side_table(
    scenario: Scenario, runner: StudyRunner, n: int, own: Sample | None = None
) -> StudyTable:
    """`own` is the scenario's own run, if the table is to be shown beside it."""
    one, every = main_team(scenario), setups(scenario)
    (other,) = (team for team in scenario.teams if team != one)
    starters = {"if_first": one, "if_second": other} if scenario.has_starter else {}
    labels = ["as designed", "units swapped"]
    labels += [f"both with the units of {team}" for team in scenario.teams]
    playable = [each.design for each in every if each.design is not None]
    samples = dict(zip(playable, runner.play(playable, n, "Swapping sides"), strict=True))
    rows = []
    for label, setup in zip(labels, every, strict=True):
        sample = samples.get(setup.design)
        parts = {} if sample is None else sample.by_first()
        points = {team: part.points(one) for team, part in parts.items()}
        value = Estimate() if sample is None else score(sample.points(one))
        if own and parts and scenario.first is not None and setup.design == every.designed.design:
            # The design's own run already has the figure for the team that it lets begin.
            points[scenario.first] = own.points(one)
            value = _mean_score(points[one], points[other], RISK)
        row: dict[str, Any] = {"setup": label} | cells("value", value)
        for name, first in starters.items():
            row |= cells(name, score(points[first]) if first in points else Estimate())
        rows.append(row | {"problem": setup.problem})
    asked = side_questions(scenario, n)
    claims = [question.claim(runner) for question in asked]
    held = zip(asked, claims, holm(claims), strict=True)
    notes = [each.words(claim.evidence(RISK)) for each, claim, holds in held if holds]
    if fixed := scenario.fixed_teams:
        notes = [
            f"The side of {listed(fixed)} plays by its behaviour, whichever units it has, so 50% "
            "is no mark of a fair map."
        ]
    method = runner.method(min(samples.values(), key=len), "for each")
    return StudyTable.of(
        rows,
        f"{scenario.title}: the score of the side of {one}, where an undecided match counts a "
        f"half. {method}",
        dict.fromkeys(("value", *starters), Figure(SCORE)),
        ["setup"],
        notes or ["Neither the map nor the units clearly favour a team."] * bool(asked),
        method=method,
        teams=(one, other),
    )


def _mean_score(one: pd.Series, other: pd.Series, risk: float) -> Estimate:
    """Setups on the same seeds share luck, so only the seeds of the shorter run count, and once."""
    seeds = min(len(one), len(other))
    return wilson(seeds * float(one.mean() + other.mean()) / 2, seeds, risk)


def side_questions(scenario: Scenario, n: int) -> list[Question]:
    """None where a behaviour plays, since the sides are then not meant to be equal."""
    if scenario.fixed_teams:
        return []
    teams, every = scenario.team_ids, setups(scenario)
    cause = "The map and its goals favour" if any(scenario.goals()) else "The map favours"

    def by_map(samples: Sequence[Sample], risk: float) -> Estimate:
        first, second = samples[0], samples[-1]
        return _mean_score(first.points(teams[0]), second.points(teams[0]), risk)

    def by_units(samples: Sequence[Sample], risk: float) -> Estimate:
        designed, swapped = samples
        return _mean_score(designed.points(teams[0]), swapped.points(teams[1]), risk)

    def map_words(found: Estimate) -> str:
        team, figure = leader(teams, found)
        return (
            f"{cause} the side of {team}: with the same units on both sides, that side "
            f"scores {figure}."
        )

    def unit_words(found: Estimate) -> str:
        team, figure = leader(teams, found)
        return f"The units of {team} are the stronger: played from both sides, they score {figure}."

    regions, asked = beyond(0.5, SMALLEST_EDGE), []
    if mirrors := [each.design for each in every[2:] if each.design is not None]:
        asked.append(Question("map", mirrors, n, by_map, regions, map_words, is_sided=True))
    if every.swapped.design not in (None, every.designed.design):
        both = [every.designed.design, every.swapped.design]
        asked.append(Question("units", both, n, by_units, regions, unit_words, is_sided=True))
    return asked
