"""The cache and the compiler's lock, on an entry point that compiles in a moment."""

import os
import subprocess
import sys
import threading
from importlib import import_module, invalidate_caches
from multiprocessing import get_context
from pathlib import Path
from time import sleep

import numba
import pytest
from numba.core.dispatcher import Dispatcher

from battleforge.cards.simulator import playout as card_playout
from battleforge.compiler.jit import compiling, entry_point
from battleforge.compiler.sources import source_files
from battleforge.tactics.simulator import playout
from battleforge.tactics.simulator.duels import fights
from tests.support import ROOT

PACKAGE = {
    "__init__.py": "",
    "top.py": "from made.inner import called\ndef top():\n    return called.number()",
    "inner/__init__.py": "",
    "inner/called.py": (
        "from battleforge.compiler.jit import compiled\n"
        "from ..constants import NUMBER\n"
        "number = compiled(lambda: NUMBER)"
    ),
}


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """Makes the entry point afresh, as a new process would. Its number is two imports away."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "made" / "inner").mkdir(parents=True)
    for name, text in PACKAGE.items():
        (tmp_path / "made" / name).write_text(text)

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "made"]:
            del sys.modules[name]

    def made(number):
        forget()
        (tmp_path / "made" / "constants.py").write_text(f"NUMBER = {number}")
        invalidate_caches()
        return entry_point(import_module("made.top").top)

    yield made
    forget()


def answer_and_hits(top):
    return top(), len(top.stats.cache_hits)


def test_an_edit_to_an_imported_file_rebuilds_the_cache(entry):
    assert [answer_and_hits(entry(each)) for each in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]


def test_an_edit_to_a_file_that_is_not_imported_keeps_the_cache(entry, tmp_path):
    entry(1)()
    (tmp_path / "made" / "other.py").write_text("NUMBER = 2")
    assert answer_and_hits(entry(1)) == (1, 1)


def test_code_with_bounds_checks_has_a_cache_of_its_own(entry, monkeypatch):
    name = entry(1).__qualname__
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert entry(1).__qualname__ != name


def test_the_simulators_cache_watches_every_file_with_code_that_it_compiles():
    modules = [each for name, each in [*sys.modules.items()] if name.startswith("battleforge.")]
    values = (value for module in modules for value in vars(module).values())
    functions = (value.py_func for value in values if isinstance(value, Dispatcher))
    files = {each.__code__.co_filename for each in functions}
    watched = {str(file) for file in source_files(playout.__name__)}
    of_duels = {file for file in files if Path(file).parent.name == "duels"}
    of_cards = {file for file in files if Path(file).is_relative_to(ROOT / "battleforge/cards")}
    assert files - of_duels - of_cards < watched
    assert set() < of_cards < {str(file) for file in source_files(card_playout.__name__)}
    assert set() < of_duels < {str(file) for file in source_files(fights.__name__)}
    names = {Path(file).stem for file in watched}
    assert {"arithmetic", "directions", "limits", "codes", "weights", "pipeline"} < names
    assert "catalog" not in names  # or most edits would cost a compile


@pytest.mark.parametrize(("design", "other"), [("kiln", "tactics"), ("ford", "cards")])
def test_one_game_does_not_load_or_compile_the_others_simulator(design, other):
    code = (
        f"import battleforge as bf; bf.simulate(bf.load('{design}'), 1)\n"
        f"from battleforge.{other}.simulator.playout import play; print(len(play.signatures))"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout.split() == ["0"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damaged",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: bytes(len(data))],
    ids=["empty", "truncated", "zeroed"],
)
def test_a_damaged_cache_is_rebuilt_once(entry, tmp_path, suffix, damaged):
    entry(1)()
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damaged(path.read_bytes()))
    assert [answer_and_hits(entry(1)) for _ in range(2)] == [(1, 0), (1, 1)]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(entry, tmp_path):
    entry(1)()
    (index,) = tmp_path.rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert answer_and_hits(entry(1)) == (1, 0)


def test_with_jit_disabled_it_still_compiles_and_leaves_the_users_own_functions_alone():
    script = (
        "import numba\n"
        "from battleforge.compiler import bits, jit\n"
        "from battleforge.tactics.simulator import playout\n"
        "count = jit.entry_point(lambda number: bits.bit_count(number))\n"
        "print(count(7), playout.play.signatures, type(numba.njit(lambda: 0)).__name__)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "3 [] function\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_process_that_is_forked_during_a_compile_can_compile(entry):
    top, has_begun = entry(0), threading.Event()

    def slow_compile():
        with compiling():
            has_begun.set()
            sleep(0.3)

    threading.Thread(target=slow_compile).start()
    has_begun.wait()
    child = get_context("fork").Process(target=lambda: sys.exit(top()), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
