"""Running a program in Python. This is the definition of what formulas mean."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from battleforge.core.dice import splitmix64
from battleforge.formulas import arithmetic, tree
from battleforge.formulas.arithmetic import MOST_DICE, MOST_SIDES, held
from battleforge.formulas.tables import looked_up
from battleforge.formulas.tree import Node, Program, Statement

Entry = dict[str, Any]  # its stats by name. Scripts change it in place

OPERATIONS: dict[tree.Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": arithmetic.rounded_down,
    "%": arithmetic.remainder,
    "ceil": arithmetic.rounded_up,
    "round": arithmetic.rounded,
    "min": min,
    "max": max,
}
COMPARISONS: dict[tree.Comparison, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Board(Protocol):
    def distance(self, one: Entry, other: Entry) -> int: ...

    def sees(self, one: Entry, other: Entry) -> bool: ...


@dataclass
class Rolls:
    """A match's dice: where they start, and how many have been rolled."""

    seed: int = 0
    rolled: int = 0

    def roll(self, sides: int) -> int:
        self.rolled += 1
        return splitmix64(self.seed, self.rolled - 1) % sides + 1


@dataclass
class Scene:
    """What a program can see: a value for each name that its place offers."""

    names: dict[str, Any]
    board: Board | None = None
    rolls: Rolls = field(default_factory=Rolls)


def run(program: Program, scene: Scene) -> int:
    """A formula's value, or what a script leaves in its result."""
    scene.names |= dict.fromkeys(program.own_names, 0)
    _run_block(program.statements, scene)
    result: int = scene.names[program.result]
    return result


def _run_block(statements: Iterable[Statement], scene: Scene) -> None:
    for statement in statements:
        if isinstance(statement, tree.If):
            taken = (body for test, body in statement.branches if value_of(test, scene))
            _run_block(next(taken, statement.otherwise), scene)
        else:
            assign(statement, value_of(statement.value, scene), scene)


def assign(statement: tree.SetName | tree.SetStat, value: int, scene: Scene) -> None:
    value = int(value)  # it may be a stat that is True or False
    if isinstance(statement, tree.SetName):
        scene.names[statement.name] = value
        return
    owner, limits = scene.names[statement.owner], statement.limits
    most = owner[limits.most] if isinstance(limits.most, str) else limits.most
    owner[statement.key] = int(value != 0) if limits.is_truth else held(value, limits.least, most)


def value_of(node: Node, scene: Scene) -> Any:
    return _EVALUATORS[type(node)](node, scene)


def _arithmetic(node: tree.Arithmetic, scene: Scene) -> int:
    number: int = value_of(node.first, scene)
    for sign, operand in node.steps:
        number = held(OPERATIONS[sign](number, value_of(operand, scene)))
    return number


def _compare(node: tree.Compare, scene: Scene) -> int:
    left = value_of(node.first, scene)
    for sign, operand in node.steps:
        if not COMPARISONS[sign](left, left := value_of(operand, scene)):
            return 0
    return 1


def _logic(node: tree.Logic, scene: Scene) -> int:
    return int((all if node.is_and else any)(value_of(each, scene) for each in node.operands))


def _roll(node: tree.Roll, scene: Scene) -> int:
    dice = held(value_of(node.dice, scene), 0, MOST_DICE)
    sides = held(value_of(node.sides, scene), 1, MOST_SIDES)
    limit, faces = value_of(node.limit, scene), (scene.rolls.roll(sides) for _ in range(dice))
    if node.counts == "total":
        return sum(faces)
    return sum(face >= limit if node.counts == "at_least" else face <= limit for face in faces)


def _over(node: tree.Over, scene: Scene) -> int:
    total = 0
    for member in scene.names[node.group]:
        scene.names[node.variable] = member
        if value_of(node.test, scene):
            value = value_of(node.value, scene)
            if node.function != "sum" and bool(value) == (node.function == "any"):
                return int(bool(value))
            total = held(total + value)
    return total if node.function == "sum" else int(node.function == "all")


def _on_board(node: tree.OnBoard, scene: Scene) -> int:
    question = getattr(scene.board, node.question)
    return int(question(value_of(node.one, scene), value_of(node.other, scene)))


_EVALUATORS: dict[type[Node], Callable[[Any, Scene], Any]] = {
    tree.Constant: lambda node, _: node.value,
    tree.Name: lambda node, scene: scene.names[node.name],
    tree.Stat: lambda node, scene: value_of(node.owner, scene)[node.key],
    tree.Lookup: lambda node, scene: held(
        looked_up(node.table, [value_of(key, scene) for key in node.keys])
    ),
    tree.Arithmetic: _arithmetic,
    tree.Absolute: lambda node, scene: abs(value_of(node.operand, scene)),
    tree.Compare: _compare,
    tree.Logic: _logic,
    tree.Choice: lambda node, scene: value_of(
        node.chosen if value_of(node.test, scene) else node.otherwise, scene
    ),
    tree.OneOf: lambda node, scene: int(
        value_of(node.item, scene) in [value_of(each, scene) for each in node.options]
    ),
    tree.Has: lambda node, scene: int(value_of(node.word, scene) in value_of(node.words, scene)),
    tree.Overlap: lambda node, scene: len(
        {*value_of(node.one, scene)} & {*value_of(node.other, scene)}
    ),
    tree.Roll: _roll,
    tree.Over: _over,
    tree.OnBoard: _on_board,
}
