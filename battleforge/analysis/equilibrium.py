"""What players would pick if they knew the odds of every matchup."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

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


def scores_of(tallies: Array) -> Array:
    """From `[row, column, (won, undecided, lost)]`, of which only the upper triangle is read."""
    upper = np.triu_indices(len(tallies), 1)
    won, _, lost = tallies[upper].T
    lead = np.zeros(tallies.shape[:2])
    lead[upper] = (won - lost) / tallies[upper].sum(axis=1) / 2
    return np.asarray(0.5 + lead - lead.T)


def redrawn_scores(tallies: Array, rng: np.random.Generator) -> Array:
    """Odds that could have given these tallies: a draw from their Dirichlet distribution."""
    return scores_of(rng.gamma(tallies + 0.5))
