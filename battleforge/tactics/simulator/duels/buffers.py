"""The memory that duels are counted in.

A way is one way that a duel can stand: both healths and both sets of stats, packed into a number,
with what is left of the exchange in another. The two units are rows 0 and 1 of the machine.
"""

from typing import NamedTuple

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas.machine.layout import Machine, own_copy
from battleforge.formulas.machine.memo import question_of
from battleforge.tactics.simulator.encoding.layout import Array, OwnRules, Record, record

MOST_WAYS = 2**17
MOST_OUTCOMES, MOST_KEPT_OUTCOMES = 1_024, 2**17  # of one script, and of all that are remembered
# A way's key has a field for each unit's health, and then for the number of each one's stats.
FIELD, MASK = 16, 0xFFFF
# An exchange has these fields. The first two are by side, with the attacker as side 0.
LEFT, BURST, IN_BURST, SIDE, COUNTER_SLOT, BITS = 0, 2, 4, 5, 6, 7
_LONG_STEP = 9_973
# The sets of ways. The last holds each set of stats once, and so numbers them.
BETWEEN, STRIKING, STATS = range(3)

# The first five say which duel it is, with archetypes as rows of the machine. With a `distance`
# of 0, it is one exchange from the best distance. Otherwise it goes on, and the defender replies.
DUEL = record(
    *("attacker", "slot", "defender", "terrain", "distance", "reply_slot", "reply_distance"),
    **dict.fromkeys(("dealt", "taken", "kill", "death", "both_fall"), np.float64),
    is_to_death=np.bool_,
    is_exact=np.bool_,
)
_WAY = record("position", "previous", key=np.int64, exchange=np.int64, chance=np.float64)
_SPAN = record("first", "end", key=np.int64, reads=np.int64, is_exact=np.bool_)
_AT_HAND = record("first", "end", key=np.int64, roles=np.int64, telling=np.int64)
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
    "stride",  # 1 more than the first unit's full health
    archetypes=(np.int32, (2,)),
    loaded=(np.int32, (2,)),  # the number of the stats that each unit's cells hold
    counts=(np.int32, (3,)),  # of each set
    **dict.fromkeys(("steps_left", "duel", "stage"), np.int64),
    telling=np.int64,  # the bits of a key that the latest span turned on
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
    latest: Array  # by the strikes left: the way of STRIKING that was added last
    set_aside: Array  # ways
    at_hand: Array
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
        ways=aligned_zeros((3, MOST_WAYS), _WAY),
        positions=aligned_zeros((3, 2 * MOST_WAYS), np.int32),
        latest=aligned_zeros(2 * most_strikes + 1, np.int32),
        set_aside=aligned_zeros(MOST_WAYS, _WAY),
        at_hand=aligned_zeros(2**10, _AT_HAND),
        stats=aligned_zeros((MASK + 1, machine.end_set - machine.first_set), np.int32),
        read_by=aligned_zeros(2**16, np.int64),
        spans=aligned_zeros(2**16, _SPAN),
        kept=aligned_zeros(MOST_KEPT_OUTCOMES, _KEPT),
        kept_changes=aligned_zeros((MOST_KEPT_OUTCOMES, machine.outcomes.shape[1]), np.int32),
        strikes=aligned_zeros((2, most_strikes + 1), np.float64),
    )


@inlined
def group_of(stats: int, exchange: int) -> int:
    """Where `add_way` looks. Ways that differ only in health lie close, which suits the cache."""
    return question_of(stats, exchange)


@inlined
def add_way(work: Duelling, which: int, group: int, key: int, exchange: int, chance: float) -> int:
    """Returns its number in the set. If that is full, the count is given up."""
    positions, ways, progress = work.positions[which], work.ways[which], work.progress
    position = group + (key & MASK) + (key >> FIELD & MASK) * progress.stride & 2 * MOST_WAYS - 1
    while positions[position]:
        way = ways[positions[position] - 1]
        if way.key == key and way.exchange == exchange:
            way.chance += chance
            return int(positions[position] - 1)
        position = position + _LONG_STEP & 2 * MOST_WAYS - 1
    number = progress.counts[which]
    if number == MOST_WAYS:
        progress.steps_left = 0
        return 0
    way, strikes = ways[number], field(exchange, LEFT) + field(exchange, LEFT + 1)
    way.key, way.exchange, way.chance, way.position = key, exchange, chance, position
    way.previous, work.latest[strikes] = work.latest[strikes], number
    positions[position] = progress.counts[which] = number + 1
    return int(number)


@compiled
def clear_ways(work: Duelling, which: int) -> None:
    for number in range(work.progress.counts[which]):
        work.positions[which, work.ways[which, number].position] = 0
    work.progress.counts[which] = 0


@inlined
def field(exchange: int, position: int) -> int:
    return exchange >> BITS * position & (1 << BITS) - 1
