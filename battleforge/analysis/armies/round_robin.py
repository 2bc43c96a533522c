"""Every army list against every other."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from battleforge.analysis.armies.fights import Fight, checked_maps, play_fights, require_one_bot
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.study_table import StudyTable, cells, readable
from battleforge.analysis.results.summary_text import INTERVALS
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies import contests
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.rules.deployment import Force
from battleforge.armies.rules.labels import labels, titles
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot
from battleforge.core.text.words import counted, listed, shown
from battleforge.tactics.model.scenario import Scenario


class RoundRobin(StudyTable):
    """Each row's score against each column, best row first.

    `standings` has each list's score against all the others, and `pairs` the intervals.
    """

    _metadata: ClassVar[list[str]] = ["standings", "pairs"]
    standings: pd.DataFrame
    pairs: pd.DataFrame

    def _shown(self) -> list[str | pd.DataFrame]:
        scores = readable(self.pairs)["value"].unstack(fill_value="")
        return [
            f"{self.attrs['caption']} {INTERVALS}",
            readable(self.standings),
            "Each row's score against each column. An undecided match counts a half.",
            scores.reindex(index=self.index, columns=self.columns),
            *self.attrs["notes"],
        ]


def round_robin(
    lists: Sequence[ArmyList],
    maps: Scenario | Sequence[Scenario],
    n: int = 200,
    seed: int = 0,
    bots: Bot = DEFAULT_BOT,
    *,
    catalog: ArmyCatalog | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> RoundRobin:
    """Play every army list against every other, on a scenario's map or on several.

    Each pair plays `n` matches on each map, evenly split by side and by starter. The table is the
    matrix of scores, by the lists' ids, or their names where two share an id. Each list uses its
    own catalog, unless you give one.
    """
    forces, scenarios = _forces(lists, catalog), checked_maps(maps)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    require_one_bot(runner)
    per_side, pairs = contests.matches_per_side(n), list(combinations(range(len(forces)), 2))
    # A misfit shows here, before any match is played.
    trials = [Fight(force, force, each).scenario() for force, each in product(forces, scenarios)]
    study = f"With {counted(len(forces), 'list')}, this study"
    runner.require_sensible(study, trials, 2 * len(pairs) * len(scenarios), per_side)
    fights = [
        Fight(forces[one], forces[other], scenario)
        for pair, scenario in product(pairs, scenarios)
        for one, other in (pair, pair[::-1])
    ]
    played = play_fights(fights, per_side, runner, "Round robin")
    tallies = played.reshape(len(pairs), -1, 2, 2, 3).sum(1)
    by_first = np.zeros((len(forces), len(forces), 2, 3))
    by_first[*zip(*pairs, strict=True)] = tallies[:, 0] + tallies[:, 1, ::-1, ::-1]
    seed_and_bots = runner.seed_and_bots(fights[0].scenario())
    method = f"{contests.matches_text(per_side, len(scenarios))}, {seed_and_bots}"
    caption = f"{listed(each.title for each in scenarios)}: {len(forces):,} lists. {method}"
    return _table(forces, by_first, caption, method, scenarios, trials)


def _forces(lists: object, catalog: ArmyCatalog | None) -> list[Force]:
    example = '[bf.load("border-watch"), bf.load("red-company")]'
    given: Sequence[Any] = lists if isinstance(lists, list | tuple) else [lists]
    for each in given:
        if not isinstance(each, ArmyList):
            raise UsageError(f"round_robin takes army lists, as in {example}, not {shown(each)}.")
    if len(given) < 2:
        raise UsageError(f"round_robin needs two or more lists, as in {example}.")
    return [Force.of(each, catalog) for each in given]


def _table(
    forces: list[Force],
    by_first: np.ndarray,
    caption: str,
    method: str,
    maps: list[Scenario],
    battles: list[Scenario],
) -> RoundRobin:
    armies = [force.army for force in forces]
    ids = labels(armies, "_")
    rows: list[dict[str, Any]] = [
        {"list": key, "name": army.name, "points": army.cost(catalog).total}
        | cells("score", contests.score_of(tally))
        for key, (army, catalog), tally in zip(
            ids, forces, contests.both_ways(by_first).sum(axis=(1, 2)), strict=True
        )
    ]
    rows.sort(key=lambda row: -row["score"])
    order = [row["list"] for row in rows]
    scores = pd.DataFrame(contests.scores_of(by_first.sum(axis=2)), ids, ids)
    matrix = scores.loc[order, order].rename_axis(index="list", columns="against")
    table = RoundRobin.of(
        matrix,
        caption,
        dict.fromkeys(ids, contests.SHARE),
        notes=[contests.behaviour_note(maps), contests.starter_note(by_first, battles)],
        method=method,
        names=dict(zip(ids, titles(armies, ids), strict=True)),
    )
    table.standings = StudyTable.of(rows, caption, {"score": contests.SHARE}, ["list"])
    table.pairs = StudyTable.of(
        contests.pair_rows(ids, by_first, "list", battles),
        caption,
        contests.PAIR_FIGURES,
        ["list", "against"],
    )
    return table
