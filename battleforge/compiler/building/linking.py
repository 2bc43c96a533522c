"""From an entry point to an object file, optimised once as a whole.

Left alone, numba optimises every function together with all that it calls, and makes machine code
of it. The innermost would be compiled a dozen times over, and only the last of those ever run.
"""

from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils, targetconfig
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags
from numba.core.registry import cpu_target

from battleforge.compiler.arguments import WORD_BYTES, Layout
from battleforge.compiler.building import tile_sets
from battleforge.compiler.building.arrays import moved
from battleforge.compiler.building.pipeline import Program
from battleforge.compiler.building.references import argument_type, read_argument
from battleforge.compiler.building.values import POINTER, REPLACEMENTS, WORD, store
from battleforge.compiler.jit import Routine
from battleforge.compiler.kernels import SYMBOL
from battleforge.compiler.recipes import Recipe


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """It has one module for all our functions, and notes which of numba's own they call."""

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, SYMBOL)
        self.module = super().create_ir_module(SYMBOL)
        self.module.data_layout = codegen._data_layout

    def create_ir_module(self, name: str) -> Any:
        return self.module

    def linked(self) -> Any:
        whole = llvm.parse_assembly(str(self.module))
        for library in dict.fromkeys(self._linking_libraries):
            whole.link_in(library._get_module_for_linking(), preserve=True)
        for each in (*whole.functions, *whole.global_variables):
            if not each.is_declaration and each.name != SYMBOL:
                each.linkage = llvm.Linkage.internal
        return whole


def machine_code(start: Routine, recipe: Recipe) -> bytes:
    replacements = REPLACEMENTS | tile_sets.replacements(recipe.variant.most_tiles)
    cpu_target.target_context.refresh()
    codegen, flags = cpu_target.target_context.codegen(), Flags()
    flags.nrt, flags.error_model = False, "numpy"
    library = _Library(codegen)
    program = Program(library, dict(recipe.variant.fixed), replacements)
    with targetconfig.ConfigStack().enter(flags), program.context.push_code_library(library):
        _write_entry(library.module, program, start, recipe.arguments)
    whole = library.linked()
    whole.verify()
    # The loops are short, so unrolling or vectorising them would not pay.
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(codegen._tm, tuning)
    passes.getModulePassManager().run(whole, passes)
    if whole.triple.startswith("x86"):  # or else it makes branches of some choices, such as `where`
        llvm.set_option("", "-x86-cmov-converter=false")
    return bytes(codegen._tm.emit_object(whole))


def _write_entry(module: Any, program: Program, start: Routine, given: tuple[Layout, ...]) -> None:
    """It takes the arguments' addresses and room for a result, and returns any exception."""
    failure = callconv.excinfo_ptr_t
    inner = ir.FunctionType(callconv.errcode_t, [POINTER, failure.as_pointer(), POINTER])
    function = ir.Function(module, inner, "call_with_arguments")
    builder, (addresses, _, result) = ir.IRBuilder(function.append_basic_block()), function.args
    values = []
    for position, layout in enumerate(given):
        address = moved(builder, addresses, WORD(WORD_BYTES * position))
        values.append(read_argument(builder, layout, builder.load(address, typ=POINTER)))
    signature, write = program.resolve(start, *map(argument_type, given))
    value = write(builder, *values)
    if signature.return_type != types.none:
        value = program.context.cast(builder, value, signature.return_type, types.int64)
        store(builder, value, result)
    builder.ret(callconv.RETCODE_OK)

    entry = ir.Function(module, ir.FunctionType(failure, [POINTER, POINTER]), SYMBOL)
    builder = ir.IRBuilder(entry.append_basic_block())
    raised = cgutils.alloca_once_value(builder, failure(None))
    builder.call(function, [entry.args[0], raised, entry.args[1]])
    builder.ret(builder.load(raised))
