"""Which part of a test fails, so that a refusal can quote just that."""

import ast
from typing import NamedTuple

from battleforge.formulas import tree
from battleforge.formulas.evaluation import Scene, value_of
from battleforge.formulas.scripts import Written, as_text
from battleforge.formulas.syntax import Source


class Condition(NamedTuple):
    text: str
    node: tree.Node


def unmet(written: Written, formula: tree.Program, scene: Scene) -> Condition:
    """For a formula that rolls no dice, and is false in this scene."""
    source, (statement,) = Source(as_text(written)), formula.statements
    assert isinstance(statement, tree.SetName)
    part, node = source.formula(), statement.value
    while (inner := _cause(part, node, scene)) and not isinstance(inner[1], tree.Constant):
        part, node = inner
    return Condition(source.in_full(part), node)


def _cause(part: ast.expr, node: tree.Node, scene: Scene) -> tuple[ast.expr, tree.Node] | None:
    """The first false side of an `and`, or the half of a choice that was taken."""
    match part, node:
        case ast.BoolOp() as sides, tree.Logic(is_and=True) as test:
            pairs = zip(sides.values, test.operands, strict=True)
            return next(pair for pair in pairs if not value_of(pair[1], scene))
        case ast.IfExp() as halves, tree.Choice() as choice:
            if value_of(choice.test, scene):
                return halves.body, choice.chosen
            return halves.orelse, choice.otherwise
    return None
