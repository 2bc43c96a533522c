"""The results of a group of playtests, and those of each band in the same seats."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.engines.engine import Means, named
from battleforge.analysis.playtests.saved_bots import made_ready, saved_bot
from battleforge.analysis.playtests.sorting import Group
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import cells
from battleforge.analysis.running.study_runner import StudyRunner, Work
from battleforge.analysis.statistics.intervals import (
    Estimate,
    difference,
    estimate,
    matches_for,
    shared_outcomes,
)
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, Bots, Design, Match
from battleforge.core.text.words import capitalised, listed

PLAYTESTS = "playtests"
BAND_SECONDS = 2.0  # on one core, for each band in each group
FEWEST_BAND_MATCHES = 100
FEWEST_FOR_A_RANGE = 5  # with fewer matches, the scatter of their lengths is a guess
ROUGH_MARGIN = 0.1


class Beside(NamedTuple):
    """A group's figures by column, `PLAYTESTS` first, and then by metric."""

    group: Group
    figures: dict[str, dict[str, Estimate]]
    counts: dict[str, int]  # of matches, by column

    def rows(self) -> Iterator[dict[str, Any]]:
        for metric in self.figures[PLAYTESTS]:
            row: dict[str, Any] = {"players": self.group.label, "metric": metric}
            for column, figures in self.figures.items():
                row |= cells(column, figures[metric])
            yield row

    def sentence(self) -> str:
        team, matches = self.group.teams[0], self.group.matches.values()
        wins, metric = sum(each.winner == team for each in matches), f"win_share.{team}"
        own, *_ = shares = [each[metric] for each in self.figures.values()]
        told = (
            f"{capitalised(self.group.label)}: {team} won {wins:,} of {len(matches):,}, so its "
            f"true share could be anywhere from {own.low:.0%} to {own.high:.0%}."
        )
        gaps = dict(zip(self.figures, (difference(own, each) for each in shares), strict=True))
        bands = [*gaps][1:]
        fitting = [band for band in bands if gaps[band].low <= 0 <= gaps[band].high]
        if not bands:
            return f"{told} No band can play in those seats."
        if fitting == bands:
            return f"{told} That fits every band."
        if not fitting:
            return f"{told} That fits no band."
        others = listed((band for band in bands if band not in fitting), "or")
        return f"{told} That fits {listed(fitting)}, but not {others}."


def caution(most: int) -> str:
    """Given the size of the largest group."""
    if most >= (enough := matches_for(ROUGH_MARGIN)):
        return ""
    return (
        "So few matches say little about balance: it takes about "
        f"{round(enough, -2)} of one kind to know a win share "
        f"within {100 * ROUGH_MARGIN:.0f} points."
    )


def rounds_of(match: Any) -> int:
    """A raid calls its rounds cycles."""
    return int(match.round if hasattr(match, "round") else match.cycle)


def band_runs(
    design: Design, group: Group, bands: Mapping[str, Bot], runner: StudyRunner, n: int
) -> dict[str, Work]:
    """Each band takes the people's seats. There are none against a bot that is not at hand."""
    runs: dict[str, Work] = {}
    means, others = Means(runner.executor, progress=runner.progress), dict[str, Bot]()
    for team, name in (group.bots or {}).items():
        saved = saved_bot(name)
        others[team] = name if saved is None else made_ready(saved, design, means)
    for band, bot in bands.items():
        bots: Bots = bot
        if group.bots is not None:
            bots = dict.fromkeys(group.teams, bot) | others
        try:
            seconds = runner.using(bots).engine(design).effort.seconds
        except UsageError:
            return {}
        runs[band] = bots, design, min(n, max(FEWEST_BAND_MATCHES, int(BAND_SECONDS / seconds)))
    return runs


def beside_bands(
    design: Design, group: Group, runs: Mapping[str, Work], runner: StudyRunner
) -> Beside:
    played = _match_rows(design, [*group.matches.values()])
    outcomes = shared_outcomes(played)
    if FIRST_MOVER in design.metrics and len(group.teams) == 2 and played["first"].nunique() == 2:
        outcomes[FIRST_MOVER] = (played["winner"] == played["first"])[played["winner"].notna()]
    outcomes = {metric: each for metric, each in outcomes.items() if metric in design.metrics}
    figures = {PLAYTESTS: {metric: _modest_estimate(each) for metric, each in outcomes.items()}}
    counts = {PLAYTESTS: len(played)}
    for band, (bots, _, n) in runs.items():
        (sample,) = runner.using(bots).play([design], n, f"Playtests, {band} in their place")
        sample = _with_starters_like(sample, played["first"])
        figures[band] = {metric: sample.estimate(metric) for metric in outcomes}
        counts[band] = len(sample)
    return Beside(group, figures, counts)


def _match_rows(design: Design, matches: list[Match]) -> pd.DataFrame:
    teams = design.team_ids

    def column(names: list[str | None]) -> "pd.Categorical[str]":
        return named(pd.Index(teams).get_indexer(pd.Index(names)), teams)

    return pd.DataFrame(
        {
            "first": column([each.first for each in matches]),
            "winner": column([each.winner for each in matches]),
            "rounds": [*map(rounds_of, matches)],
        }
    )


def _modest_estimate(outcomes: pd.Series) -> Estimate:
    """A few matches of one length do not show that all are."""
    found = estimate(outcomes)
    is_guess = len(outcomes) < FEWEST_FOR_A_RANGE or outcomes.nunique() < 2
    return Estimate(found.value) if is_guess and outcomes.dtype != bool else found


def _with_starters_like(sample: Sample, firsts: pd.Series) -> Sample:
    """As many of its matches as allow each team to begin as often as it did in the playtests.

    Who begins matters so much that a dozen coin tosses would otherwise pass for a finding.
    """
    wanted, own = firsts.value_counts(), sample.matches["first"]
    numbers = {team: own.index[own == team] for team in wanted.index[wanted > 0]}
    times = min(len(each) / wanted[team] for team, each in numbers.items())
    chosen = [n for team, each in numbers.items() for n in each[: round(times * wanted[team])]]
    return sample.only(pd.Index(sorted(chosen))) if chosen else sample
