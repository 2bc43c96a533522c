"""How often intervals hold the truth, on real matches: for means, and under `precision`.

One large run of each scenario stands for the truth, and small runs are drawn from it. Give
`means` or `precision` to measure only that.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

import battleforge as bf
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.run_lengths import SHORT, USUAL_MATCHES, Job, RunLengths
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate, estimate, paired_change
from battleforge.analysis.studies.comparison import UNCLEAR, Pair, change_rows
from battleforge.core.protocols import Design
from benchmarks.designs import BUNDLED
from tests.support import FIXTURES

LARGE_RUN, DRAWS, SIZES = 20_000, 5_000, (50, 200, 2_000)
CHANGE = {"archetypes.striker.health": 6}
# The frozen examples, so that a change of balance in `data/` does not move these figures.
SIZED = {
    "ford": ("ford", {"abilities.heal.value": 4}),
    "clearing": ("clearing", CHANGE),
    "ruins": ("ruins", CHANGE),
    "ruins, lopsided": ("ruins", {"units.w2": None}),
}
PRECISIONS, SIZED_DRAWS = (0.05, 0.02), 1_000


def holds(found: Estimate, truth: float) -> bool:
    return found.low <= truth <= found.high


def coverages(before: np.ndarray, after: np.ndarray, n: int) -> np.ndarray:
    """Of the mean before, the mean after, and the change."""
    rng, truths, held = np.random.default_rng(1), (before.mean(), after.mean()), []
    for _ in range(DRAWS):
        drawn = rng.integers(len(before), size=n)
        was, now = pd.Series(before[drawn]), pd.Series(after[drawn])
        found = estimate(was), estimate(now), paired_change(was, now)
        held.append([*map(holds, found, (*truths, truths[1] - truths[0]))])
    return np.mean(held, axis=0)


def means() -> None:
    print(f"Coverage for mean rounds: as it is, with {CHANGE}, and the change")
    for name in BUNDLED:
        design = bf.load(name)
        before, after = (
            bf.simulate(each, LARGE_RUN, 1, units=False, progress=False).matches["rounds"].array
            for each in (design, design.tweak(CHANGE))
        )
        for n in SIZES:
            shares = coverages(np.asarray(before), np.asarray(after), n)
            print(f"{name}, n={n}:", ", ".join(f"{share:.1%}" for share in shares), flush=True)


@dataclass(frozen=True)
class Drawing(StudyRunner):
    """Draws its matches from large runs. As in play, a seed gives every design the same ones."""

    large: dict[Design, Sample] = field(default_factory=dict)
    is_shuffled: bool = False  # each match may swap versions, so that no metric truly changes

    def play(self, designs: Sequence[Design], n: int, *_: object) -> list[Sample]:
        rng, runs = np.random.default_rng(self.seed), [self.large[each] for each in designs]
        drawn, swapped = rng.integers(len(runs[0]), size=n), rng.random(n) < self.is_shuffled / 2

        def outcome(own: Sample, other: Sample, metric: str) -> pd.Series:
            one, two = (_by_match(each, metric)[drawn] for each in (own, other))
            values = np.where(swapped, two, one)
            (counted,) = np.nonzero(~np.isnan(values))
            return pd.Series(values[counted].astype(own.outcomes[metric].dtype), counted)

        matches = pd.DataFrame(index=range(n))
        return [
            replace(
                own, matches=matches, outcomes={m: outcome(own, other, m) for m in own.outcomes}
            )
            for own, other in zip(runs, runs[::-1], strict=True)
        ]


def _by_match(sample: Sample, metric: str) -> np.ndarray:
    values, outcomes = np.full(len(sample), np.nan), sample.outcomes[metric]
    values[outcomes.index] = outcomes.to_numpy()
    return values


def sized_runs(before: Sample, after: Sample, precision: float, draws: int) -> pd.Series:
    """What `sweep` and `compare` do with this precision, on average."""
    large, metric = {each.design: each for each in (before, after)}, next(iter(before.outcomes))
    share, was = after.estimate(metric).value, before.estimate(metric).value
    one, two = (RunLengths.of(USUAL_MATCHES, precision, is_change) for is_change in (False, True))
    rows = []
    for seed in range(draws):
        runner = Drawing(seed, "greedy", progress=False, allow_large=True, large=large)
        (alone,) = one.play([Job(runner, (after.design,))], "", "")
        runners = runner, replace(runner, is_shuffled=True)
        real, alike = (Pair(*two.play([Job(r, (*large,))], "", "")[0]) for r in runners)
        verdicts = change_rows([({}, alike, each) for each in alike.metrics])
        rows.append(
            {
                "share: coverage": holds(alone[0].estimate(metric), share),
                "share: precise enough": one.cells(alone)["stopped"] != SHORT,
                "share: of the most matches": len(alone[0]) / one.most,
                "change: coverage": holds(real.before.change_to(real.after, metric), share - was),
                "change: precise enough": two.cells(real)["stopped"] != SHORT,
                "change: of the most matches": len(real.before) / two.most,
                "any false verdict": any(row["verdict"] != UNCLEAR for row in verdicts),
            }
        )
    return pd.DataFrame(rows).mean()


def precision() -> None:
    found = {}
    for name, (file, change) in SIZED.items():
        design = bf.load(FIXTURES / f"{file}.toml")
        large = StudyRunner(1, "greedy").play([design, design.tweak(change)], LARGE_RUN, "")
        for each in PRECISIONS:
            found[name, each] = sized_runs(*large, each, SIZED_DRAWS)
    print(f"With precision, in {SIZED_DRAWS:,} draws of each")
    print(pd.DataFrame(found).map("{:.1%}".format).to_string())


if __name__ == "__main__":
    for part in (means, precision):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
