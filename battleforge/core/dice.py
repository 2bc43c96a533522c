"""Seeds and SplitMix64. Saved matches and repeatable runs depend on these exact numbers."""

from random import Random
from typing import Any, TypeVar

from battleforge.core.arguments import whole_number

MASK_64 = 2**64 - 1
GOLDEN_GAMMA = 0x9E3779B97F4A7C15
MIX_FIRST = 0xBF58476D1CE4E5B9
MIX_SECOND = 0x94D049BB133111EB

_BOT_STREAM = 0xB075B075B075B075

Bits = TypeVar("Bits", bound=Any)  # an int, or a NumPy array of uint64


def splitmix64(seed: int, index: Bits) -> Bits:
    """Output number `index`, from 0, of SplitMix64 started from `seed`."""
    bits: Bits = (seed + (index + 1) * GOLDEN_GAMMA) & MASK_64
    bits = ((bits ^ (bits >> 30)) * MIX_FIRST) & MASK_64
    bits = ((bits ^ (bits >> 27)) * MIX_SECOND) & MASK_64
    bits ^= bits >> 31
    return bits


def match_seed(run_seed: int, index: Bits) -> Bits:
    """The seed of match `index` of a run. 48 bits pass through JSON and spreadsheets whole."""
    seed: Bits = splitmix64(splitmix64(run_seed, 0), index) >> 16
    return seed


def new_seed(rng: Random) -> int:
    """For a match, and of the same size as `match_seed`'s."""
    return rng.getrandbits(48)


def bot_seed(seed: Bits) -> Bits:
    """Where the bots' choices start in the match with this seed, apart from its dice."""
    return splitmix64(_BOT_STREAM, seed)


class Dice(Random):
    """A `random.Random` that draws from SplitMix64, for rules that a designer writes."""

    def __init__(self, seed: int) -> None:
        self._seed, self._drawn, self.gauss_next = seed, 0, None

    def getrandbits(self, k: int, /) -> int:
        bits, words = 0, -(-k // 64)
        for index in range(self._drawn, self._drawn + words):
            bits = bits << 64 | splitmix64(self._seed, index)
        self._drawn += words
        return bits >> (64 * words - k)

    def random(self) -> float:
        return self.getrandbits(53) / 2**53


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MASK_64)
