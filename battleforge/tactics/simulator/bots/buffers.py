"""The memory that `greedy` plans in."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.compiler.tile_sets import empty_sets
from battleforge.tactics.simulator.encoding.layout import Arena, Array, Record, record
from battleforge.tactics.simulator.rules.movement import new_rims

TIE_BREAK = 1e-7  # a random share of this is added to a value, so that equals are equally likely
HALFWAY = -2  # stands for the first of two moves, until the plan is played

_PLAN = record(
    gain=np.float64,  # over doing nothing
    first=np.int64,
    second=np.int64,
    timing=np.int64,
    haste=np.float64,  # what the gain is multiplied by, to settle who acts first
    here=np.float64,  # the footing where the unit stands
    cover=np.float64,  # the part of that which it loses by coming out of hiding
    best_step=np.float64,  # the gain from a move that follows another action
    hit=np.float64,  # the worth of `attack`
    attack=np.int64,  # the best attack or shot from where it stands
)


class Desk(NamedTuple):
    plans: Array  # by unit
    near: Array  # by unit: the set of tiles one move away, with its own
    far: Array  # and of all that it can get to
    stands: Array  # and of those that it can get to with an action to spare
    occupied: Array  # the set of tiles that had a unit when those were found
    area: Array  # by tile: what the ability in hand does to others if centred there
    rims: Array


def new_desk(arena: Arena, units: int) -> Desk:
    return Desk(
        plans=aligned_zeros(units, _PLAN),
        near=empty_sets(units),
        far=empty_sets(units),
        stands=empty_sets(units),
        occupied=empty_sets(),
        area=aligned_zeros(arena.shelter.shape, np.float32),
        rims=new_rims(arena),
    )


@inlined
def offer(plan: Record, gain: float, first: int, second: int, timing: int) -> None:
    if gain > plan.gain:
        plan.gain, plan.first, plan.second, plan.timing = gain, first, second, timing
