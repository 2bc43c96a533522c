"""SplitMix64: the match's dice, and the bots' stream, which is an array of one `uint64`."""

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.core.dice import GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND
from battleforge.tactics.rules.arithmetic import DIE_FACES
from battleforge.tactics.simulator.encoding.layout import Array, Record

_GAMMA, _FIRST, _SECOND = map(np.uint64, (GOLDEN_GAMMA, MIX_FIRST, MIX_SECOND))


@inlined
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ bits >> np.uint64(31)


@inlined
def draw(stream: Array) -> np.uint64:
    stream[0] += _GAMMA
    return _mixed(stream[0])


@inlined
def uniform(stream: Array) -> float:
    """A number from 0 up to 1, made of the top 53 bits of the next output."""
    return float(np.int64(draw(stream) >> np.uint64(11))) * 2.0**-53


@inlined
def random_factor(stream: Array, spread: float) -> float:
    """Its logarithm is at most `spread` from 0."""
    return float(np.exp(spread * (2 * uniform(stream) - 1)))


@inlined
def roll(status: Record) -> int:
    status.dice_rolled += 1
    bits = _mixed(status.seed + np.uint64(status.dice_rolled) * _GAMMA)
    return int(np.int64(bits % np.uint64(DIE_FACES))) + 1
