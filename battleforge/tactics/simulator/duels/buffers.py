"""The memory that duels are counted in.

A way is one way that a duel can stand: both healths and both sets of stats, packed into a key, with
what is left of the exchange in another number. Ways that differ only a little in the second unit's
health form a row, which most strikes shift as a whole. The units are 0 and 1 of the machine.
"""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy
from battleforge.formulas.machine.memo import READ_BY
from battleforge.tactics.simulator.encoding.layout import Array, OwnRules, Record, record

MOST_ROWS, ROW = 2**16, 64  # in a set, and the ways in each
MOST_OUTCOMES, MOST_KEPT_OUTCOMES = 1_024, 2**17  # of one script, and of all that are remembered
# A way's key has a field for each unit's health, and then for the number of each one's stats.
FIELD, MASK = 16, 0xFFFF
# An exchange has these fields. The first two are by side, with the attacker as side 0.
LEFT, BURST, IN_BURST, SIDE, COUNTER_SLOT, BITS = 0, 2, 4, 5, 6, 7
# The sets of rows. The last holds each set of stats once, and so numbers them.
BETWEEN, STRIKING, SET_ASIDE, STATS = range(4)

# The first five say which duel it is, with archetypes as rows of the machine. With a `distance`
# of 0, it is one exchange from the best distance. Otherwise it goes on, and the defender replies.
DUEL = record(
    *("attacker", "slot", "defender", "terrain", "distance", "reply_slot", "reply_distance"),
    **dict.fromkeys(("dealt", "taken", "kill", "death", "both_fall"), np.float64),
    is_to_death=np.bool_,
    is_exact=np.bool_,
)
# Its key is that of its first way. Only those from `low` up to `high` have any chance.
_ROW = record("position", "previous", "low", "high", key=np.int64, exchange=np.int64)
# Spans with the same outcomes have the same mark.
_SPAN = record(
    "first", "end", "runs", key=np.int64, mark=np.int64, reads=np.int64, is_exact=np.bool_
)
_AT_HAND = record(
    "first", "end", **dict.fromkeys(("key", "mark", "stage", "roles", "telling"), np.int64)
)
# The last three remember the numbers of both units' stats, before the outcome and after it.
_KEPT = record(
    chance=np.float64,
    result=np.int64,
    own=np.int32,
    its=np.int32,
    sets_stats=np.bool_,
    **dict.fromkeys(("duel", "before", "after"), np.int64),
)
_PROGRESS = record(
    "kept",
    archetypes=(np.int32, (2,)),
    loaded=(np.int32, (2,)),  # the number of the stats that each unit's cells hold
    counts=(np.int32, (4,)),  # of each set
    **dict.fromkeys(("steps_left", "duel", "stage"), np.int64),
    **dict.fromkeys(("kill", "death", "both_fall", "health", "its_health", "dropped"), np.float64),
    is_sampling=np.bool_,
    is_exact=np.bool_,
)


class Duelling(NamedTuple):
    own: OwnRules
    machine: Machine
    progress: Record
    rows: Array  # [set, :]
    chances: Array  # [set, row, way]
    positions: Array  # [set, :]: a hash table of those, as 1 more than the number of each
    latest: Array  # by the strikes left: the row of STRIKING that was added last
    at_hand: Array
    tellings: Array  # [kind of question, unit]: the bits of a key that the latest span turned on
    stats: Array  # [number, column]
    read_by: Array
    spans: Array  # of `kept`, by what was read
    kept: Array
    kept_changes: Array  # like `Machine.outcomes`
    strikes: Array  # [side, count]: the chance


def new_duelling(own: OwnRules, opening: Machine, most_strikes: int) -> Duelling:
    machine = own_copy(opening, MOST_OUTCOMES)
    return Duelling(
        own=own,
        machine=machine,
        progress=aligned_zeros(1, _PROGRESS)[0],
        rows=aligned_zeros((4, MOST_ROWS), _ROW),
        chances=aligned_zeros((3, MOST_ROWS, ROW), np.float64),
        positions=aligned_zeros((4, 2 * MOST_ROWS), np.int32),
        latest=aligned_zeros(2 * most_strikes + 1, np.int32),
        at_hand=aligned_zeros(2**13, _AT_HAND),
        tellings=aligned_zeros((64, 2), np.int64),
        stats=aligned_zeros((MASK + 1, machine.end_set - machine.first_set), np.int32),
        read_by=aligned_zeros(2**16, READ_BY),
        spans=aligned_zeros(2**16, _SPAN),
        kept=aligned_zeros(MOST_KEPT_OUTCOMES, _KEPT),
        kept_changes=aligned_zeros((MOST_KEPT_OUTCOMES, machine.outcomes.shape[1]), np.int32),
        strikes=aligned_zeros((2, most_strikes + 1), np.float64),
    )


@inlined
def field(exchange: int, position: int) -> int:
    return exchange >> BITS * position & (1 << BITS) - 1


@inlined
def health_in(key: int, unit: int) -> int:
    return key >> FIELD * unit & MASK
