"""Outcomes whose truth is known, to see how often the intervals and findings are right."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.findings.findings import answers
from battleforge.analysis.findings.questions import patch_questions
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.statistics import intervals
from battleforge.analysis.statistics.intervals import Estimate

REPLICATIONS = 2_000
N = 200

Trial = tuple[float, Estimate]  # the truth, and what one sample made of it
Case = Callable[[np.random.Generator], Trial]

tango = cache(intervals.tango)


def share(rng: np.random.Generator, chance: float) -> Trial:
    return chance, intervals.wilson(rng.binomial(N, chance), N)


def score(rng: np.random.Generator, won: float, undecided: float) -> Trial:
    points = rng.choice([1, 0.5, 0], N, p=[won, undecided, 1 - won - undecided])
    return won + undecided / 2, intervals.score(pd.Series(points))


def mean(rng: np.random.Generator, shape: int) -> Trial:
    """Lengths of matches, with a long tail."""
    return 1 + 3 * shape, intervals.estimate(pd.Series(1 + rng.negative_binomial(shape, 0.25, N)))


def _lengths(rng: np.random.Generator, stalled: float) -> pd.Series:
    """About 15 rounds, but for a few matches that drag on to the limit of 50."""
    return pd.Series(np.where(rng.random(N) < stalled, 50, 11 + rng.poisson(4, N)))


def mean_with_stalls(rng: np.random.Generator, stalled: float) -> Trial:
    return 15 + 35 * stalled, intervals.estimate(_lengths(rng, stalled))


def change_in_stalls(rng: np.random.Generator, stalled: float) -> Trial:
    return -35 * stalled, intervals.paired_change(_lengths(rng, stalled), _lengths(rng, 0))


def ratio_with_stalls(rng: np.random.Generator, stalled: float) -> Trial:
    found = intervals.ratio(_lengths(rng, stalled), pd.Series(rng.integers(4, 7, N)))
    return 3 + 7 * stalled, found


def ratio(rng: np.random.Generator) -> Trial:
    costs = rng.poisson(3, N)
    return 1.5, intervals.ratio(pd.Series(rng.poisson(1.5 * costs)), pd.Series(costs))


def share_change(rng: np.random.Generator, gain: float, loss: float) -> Trial:
    gained, lost, _ = rng.multinomial(N, [gain, loss, 1 - gain - loss])
    return gain - loss, tango(int(gained), int(lost), N)


def mean_change(rng: np.random.Generator, chance: float) -> Trial:
    """Some matches grow longer, by 3 rounds on average, and the rest stay as they were."""
    before = 5 + rng.poisson(6, N)
    after = before + (rng.random(N) < chance) * (1 + rng.poisson(2, N))
    return 3 * chance, intervals.paired_change(pd.Series(before), pd.Series(after))


def decided_share_change(rng: np.random.Generator, gain: float) -> Trial:
    """A share of the decided matches, where the two versions leave other ones undecided."""
    luck, doubt = rng.random((2, N))
    before, after = pd.Series(luck < 0.5)[doubt > 0.1], pd.Series(luck < 0.5 + gain)[doubt > 0.11]
    return gain, intervals.paired_change(before, after)


CASES: dict[str, Sequence[Case]] = {
    "share": [partial(share, chance=chance) for chance in (0.01, 0.1, 0.5)],
    "score": [partial(score, won=0.5, undecided=0.01), partial(score, won=0.1, undecided=0.4)],
    "mean": [partial(mean, shape=shape) for shape in (1, 5)],
    "mean, with rare long matches": [partial(mean_with_stalls, stalled=0.02)],
    "ratio": [ratio, partial(ratio_with_stalls, stalled=0.02)],
    "change in a share": [
        partial(share_change, gain=gain, loss=loss)
        for gain, loss in ((0.01, 0), (0.02, 0.01), (0.3, 0.2))
    ],
    "change in a mean": [partial(mean_change, chance=chance) for chance in (0.015, 0.5)],
    "change in a mean, with rare long matches": [partial(change_in_stalls, stalled=0.02)],
    "change in a share of decided": [partial(decided_share_change, gain=g) for g in (0.01, 0.2)],
}


def coverage(case: Case) -> float:
    rng = np.random.default_rng(1)
    trials = (case(rng) for _ in range(REPLICATIONS))
    return float(np.mean([found.low <= truth <= found.high for truth, found in trials]))


@dataclass
class _Played:
    """Stands in for a `Lab`, with the two samples that it would play."""

    samples: Sequence[Sample]

    def play(self, *_: object) -> Sequence[Sample]:
        return self.samples


def has_finding(before: Sample, after: Sample) -> bool:
    """Whether a before-and-after report would say that something changed."""
    lab: Any = _Played([before, after])
    return bool(answers([list(patch_questions(before, after))], lab)[0])


def drawn_sample(rng: np.random.Generator, design: Any, chance: float = 0.45) -> Sample:
    """Matches with luck of their own, as if on other seeds."""
    luck, one, other = rng.random(N), *design.team_ids
    won, undecided = luck < chance, luck > 0.9
    outcomes = {
        f"win_share.{one}": pd.Series(won),
        f"win_share.{other}": pd.Series(~won & ~undecided),
        "undecided": pd.Series(undecided),
        "rounds": pd.Series(1 + rng.negative_binomial(3, 0.25, N)),
        "first_mover_share": pd.Series(won == (np.arange(N) % 2 == 0))[~undecided],
    }
    return Sample(design, {}, outcomes["rounds"].to_frame(), outcomes)


def false_finding_rate(design: Any) -> float:
    rng = np.random.default_rng(1)
    pairs = ((drawn_sample(rng, design), drawn_sample(rng, design)) for _ in range(REPLICATIONS))
    return float(np.mean([has_finding(*pair) for pair in pairs]))
