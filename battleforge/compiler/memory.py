"""Copying the start of one array to another, as the C library does it."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def copy_items(_: Any, target: Any, source: Any, count: Any) -> Any:
    """Both are contiguous and of one type. Nothing checks that they are long enough."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        to, of = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(signature.args[:2], values[:2], strict=True)
        )
        size = context.get_abi_sizeof(context.get_data_type(target.dtype))
        cgutils.raw_memcpy(builder, to, of, values[2], size)
        return context.get_dummy_value()

    return types.none(target, source, types.int64), write
