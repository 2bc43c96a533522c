"""Which units lived through each match, kept so small that every run can afford it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


class Survivors(NamedTuple):
    metrics: Sequence[str]  # a `survival.UNIT` for each unit
    bits: NDArray[np.uint8]  # `[match, byte]`, with a bit for each unit

    def record(self, matches: int | slice, is_alive: ArrayLike) -> None:
        self.bits[matches] = np.packbits(np.asarray(is_alive), axis=-1, bitorder="little")

    def outcome(self, metric: str, matches: "pd.Index[int]") -> pd.Series:
        byte, bit = divmod(self.metrics.index(metric), 8)
        return pd.Series(self.bits[matches, byte] >> bit & 1, matches, bool)

    def unpacked(self) -> NDArray[np.bool_]:
        """`[match, unit]`."""
        return np.unpackbits(self.bits, 1, len(self.metrics), "little").view(np.bool_)


NO_UNITS = Survivors((), np.zeros((0, 0), np.uint8))
