"""Remembering answers by just what the programs read to get them.

An answer that never read the terrain serves for any terrain. It depends on nothing but its key, so
what happens to be remembered changes no result.
"""

from typing import Any

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.splitmix import scrambled
from battleforge.formulas.machine.layout import READ_BITS, Array, Machine

READ_BY = np.dtype([("key", np.int64), ("reads", np.int64)])  # with a question as its key

_ONE_ENTRY, _LAST_BIT = (1 << READ_BITS) - 1, READ_BITS - 1
_NEIGHBOURS = 4  # entries that a key may take, so that two busy ones seldom keep ousting each other
_ODD = np.uint64(0x9E3779B97F4A7C15)


@inlined
def mixed(key: int, number: int) -> int:
    bits = (np.uint64(key) ^ np.uint64(number)) * _ODD
    return int(np.int64(bits ^ bits >> np.uint64(32)))


@inlined
def question_of(kind: int, details: int) -> int:
    return int(np.int64(scrambled(np.uint64(mixed(kind, 0) ^ details))))


@inlined
def _with_cells(machine: Machine, key: int, row: int, reads: int) -> int:
    for column in each_bit(reads):
        key = mixed(key, machine.cells[row, column])
    for column in range(READ_BITS, machine.end_set if reads >> _LAST_BIT else 0):
        key = mixed(key, machine.cells[row, column])
    return key


@inlined
def reads_of(read_by: Array, question: int) -> int:
    """All that its answers have read so far, and perhaps more."""
    return int(entry_for(read_by, question).reads)


@inlined
def note_reads(read_by: Array, question: int, reads: int) -> None:
    known = entry_for(read_by, question)
    known.key, known.reads = question, known.reads | reads


@inlined
def key_of(machine: Machine, read_by: Array, question: int) -> int:
    """It is never 0."""
    status, reads = machine.status[0], reads_of(read_by, question)
    key = _with_cells(machine, mixed(question, reads), status.one, reads & _ONE_ENTRY)
    key = _with_cells(machine, key, status.other, reads >> READ_BITS & _ONE_ENTRY)
    for register in each_bit(reads >> 2 * READ_BITS):
        key = mixed(key, machine.registers[register])
    return key | 1 << 62


@inlined
def position_for(table: Array, key: int) -> int:
    """The table's length is a power of two."""
    position = key & len(table) - 1
    for step in range(min(len(table), _NEIGHBOURS)):
        if table[position ^ step].key in (key, 0):
            return position ^ step
    return position ^ key >> 32 & min(len(table), _NEIGHBOURS) - 1


@inlined
def entry_for(table: Array, key: int) -> Any:
    """It holds the answer if it has this key."""
    return table[position_for(table, key)]


@inlined
def new_entry(machine: Machine, read_by: Array, table: Array, question: int, reads: int) -> Any:
    """To be filled with the answer for the cells as they stand."""
    note_reads(read_by, question, reads)
    key = key_of(machine, read_by, question)
    entry = entry_for(table, key)
    entry.key, entry.reads = key, reads
    return entry
