"""Machine code from the user's cache folder, or else from a process that compiles it.

That keeps numba out of this process, where it would hold the GIL and take long to import.
"""

import os
import pickle
import subprocess
import sys
import zlib
from pathlib import Path

from platformdirs import user_cache_path

from battleforge.compiler.recipes import Recipe
from battleforge.core.errors import BattleForgeError

_compiling: list[Recipe] = []


def is_compiling() -> bool:
    """Whether any thread of this process is waiting for a compile."""
    return bool(_compiling)


def cache_file(recipe: Recipe, digest: str) -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = Path(chosen, "battleforge") if chosen else user_cache_path("battleforge")
    return folder / f"{recipe.entry_point}-{recipe.variant.name}-{digest}.bin"


def cached(file: Path) -> bytes | None:
    """None if it is missing or damaged, which zlib's checksum shows."""
    try:
        return zlib.decompress(file.read_bytes())
    except (OSError, zlib.error):
        return None


def compiled_apart(recipe: Recipe, digest: str) -> bytes:
    """Processes that want the same code take turns, so only the first compiles it."""
    path = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
    _compiling.append(recipe)
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "battleforge.compiler.building"],
            input=pickle.dumps((recipe, digest)),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": path, "NUMBA_DISABLE_JIT": "0"},
            start_new_session=True,  # so that interrupting a cell does not lose the work
        )
    finally:
        _compiling.remove(recipe)
    if child.returncode:
        reason = child.stderr.decode(errors="replace").strip()
        ended = f"The compiler was stopped, with code {child.returncode}. Try again."
        raise BattleForgeError(f"The simulator could not be compiled. {reason or ended}")
    return child.stdout
