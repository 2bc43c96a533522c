"""What is to be compiled, and a digest of all that its machine code depends on."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import llvmlite.binding as llvm
import numpy as np

from battleforge.compiler.arguments import Layout
from battleforge.compiler.jit import Routine
from battleforge.compiler.tile_sets import MOST_TILES

SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")


class Variant(NamedTuple):
    """A kernel for a narrower case, which compiles sooner and runs faster to the same results.

    Each field that is named in `fixed` is taken to have that value, in whichever named tuple of
    the arguments it is. Code that is then never reached is not compiled.
    """

    name: str = "general"
    fixed: tuple[tuple[str, int], ...] = ()
    most_tiles: int = MOST_TILES


GENERAL = Variant()


class Recipe(NamedTuple):
    module: str
    entry_point: str
    variant: Variant
    arguments: tuple[Layout, ...]


def digest(recipe: Recipe, start: Routine) -> str:
    host = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), llvm.llvm_version_info
    facts = recipe, host, [os.environ.get(each) for each in SETTINGS], _code_digest(start)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@cache
def _code_digest(start: Routine) -> str:
    compiler = sorted(Path(__file__).parent.rglob("*.py"))
    code = [*(file.read_bytes() for file in compiler), *map(str.encode, _facts(start, {}))]
    return hashlib.sha256(b"\0".join(code)).hexdigest()


def _facts(routine: Routine, seen: dict[Routine, int]) -> Iterator[str]:
    """Its code, and that of all it calls, with the values of their constants."""
    seen[routine] = len(seen)
    function, code = routine.function, routine.function.__code__
    yield repr((routine.is_inlined, code.co_code, code.co_consts, code.co_names))
    yield repr(function.__defaults__)
    for name, value in routine.names():
        if isinstance(value, Routine):
            yield f"{name} {seen.get(value)}"
            if value not in seen:
                yield from _facts(value, seen)
        elif callable(value):
            yield f"{name} {value.__name__} {getattr(value, '_fields', '')}"
        elif not isinstance(value, ModuleType):  # NumPy has only those that were imported
            yield f"{name} {value.tolist() if isinstance(value, np.ndarray) else value!r}"
