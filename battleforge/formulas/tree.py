"""A formula or script that has been checked. Nothing in it can fail."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Literal, TypeVar

from battleforge.formulas.vocabulary import Number, Table

Value = int | str | tuple[str, ...]
Operator = Literal["+", "-", "*", "//", "%", "ceil", "round", "min", "max"]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]

N = TypeVar("N")


@dataclass(frozen=True, eq=False)
class Node:
    def parts(self) -> Iterator["Node"]:
        """Itself and all inside it."""
        return chain([self], self._inner_parts)

    @cached_property
    def _inner_parts(self) -> tuple["Node", ...]:
        found: list[Node] = []
        waiting: list[object] = [getattr(self, field.name) for field in fields(self)]
        while waiting:
            part = waiting.pop()
            if isinstance(part, Node):
                found.append(part)
                waiting += [getattr(part, field.name) for field in fields(part)]
            elif isinstance(part, tuple):
                waiting += part
        return tuple(found)

    def all_of(self, kind: type[N]) -> list[N]:
        return [part for part in self.parts() if isinstance(part, kind)]

    @cached_property
    def has_dice(self) -> bool:
        return any(isinstance(part, Roll) for part in self.parts())


@dataclass(frozen=True, eq=False)
class Constant(Node):
    value: Value


@dataclass(frozen=True, eq=False)
class Name(Node):
    """One that the place offers, a script's own, or that of a `for`."""

    name: str


@dataclass(frozen=True, eq=False)
class Stat(Node):
    owner: Node
    kind: str
    key: str


@dataclass(frozen=True, eq=False)
class Lookup(Node):
    table: Table
    keys: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Arithmetic(Node):
    first: Node
    steps: tuple[tuple[Operator, Node], ...]


@dataclass(frozen=True, eq=False)
class Absolute(Node):
    operand: Node


@dataclass(frozen=True, eq=False)
class Compare(Node):
    first: Node
    steps: tuple[tuple[Comparison, Node], ...]


@dataclass(frozen=True, eq=False)
class Logic(Node):
    is_and: bool
    operands: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Choice(Node):
    test: Node
    chosen: Node
    otherwise: Node


@dataclass(frozen=True, eq=False)
class OneOf(Node):
    """`item in [a, b]`. Every option is worked out."""

    item: Node
    options: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Has(Node):
    word: Node
    words: Node


@dataclass(frozen=True, eq=False)
class Overlap(Node):
    one: Node
    other: Node


@dataclass(frozen=True, eq=False)
class Roll(Node):
    """The total of some dice, or how many show at least or at most `limit`."""

    counts: Literal["total", "at_least", "at_most"]
    dice: Node
    sides: Node
    limit: Node


@dataclass(frozen=True, eq=False)
class Over(Node):
    function: Literal["sum", "any", "all"]
    variable: str
    group: str
    test: Node
    value: Node


@dataclass(frozen=True, eq=False)
class OnBoard(Node):
    question: Literal["distance", "sees"]
    one: Node
    other: Node


@dataclass(frozen=True, eq=False)
class SetName(Node):
    name: str
    value: Node


@dataclass(frozen=True, eq=False)
class SetStat(Node):
    owner: str
    kind: str
    key: str
    limits: Number
    value: Node


@dataclass(frozen=True, eq=False)
class If(Node):
    branches: tuple[tuple[Node, tuple["Statement", ...]], ...]
    otherwise: tuple["Statement", ...]


Statement = SetName | SetStat | If

RESULT = "="  # a formula is the script that sets this name, which nobody can write


@dataclass(frozen=True, eq=False)
class Program(Node):
    statements: tuple[Statement, ...]
    result: str  # the name that holds its answer
    is_result_given: bool = False  # whether the place offers that name, with a first value

    @cached_property
    def own_names(self) -> tuple[str, ...]:
        """They start at 0."""
        names = {self.result, *(each.name for each in self.all_of(SetName))}
        return tuple(sorted(names - {self.result} if self.is_result_given else names))

    @cached_property
    def stats_set(self) -> tuple[tuple[str, str], ...]:
        """Each with the name of its owner."""
        return tuple(sorted({(each.owner, each.key) for each in self.all_of(SetStat)}))

    @cached_property
    def stats_read(self) -> frozenset[tuple[str, str]]:
        """Each with the kind of its owner."""
        return frozenset((each.kind, each.key) for each in self.all_of(Stat))

    @cached_property
    def names_read(self) -> frozenset[str]:
        groups = (each.group for each in self.all_of(Over))
        return frozenset([*groups, *(each.name for each in self.all_of(Name))])

    @cached_property
    def asks_board(self) -> bool:
        return bool(self.all_of(OnBoard))
