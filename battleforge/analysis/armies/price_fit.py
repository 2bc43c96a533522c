"""Prices from fights: a logistic fit of who won on what each list bought.

Lists fight only within small leagues. So a league can be resampled or held out whole, with its
lists and all their fights, and no list is ever on both sides of that line.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.special import expit

from battleforge.analysis.statistics.intervals import RISK, Array, Estimate

Indices = NDArray[np.intp]

FEWEST_BUYERS = 20  # lists that must pay a price, for it to be fitted
FEWEST_FIGHTS = 30  # that must tell an entry from the others. Resampling fewer is overconfident.
FEWEST_LEAGUES = 20  # with a decided fight between unseen lists, to test the fit on
RESAMPLES = 400
FOLDS = 5
RIDGE = 0.01  # keeps the fit finite where something always wins, and is too weak to do more
MOST_STEPS = 50
TOLERANCE = 1e-6
ENDS = RISK / 2, 1 - RISK / 2


@dataclass(frozen=True)
class Record:
    paid: Array  # [list, entry]: how many times it pays that price
    pairs: Indices  # [fight, (first side, second side)]: lists
    maps: Indices  # of each fight
    leagues: Indices  # of each fight
    results: Array  # [fight, (won, undecided, lost)], for the first side

    @cached_property
    def differences(self) -> Array:
        return self.paid[self.pairs[:, 0]] - self.paid[self.pairs[:, 1]]

    @property
    def league_count(self) -> int:
        return int(self.leagues.max()) + 1


class PriceFit:
    """An entry that is rare, or that only ever comes with others, keeps its current price."""

    def __init__(self, record: Record, current: Array, precedence: list[int]) -> None:
        """Of entries that cannot be told apart, the last in `precedence` is the one held."""
        self._record, self.current = record, current
        self.buyers = (record.paid > 0).sum(axis=0)
        self.is_rare = self.buyers < FEWEST_BUYERS
        common = [entry for entry in precedence if not self.is_rare[entry]]
        differences = record.differences
        self.free = _independent(differences, common)
        self.held = [entry for entry in common if entry not in self.free]
        # [free, held]: each held entry's counts, as a sum of multiples of the free ones'.
        self.ties = _multiples(differences[:, self.free], differences[:, self.held])
        # [free, way]: the ways to change prices that leave the average list's cost as it is.
        self._changes = null_space(record.paid[:, self.free].mean(axis=0, keepdims=True))
        columns = np.column_stack(
            [
                differences @ current,
                differences[:, self.free] @ self._changes,
                record.maps[:, None] == np.unique(record.maps),  # what its first side is worth
            ]
        )
        self._sizes = np.maximum(abs(columns).max(axis=0), 1)
        self._columns = columns / self._sizes
        self._best = self._solve(np.ones(record.league_count), np.zeros(len(self._sizes)))

    def prices(self, weights: Array | None = None) -> tuple[Array, float]:
        """Each entry's price, and the log-odds that a point buys, with the leagues so weighted."""
        fitted = self._best if weights is None else self._solve(weights, self._best)
        per_point, *amounts = (fitted / self._sizes)[: 1 + self._changes.shape[1]]
        prices = self.current.copy()
        if per_point:
            prices[self.free] += self._changes @ amounts / per_point
        return prices, per_point

    def can_price(self, basket: Array) -> bool:
        """Whether the worth of these entries together is the same whichever ones are held."""
        return bool(np.allclose(basket[self.free] @ self.ties, basket[self.held], atol=0.1))

    def _solve(self, league_weights: Array, start: Array) -> Array:
        """Newton's method. An undecided match counts a half."""
        columns, fitted = self._columns, start
        won, undecided, lost = self._record.results.T * league_weights[self._record.leagues]
        score, matches = won + undecided / 2, won + undecided + lost

        def loss(at: Array) -> float:
            lead = columns @ at
            return float(matches @ np.logaddexp(0, lead) - score @ lead + RIDGE * at @ at / 2)

        for _ in range(MOST_STEPS):
            chance = expit(columns @ fitted)
            slope = columns.T @ (score - matches * chance) - RIDGE * fitted
            curve = (columns.T * matches * chance * (1 - chance)) @ columns
            step = np.linalg.solve(curve + RIDGE * np.eye(len(fitted)), slope)
            while abs(step).max() > 1 and loss(fitted + step) > loss(fitted):
                step /= 2
            fitted = fitted + step
            if abs(step).max() < TOLERANCE:
                break
        return fitted


def _independent(columns: Array, order: list[int]) -> list[int]:
    """Those columns that are no combination of earlier ones, in more than a few fights."""
    kept, basis = [], np.zeros((len(columns), 0))
    for at in order:
        rest = columns[:, at] - basis @ (basis.T @ columns[:, at])
        length = np.linalg.norm(rest)
        is_new = length > TOLERANCE * np.linalg.norm(columns[:, at])
        if is_new and length**4 / (rest**4).sum() >= FEWEST_FIGHTS:  # how many it is spread over
            kept.append(at)
            basis = np.column_stack([basis, rest / length])
    return kept


def _multiples(free: Array, held: Array) -> Array:
    """A multiple counts only if it explains more than is left unexplained."""
    multiples, *_ = np.linalg.lstsq(free, held)
    left = np.linalg.norm(held - free @ multiples, axis=0) + TOLERANCE
    return np.where(abs(multiples) * np.linalg.norm(free, axis=0)[:, None] > left, multiples, 0)


def resamples(record: Record, seed: int) -> Array:
    """[resample, league]: how many times it was drawn."""
    count = record.league_count
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return draws.astype(float)


def held_out_accuracy(fit: PriceFit, record: Record, draws: Array) -> list[Estimate]:
    """How often the dearer list won, by current and by fitted prices, and the gain.

    Each fight is priced by a fit to other leagues, and left out if those have one of its lists.
    """
    _, kinds = np.unique(record.paid, axis=0, return_inverse=True)
    folds, fighters = np.arange(record.league_count) % FOLDS, kinds.ravel()[record.pairs]
    leads = np.stack([record.differences @ fit.current] * 2)
    is_unseen = np.zeros(len(record.pairs), bool)
    for fold in range(FOLDS):
        is_out = folds[record.leagues] == fold
        leads[1, is_out] = record.differences[is_out] @ fit.prices(1.0 * (folds != fold))[0]
        is_unseen[is_out] = ~np.isin(fighters[is_out], fighters[~is_out]).any(axis=1)
    won, _, lost = record.results.T * is_unseen
    right = (won + lost + np.sign(leads.round(6)) * (won - lost)) / 2  # equal costs count a half
    *hits, decided = (np.bincount(record.leagues, each) for each in (*right, won + lost))
    if np.count_nonzero(decided) < FEWEST_LEAGUES:
        return [Estimate()] * 3
    return [
        Estimate(each.sum() / decided.sum(), *np.quantile(draws @ each / (draws @ decided), ENDS))
        for each in (*hits, hits[1] - hits[0])
    ]
