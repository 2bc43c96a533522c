"""Passing a named tuple of arrays as one pointer.

numba passes it as every field of every array, which can be hundreds of arguments a call.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import PrimitiveModel
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr_generic, register_model


class Reference(types.Type):  # type: ignore[misc]
    """It reads like the tuple. The tuple must not change, though its arrays' contents may."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    @property
    def key(self) -> Any:
        return self.target

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()


@register_model(Reference)
class _Model(PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: Reference) -> None:
        super().__init__(models, kind, models.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        field = kind.target[kind.target.fields.index(name)]
        return Reference(field) if isinstance(field, types.BaseNamedTuple) else field


def _load(builder: Any, pointer: Any) -> Any:
    """Number by number, each marked as never changing, so that it can stay in a register."""
    kind = pointer.type.pointee
    if not isinstance(kind, ir.Aggregate):
        value = builder.load(pointer)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value
    value = ir.Constant(kind, ir.Undefined)
    for position in range(len(kind)):
        part = _load(builder, cgutils.gep_inbounds(builder, pointer, 0, position))
        value = builder.insert_value(value, part, position)
    return value


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, kind: Reference, pointer: Any, name: str) -> Any:
    position = kind.target.fields.index(name)
    field = cgutils.gep_inbounds(builder, pointer, 0, position)
    return (
        field if isinstance(kind.target[position], types.BaseNamedTuple) else _load(builder, field)
    )


@intrinsic  # type: ignore[untyped-decorator]
def by_reference(_: Any, kind: Any) -> Any:
    """Pass the result on to a `compiled` function. Read here, it might not be written yet."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return Reference(kind)(kind), write
