"""What players would pick if they knew the odds of every matchup."""

import numpy as np

from battleforge.analysis.statistics.intervals import Array

NEGLIGIBLE = 1e-6


def best_mix(scores: Array) -> Array:
    """How often to pick each row, so that no column scores over a half against the mix."""
    from scipy.optimize import linprog  # slow to load, and seldom needed

    size = len(scores)
    if (scores == 0.5).all():  # any mix would do, and the solver's would seem to say something
        return np.full(size, 1 / size)
    # The unknowns are the shares, and then the least score, which is to be as high as it can.
    solved = linprog(
        c=[0] * size + [-1],
        A_ub=np.column_stack([-scores.T, np.ones(size)]),
        b_ub=np.zeros(size),
        A_eq=[[1] * size + [0]],
        b_eq=[1],
    )
    mix = np.where(solved.x[:-1] > NEGLIGIBLE, solved.x[:-1], 0)
    return np.asarray(mix / mix.sum())
