"""How often the intervals for means hold the truth, on real matches.

One large run of each scenario stands for the truth, and small runs are drawn from it.
"""

import numpy as np
import pandas as pd

import battleforge as bf
from battleforge.analysis.statistics.intervals import Estimate, estimate, paired_change
from benchmarks.designs import BUNDLED

LARGE_RUN, DRAWS, SIZES = 20_000, 5_000, (50, 200, 2_000)
CHANGE = {"archetypes.striker.health": 6}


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


def main() -> None:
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


if __name__ == "__main__":
    main()
