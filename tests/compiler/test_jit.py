"""The cache and the compiler's lock, on an entry point that compiles in a moment."""

import os
import subprocess
import sys
import threading
from multiprocessing import get_context
from time import sleep

import numba
import pytest

from battleforge.compiler.jit import compiled, compiling, entry_point
from tests.support import ROOT


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """Makes the entry point afresh, as a new process would. It returns a number from a file."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def made(number):
        (tmp_path / "called.py").write_text(str(number))
        names = {"number": compiled(lambda: number), "__name__": __name__}
        exec(compile("def top():\n    return number()", __file__, "exec"), names)
        return entry_point(names["top"], [tmp_path / "called.py"])

    return made


def answer_and_hits(top):
    return top(), len(top.stats.cache_hits)


def test_an_edit_to_a_called_file_rebuilds_the_cache(entry):
    assert [answer_and_hits(entry(each)) for each in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]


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
