"""What `lanes` and `tile_sets` share: teaching numba a type that is one of LLVM's vectors.

LLVM fits a vector to the registers that the processor has, and the results are the same on all.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.datamodel import PrimitiveModel
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model

Write = Callable[..., Any]  # given a builder and the arguments, it writes the code for a result
Typer = Callable[..., Any]  # given the arguments' types, a signature or None

WORD = ir.IntType(64)


class Value(types.Type):  # type: ignore[misc]
    """A type that is held in registers, as the given type of LLVM's."""

    def __init__(self, name: str, held_as: Any) -> None:
        self.held_as = held_as
        super().__init__(name)


class Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    """An iterator of whole numbers, which points to where it keeps its place."""

    def __init__(self, name: str, place: Any) -> None:
        self.held_as = place.as_pointer()
        super().__init__(name, types.int64)


@register_model(Value)
@register_model(Cursor)
class Model(PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: Value | Cursor) -> None:
        super().__init__(models, kind, kind.held_as)


def declare(function: Any, typer: Typer) -> None:
    """numba casts the arguments to the types in the signature that `typer` gives."""

    def generic(_: object, arguments: Sequence[Any], keywords: object) -> Any:
        return typer(*map(types.unliteral, arguments))

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic}))


def implement(function: Any, arguments: Sequence[Any], write: Write) -> None:
    lower_builtin(function, *arguments)(lambda _, builder, __, values: write(builder, *values))


def define(function: Any, signature: Any, write: Write) -> None:
    """Give a function a meaning for these types, whatever the width of its integers."""

    def fits(given: Any, wanted: Any) -> bool:
        return bool(given == wanted or (isinstance(given, types.Integer) and wanted == types.int64))

    def typer(*given: Any) -> Any:
        suits = len(given) == len(signature.args) and all(map(fits, given, signature.args))
        return signature if suits else None

    declare(function, typer)
    implement(function, signature.args, write)


def check_index(builder: Any, index: Any, length: Any) -> None:
    """Under `NUMBA_BOUNDSCHECK`, as numba does for its own look-ups."""
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(cpu_target.target_context, builder, index, length)


def shuffled(builder: Any, first: Any, second: Any, positions: Sequence[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(positions)), list(positions))
    return builder.shuffle_vector(first, second, order)


def repeated(builder: Any, value: Any, count: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, WORD(0))
    return shuffled(builder, one, one, [0] * count)


def built_in(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    """Call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, values, **options)
