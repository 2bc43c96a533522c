"""The memory that `greedy` plans in."""

from typing import NamedTuple

import numpy as np

from battleforge.tactics.kernel.jit import inlined
from battleforge.tactics.kernel.layout import Array, Record, record

TIE_BREAK = 1e-7  # a random share of this is added to a value, so that equals are equally likely

_PLAN = record(
    gain=np.float64,  # over doing nothing
    first=np.int64,
    second=np.int64,
    timing=np.int64,
    here=np.float64,  # the footing where the unit stands
    cover=np.float64,  # the part of that which it loses by coming out of hiding
    best_step=np.float64,  # the gain from a move that follows another action
    hit=np.float64,  # the worth of `attack`
    attack=np.int64,  # the best attack or shot from where it stands
)


class Desk(NamedTuple):
    plans: Array  # by unit
    reach: Array  # [unit, :]: its own tile, then those one move away, then two moves or a dash
    via: Array  # like `reach`: where the first of two moves ends
    area: Array  # by tile: what the ability in hand does to others if centred there
    marked: Array  # by tile: whether it is among `centres`
    centres: Array


def new_desk(units: int, tiles: int) -> Desk:
    return Desk(
        plans=np.zeros(units, _PLAN),
        reach=np.zeros((units, tiles + 1), np.int32),
        via=np.zeros((units, tiles), np.int32),
        area=np.zeros(tiles, np.float64),
        marked=np.zeros(tiles, np.bool_),
        centres=np.zeros(tiles, np.int32),
    )


@inlined
def offer(plan: Record, gain: float, first: int, second: int, timing: int) -> None:
    if gain > plan.gain:
        plan.gain, plan.first, plan.second, plan.timing = gain, first, second, timing
