"""numba's compiler, adjusted for code that is mostly look-ups and short loops.

A computed index never counts back from the end of an array here, so NONE is not a valid index.
"""

from typing import Any

from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


def _forwards(signature: Any) -> Any:
    """The signature of a look-up, changed so that numba does not test for a negative index."""
    container, index, *value = signature.args
    if not isinstance(container, types.Array):
        return signature
    return signature.replace(args=(container, _unsigned(index), *value))


class _Lower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        if not self.flags.forceinline:
            self.function.attributes.add("noinline")
        # This turns off vectorising, whose set-up costs more than it saves on such short loops.
        self.function.attributes.add("noimplicitfloat")

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(resty, expr, value, index, _forwards(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _forwards(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "battleforge_lowering"
    lowering_class = _Lower


class Pipeline(CompilerBase):  # type: ignore[misc]
    """The usual steps, with `_Lower` writing the code."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is NativeLowering else step, label)
            for step, label in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
