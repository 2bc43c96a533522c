"""Fitting the chance of winning from a position to a design's own matches."""

from collections.abc import Mapping

import numpy as np

from battleforge.analysis.training.arena import Array, Played

CAUTION = 15.0  # in positions: how firmly each weight is held to what was thought before
SUREST = 0.98  # a result counts as no more, so that a lopsided design still has a slope
TOLERANCE = 0.01
SAMPLED = 2_000  # positions, from which the shape of the loss is guessed
USUAL_CURVATURE = 0.15  # p * (1 - p), for one of them
DIGITS = 3  # of a weight, in the spread of its feature


def fitted_value(played: Played, usual: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
    """By feature: what it adds to the first team's log odds, in each team's turn."""
    results, prior = np.clip(played.points(0), 1 - SUREST, SUREST), np.array([*usual.values()])
    by_turn = []
    for positions in played.positions.swapaxes(0, 1):
        is_kept = positions.any(axis=2)
        labels = np.broadcast_to(results[:, None], is_kept.shape)[is_kept]
        by_turn.append(_logistic_fit(positions[is_kept], labels, prior).tolist())
    return dict(zip(usual, zip(*by_turn, strict=True), strict=True))


def _logistic_fit(rows: Array, labels: Array, prior: Array) -> Array:
    """The first feature is always 1."""
    from scipy.optimize import minimize
    from scipy.special import expit

    if len(rows) == 0:
        return prior
    middle, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.05)
    middle[0], spread[0] = 0, 10
    scaled, known = (rows - middle) / spread, np.einsum("ij,j", rows, prior)
    scaled[:, 0], spread[0] = 10, 0.1

    def loss(weights: Array) -> tuple[float, Array]:
        # `einsum`, since the threads behind `@` cost far more than they save at this size.
        odds = known + np.einsum("ij,j", scaled, weights)
        total = (np.logaddexp(0, odds) - labels * odds).sum() + CAUTION * (weights**2).sum() / 2
        return total, np.einsum("ij,i", scaled, expit(odds) - labels) + CAUTION * weights

    # Many features go together, and it takes a fraction of the steps if it starts by knowing that.
    sample = scaled[:: -(-len(rows) // SAMPLED)]
    curvature = np.einsum("ij,ik", sample, sample) * (USUAL_CURVATURE * len(rows) / len(sample))
    inverse = np.linalg.inv(curvature + CAUTION * np.eye(len(prior)))
    options = {"hess_inv0": (inverse + inverse.T) / 2}
    found = minimize(loss, 0 * prior, jac=True, method="BFGS", tol=TOLERANCE, options=options).x
    weights = np.round(found, DIGITS) / spread
    weights[0] -= (weights * middle).sum()
    return np.asarray((prior + weights).astype(np.float32))
