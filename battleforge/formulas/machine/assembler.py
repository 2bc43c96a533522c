"""From checked programs to bytecode."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas import tree
from battleforge.formulas.arithmetic import held
from battleforge.formulas.machine import layout
from battleforge.formulas.machine.layout import MOST_ASSUMED, READ_BITS, Array, Machine
from battleforge.formulas.tree import Node, Program, Statement
from battleforge.formulas.vocabulary import DEFAULT, Table

_OPERATIONS: dict[tree.Operator, int] = {
    "+": layout.ADD,
    "-": layout.SUBTRACT,
    "*": layout.MULTIPLY,
    "//": layout.DIVIDE,
    "%": layout.REMAINDER,
    "ceil": layout.DIVIDE_UP,
    "round": layout.DIVIDE_NEAREST,
    "min": layout.MIN,
    "max": layout.MAX,
}
# Each with whether its operands change places.
_JUMPS: dict[tree.Comparison, tuple[int, bool]] = {
    "==": (layout.IF_EQUAL, False),
    "!=": (layout.IF_UNEQUAL, False),
    "<": (layout.IF_LESS, False),
    "<=": (layout.IF_AT_MOST, False),
    ">": (layout.IF_LESS, True),
    ">=": (layout.IF_AT_MOST, True),
}
_OPPOSITES: dict[tree.Comparison, tree.Comparison] = {"==": "!=", "<": ">=", "<=": ">"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_ROLLS = {
    "total": layout.ROLL_TOTAL,
    "at_least": layout.ROLL_AT_LEAST,
    "at_most": layout.ROLL_AT_MOST,
}


class Arrangement(NamedTuple):
    """Where a game keeps what its formulas read."""

    names: Sequence[str]  # in registers, from MOST_ASSUMED on
    numbers: Sequence[str]  # those of them that are no entry or group
    columns: Mapping[str, Sequence[str]]  # by kind of entry
    changing_kind: str  # whose columns change in play, from PLACE up to `end_set`
    first_set: int
    end_set: int
    counted: Sequence[str] = ()  # the groups in `Machine.counts`, by row


@dataclass
class _Label:
    position: int = 0


class Assembler:
    """Add every program, and number every word, before asking for the `machine`."""

    def __init__(self, arrangement: Arrangement) -> None:
        self._arrangement = arrangement
        self._code: list[tuple[int, int | _Label, int, int, int, int]] = []
        self._registers = [0] * (MOST_ASSUMED + len(arrangement.names))
        self._names = {name: MOST_ASSUMED + at for at, name in enumerate(arrangement.names)}
        self._numbers: dict[int, int] = {}  # the register that holds each
        self._words: dict[str, int] = {}
        self._constants: list[int] = []
        self._lists: dict[tuple[int, ...], int] = {}
        self._lookups: dict[int, tree.Lookup] = {}  # by the register of their table
        self._assumed: Sequence[Node] | None = None

    def encoded(self, value: tree.Value) -> int:
        if isinstance(value, str):
            return self._words.setdefault(value, len(self._words))
        if isinstance(value, tuple):
            return self._list(sorted({self.encoded(word) for word in value}))
        return int(value)

    def add(self, program: Program, assumed: Sequence[tree.Over] | None = None) -> int:
        """Returns where it starts. With `assumed`, those are read from the first registers."""
        start, self._assumed = len(self._code), assumed
        self._names |= {name: self._register() for name in program.own_names}
        match program.statements:
            case [tree.SetName(program.result, value)] if program.result not in program.names_read:
                self._emit(layout.RETURN, a=self._value(value))
            case _:
                for name in program.own_names:
                    self._emit(layout.MOVE, self._names[name], self._number(0))
                self._block(program.statements)
                self._emit(layout.RETURN, a=self._names[program.result])
        return start

    def add_part(self, part: tree.Over, program: Program) -> int:
        """One `sum`, `any` or `all` on its own. The script's own names in it count as 0."""
        start, self._assumed = len(self._code), None
        self._names |= dict.fromkeys(program.own_names, self._number(0))
        self._emit(layout.RETURN, a=self._value(part))
        return start

    def machine(self, cells: Sequence[Sequence[int]], distances: Array, sight: Array) -> Machine:
        for register, lookup in self._lookups.items():
            self._registers[register] = self._table(lookup.table, len(lookup.keys))
        code = aligned_zeros(len(self._code), layout.INSTRUCTION)
        code[:] = [
            (op, to.position if isinstance(to, _Label) else to, *rest)
            for op, to, *rest in self._code
        ]
        constants = aligned_zeros(len(self._constants), np.int32)
        constants[:] = self._constants
        grid = np.zeros((len(cells), max(map(len, cells))), np.int32)
        for row, values in zip(grid, cells, strict=True):
            row[: len(values)] = values
        sets = self._arrangement.first_set, self._arrangement.end_set
        registers, unused = np.array(self._registers, np.int64), [grid[:0, :0]] * 6
        return layout.own_copy(
            Machine(code, constants, distances, sight, *sets, registers, grid, *unused)
        )

    def _list(self, items: Iterable[int]) -> int:
        if (key := tuple(items)) not in self._lists:
            self._lists[key] = len(self._constants)
            self._constants += [len(key), *key]
        return self._lists[key]

    def _table(self, table: Table, levels: int) -> int:
        """Every level is a list that wraps round, so a number is a list of one."""
        if levels == 0:
            return held(table) if isinstance(table, int) else 0
        if not isinstance(table, Mapping):
            items = table if isinstance(table, tuple) else (table,)
            return self._list([self._table(each, levels - 1) for each in items])
        otherwise = self._table(table.get(DEFAULT, 0), levels - 1)
        found = [
            self._table(table[w], levels - 1) if w in table else otherwise for w in self._words
        ]
        return self._list(found or [otherwise])

    def _register(self, value: int = 0) -> int:
        self._registers.append(value)
        return len(self._registers) - 1

    def _number(self, value: int) -> int:
        if value not in self._numbers:
            self._numbers[value] = self._register(value)
        return self._numbers[value]

    def _emit(
        self, op: int, to: int | _Label = 0, a: int = 0, b: int = 0, c: int = 0, reads: int = 0
    ) -> None:
        self._code.append((op, to, a, b, c, reads))

    def _result(self, op: int, a: int, b: int = 0, c: int = 0, reads: int = 0) -> int:
        to = self._register()
        self._emit(op, to, a, b, c, reads)
        return to

    def _mark(self, label: _Label) -> None:
        label.position = len(self._code)

    def _block(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            match statement:
                case tree.SetName():
                    self._emit(
                        layout.MOVE, self._names[statement.name], self._value(statement.value)
                    )
                case tree.SetStat():
                    self._set_stat(statement)
                case tree.If():
                    self._if(statement)

    def _if(self, statement: tree.If) -> None:
        end = _Label()
        for branch in statement.branches:
            self._jump_if(branch[0], False, following := _Label())
            self._block(branch[1])
            if statement.otherwise or branch is not statement.branches[-1]:
                self._emit(layout.JUMP, end)
            self._mark(following)
        self._block(statement.otherwise)
        self._mark(end)

    def _set_stat(self, statement: tree.SetStat) -> None:
        owner, limits = self._names[statement.owner], statement.limits
        if limits.is_truth:
            value = self._truth(statement.value)
        else:
            value = self._result(
                layout.MAX, self._value(statement.value), self._number(limits.least)
            )
            if isinstance(limits.most, str):
                most = self._result(
                    layout.LOAD, owner, 0, *self._column(statement.kind, limits.most)
                )
            else:
                most = self._number(limits.most)
            value = self._result(layout.MIN, value, most)
        self._emit(layout.STORE, 0, owner, value, *self._column(statement.kind, statement.key))

    def _column(self, kind: str, key: str) -> tuple[int, int]:
        """With the bit that says it was read, if it can change."""
        arrangement = self._arrangement
        column = arrangement.columns[kind].index(key)
        changes = kind == arrangement.changing_kind and layout.ID < column < arrangement.end_set
        return column, changes << min(column, READ_BITS - 1)

    def _noted(self, register: int) -> int:
        return self._result(layout.MOVE, register, reads=1 << 2 * READ_BITS + register)

    def _value(self, node: Node) -> int:
        """Returns the register that will hold it."""
        match node:
            case tree.Constant():
                return self._number(self.encoded(node.value))
            case tree.Name():
                register = self._names[node.name]
                return self._noted(register) if node.name in self._arrangement.numbers else register
            case tree.Stat():
                owner = self._value(node.owner)
                return self._result(layout.LOAD, owner, 0, *self._column(node.kind, node.key))
            case tree.Lookup():
                self._lookups[found := self._register()] = node
                for key in node.keys:
                    found = self._result(layout.INDEX, found, self._value(key))
                return found
            case tree.Arithmetic():
                found = self._value(node.first)
                for sign, operand in node.steps:
                    found = self._result(_OPERATIONS[sign], found, self._value(operand))
                return found
            case tree.Absolute():
                found = self._value(node.operand)
                negated = self._result(layout.SUBTRACT, self._number(0), found)
                return self._result(layout.MAX, found, negated)
            case tree.Choice():
                return self._choice(node.test, node.chosen, node.otherwise)
            case tree.Has():
                return self._result(layout.HAS, self._value(node.word), self._value(node.words))
            case tree.Overlap():
                return self._result(layout.OVERLAP, self._value(node.one), self._value(node.other))
            case tree.OnBoard():
                op = layout.DISTANCE if node.question == "distance" else layout.SEES
                return self._result(op, self._value(node.one), self._value(node.other))
            case tree.Roll():
                operands = [self._value(each) for each in (node.dice, node.sides, node.limit)]
                return self._result(_ROLLS[node.counts], *operands)
            case tree.Over() if self._assumed is None:
                return self._over(node)
            case tree.Over() if self._assumed is not None:
                is_kept = node in self._assumed
                return self._noted(self._assumed.index(node)) if is_kept else self._number(0)
        return self._truth(node)

    def _truth(self, node: Node) -> int:
        found, end = self._result(layout.MOVE, self._number(0)), _Label()
        self._jump_if(node, False, end)
        self._emit(layout.MOVE, found, self._number(1))
        self._mark(end)
        return found

    def _choice(self, test: Node, chosen: Node, otherwise: Node) -> int:
        found, second, end = self._register(), _Label(), _Label()
        self._jump_if(test, False, second)
        self._emit(layout.MOVE, found, self._value(chosen))
        self._emit(layout.JUMP, end)
        self._mark(second)
        self._emit(layout.MOVE, found, self._value(otherwise))
        self._mark(end)
        return found

    def _jump_if(self, test: Node, holds: bool, label: _Label) -> None:
        """Otherwise it goes on to the next instruction."""
        onward = _Label()
        match test:
            case tree.Constant():
                if bool(test.value) == holds:
                    self._emit(layout.JUMP, label)
            case tree.Logic():
                for operand in test.operands[:-1]:
                    settles = not test.is_and
                    self._jump_if(operand, settles, label if settles == holds else onward)
                self._jump_if(test.operands[-1], holds, label)
            case tree.Compare():
                left = self._value(test.first)
                for position, (sign, operand) in enumerate(test.steps, 1):
                    right = self._value(operand)
                    if holds and position == len(test.steps):
                        self._compare(sign, left, right, label)
                    else:
                        self._compare(_OPPOSITES[sign], left, right, onward if holds else label)
                    left = right
            case tree.OneOf():
                item, *options = [self._value(each) for each in (test.item, *test.options)]
                for option in options:
                    self._compare("==", item, option, label if holds else onward)
                if not holds:
                    self._emit(layout.JUMP, label)
            case _:
                self._compare("!=" if holds else "==", self._value(test), self._number(0), label)
        self._mark(onward)

    def _compare(self, sign: tree.Comparison, left: int, right: int, label: _Label) -> None:
        op, is_swapped = _JUMPS[sign]
        self._emit(op, label, *((right, left) if is_swapped else (left, right)))

    def _over(self, node: tree.Over) -> int:
        found = self._result(layout.MOVE, self._number(int(node.function == "all")))
        if node.group in (counted := self._arrangement.counted):
            op, start, row = layout.NEXT_COPY, self._number(0), counted.index(node.group)
        else:
            op, start, row = layout.NEXT, self._names[node.group], 0
        waiting = self._result(layout.MOVE, start)
        self._names[node.variable], again, end = self._register(), _Label(), _Label()
        self._mark(again)
        self._emit(op, end, waiting, self._number(row), self._names[node.variable])
        self._jump_if(node.test, False, again)
        if node.function == "sum":
            self._emit(layout.ADD, found, found, self._value(node.value))
            self._emit(layout.JUMP, again)
        else:
            self._jump_if(node.value, node.function == "all", again)
            self._emit(layout.MOVE, found, self._number(int(node.function == "any")))
        self._mark(end)
        return found
