"""Reads a recipe from standard input, and writes its machine code to standard output."""

import gc
import os
import pickle
import sys
import zlib
from contextlib import ExitStack, redirect_stdout, suppress
from importlib import import_module

from filelock import FileLock

from battleforge.compiler.building.linking import machine_code
from battleforge.compiler.cache import cache_file, cached
from battleforge.compiler.recipes import Recipe, digest

CHANGED = "BattleForge has changed on disk since it was imported. Restart Python or the kernel."


def _compiled(recipe: Recipe, expected: str) -> bytes:
    start = getattr(import_module(recipe.module), recipe.entry_point).routine
    if digest(recipe, start) != expected:
        sys.exit(CHANGED)
    return machine_code(start, recipe)


def _found_or_compiled(recipe: Recipe, mark: str) -> bytes:
    file = cache_file(recipe, mark)
    with ExitStack() as held:
        with suppress(OSError):  # with no folder to write to, each process compiles for itself
            held.enter_context(FileLock(file.with_suffix(".lock")))
        if code := cached(file):
            return code
        code = _compiled(recipe, mark)
        with suppress(OSError):
            file.write_bytes(zlib.compress(code))
        return code


if __name__ == "__main__":
    gc.disable()  # nearly all that a compile makes is kept to its end
    with redirect_stdout(sys.stderr):
        found = _found_or_compiled(*pickle.load(sys.stdin.buffer))
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(found)
        sys.stdout.flush()
    os._exit(0)  # freeing it all would take a second
