"""The memory that forecasts are made and kept in."""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy
from battleforge.formulas.machine.memo import READ_BY
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.encoding.codes import FIRST_OWN_STAT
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
    """Its size is a power of two, so that it lies in as few cache lines as it can."""
    fields = {"key": np.int64, "reads": np.int64, **dict.fromkeys(numbers, np.float32), **others}
    size = record(**fields).itemsize
    return record(**fields, spare=(np.int8, (2 ** (size - 1).bit_length() - size,)))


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
_DISTANCES["is_exact"] = np.bool_  # and surely all of those
# A weapon against an enemy, wherever the two stand and with no others about.
BLOW = _answer(
    "most",  # of `damage`
    **_DISTANCES,
    sets_stats=np.bool_,
    damage=(np.float32, (MOST_TERRAIN_KINDS,)),  # of a whole attack, by kind of terrain
    peak=(np.float32, (MOST_TERRAIN_KINDS,)),  # the same from the best stand, and with help
)
MOST_VALUED_STATS = 16  # own stats that scripts set, and that a style can put a worth on
_RISES = (np.float32, (2, MOST_VALUED_STATS))  # [unit or target, stat], growing slowly with size
# What the stats that a script sets will do over the next turns, in shares of health.
_SHIFT = _answer("own_output", "own_safety", "output", "safety", rises=_RISES)


# The columns of a way, as `odds` counts them. The first two and STATS are for each side in turn.
LEFT, SHIELD, SIDE, IN_BURST, STATS = 0, 2, 4, 5, 6
MOST_WAYS = 2_048
_ODDS = record(
    "its_slot",  # among the target's own
    **dict.fromkeys(("key", "reads"), np.int64),
    **dict.fromkeys(("dealt", "taken", "kill", "death"), np.float64),
)
_SPAN = record("first", "end", key=np.int64, reads=np.int64)
_KNOWN = record("number", key=np.int64, generation=np.int64)


class Counter(NamedTuple):
    """What `odds` works in. Only a design with a behaviour has room here."""

    odds: Array
    totals: Record  # those that are being counted
    progress: Record
    spans: Array  # of the next two, for one strike
    outcomes: Array  # like the machine's
    shares: Array
    strikes: Array  # [side, count]: the chance
    bursts: Array
    start: Array  # a way
    way: Array  # the one in hand
    ways: Array  # [generation, number], for the last generation and the next
    chances: Array
    known: Array  # a hash table of the next


def _new_counter(machine: Machine, is_needed: bool) -> Counter:
    def room(size: int) -> int:
        return size if is_needed else 1

    columns = STATS + machine.outcomes.shape[1] - 1
    return Counter(
        odds=aligned_zeros(room(2**15), _ODDS),
        totals=aligned_zeros(1, _ODDS)[0],
        progress=aligned_zeros(1, record("count", "kept", generation=np.int64))[0],
        spans=aligned_zeros(room(2**12), _SPAN),
        outcomes=aligned_zeros((room(2**15), machine.outcomes.shape[1]), np.int32),
        shares=aligned_zeros(room(2**15), np.float64),
        strikes=aligned_zeros((2, MAX_STRIKES + 1), np.float64),
        bursts=aligned_zeros(2, np.int64),
        start=aligned_zeros(columns, np.int32),
        way=aligned_zeros(columns, np.int32),
        ways=aligned_zeros((2, room(MOST_WAYS), columns), np.int32),
        chances=aligned_zeros((2, room(MOST_WAYS)), np.float64),
        known=aligned_zeros(room(2 * MOST_WAYS), _KNOWN),
    )


class Forecaster(NamedTuple):
    machine: Machine
    opening: Array  # the cells as the units were deployed
    kept: Array  # and as they were before a trial that changes them
    changes: Array  # [unit or target, column], in that trial
    healths: Array  # by unit, to the nearest level
    kept_healths: Array
    copied: Array  # by unit: its exact health, and a mark of its stats, when last copied
    unnoticed: Array  # by unit: what has changed, as it would be read. The caller clears it
    read_by: Array
    reaches: Array
    runs: Array
    terms: Array
    blows: Array
    new_blow: Record  # the one that is being worked out
    shifts: Array
    stat_worth: Array  # by own stat. A bot puts its own here
    counter: Counter


def valued_stats(machine: Machine) -> int:
    return min(MOST_VALUED_STATS, machine.end_set - FIRST_OWN_STAT)


def new_forecaster(design: Design, opening: Machine, counts_odds: bool) -> Forecaster:
    size, units = 2**14 if design.own.has_scripts else 1, len(design.own.first_slots) - 1
    machine = own_copy(opening, MOST_OUTCOMES * design.own.has_scripts)
    return Forecaster(
        machine=machine,
        opening=own_copy(opening).cells,
        kept=own_copy(opening).cells,
        changes=aligned_zeros((2, machine.end_set - machine.first_set), np.float64),
        healths=aligned_zeros(units, np.int64),
        read_by=aligned_zeros(size, READ_BY),
        kept_healths=aligned_zeros(units, np.int64),
        copied=aligned_zeros(units, record(health=np.int64, mark=np.int64)),
        unnoticed=aligned_zeros(units, np.int64),
        reaches=aligned_zeros(max(1, size // 4), _answer(**_DISTANCES)),
        runs=aligned_zeros(4 * size, _RUN),
        terms=aligned_zeros(max(1, size // 4), _TERMS),
        blows=aligned_zeros(size, BLOW),
        new_blow=aligned_zeros(1, BLOW)[0],
        shifts=aligned_zeros(max(1, size // 4), _SHIFT),
        stat_worth=np.zeros(valued_stats(opening)),
        counter=_new_counter(machine, counts_odds and design.own.has_combat),
    )
