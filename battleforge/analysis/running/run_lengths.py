"""How many matches each variant gets: `n`, or as many as a `precision` needs.

To stop a run when its figures look good enough would let luck choose them. So a pilot on other
seeds sizes the run, and is then dropped. What follows is an ordinary run of that length.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple, Self

from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import bots_text
from battleforge.analysis.running.simulation import (
    DEFAULT_MATCHES,
    MAX_MATCHES,
    checked_matches,
    checked_precision,
)
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics import sizing
from battleforge.core.dice import MASK_64
from battleforge.core.protocols import Design
from battleforge.core.text.words import counted

PILOT_SEEDS = 2_000_003  # added to the seed
EARLY = "early, as that was enough"
FULL = "at the most that can be needed"
SHORT = "early, a little short"
COLUMNS = ["matches", "stopped"]
LEAST_COUNTED = 0.1  # a run is made no longer than if this share of its matches counted

Counted = Callable[[Sequence[Sample]], Sequence[Sample]]


class _Unsaid(int):
    """A default that can be told from the same number, typed beside `precision`."""


USUAL_MATCHES: int = _Unsaid(DEFAULT_MATCHES)


class Job(NamedTuple):
    """One design whose win shares are wanted, or two whose change in them is."""

    runner: StudyRunner
    designs: tuple[Design, ...]


@dataclass(frozen=True)
class RunLengths:
    most: int
    precision: float | None
    is_change: bool
    counted: Counted = list  # of a job's matches, those that its figures rest on

    @classmethod
    def of(cls, n: int, precision: float | None, is_change: bool, counted: Counted = list) -> Self:
        if precision is None:
            return cls(checked_matches(n), None, is_change, counted)
        precision = checked_precision(precision, None if isinstance(n, _Unsaid) else n)
        most = (sizing.most_for_change if is_change else sizing.most_for_share)(precision)
        return cls(min(most, MAX_MATCHES), precision, is_change, counted)

    @property
    def first(self) -> int:
        """What each design plays to begin with: the whole run, or the pilot."""
        return self.most if self.precision is None else sizing.pilot_for(self.most)

    def play(self, jobs: Sequence[Job], study: str, doing: str) -> list[list[Sample]]:
        """The samples of each job."""
        if self.precision is None or not jobs:
            return _played(jobs, [self.most] * len(jobs), doing)
        seed = (jobs[0].runner.seed + PILOT_SEEDS) & MASK_64
        others = {id(job.runner): replace(job.runner, seed=seed) for job in jobs}
        pilots = [job._replace(runner=others[id(job.runner)]) for job in jobs]
        samples = _played(pilots, [self.first] * len(jobs), "Sizing the run")
        lengths = [self._length(each, self.precision) for each in samples]
        designs = [*dict.fromkeys(design for job in jobs for design in job.designs)]
        study = f"For that precision, {study.lower()}"
        jobs[0].runner.require_sensible(study, designs, len(designs), math.ceil(fmean(lengths)))
        return _played(jobs, lengths, doing)

    def _length(self, pilot: Sequence[Sample], precision: float) -> int:
        counted = self.counted(pilot)
        if not (share := len(counted[0]) / len(pilot[0])):
            return self.first
        needed = min(self.most, _needed(counted, precision))
        return min(MAX_MATCHES, math.ceil(needed / max(LEAST_COUNTED, share)))

    def cells(self, samples: Sequence[Sample]) -> dict[str, Any]:
        """For a job's rows: how many matches it got and why, if that was not given."""
        if self.precision is None:
            return {}
        if not samples:
            return dict(zip(COLUMNS, (0, ""), strict=True))
        counted = self.counted(samples)
        first, last = counted[0], counted[-1]
        found = (
            first.change_to(last, metric) if self.is_change else first.estimate(metric)
            for metric in _win_shares(samples)
        )
        is_short = not all(each.reach <= self.precision for each in found)
        why = FULL if len(first) >= self.most else SHORT if is_short else EARLY
        return dict(zip(COLUMNS, (len(samples[0]), why), strict=True))

    def note(self, stopped: Iterable[str], matches: str = "matches") -> str:
        if self.precision is None:
            return ""
        points = f"{100 * self.precision:g} point{'s' * (self.precision != 0.01)}"
        note = (
            f"To know each {'change in a ' * self.is_change}win share within {points} either way "
            f"takes at most {self.most:,} {matches}. A pilot of {self.first:,} on "
            "other seeds chose how many to play, and is not counted."
        )
        short = " Where it chose too few, the interval is a little wider, and still holds."
        return note + short * (SHORT in stopped)


def method_of(runner: StudyRunner, samples: Sequence[Sample], each: str) -> str:
    """The line that names the matches and bots of runs that may differ in both."""
    return method_for(runner, [*map(len, samples)], (sample.bots for sample in samples), each)


def method_for(
    runner: StudyRunner, lengths: Sequence[int], bots: Iterable[Mapping[str, str]], each: str
) -> str:
    fewest, most = min(lengths), max(lengths)
    matches = f"{fewest:,} to " * (fewest < most) + counted(most, "match", "matches")
    named = ", or ".join(dict.fromkeys(map(bots_text, bots)))
    return f"{matches} {each}, seed {runner.seed}, {named}."


def _win_shares(samples: Sequence[Sample]) -> list[str]:
    shares = (metric for metric in samples[0].outcomes if metric.startswith("win_share."))
    return [metric for metric in shares if samples[-1].has(metric)]


def _needed(pilot: Sequence[Sample], precision: float) -> int:
    def needs(metric: str) -> int:
        first, *after = (each.outcome(metric) for each in pilot)
        if after:
            return sizing.matches_for_change(first, after[0], precision)
        return sizing.matches_for_share(first, precision)

    return max(map(needs, _win_shares(pilot)), default=sizing.most_for_share(precision))


def _played(jobs: Sequence[Job], lengths: Sequence[int], doing: str) -> list[list[Sample]]:
    """Jobs with one runner and length play together, so that the cores are kept busy.

    The longest go first, so that a design which several share is played only once.
    """
    groups = defaultdict[tuple[int, int], list[int]](list)
    for at in sorted(range(len(jobs)), key=lambda at: -lengths[at]):
        groups[id(jobs[at].runner), lengths[at]].append(at)
    found: dict[int, list[Sample]] = {}
    # Many short runs would each end before its progress bar appeared.
    is_few, parts = len(groups) <= len({runner for runner, _ in groups}), [*groups.values()]
    for part in parts if is_few else jobs[0].runner.tracked(parts, doing, "runs"):
        runner, designs = jobs[part[0]].runner, [each for at in part for each in jobs[at].designs]
        samples = iter(runner.play(designs, lengths[part[0]], doing * is_few))
        found |= {at: [next(samples) for _ in jobs[at].designs] for at in part}
    return [found[at] for at in range(len(jobs))]
