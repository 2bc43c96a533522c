"""Teaching numba new types, and the functions that work on them."""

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
BYTE = ir.IntType(8)
POINTER = BYTE.as_pointer()

# For each function that is replaced in compiled code: from the types of its arguments, to a
# signature and a `Write`.
REPLACEMENTS: dict[object, Callable[..., tuple[Any, Write]]] = {}


def replaces(function: object) -> Callable[[Any], Any]:
    return lambda resolve: REPLACEMENTS.setdefault(function, resolve)


class Value(types.Type):  # type: ignore[misc]
    """A type that is held in registers, as the given type of LLVM's.

    LLVM fits a vector to the registers that the processor has, and the results are the same on all.
    """

    def __init__(self, name: str, held_as: Any) -> None:
        self.held_as = held_as
        super().__init__(name)

    def __init_subclass__(cls) -> None:
        register_model(cls)(_Model)


@register_model(Value)
class _Model(PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: Value) -> None:
        super().__init__(models, kind, kind.held_as)


class Cursor(Value, types.IteratorType):  # type: ignore[misc]
    """An iterator, which points to where it keeps its place."""

    def __init__(self, name: str, place: Any, item: Any = types.int64) -> None:
        self._item = item
        super().__init__(name, place.as_pointer())

    @property
    def yield_type(self) -> Any:
        return self._item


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


def store(builder: Any, value: Any, address: Any, align: int | None = None) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align)


def shuffled(builder: Any, first: Any, second: Any, positions: Sequence[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(positions)), list(positions))
    return builder.shuffle_vector(first, second, order)


def repeated(builder: Any, value: Any, count: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, WORD(0))
    return shuffled(builder, one, one, [0] * count)


def llvm_call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    """Call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, values, **options)
