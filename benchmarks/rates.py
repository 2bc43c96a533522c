"""Speeds, and their ratios.

The machine's speed drifts, so the sides of a ratio take turns in a shuffled order, and each figure
is a median.
"""

from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from benchmarks.waits import REPEATS, seconds

Rate = Callable[[], float]


def rate(design: Scenario, bots: str, n: int, threads: int = 1, of: str = "actions") -> Rate:
    """A way to measure actions, or matches, a second. Only the actions really played count."""
    run = partial(bf.simulate, design, n, 1, bots, threads=threads, progress=False)
    count = run().matches["actions"].sum() if of == "actions" else n
    return lambda: count / seconds(run)


def side_by_side(*rates: Rate, repeats: int = REPEATS) -> list[tuple[float, float]]:
    """For each: its median, and the median of its ratio to the first."""
    orders = (Random(seed).sample(range(len(rates)), len(rates)) for seed in range(repeats))
    rounds = [{column: rates[column]() for column in order} for order in orders]
    return [
        (median(each[column] for each in rounds), median(each[column] / each[0] for each in rounds))
        for column in range(len(rates))
    ]
