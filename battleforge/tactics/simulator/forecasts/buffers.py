"""The memory that forecasts are made and kept in."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy
from battleforge.tactics.simulator.encoding.layout import (
    MOST_TERRAIN_KINDS,
    Array,
    Design,
    Record,
    record,
)

MOST_RUNS, MOST_OUTCOMES = 1_024, 256  # of one script. Past those, it is sampled
HEALTH_LEVELS = 10  # that are told apart where a formula reads health


def _answer(*numbers: str, **others: object) -> "np.dtype[np.void]":
    return record(key=np.int64, reads=np.int64, **dict.fromkeys(numbers, np.float32), **others)


# One run of a script. These are means, but for the first and the last.
_RUN = _answer(
    "harms",  # the chance that its target loses health
    *("loss", "squared_loss", "gain"),  # of its target
    "own_loss",  # of its unit, which is negative for a gain
    "sets_stats",  # the chance
)
# An exchange before its first strike.
_TERMS = _answer(
    *("strikes", "burst", "its_strikes", "its_burst"), its_weapon=np.int32, is_first=np.bool_
)
# A bit for each distance that a weapon reaches, before a move and after one.
_DISTANCES: dict[str, type] = {"still": np.int64, "moved": np.int64, "needs_sight": np.bool_}
_DISTANCES["is_bound"] = np.bool_  # whether it surely reaches no other
# A weapon against an enemy, wherever the two stand and with no others about.
BLOW = _answer(
    "most",  # of `damage`
    **_DISTANCES,
    sets_stats=np.bool_,
    damage=(np.float32, (MOST_TERRAIN_KINDS,)),  # of a whole attack, by kind of terrain
    peak=(np.float32, (MOST_TERRAIN_KINDS,)),  # the same from the best stand, and with help
)
# What the stats that a script sets will do over the next turns, in shares of health.
_SHIFT = _answer("own_output", "own_safety", "output", "safety")


class Forecaster(NamedTuple):
    machine: Machine
    opening: Array  # the cells as the units were deployed
    kept: Array  # and as they were before a trial that changes them
    changes: Array  # [unit or target, column], in that trial
    healths: Array  # by unit, to the nearest level
    kept_healths: Array
    unnoticed: Array  # by unit: what has changed, as it would be read. The caller clears it
    read_by: Array
    reaches: Array
    runs: Array
    terms: Array
    blows: Array
    new_blow: Record  # the one that is being worked out
    shifts: Array


def new_forecaster(design: Design, opening: Machine) -> Forecaster:
    size, units = 2**14 if design.own.has_scripts else 1, len(design.own.first_slots) - 1
    machine = own_copy(opening, MOST_OUTCOMES * design.own.has_scripts)
    return Forecaster(
        machine=machine,
        opening=own_copy(opening).cells,
        kept=own_copy(opening).cells,
        changes=aligned_zeros((2, machine.end_set - machine.first_set), np.float64),
        healths=aligned_zeros(units, np.int64),
        read_by=aligned_zeros(size, np.int64),
        kept_healths=aligned_zeros(units, np.int64),
        unnoticed=aligned_zeros(units, np.int64),
        reaches=aligned_zeros(max(1, size // 4), _answer(**_DISTANCES)),
        runs=aligned_zeros(4 * size, _RUN),
        terms=aligned_zeros(max(1, size // 4), _TERMS),
        blows=aligned_zeros(size, BLOW),
        new_blow=aligned_zeros(1, BLOW)[0],
        shifts=aligned_zeros(max(1, size // 4), _SHIFT),
    )
