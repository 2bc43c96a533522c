"""A function's source, simplified before numba sees it.

Constants and a variant's fixed fields are put in, so that Python itself drops the branches that
cannot be taken. Slices, squares and `in` become calls.
"""

import ast
import operator
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from battleforge.compiler.building.arrays import part_of
from battleforge.compiler.building.numbers import is_among, squared
from battleforge.compiler.building.values import REPLACEMENTS
from battleforge.compiler.jit import Routine

_UNKNOWN = object()
_COMPARISONS: dict[type, Any] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_NO_STOP = 2**62
REPLACEMENTS.update({each: each for each in (part_of, is_among, squared)})


@cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    body = ast.parse(Path(file).read_bytes()).body
    return {each.name: each for each in body if isinstance(each, ast.FunctionDef)}


class Rewritten(ast.NodeTransformer):
    """`globals` has what the new source names. `constant` is what it returns, if known."""

    def __init__(
        self, function: Any, fixed: Mapping[str, int], rewritten: Callable[[Any], "Rewritten"]
    ) -> None:
        self._function, self._fixed, self._rewritten = function, fixed, rewritten
        self.globals: dict[str, Any] = {}
        self._tree = _definitions(function.__code__.co_filename).pop(function.__name__)
        self._tree.decorator_list, self._tree.returns, self._tree.args.defaults = [], None, []
        for argument in self._tree.args.args:
            argument.annotation = None
        has_docstring = ast.get_docstring(self._tree, clean=False) is not None
        self._tree.body = self._tree.body[has_docstring:]
        first = self.generic_visit(self._tree).body[0]  # type: ignore[attr-defined]
        is_known = isinstance(first, ast.Return) and isinstance(first.value, ast.Constant)
        self.constant = first.value if is_known else None

    def function(self, names: dict[str, Any]) -> FunctionType:
        module = ast.fix_missing_locations(ast.Module([self._tree], []))
        code = compile(module, self._function.__code__.co_filename, "exec")
        return FunctionType(code.co_consts[0], names | {"__name__": self._function.__module__})

    def _value(self, node: ast.expr) -> Any:
        """Of a global, or of an attribute of a module."""
        if isinstance(node, ast.Attribute):
            owner = self._value(node.value)
            return getattr(owner, node.attr) if isinstance(owner, ModuleType) else _UNKNOWN
        if not isinstance(node, ast.Name) or node.id in self._function.__code__.co_varnames:
            return _UNKNOWN
        return self._function.__globals__.get(node.id, self._function.__builtins__.get(node.id))

    def _named(self, name: str, value: Any) -> ast.expr:
        if type(value) in (int, float, bool):
            return ast.Constant(value)
        self.globals[name] = value
        return ast.Name(name, ast.Load())

    def _call(self, function: Any, *arguments: ast.expr) -> ast.expr:
        return ast.Call(self._named(f".{function.__name__}", function), [*arguments], [])

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if (value := self._value(node)) is _UNKNOWN else self._named(node.id, value)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in self._fixed:
            return ast.Constant(self._fixed[node.attr])
        if (value := self._value(node)) is not _UNKNOWN:
            return self._named(ast.unparse(node), value)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = self._value(node.func)
        self.generic_visit(node)
        if called is bool and isinstance(node.args[0], ast.Constant):
            return ast.Constant(bool(node.args[0].value))
        if not isinstance(called, Routine):
            return node
        if called.is_inlined and (constant := self._rewritten(called.function).constant):
            inside = (each for argument in node.args for each in ast.walk(argument))
            if not any(isinstance(each, ast.Call) for each in inside):
                return ast.Constant(constant.value)
        if missing := called.function.__code__.co_argcount - len(node.args):
            node.args += map(ast.Constant, called.function.__defaults__[-missing:])
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        ends_on, kept = isinstance(node.op, ast.Or), list[ast.expr]()
        for value in node.values:
            if not isinstance(value, ast.Constant) or value is node.values[-1]:
                kept.append(value)
            elif bool(value.value) == ends_on:
                kept.append(value)
                break
        return kept[0] if len(kept) == 1 else ast.BoolOp(node.op, kept)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        is_square = isinstance(node.op, ast.Pow) and getattr(node.right, "value", None) == 2
        return self._call(squared, node.left) if is_square else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.Constant):
            return ast.Constant(not node.operand.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        sign, left, right = node.ops[0], node.left, node.comparators[0]
        if isinstance(right, ast.Name) and isinstance(items := self.globals.get(right.id), tuple):
            right = ast.Tuple([*map(ast.Constant, items)], ast.Load())
        if isinstance(sign, ast.In | ast.NotIn) and isinstance(right, ast.Tuple):
            among = self._call(is_among, left, *right.elts)
            return among if isinstance(sign, ast.In) else ast.UnaryOp(ast.Not(), among)
        if (
            len(node.ops) == 1
            and isinstance(left, ast.Constant)
            and isinstance(right, ast.Constant)
        ):
            return ast.Constant(_COMPARISONS[type(sign)](left.value, right.value))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """One axis at a time."""
        self.generic_visit(node)
        found = node.value
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for index in indices:
            if isinstance(index, ast.Slice):
                if index.step or index is not indices[-1]:
                    raise TypeError(f"{ast.unparse(node)}: a slice comes last, and has no step.")
                start, stop = index.lower or ast.Constant(0), index.upper or ast.Constant(_NO_STOP)
                found = self._call(part_of, found, start, stop)
            else:
                found = ast.Subscript(found, index, ast.Load())
        if isinstance(found, ast.Subscript):
            found.ctx = node.ctx
        elif isinstance(node.ctx, ast.Store):
            return ast.Subscript(found, ast.Constant(...), node.ctx)
        return found
