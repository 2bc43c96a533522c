"""The least and the most that a formula could give, when some of what it reads is not known.

The answer may be wider than the truth, and is never narrower.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from battleforge.formulas import tree
from battleforge.formulas.arithmetic import LARGEST, held
from battleforge.formulas.evaluation import COMPARISONS, OPERATIONS
from battleforge.formulas.tables import inner
from battleforge.formulas.tree import Node, Program
from battleforge.formulas.vocabulary import DEFAULT, Table


class Span(NamedTuple):
    least: int
    most: int


Possible = Span | list[Any]  # a number, or each of the words or entries that it could be
AskBoard = Callable[[str, list[Any], list[Any]], Span]

ANY_NUMBER, EITHER = Span(-LARGEST, LARGEST), Span(0, 1)


def _anywhere(question: str, one: list[Any], other: list[Any]) -> Span:
    return EITHER if question == "sees" else Span(0, LARGEST)


class Bounds(NamedTuple):
    """A name or a stat may be a `Possible`. A name that is left out could be any number."""

    names: Mapping[str, Any]
    ask_board: AskBoard = _anywhere

    def of_formula(self, formula: Program) -> Span:
        results = [self.of(s.value) for s in formula.statements if isinstance(s, tree.SetName)]
        return _joined(results) if results else Span(0, 0)

    def of(self, node: Node) -> Any:
        match node:
            case tree.Constant():
                return _possible(node.value)
            case tree.Name():
                return _possible(self.names.get(node.name, ANY_NUMBER))
            case tree.Stat():
                return _joined([_possible(owner[node.key]) for owner in self.of(node.owner)])
            case tree.Lookup():
                return _looked_up(node.table, map(self.of, node.keys))
            case tree.Choice():
                truth, branches = self._truth(node.test), (node.otherwise, node.chosen)
                return _joined([self.of(branches[each]) for each in {*truth}])
            case tree.Over():
                return self._over(node)
            case tree.OnBoard():
                return self.ask_board(node.question, self.of(node.one), self.of(node.other))
            case tree.Roll():
                return Span(0, LARGEST)
        return self._operation(node)

    def _operation(self, node: Node) -> Span:
        match node:
            case tree.Arithmetic():
                total: Span = self.of(node.first)
                for sign, operand in node.steps:
                    total = _arithmetic(sign, total, self.of(operand))
                return total
            case tree.Absolute():
                return _applied(lambda number, _: abs(number), self.of(node.operand), EITHER)
            case tree.Compare():
                sides = [self.of(node.first), *(self.of(operand) for _, operand in node.steps)]
                signs = (COMPARISONS[sign] for sign, _ in node.steps)
                return _all_or_any(True, map(_applied, signs, sides, sides[1:]))
            case tree.Logic():
                return _all_or_any(node.is_and, map(self._truth, node.operands))
            case tree.OneOf():
                item, options = self.of(node.item), map(self.of, node.options)
                return _all_or_any(False, (_applied(operator.eq, item, each) for each in options))
            case tree.Has():
                return _applied(operator.contains, self.of(node.words), self.of(node.word))
        assert isinstance(node, tree.Overlap)
        return _applied(lambda a, b: len({*a} & {*b}), self.of(node.one), self.of(node.other))

    def _truth(self, node: Node) -> Span:
        return _applied(operator.ne, self.of(node), Span(0, 0))

    def _over(self, node: tree.Over) -> Span:
        """Any member may have fallen."""
        least = most = 0
        for member in self.names[node.group]:
            inside = self._replace(names={**self.names, node.variable: member})
            if inside._truth(node.test).most:
                value = (inside.of if node.function == "sum" else inside._truth)(node.value)
                if node.function == "all":  # count those that fail
                    value = Span(0, 1 - value.least)
                least, most = least + min(0, value.least), most + max(0, value.most)
        if node.function == "sum":
            return Span(held(least), held(most))
        return Span(0, min(1, most)) if node.function == "any" else Span(int(not most), 1)


def _possible(value: Any) -> Possible:
    if isinstance(value, Span | list):
        return value
    return Span(int(value), int(value)) if isinstance(value, int) else [value]


def _joined(options: list[Any]) -> Any:
    if isinstance(options[0], Span):
        return Span(min(each.least for each in options), max(each.most for each in options))
    return [item for each in options for item in each]


def _all_or_any(is_all: bool, truths: Iterable[Span]) -> Span:
    pick = min if is_all else max
    return reduce(lambda a, b: Span(*map(pick, a, b)), truths, Span(int(is_all), int(is_all)))


def _arithmetic(sign: tree.Operator, one: Span, other: Span) -> Span:
    if sign == "%" and (one.least != one.most or other.least != other.most):
        return Span(min(0, other.least + 1), max(0, other.most - 1))
    return _applied(OPERATIONS[sign], one, other)


def _applied(operation: Callable[[Any, Any], Any], one: Possible, other: Possible) -> Span:
    results = [held(int(operation(a, b))) for a in _tried(one, other) for b in _tried(other, one)]
    return Span(min(results), max(results))


def _tried(values: Possible, other: Possible) -> Iterable[Any]:
    """An operation has its extremes at the ends, where the two meet, or about 0."""
    if not isinstance(values, Span):
        return values
    if values.least == values.most:
        return [values.least]
    return {held(each, *values) for each in (*values, *other, -1, 0, 1)}


def _looked_up(table: Table, keys: Iterable[Possible]) -> Span:
    rows = [table]
    for key in keys:
        rows = [each for row in rows for each in _rows_at(row, key)]
    numbers = [held(row) if isinstance(row, int) else 0 for row in rows]
    return Span(min(numbers), max(numbers))


def _rows_at(table: Table, key: Possible) -> list[Table]:
    if isinstance(table, int):
        return [table]
    if isinstance(table, tuple):
        if not (table and isinstance(key, Span)):
            return [0]
        return [table[at % len(table)] for at in range(key.least, key.most + 1)[: len(table)]]
    if isinstance(key, Span) and key.least != key.most:
        return [table.get(DEFAULT, 0), *(row for _, row in inner(table))]
    return [table.get(each, table.get(DEFAULT, 0)) for each in {*map(str, key)}]
