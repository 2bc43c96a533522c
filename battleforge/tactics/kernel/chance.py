"""SplitMix64 for the bots. A stream is an array of one `uint64`."""

import numpy as np

from battleforge.core.dice import GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND
from battleforge.tactics.kernel.jit import inlined
from battleforge.tactics.kernel.layout import Array

_GAMMA, _FIRST, _SECOND = map(np.uint64, (GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND))


@inlined
def uniform(stream: Array) -> float:
    """A number from 0 up to 1, made of the top 53 bits of the next output."""
    stream[0] += _GAMMA
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    bits ^= bits >> np.uint64(31)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53
