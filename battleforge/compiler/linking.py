"""Optimising a simulator once, as a whole.

Left alone, numba optimises every function together with all that it calls, and makes machine code
of it. The innermost would be compiled a dozen times over, and only the last of those ever run.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite.binding import Linkage, create_pass_builder, create_pipeline_tuning_options
from numba.core.codegen import JITCodeLibrary


class Part(JITCodeLibrary):  # type: ignore[misc]
    """The code of one function, kept as it is until an entry point links it in."""

    def finalize(self) -> None:
        self._finalized = True

    def _optimize_functions(self, module: Any) -> None:
        """The entry point's passes do that too."""
        module.data_layout = self._codegen._data_layout

    def _needs(self, seen: set[Any]) -> Iterator[Any]:
        for library in self._linking_libraries:
            if library not in seen:
                seen.add(library)
                yield library
                if isinstance(library, Part):
                    yield from library._needs(seen)

    def _get_module_for_linking(self) -> Any:
        whole = self._final_module.clone()
        own = {function.name for function in whole.functions if not function.is_declaration}
        needs = list(self._needs(set()))
        # numba's own come last, since a linker drops those that nothing calls yet.
        for part in (each for each in needs if isinstance(each, Part)):
            whole.link_in(part._final_module, preserve=True)
        for library in (each for each in needs if not isinstance(each, Part)):
            whole.link_in(library._get_module_for_linking(), preserve=True)
        # LLVM may change the arguments of a private function. A merely internal one would keep its
        # name, and the JIT would hand it to any later module that has a weak function of that name.
        for function in whole.functions:
            if not function.is_declaration:
                is_own = function.name in own
                function.linkage = Linkage.linkonce_odr if is_own else Linkage.private
        return whole


class Whole(JITCodeLibrary):  # type: ignore[misc]
    """An entry point. Its loops are short, so unrolling or vectorising them would not pay."""

    def _optimize_final_module(self) -> None:
        tuning = create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
        tuning.loop_interleaving = False
        builder = create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)
