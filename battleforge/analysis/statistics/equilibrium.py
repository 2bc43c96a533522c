"""What players would pick if they knew the odds of every matchup."""

import numpy as np

from battleforge.analysis.statistics.intervals import Array

NEGLIGIBLE = 1e-6


def best_mix(scores: Array, parts: int = 1) -> Array:
    """How often to pick each row, so that its least score against any column is the highest.

    The rows are dealt in turn into so many `parts`, which are picked equally often.
    """
    from scipy.optimize import milp  # slow to load. It is `linprog`'s solver, with less ado

    rows, columns = scores.shape
    if (scores == 0.5).all():  # any mix would do, and the solver's would seem to say something
        return np.full(rows, 1 / rows)
    # The unknowns are the shares, and then the least score, which is to be as high as it can.
    against_columns = np.column_stack([-scores.T, np.ones(columns)])
    in_parts = [[row % parts == part for row in range(rows)] + [0] for part in range(parts)]
    least, most = ([limit] * columns + [1 / parts] * parts for limit in (-np.inf, 0))
    solved = milp(
        [0] * rows + [-1], constraints=(np.vstack([against_columns, in_parts]), least, most)
    )
    mix = np.where(solved.x[:-1] > NEGLIGIBLE, solved.x[:-1], 0)
    return np.asarray(mix / mix.sum())
