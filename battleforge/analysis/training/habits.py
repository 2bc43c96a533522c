"""Whether a style is seen to do something more than `greedy` does, or less."""

import numpy as np

from battleforge.analysis.training.arena import Array

LEAST_DIFFERENCE = 0.45  # in the spread of a habit from match to match
LEAST_ERRORS = 3.5  # so that luck seldom passes for a habit, among the few dozen
AS_GREEDY = "plays much as greedy does"


def habit_difference(own: Array, usual: Array, least_spread: float = 0.05) -> float:
    """In the habit's spread, or 0 if it is not worth telling. A match with NaN does not show it."""
    own, usual = own[~np.isnan(own)], usual[~np.isnan(usual)]
    if min(len(own), len(usual)) < 2:
        return 0.0
    size = (own.mean() - usual.mean()) / max(np.sqrt((own.var() + usual.var()) / 2), least_spread)
    least = max(LEAST_DIFFERENCE, LEAST_ERRORS * np.sqrt(1 / len(own) + 1 / len(usual)))
    return float(size) if abs(size) >= least else 0.0
