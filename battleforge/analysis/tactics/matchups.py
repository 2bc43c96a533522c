"""Every team of a given size against every other, and which are worth picking."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, cycle, islice
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from battleforge.analysis.arguments import one_or_many, require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.study_table import Figure, StudyTable, readable
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import long_job
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.equilibrium import NEGLIGIBLE, best_mix
from battleforge.analysis.statistics.intervals import RISK, Array
from battleforge.analysis.studies import contests
from battleforge.analysis.tactics.lineups import default_army, lined_up
from battleforge.core.arguments import whole_number
from battleforge.core.dice import MASK_64
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, require_valid
from battleforge.core.text.words import counted, listed, shown, suggestion
from battleforge.tactics.model.limits import MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Scenario

Composition = tuple[str, ...]
REDRAWS = 200
ALWAYS, VIABLE, NEVER = "always taken", "viable", "never taken"


class Matchups(StudyTable):
    """Each row's score against each column, best row first.

    `archetypes` has the verdicts, `mix` the teams worth picking, and `pairs` the intervals.
    """

    _metadata: ClassVar[list[str]] = ["archetypes", "mix", "pairs"]
    archetypes: pd.DataFrame
    mix: pd.DataFrame
    pairs: pd.DataFrame

    def _shown(self) -> list[str | pd.DataFrame]:
        return [
            self.attrs["caption"],
            readable(self.archetypes),
            "A player who knew the odds would pick these teams, this often:",
            readable(self.mix),
            *self.attrs["notes"],
        ]


def matchups(
    maps: Scenario | Sequence[Scenario],
    size: int = 3,
    n: int = 200,
    seed: int = 0,
    bots: Bot = DEFAULT_BOT,
    *,
    archetypes: Sequence[str] | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Matchups:
    """Play every team of `size` archetypes against every other, on a scenario's map or on several.

    Each pair plays `n` matches on each map, evenly split by side and by starter. The table is the
    matrix of scores, where an undecided match counts a half. Its `.archetypes` says which are
    "always taken", "viable" or "never taken" by a player who knows these odds.
    """
    scenarios = one_or_many(maps)
    for scenario in scenarios:
        require("matchups", scenario, Scenario, '[bf.load("clearing"), bf.load("ford")], size=3')
        require_valid(scenario)
    if isinstance(bots, Mapping):
        raise UsageError("bots: matchups takes one bot, since the teams change sides.")
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    names = _names(scenarios, archetypes)
    size = whole_number("size", size, 1, MAX_TEAM_SIZE)
    count, per_side = math.comb(len(names) + size - 1, size), contests.matches_per_side(n)
    study = f"With {counted(count, 'team')}, this study"
    # Teams of this size may take far longer than those that the maps have.
    mixed = tuple(islice(cycle(names), size))
    trials = [lined_up(each, [default_army(each, mixed)] * 2).design or each for each in scenarios]
    runner.require_sensible(study, trials, count * (count - 1) * len(scenarios), per_side)
    teams = list(combinations_with_replacement(names, size))
    with long_job("Matchups" if progress else ""):
        by_first = _tallies(scenarios, teams, runner, per_side)
    tallies, labels = by_first.sum(axis=2), [*map(_label, teams)]
    matrix = pd.DataFrame(
        contests.scores_of(tallies), pd.Index(labels, name="team"), pd.Index(labels, name="against")
    )
    order = matrix.mean(axis=1).sort_values(ascending=False, kind="stable").index
    method = (
        f"{contests.matches_text(per_side, len(scenarios))}, {runner.seed_and_bots(scenarios[0])}"
    )
    caption = f"{listed(each.title for each in scenarios)}: {count:,} teams of {size}. {method}"
    judged = verdicts(names, teams, tallies, runner)
    table = Matchups.of(
        matrix.loc[order, order.rename("against")],
        caption,
        dict.fromkeys(labels, contests.SHARE),
        notes=[
            _close_calls(judged),
            _goal_note(scenarios),
            contests.behaviour_note(scenarios),
            contests.starter_note(by_first, scenarios),
        ],
        method=method,
    )
    mix = best_mix(matrix.to_numpy())
    picks = pd.DataFrame({"share": mix}, matrix.index)[mix > 0]
    table.mix = StudyTable.of(
        picks.sort_values("share", ascending=False), caption, {"share": contests.SHARE}
    )
    table.archetypes = StudyTable.of(
        judged,
        caption,
        {"taken": contests.SHARE, "copies": Figure("copies"), "steadiness": contests.SHARE},
    )
    pairs = contests.pair_rows(labels, by_first, "team", scenarios)
    table.pairs = StudyTable.of(pairs, caption, contests.PAIR_FIGURES, ["team", "against"])
    return table


def _names(scenarios: Sequence[Any], given: Sequence[str] | None) -> list[str]:
    known = [
        name
        for name in scenarios[0].catalog.archetypes
        if all(name in each.catalog.archetypes for each in scenarios)
    ]
    if isinstance(given, str) or not isinstance(given, Sequence | None):
        raise UsageError(f'archetypes: list them, as in ["scout", "striker"], not {shown(given)}.')
    for name in given or ():
        if name not in known:
            raise UsageError(
                f"archetypes: {shown(name)} is not in every catalog. {suggestion(name, known)}"
            )
    names = [name for name in known if given is None or name in given]
    if len(names) < 2:
        raise UsageError("matchups needs two or more archetypes that all the maps' catalogs have.")
    return names


def _label(team: Composition) -> str:
    return " + ".join(f"{n} {name}" if n > 1 else name for name, n in Counter(team).items())


def _battle(scenario: Scenario, teams: Sequence[Composition]) -> Any:
    _, design, problem = lined_up(scenario, [default_army(scenario, team) for team in teams])
    if design is None:
        raise UsageError(
            f"matchups: {' against '.join(map(_label, teams))} cannot be played on "
            f"{scenario.title}. {problem} Or leave an archetype out, with archetypes=."
        )
    return design


def _goal_note(scenarios: Sequence[Scenario]) -> str:
    note = "Where a goal names a unit, the one that stands in its place has that part."
    return note * any(goal.unit_ids for each in scenarios for _, goal in each.goals())


def _tallies(
    scenarios: Sequence[Any], teams: list[Composition], runner: StudyRunner, n: int
) -> Array:
    tallies = np.zeros((len(teams), len(teams), 2, 3))
    pairs = list(combinations(range(len(teams)), 2))
    rounds = [(scenario, side) for scenario in scenarios for side in (0, 1)]
    for scenario in scenarios:  # before any match is played
        for team in (each for each in teams if len({*each}) == 1):
            _battle(scenario, [team, team])
    for number, (scenario, side) in enumerate(rounds):
        designs = [
            _battle(scenario, [teams[at] for at in pair][:: -1 if side else 1])
            for pair in runner.tracked(pairs, "Preparing", "pairs")
        ]
        # Seeds of their own, so that the matches that are added up share no luck.
        own = replace(runner.afresh(), seed=(runner.seed + number) & MASK_64)
        samples = own.play(designs, n, f"Matchups, part {number + 1} of {len(rounds)}")
        for pair, sample in zip(pairs, samples, strict=True):
            tallies[pair] += contests.tally_of(sample.matches, side)
    return tallies


def verdicts(
    names: list[str], teams: list[Composition], tallies: Array, runner: StudyRunner
) -> pd.DataFrame:
    """A verdict other than viable must survive the sample's luck, for all archetypes at once."""
    copies = np.array([[team.count(name) for name in names] for team in teams])
    mix, rng = best_mix(contests.scores_of(tallies)), np.random.default_rng(runner.seed)
    redraws = runner.tracked(range(REDRAWS), "Allowing for luck", "redraws")
    mixes = np.array([best_mix(contests.redrawn_scores(tallies, rng)) for _ in redraws])
    redrawn = mixes @ (copies > 0)
    rows = []
    for taken, others, held in zip(mix @ (copies > 0), redrawn.T, mix @ copies, strict=True):
        verdict = _by_share(taken)
        steadiness = float(np.mean([_by_share(each) == verdict for each in others]))
        is_firm = steadiness >= 1 - RISK / len(names)
        rows.append((min(1, taken), held, steadiness, verdict if is_firm else VIABLE))
    columns = ["taken", "copies", "steadiness", "verdict"]
    return pd.DataFrame(rows, pd.Index(names, name="archetype"), columns)


def _by_share(taken: float) -> str:
    return ALWAYS if taken > 1 - NEGLIGIBLE else NEVER if taken < NEGLIGIBLE else VIABLE


def _close_calls(judged: pd.DataFrame) -> str:
    close = judged.index[judged["taken"].map(_by_share) != judged["verdict"]]
    words = f"Too close to call, and so left as viable: {listed(close)}. A larger n may tell."
    return "" if close.empty else words
