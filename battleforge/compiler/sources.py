"""The files whose code or constants can end up in a module's machine code."""

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path


def source_files(module: str) -> list[Path]:
    """Its own, and those of all that it imports from its package, however indirectly."""
    package, files, waiting = module.partition(".")[0], dict[str, Path](), [module]
    while waiting:
        name = waiting.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and name not in files and name.partition(".")[0] == package:
            files[name] = Path(file)
            waiting += _imports(files[name], sys.modules[name].__package__)
    return [files[name] for name in sorted(files)]


def _imports(file: Path, package: str | None) -> Iterator[str]:
    """numba cannot compile an import, so only those at the top of the file matter."""
    for statement in ast.parse(file.read_bytes()).body:
        if isinstance(statement, ast.Import):
            yield from (each.name for each in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            origin = resolve_name("." * statement.level + (statement.module or ""), package)
            for each in statement.names:
                submodule = f"{origin}.{each.name}"
                yield submodule if submodule in sys.modules else origin
