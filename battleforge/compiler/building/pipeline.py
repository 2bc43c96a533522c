"""The few of numba's steps that a kernel needs, with all its functions written to one module."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from numba import types
from numba.core import analysis, callconv, cgutils, compiler, funcdesc, postproc, rewrites, ssa
from numba.core import ir as numba_ir
from numba.core.compiler import StateDict
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typed_passes import PreLowerStripPhis, type_inference_stage

from battleforge.compiler.building.arrays import Record, WithFields
from battleforge.compiler.building.rewriting import Rewritten
from battleforge.compiler.building.values import BYTE, Value, Write
from battleforge.compiler.jit import Routine

Resolve = Callable[..., tuple[Any, Write]]


class _Callee(Value, types.Callable):  # type: ignore[misc]
    """The type of one function of ours."""

    def __init__(self, name: str, resolve: Resolve) -> None:
        super().__init__(f"{name}#{id(resolve):x}", BYTE)
        self.resolve = cache(resolve)

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        return self.resolve(*map(types.unliteral, arguments))[0]

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, signature: Any) -> Any:
        return self


class _Global:
    def __init__(self, name: str, resolve: Resolve) -> None:
        self._numba_type_ = _Callee(name, resolve)


class _TypingContext:
    """numba's, but it knows our attributes, and works out what `int + int` is only once."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signature = cache(lambda *call: context.resolve_function_type(*call, {}))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return self._context.resolve_function_type(function, arguments, keywords)
        return self._signature(function, tuple(arguments))

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        if isinstance(kind, WithFields):
            return kind.field_type(name)
        return self._context.resolve_getattr(kind, name)

    def resolve_setattr(self, kind: Any, name: str, value: Any) -> Any:
        return types.none(kind, kind.field_type(name)) if isinstance(kind, Record) else None


class _Lower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.linkage = "private"  # so that LLVM may change its arguments
        if not self.fndesc.inline:
            self.function.attributes.add("noinline")

    def alloca(self, name: str, kind: Any) -> Any:
        """numba's would first ask LLVM for the size, which only a debugger needs."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def _as(self, variable: Any, kind: Any) -> Any:
        name = variable.name
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, numba_ir.SetAttr):
            kind, field = self.fndesc.calltypes[inst].args
            record = self.loadvar(inst.target.name)
            kind.write(self.builder, record, inst.attr, self._as(inst.value, field))
        elif not (isinstance(inst, numba_ir.Assign) and self._is_ours(inst.target)):
            super().lower_inst(inst)

    def _is_ours(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), _Callee)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(kind := self.typeof(expr.value.name), WithFields):
            value = kind.read(self.builder, self.loadvar(expr.value.name), expr.attr)
            return self.context.cast(self.builder, value, kind.field_type(expr.attr), resty)
        if expr.op == "call" and self._is_ours(expr.func):
            given = (types.unliteral(self.typeof(each.name)) for each in expr.args)
            signature, write = self.typeof(expr.func.name).resolve(*given)
            value = write(self.builder, *map(self._as, expr.args, signature.args))
            if signature.return_type == types.none:
                return self.context.get_dummy_value()
            return self.context.cast(self.builder, value, signature.return_type, resty)
        return super().lower_expr(resty, expr)


def _widened(kind: Any) -> Any:
    """numba would compile a function again for each width of integer."""
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


class Program:
    """The functions that an entry point calls, each compiled when it is first called."""

    def __init__(
        self, library: Any, fixed: Mapping[str, int], replacements: Mapping[object, Resolve]
    ) -> None:
        self._library, self._replacements = library, replacements
        self._typing = _TypingContext(cpu_target.typing_context)
        context = cpu_target.target_context
        errors = callconv.create_error_model("numpy", context)
        # A match allocates nothing, so it needs no counts of references.
        self.context = context.subtarget(enable_nrt=False, error_model=errors)
        self._rewritten: Any = cache(lambda function: Rewritten(function, fixed, self._rewritten))
        self._callee = cache(self._name)
        self._typed, self._written = cache(self._type), cache(self._write)

    def resolve(self, routine: Routine, *given: Any) -> tuple[Any, Write]:
        kinds = tuple(map(_widened, given))
        _, described = self._typed(routine, kinds)
        return described.restype(*kinds), partial(self._call, routine, kinds)

    def _name(self, value: Any) -> Any:
        """What stands for a global in compiled code."""
        if isinstance(value, Routine):
            return _Global(value.function.__name__, partial(self.resolve, value))
        found = self._replacements.get(value)
        return value if found is None else _Global(value.__name__, found)

    def _type(self, routine: Routine, kinds: tuple[Any, ...]) -> tuple[Any, Any]:
        source = self._rewritten(routine.function)
        names = {
            name: self._callee(value) if callable(value) or isinstance(value, Routine) else value
            for name, value in source.globals.items()
        }
        code = compiler.run_frontend(source.function(names))
        if types.none in kinds:
            analysis.dead_branch_prune(code, kinds)
            postproc.PostProcessor(code).run()
        state = StateDict(func_ir=code, typemap=None, calltypes=None)
        rewrites.rewrite_registry.apply("before-inference", state)
        state.func_ir = code = ssa.reconstruct_ssa(code)
        code._definitions = build_definitions(code.blocks)
        typed = type_inference_stage(self._typing, self.context, code, kinds, None)
        state.typemap = typed.typemap
        PreLowerStripPhis().run_pass(state)
        return state.func_ir, funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            typed.typemap,
            typed.return_type,
            typed.calltypes,
            mangler=lambda name, *_, uid, **__: f"{name}.{uid}",
            inline=routine.is_inlined,
            noalias=False,
            abi_tags=(),
        )

    def _write(self, routine: Routine, kinds: tuple[Any, ...]) -> tuple[Any, bool]:
        """The function, and whether it can raise an exception."""
        code, described = self._typed(routine, kinds)
        lower = _Lower(self.context, self._library, described, code)
        lower.lower_normal_function(described)
        ends = (block.terminator for block in lower.function.blocks)
        codes = {str(end.return_value) for end in ends if end.opname == "ret"}
        return lower.function, not codes <= {str(callconv.RETCODE_OK), str(callconv.RETCODE_NONE)}

    def _call(self, routine: Routine, kinds: tuple[Any, ...], builder: Any, *values: Any) -> Any:
        function, can_raise = self._written(routine, kinds)
        result, failure = (each.type.pointee for each in function.args[:2])
        result, failure = cgutils.alloca_once(builder, result), builder.function.args[1]
        arguments = self.context.get_arg_packer(kinds).as_arguments(builder, values)
        code = builder.call(function, [result, failure, *arguments])
        if can_raise:
            with cgutils.if_unlikely(builder, builder.icmp_signed(">", code, code.type(0))):
                builder.ret(code)
        kind = self._typed(routine, kinds)[1].restype
        return self.context.get_returned_value(builder, kind, builder.load(result))
