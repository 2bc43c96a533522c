"""The memory that duels are counted in.

A way is one way that a duel can stand: both healths and both sets of stats, packed into a number,
with what is left of the exchange in another. The two units are rows 0 and 1 of the machine.
"""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.simulator.encoding.layout import Array, OwnRules, Record, record

MOST_WAYS = 2**16
MOST_OUTCOMES, MOST_KEPT_OUTCOMES = 1_024, 2**17  # of one script, and of all that are remembered
# The sets of ways. The last holds each set of stats once, and so numbers them.
BETWEEN, STRIKING, NEXT, STATS = range(4)

# The first five say which duel it is, with archetypes as rows of the machine. With a `distance`
# of 0, it is one exchange from the best distance. Otherwise it goes on, and the defender replies.
DUEL = record(
    *("attacker", "slot", "defender", "terrain", "distance", "reply_slot", "reply_distance"),
    **dict.fromkeys(("dealt", "taken", "kill", "death", "both_fall"), np.float64),
    is_to_death=np.bool_,
    is_exact=np.bool_,
)
_WAY = record("position", key=np.int64, exchange=np.int64, chance=np.float64)
_SPAN = record("first", "end", key=np.int64, reads=np.int64, is_exact=np.bool_)
_KEPT = record(chance=np.float64, result=np.int64, own=np.int32, its=np.int32, sets_stats=np.bool_)
_PROGRESS = record(
    "kept",
    archetypes=(np.int32, (2,)),
    loaded=(np.int32, (2,)),  # the number of the stats that each unit's cells hold
    counts=(np.int32, (4,)),  # of each set
    steps_left=np.int64,
    **dict.fromkeys(("kill", "death", "both_fall", "health", "its_health", "dropped"), np.float64),
    is_sampling=np.bool_,
    is_exact=np.bool_,
)


class Duelling(NamedTuple):
    own: OwnRules
    machine: Machine
    progress: Record
    ways: Array  # [set, :]
    positions: Array  # [set, :]: a hash table of those, as 1 more than the number of each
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
        ways=aligned_zeros((4, MOST_WAYS), _WAY),
        positions=aligned_zeros((4, 2 * MOST_WAYS), np.int32),
        stats=aligned_zeros((MOST_WAYS + 1, machine.end_set - machine.first_set), np.int32),
        read_by=aligned_zeros(2**16, np.int64),
        spans=aligned_zeros(2**16, _SPAN),
        kept=aligned_zeros(MOST_KEPT_OUTCOMES, _KEPT),
        kept_changes=aligned_zeros((MOST_KEPT_OUTCOMES, machine.outcomes.shape[1]), np.int32),
        strikes=aligned_zeros((2, most_strikes + 1), np.float64),
    )


@inlined
def add_way(work: Duelling, which: int, key: int, exchange: int, chance: float) -> int:
    """Returns its number in the set. If that is full, the count is given up."""
    positions, ways, progress = work.positions[which], work.ways[which], work.progress
    position = mixed(key, exchange << 20) & len(positions) - 1
    while positions[position]:
        way = ways[positions[position] - 1]
        if way.key == key and way.exchange == exchange:
            way.chance += chance
            return int(positions[position] - 1)
        position = position + 1 & len(positions) - 1
    number = progress.counts[which]
    if number == MOST_WAYS:
        progress.steps_left = 0
        return 0
    way = ways[number]
    way.key, way.exchange, way.chance, way.position = key, exchange, chance, position
    positions[position] = progress.counts[which] = number + 1
    return int(number)


@inlined
def clear_ways(work: Duelling, which: int) -> None:
    """Its rows can still be read, until others are added."""
    for number in range(work.progress.counts[which]):
        work.positions[which, work.ways[which, number].position] = 0
    work.progress.counts[which] = 0
