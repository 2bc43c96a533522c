"""All that an engine writes while it plays, in a form that can travel between machines."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Shape = int | tuple[int, ...]


class Recording:
    def __init__(self) -> None:
        self._columns: list[NDArray[Any]] = []
        self._totals: list[NDArray[np.int64]] = []
        # A function may not choose the same way twice, so a replay follows what it really did.
        self.histories: dict[int, tuple[str, ...]] = {}

    def column(self, shape: Shape, kind: DTypeLike) -> NDArray[Any]:
        """A new array with a row for each match, or with none if it is not wanted."""
        self._columns.append(np.zeros(shape, kind))
        return self._columns[-1]

    def total(self, shape: Shape) -> NDArray[np.int64]:
        """A new array that is summed over the matches."""
        self._totals.append(np.zeros(shape, np.int64))
        return self._totals[-1]

    def keep_history(self, index: int, actions: Iterable[object]) -> None:
        self.histories[index] = tuple(sys.intern(str(action)) for action in actions)

    def merge(self, piece: "Recording", start: int) -> None:
        """Add the recording of an engine that played the matches from `start` on."""
        for column, rows in zip(self._columns, piece._columns, strict=True):
            column[start : start + len(rows)] = rows
        for total, part in zip(self._totals, piece._totals, strict=True):
            total += part
        for index, actions in piece.histories.items():
            self.keep_history(start + index, actions)
