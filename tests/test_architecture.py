"""The habits of docs/reference/architecture.md that import-linter cannot see."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

from battleforge.core.dispatch import GAMES
from battleforge.files.formats import DOCUMENTS
from tests.support import ROOT

PACKAGE = ROOT / "battleforge"
SLOW = (
    *("cloudpickle", "cmaes", "importlib.metadata", "IPython", "jinja2", "matplotlib", "openpyxl"),
    *("optuna", "pandas", "PIL", "pydantic_core", "scipy"),
    # These load one of those.
    "battleforge.cards.exact.value_graph",
    "battleforge.core.drawing.painter",
    "battleforge.files.sheets.frames",
    # And these a game that the file may not be of.
    *("battleforge.armies", "battleforge.files.armies", "battleforge.files.matches"),
    *("battleforge.files.sheets.catalogs", "battleforge.files.sheets.xlsx_reading"),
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


@pytest.mark.parametrize("game", GAMES)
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


@pytest.mark.parametrize("package", ["analysis", "reports", "widgets"])
def test_a_games_subpackage_imports_all_its_modules_that_register(package):
    """`by_game` imports the subpackage, and nothing else."""
    assert not [path for path, name in nodes(PACKAGE / package, ast.Name) if "singled" in name.id]
    for game in GAMES:
        folder = PACKAGE / package / game
        registering = {
            ".".join(("battleforge", *path.with_suffix("").parts))
            for path, node in nodes(folder, ast.Attribute)
            if node.attr == "register"
        }
        imported = {
            f"{node.module}.{each.name}"
            for path, node in nodes(folder, ast.ImportFrom)
            if PACKAGE / path == folder / "__init__.py"
            for each in node.names
        }
        assert registering - imported == set()


@pytest.mark.parametrize(
    ("name", "game"), [("clearing", "tactics"), ("jaw-worm", "cards"), ("starter-dungeon", "raid")]
)
def test_a_first_result_loads_only_what_it_needs(name, game):
    script = f"import sys, battleforge as bf; str(bf.simulate(bf.load({name!r}), 2))"
    command = [sys.executable, "-c", f"{script}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()
    ours = {step for each in loaded if each.startswith("battleforge.") for step in each.split(".")}
    assert ours & {*GAMES, "reports", "widgets", "studies", "toml_text"} == {game}
    slow = {"IPython", "jinja2", "matplotlib", "numba", "openpyxl", "optuna", "tomlkit"}
    assert {*slow, "scipy"} & {*loaded} == set()


def test_a_supplied_body_has_its_methods_arguments():
    def arguments(function):
        _, *others = inspect.signature(function).parameters.values()
        return [(each.name, each.kind, each.default) for each in others]

    assert all(kind == model.FORMAT for kind, model in DOCUMENTS.items())  # it imports every game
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
