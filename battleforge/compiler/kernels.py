"""Entry points: the compiled functions that Python calls. They release the GIL."""

import ctypes
import os
import pickle
import threading
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

from battleforge.compiler.arguments import Layout, Packed
from battleforge.compiler.cache import cache_file, cached, compiled_apart
from battleforge.compiler.jit import Routine
from battleforge.compiler.recipes import GENERAL, Recipe, Variant, digest

SYMBOL = "entry_point"


class _Failure(ctypes.Structure):
    """The start of numba's record of an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class _MachineCode:
    def __init__(self, code: bytes) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        kind = ctypes.CFUNCTYPE(ctypes.POINTER(_Failure), ctypes.c_void_p, ctypes.c_void_p)
        self._function = kind(engine.get_function_address(SYMBOL))
        engine.detach()  # never freed, since a thread may still run the code as Python shuts down

    def __call__(self, arguments: list[Packed]) -> int:
        addresses = (ctypes.c_void_p * len(arguments))(*(each.address for each in arguments))
        result = ctypes.c_int64()
        if failure := self._function(addresses, ctypes.byref(result)):
            kind, words, _ = pickle.loads(ctypes.string_at(failure[0].pickled, failure[0].size))
            raise kind(*words or ())
        return result.value


class Kernel:
    """It returns a whole number, which is 0 if its function returns nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.routine = Routine(function, is_inlined=False)
        self.loaded: dict[tuple[Variant, tuple[Layout, ...]], _MachineCode] = {}
        self._turns: dict[object, threading.Lock] = {}

    def __call__(self, *arguments: object, variant: Variant = GENERAL) -> int:
        packed = [each if isinstance(each, Packed) else Packed(each) for each in arguments]
        key = variant, tuple(each.layout for each in packed)
        if key not in self.loaded:
            # Or each thread that waits would start a compiler. A fork gets locks of its own.
            with self._turns.setdefault((os.getpid(), key), threading.Lock()):
                self.loaded[key] = self.loaded.get(key) or self._load(*key)
        return self.loaded[key](packed)

    def is_loaded(self, variant: Variant = GENERAL) -> bool:
        return any(each == variant for each, _ in [*self.loaded])

    def _load(self, variant: Variant, arguments: tuple[Layout, ...]) -> _MachineCode:
        function = self.routine.function
        recipe = Recipe(
            function.__globals__["__spec__"].name, function.__name__, variant, arguments
        )
        mark = digest(recipe, self.routine)
        return _MachineCode(cached(cache_file(recipe, mark)) or compiled_apart(recipe, mark))


def entry_point(function: Callable[..., Any]) -> Kernel:
    """For a function at the top of a module. Its named tuples are passed on as pointers."""
    return Kernel(function)
