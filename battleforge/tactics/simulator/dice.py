"""SplitMix64: the match's dice, and the bots' stream, which is an array of one `uint64`."""

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.compiler.splitmix import GAMMA, output, scrambled
from battleforge.tactics.rules.arithmetic import DIE_FACES
from battleforge.tactics.simulator.encoding.layout import Array, Record


@inlined
def draw(stream: Array) -> np.uint64:
    stream[0] += GAMMA
    return scrambled(stream[0])


@inlined
def uniform(stream: Array) -> float:
    """A number from 0 up to 1, made of the top 53 bits of the next output."""
    return float(np.int64(draw(stream) >> np.uint64(11))) * 2.0**-53


@inlined
def below(stream: Array, count: int) -> int:
    """A whole number from 0 up to `count`, which is far less than 2**31."""
    return int(np.int64(draw(stream) >> np.uint64(32)) * count >> 32)


@inlined
def random_factor(stream: Array, spread: float) -> float:
    """Its logarithm is at most `spread` from 0."""
    return float(np.exp(spread * (2 * uniform(stream) - 1)))


@inlined
def roll(status: Record) -> int:
    bits = output(status.seed, status.dice_rolled)
    status.dice_rolled += 1
    return int(np.int64(bits % np.uint64(DIE_FACES))) + 1
