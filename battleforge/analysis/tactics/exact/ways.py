"""The ways in which many fights may stand, as arrays, and the steps that they have in common."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.formulas.odds import Chances

Column = NDArray[Any]
Two = tuple[int, int]  # the condition of the unit whose turn it is, and of the other, by number

NEGLIGIBLE = 1e-13


def joined(*columns: Column) -> Column:
    """One key for each row. The first column may hold large numbers."""
    keys = columns[0]
    for column in columns[1:]:
        keys = keys << 21 | column
    return keys


def _distinct(keys: Column) -> tuple[Column, Column]:
    """A number for each key, from 0, and a row that has each number."""
    numbers, found = pd.factorize(keys)
    rows = np.empty(len(found), int)
    rows[numbers] = np.arange(len(keys))
    return numbers, rows


class Ways(NamedTuple):
    fight: Column
    own: Column
    other: Column
    chance: Column

    def where(self, rows: Column) -> "Ways":
        return Ways(*(column[rows] for column in self))

    def plus(self, more: "Ways") -> "Ways":
        return Ways(*map(np.concatenate, zip(self, more, strict=True)))

    def merged(self) -> "Ways":
        numbers, rows = _distinct(joined(self.fight, self.own, self.other))
        ways = self.where(rows)._replace(chance=np.bincount(numbers, self.chance))
        return ways.where(ways.chance > NEGLIGIBLE)

    def thinned(self, most: int) -> tuple["Ways", Column]:
        """Where a fight has more, a sample that is evenly spaced by chance; and those fights."""
        is_crowded = np.bincount(self.fight)[self.fight] > most
        if not is_crowded.any():
            return self, self.fight[:0]
        rows = np.flatnonzero(is_crowded)
        many = self.where(rows[np.lexsort((self.other[rows], self.own[rows], self.fight[rows]))])
        each = np.bincount(many.fight, many.chance)[many.fight] / most
        picks = np.diff(np.floor(np.cumsum(many.chance / each) + 0.5), prepend=0)
        sample = many._replace(chance=picks * each).where(picks > 0)
        return self.where(~is_crowded).plus(sample), many.fight


class Steps:
    """What one kind of step leads to. It is worked out once for each key."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[int, int, bool]] = {}  # its first end, how many, and if exact
        self._ends, self._chances = np.empty((0, 2), int), np.empty(0)

    def taken(
        self, ways: Ways, keys: Column, play: Callable[[int], tuple[Chances[Two], bool]]
    ) -> tuple[Ways, Column, Column]:
        """The ways after it, the row that each came from, and the fights that were sampled."""
        numbers, rows = _distinct(keys)
        distinct, new = keys[rows].tolist(), list[tuple[Two, float]]()
        for key, row in zip(distinct, rows.tolist(), strict=True):
            if key not in self._known:
                ends, is_exact = play(row)
                self._known[key] = len(self._chances) + len(new), len(ends), is_exact
                new += ends.items()
        if new:
            self._ends = np.concatenate([self._ends, [two for two, _ in new]])
            self._chances = np.concatenate([self._chances, [chance for _, chance in new]])
        known = np.array([self._known[key] for key in distinct], int).reshape(-1, 3)
        first, count, exact = (column[numbers] for column in known.T)
        origins = np.repeat(np.arange(len(keys)), count)
        picked = (first + count - np.cumsum(count))[origins] + np.arange(len(origins))
        own, other = (column[picked] for column in self._ends.T)
        after = Ways(ways.fight[origins], own, other, ways.chance[origins] * self._chances[picked])
        return after, origins, ways.fight[exact == 0]
