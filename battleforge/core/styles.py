"""What training finds: ways of playing a design, under names that carry over to its variants."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battleforge.core.frozen import FrozenDict

Trait = tuple[str, ...]  # a game's name for one thing that a bot weighs
Style = FrozenDict[Trait, float]  # how far each is from `greedy`'s, where 1 is a large step


class Mix(NamedTuple):
    """One team's styles. It picks one for each match."""

    styles: tuple[Style, ...] = (FrozenDict(),)
    shares: tuple[float, ...] = (1.0,)
    variety: float = 0.0  # how far each trait strays from its style, from match to match


class Learnt(NamedTuple):
    mixes: tuple[Mix, ...] = (Mix(), Mix())  # by team
    # By feature: what it adds to the first team's log odds, in that team's turn and the other's.
    value: FrozenDict[str, tuple[float, ...]] = FrozenDict()


def amounts_of(styles: Sequence[Style], traits: Sequence[Trait]) -> NDArray[np.float64]:
    """`[style, trait]`."""
    rows = [[style.get(trait, 0.0) for trait in traits] for style in styles]
    return np.array(rows, np.float64).reshape(len(styles), len(traits))


def picked(shares: Sequence[float] | NDArray[Any], chances: NDArray[Any]) -> NDArray[np.int64]:
    """The position that each number from 0 up to 1 falls on."""
    ends = np.cumsum(shares)
    return np.searchsorted(ends / ends[-1], chances, "right")
