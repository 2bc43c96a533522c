"""SplitMix64, compiled. `core/dice.py` has it in Python."""

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.core.dice import GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND

GAMMA, _FIRST, _SECOND = map(np.uint64, (GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND))


@inlined
def scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ bits >> np.uint64(31)


@inlined
def output(seed: np.uint64, index: int) -> np.uint64:
    """Number `index`, from 0."""
    return scrambled(seed + np.uint64(index + 1) * GAMMA)
