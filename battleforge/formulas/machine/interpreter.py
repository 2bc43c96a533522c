"""The compiled twin of `evaluation`. Its one loop is over a group, so every run ends."""

from battleforge.compiler.bits import lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas import arithmetic
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.machine import layout
from battleforge.formulas.machine.layout import PLACE, READ_BITS, Array, Machine
from battleforge.formulas.machine.rolls import roll

_held = inlined(arithmetic.held)
_rounded_down, _rounded_up = inlined(arithmetic.rounded_down), inlined(arithmetic.rounded_up)
_rounded, _remainder = inlined(arithmetic.rounded), inlined(arithmetic.remainder)

_BOTH_PLACES = 1 << PLACE | 1 << PLACE + READ_BITS
_COPY_BITS = 32  # a loop over `counts` keeps the entry and its next copy in one register
_COPIES = (1 << _COPY_BITS) - 1


@compiled
def run(machine: Machine, position: int) -> int:
    """The result of the program that starts there."""
    registers, cells, status = machine.registers, machine.cells, machine.status[0]
    reads, other = status.reads, status.other
    while True:
        step = machine.code[position]
        op, a, b, position = step.op, registers[step.a], registers[step.b], position + 1
        if op == layout.LOAD:
            registers[step.to] = cells[a, step.c]
            reads |= step.reads << READ_BITS * (a == other)
        elif op == layout.MOVE:
            registers[step.to] = a
            reads |= step.reads
        elif op == layout.STORE:  # it counts as a read, since outcomes are kept as changes
            cells[a, step.c] = b
            reads |= step.reads << READ_BITS * (a == other)
        elif op == layout.RETURN:
            status.reads = reads
            return int(a)
        elif op == layout.JUMP:
            position = step.to
        elif op == layout.IF_LESS:
            position = step.to if a < b else position
        elif op == layout.IF_AT_MOST:
            position = step.to if a <= b else position
        elif op == layout.IF_EQUAL:
            position = step.to if a == b else position
        elif op == layout.IF_UNEQUAL:
            position = step.to if a != b else position
        elif op == layout.NEXT:
            registers[step.c], registers[step.a] = lowest_bit(a), a & a - 1
            position = position if a else step.to
        elif op == layout.NEXT_COPY:
            entry, copy, entries = a >> _COPY_BITS, a & _COPIES, machine.counts.shape[1]
            while entry < entries and copy >= machine.counts[b, entry]:
                entry, copy = entry + 1, 0
            registers[step.c] = len(cells) - entries + entry
            registers[step.a] = (entry << _COPY_BITS) + copy + 1
            position = position if entry < entries else step.to
        elif op == layout.ADD:
            registers[step.to] = _held(a + b, -LARGEST, LARGEST)
        elif op == layout.SUBTRACT:
            registers[step.to] = _held(a - b, -LARGEST, LARGEST)
        elif op == layout.MULTIPLY:
            registers[step.to] = _held(a * b, -LARGEST, LARGEST)
        elif op == layout.DIVIDE:
            registers[step.to] = _rounded_down(a, b)
        elif op == layout.REMAINDER:
            registers[step.to] = _remainder(a, b)
        elif op == layout.DIVIDE_UP:
            registers[step.to] = _rounded_up(a, b)
        elif op == layout.DIVIDE_NEAREST:
            registers[step.to] = _rounded(a, b)
        elif op == layout.MIN:
            registers[step.to] = min(a, b)
        elif op == layout.MAX:
            registers[step.to] = max(a, b)
        elif op == layout.INDEX:
            length = machine.constants[a]
            registers[step.to] = machine.constants[a + 1 + (b if 0 <= b < length else b % length)]
        elif op == layout.HAS:
            registers[step.to] = _has(machine.constants, b, a)
        elif op == layout.OVERLAP:
            registers[step.to] = _overlap(machine.constants, a, b)
        elif op == layout.DISTANCE:
            registers[step.to] = machine.distances[cells[a, PLACE], cells[b, PLACE]]
            reads |= _BOTH_PLACES
        elif op == layout.SEES:
            place = cells[b, PLACE]
            registers[step.to] = machine.sight[cells[a, PLACE], place >> 6] >> (place & 63) & 1
            reads |= _BOTH_PLACES
        else:
            registers[step.to] = roll(machine, op, a, b, registers[step.c])


@inlined
def _has(constants: Array, words: int, word: int) -> bool:
    is_there = False
    for position in range(words + 1, words + 1 + constants[words]):
        is_there |= constants[position] == word
    return is_there


@inlined
def _overlap(constants: Array, one: int, other: int) -> int:
    count = 0
    for position in range(one + 1, one + 1 + constants[one]):
        count += _has(constants, other, constants[position])
    return count
