"""The cache and the compiling process, on an entry point that compiles in a moment."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module, invalidate_caches

import pytest

import battleforge as bf
from battleforge.analysis.running import progress
from battleforge.compiler.cache import cached
from battleforge.compiler.recipes import GENERAL, Recipe, Variant, digest
from tests.support import ROOT

PACKAGE = {
    "__init__.py": "",
    "top.py": (
        "from battleforge.compiler.kernels import entry_point\n"
        "from made import called\n"
        "@entry_point\n"
        "def top():\n"
        "    return called.number()\n"
        "with open(__file__ + '.log', 'a') as log:\n"
        "    log.write('.')\n"
    ),
    "called.py": (
        "from battleforge.compiler.jit import compiled\n"
        "from made.constants import NUMBER\n"
        "@compiled\n"
        "def number():\n"
        "    return NUMBER\n"
    ),
}


class Made:
    def __init__(self, folder):
        self.folder, self.imports = folder, 0

    def forget(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "made"]:
            del sys.modules[name]

    def kernel(self, number, more=""):
        """Afresh, as a new process would have it. Its number is two imports away."""
        self.forget()
        (self.folder / "made" / "constants.py").write_text(f"NUMBER = {number}\n{more}")
        invalidate_caches()
        self.imports += 1
        return import_module("made.top").top

    @property
    def compiles(self):
        return len((self.folder / "made" / "top.py.log").read_text()) - self.imports


@pytest.fixture
def made(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "made").mkdir()
    for name, text in PACKAGE.items():
        (tmp_path / "made" / name).write_text(text)
    yield (package := Made(tmp_path))
    package.forget()


def mark(kernel, variant=GENERAL):
    return digest(Recipe("made.top", "top", variant, ()), kernel.routine)


def test_the_cache_follows_all_that_the_code_depends_on_and_nothing_else(made, monkeypatch):
    first = mark(made.kernel(1))
    assert mark(made.kernel(1, more="UNUSED = 2")) == first
    others = [mark(made.kernel(2)), mark(made.kernel(1), Variant(fixed=(("width", 8),)))]
    (made.folder / "made" / "called.py").write_text(PACKAGE["called.py"][:-1] + " + 1")
    others.append(mark(made.kernel(1)))
    for name in ("NUMBA_BOUNDSCHECK", "NUMBA_CPU_NAME"):
        monkeypatch.setenv(name, "other")
        others.append(mark(made.kernel(1)))
    assert len({first, *others}) == 6


def test_threads_that_wait_for_one_kernel_start_one_compiler(made, monkeypatch):
    kernel, started, run = made.kernel(7), [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: started.append(a) or run(*a, **k))
    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(lambda _: kernel(), range(3))] == [7, 7, 7]
    assert len(started) == 1


def test_it_compiles_once_for_all_who_ask_and_again_only_if_the_cache_is_damaged(made, capsys):
    kernels = [made.kernel(7), made.kernel(7)]
    with ThreadPoolExecutor() as pool:
        other = pool.submit(kernels[0])
        progress.load_with_notice(kernels[1])
    assert capsys.readouterr().err == progress.COMPILING + "\n"
    progress.load_with_notice(later := made.kernel(7))
    assert (other.result(), later(), made.compiles, capsys.readouterr().err) == (7, 7, 1, "")

    (file,) = made.folder.rglob("*.bin")
    whole = file.read_bytes()
    for damaged in (b"", whole[:-9], bytes(len(whole)), whole[:99] + bytes(9) + whole[108:]):
        file.write_bytes(damaged)
        assert cached(file) is None
    assert (made.kernel(7)(), made.kernel(7)(), made.compiles) == (7, 7, 2)


def test_with_no_folder_to_write_to_and_jit_disabled_it_still_compiles(made, monkeypatch):
    (made.folder / "cache").write_text("a file")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert made.kernel(3)() == 3


def test_code_that_has_changed_since_it_was_imported_is_not_cached_as_the_old(made):
    kernel = made.kernel(1)
    (made.folder / "made" / "constants.py").write_text("NUMBER = 2")
    with pytest.raises(bf.BattleForgeError, match=r"changed on disk.*Restart"):
        kernel()
    assert not [*made.folder.rglob("*.bin")]


def test_a_result_needs_no_numba_in_the_users_own_process():
    code = (
        "import sys, battleforge as bf\n"
        "for name in ('ford', 'jaw-worm'): bf.simulate(bf.load(name), 1, bots='random')\n"
        "print('numba' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout == "False\n"
