"""The interpreter's instructions and arrays.

Every value is a number. A word is its place in a list of words, an entry is a row of `cells`, a
group has a bit for each row, and a list or a table is where it starts in `constants`. A group that
can hold an entry many times, such as a pile of cards, is a row of `counts`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battleforge.compiler.lanes import aligned_zeros

Array = NDArray[Any]

# `a` and `b` are registers. An instruction sets the register `to`, or jumps there.
LOAD, MOVE, STORE, RETURN, JUMP, IF_LESS, IF_AT_MOST, IF_EQUAL, IF_UNEQUAL, NEXT = range(10)
ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, DIVIDE_UP, DIVIDE_NEAREST, MIN, MAX = range(10, 19)
INDEX, HAS, OVERLAP, DISTANCE, SEES, NEXT_COPY = range(19, 25)
ROLL_TOTAL, ROLL_AT_LEAST, ROLL_AT_MOST = range(25, 28)
INSTRUCTION = np.dtype(
    [*((name, np.int32) for name in ("op", "to", "a", "b", "c")), ("reads", np.int64)], align=True
)

ID, PLACE = 0, 1  # the first columns of an entry that is on the board

# The first registers hold what is assumed for a program's `sum`, `any` and `all`.
MOST_ASSUMED = 8
# A run notes what it read, with this many bits for each of two entries and for the first
# registers. An entry's last bit stands for all its further columns.
READ_BITS = 21

STATUS = np.dtype(
    [
        ("seed", np.uint64),
        *((name, np.int64) for name in ("rolled", "reads")),
        *((name, np.int64) for name in ("one", "other")),  # the rows whose reads are noted
        # While it counts outcomes: the rolls of this run, and those that have a face to show.
        *((name, np.int64) for name in ("depth", "planned")),
        ("runs", np.int64),  # that counting has made
        ("chance", np.float64),
        *((name, np.bool_) for name in ("is_counting", "is_exact")),
    ],
    align=True,
)
BRANCH = np.dtype([(name, np.int64) for name in ("taken", "options", "lowest")])
MOST_BRANCHES, MOST_OPTIONS = 24, 1_024


class Machine(NamedTuple):
    code: Array
    constants: Array
    distances: Array  # [place, place]
    sight: Array  # [place, word]: a bit for each place in view
    first_set: int  # the columns that scripts can set run from here
    end_set: int  # up to here. Later ones never change
    # The rest is written to, so each thread needs its own.
    registers: Array
    cells: Array  # [row, column]
    counts: Array  # [group, entry], for the entries in the last rows of `cells`
    status: Array  # one row
    branches: Array  # by roll, for counting
    branch_chances: Array  # [roll, option]
    outcomes: Array  # [outcome, :]: a result, and the change to each column of `one` and `other`
    chances: Array  # by outcome


def own_copy(machine: Machine, most_outcomes: int = 0) -> Machine:
    """For another thread. It can count outcomes only if it has room for some."""
    shared = machine.registers, machine.cells, machine.counts
    registers, cells, counts = (aligned_zeros(each.shape, each.dtype) for each in shared)
    registers[:], cells[:], counts[:] = shared
    rolls, width = MOST_BRANCHES * (most_outcomes > 0), machine.end_set - machine.first_set
    return machine._replace(
        registers=registers,
        cells=cells,
        counts=counts,
        status=aligned_zeros(1, STATUS),
        branches=aligned_zeros(rolls, BRANCH),
        branch_chances=aligned_zeros((rolls, MOST_OPTIONS), np.float64),
        # Two more rows: for how things stood at the start, and for the run in hand.
        outcomes=aligned_zeros((most_outcomes + 2, 1 + 2 * width), np.int64),
        chances=aligned_zeros(most_outcomes, np.float64),
    )
