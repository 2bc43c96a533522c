"""The habits of docs/reference/architecture.md that import-linter cannot see."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "battleforge"
SLOW = (
    *("cloudpickle", "cmaes", "importlib.metadata", "IPython", "jinja2", "matplotlib", "openpyxl"),
    *("optuna", "pandas", "PIL", "pydantic_core", "scipy"),
    # These load one of those.
    "battleforge.cards.exact.value_graph",
    "battleforge.core.drawing.painter",
    "battleforge.files.sheets.frames",
)
# The fields of the simulator's arrays that only the rules may read.
COMBAT = {
    "attack",
    "attack_change",
    "melee_bonus",
    "defense",
    "terrain_defense",
    "strength",
    "to_hit",
    "programs",
}
GOALS = {"objective", "hold_rounds", "max_rounds", "tally", "points", "listed", "winner", "reason"}
TURNS = {"active", "first", "turn_of", "turn_order", "turn_actions", "order"}


def nodes(folder, kind):
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, kind):
                yield path.relative_to(PACKAGE), node


def test_an_import_inside_a_function_is_of_a_slow_library():
    late = {
        (str(path), getattr(node, "module", node.names[0].name))
        for path, function in nodes(PACKAGE, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom) and path.parts[0] != "cli"
    }
    assert late
    assert {(path, module) for path, module in late if not module.startswith(SLOW)} == set()


def test_the_bots_ask_the_rules():
    read = {
        f"{path.name}: {ast.unparse(node)}"
        for path, node in nodes(PACKAGE / "tactics" / "simulator" / "bots", ast.Attribute)
        if node.attr in COMBAT | GOALS | TURNS
    }
    assert {each for each in read if not re.search(r"\b(plan|weights)\.\w+$", each)} == set()


def supplied_methods(modules):
    """Each method that a class of these modules declares, with the bodies supplied for it."""
    for module in modules:
        for kind in (each for each in vars(module).values() if inspect.isclass(each)):
            for method in vars(kind).values() if kind.__module__ == module.__name__ else ():
                if inspect.isfunction(method) and hasattr(method, "registry"):
                    yield (
                        method,
                        {each for key, each in method.registry.items() if key is not object},
                    )


@pytest.mark.parametrize("game", ["tactics", "cards", "raid", "armies"])
def test_importing_a_game_supplies_all_its_methods(game):
    """As after unpickling a match in a new process, which imports nothing else."""
    script = f"import sys, battleforge.{game}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    suppliers = {
        ".".join(("battleforge", *path.with_suffix("").parts)).removesuffix(".__init__")
        for path, call in nodes(PACKAGE / game, ast.Call)
        if ast.unparse(call.func) == "supplies"
    }
    assert suppliers
    assert suppliers - {*loaded} == set()


def test_a_supplied_body_has_its_methods_arguments():
    def arguments(function):
        _, *others = inspect.signature(function).parameters.values()
        return [(each.name, each.kind, each.default) for each in others]

    import battleforge.files.formats  # noqa: F401 - it imports every game

    modules = [each for name, each in [*sys.modules.items()] if name.startswith("battleforge.")]
    methods = dict(supplied_methods(modules))
    assert len(methods) > 10
    for method, bodies in methods.items():
        assert bodies, method.__qualname__
        assert all(arguments(body) == arguments(method) for body in bodies), method.__qualname__


def test_the_files_that_the_architecture_names_exist():
    page = (ROOT / "docs" / "reference" / "architecture.md").read_text(encoding="utf-8")
    paths = [
        each.as_posix()
        for top in ("battleforge", "tests", "benchmarks")
        for each in [ROOT / top, *(ROOT / top).rglob("*")]
    ]
    named = {name.rstrip("/") for name in re.findall(r"`([\w/]+(?:\.py|/))`", page)}
    assert len(named) > 50
    assert {name for name in named if not any(p.endswith(f"/{name}") for p in paths)} == set()
