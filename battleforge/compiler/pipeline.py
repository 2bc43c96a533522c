"""numba's compiler, adjusted for code that is mostly look-ups and short loops.

A computed index never counts back from the end of an array here, so NONE is not a valid index.
"""

from functools import cache
from typing import Any

from numba import _dynfunc, types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering, NopythonRewrites

from battleforge.compiler.linking import Part, Whole
from battleforge.compiler.references import Reference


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


@cache
def _size_and_alignment(context: Any, kind: Reference) -> tuple[int, int]:
    fields = context.get_value_type(kind).pointee
    return context.get_abi_sizeof(fields), context.get_abi_alignment(fields)


class _Lower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        if not self.flags.forceinline:
            self.function.attributes.add("noinline")
        # Known to be safe to read, a reference's fields are loaded before a loop and not in it.
        for kind in (each for each in self.fndesc.argtypes if isinstance(each, Reference)):
            pointer = self.context.get_value_type(kind)
            extent = _size_and_alignment(cpu_target.target_context, kind)
            for argument in (each for each in self.function.args if each.type is pointer):
                argument.attributes.dereferenceable, argument.attributes.align = extent

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(resty, expr, value, index, _forwards(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _forwards(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "battleforge_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        codegen, name = state.targetctx.codegen(), state.func_id.func_qualname
        if not state.flags.no_cpython_wrapper:
            state.library = Whole(codegen, name)
            state.library.enable_object_caching()
            return super().run_pass(state)
        state.library = Part(codegen, name)
        state.flags.no_compile = True
        super().run_pass(state)
        # Callers find a function by its Python wrapper, so it gets one that leads nowhere.
        described = state.cr.fndesc
        module = described.lookup_module()
        handle = _dynfunc.make_function(module, described.qualname, "", 0, state.cr.env, ())
        state.targetctx.insert_user_function(handle, described, [state.library])
        state.cr = state.cr._replace(cfunc=handle)
        return True


@cache
def _built_in_signature(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    return context.resolve_function_type(function, arguments, {})


class _CachingContext:
    """A typing context that works out what `int + int` is once, and not at every `+`."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if isinstance(function, types.Function) and not keywords:
            return _built_in_signature(self._context, function, tuple(arguments))
        return self._context.resolve_function_type(function, arguments, keywords)


class Pipeline(CompilerBase):  # type: ignore[misc]
    """The usual steps, with `_Lower` writing the code."""

    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _CachingContext(self.state.typingctx)
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is NativeLowering else step, label)
            for step, label in pipeline.passes
            if step is not NopythonRewrites  # for arithmetic on whole arrays, which it never does
        ]
        pipeline.finalize()
        return [pipeline]


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


def once_only(dispatcher: Any) -> Any:
    """numba would compile a function again for each literal, and each width of integer."""
    find = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: find(tuple(map(_widened, args)), kws)
    return dispatcher
