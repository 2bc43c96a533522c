import gc
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from dataclasses import replace
from unittest.mock import patch

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import battleforge as bf
from battleforge.core.collector import collector_paused
from battleforge.raid import registries
from tests.support import FIXTURES, ROOT, counting_matches

# A shell starts a background job with interrupts ignored, and the tests that send one would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)
matplotlib.use("agg")
os.environ["PYTHONSTARTUP"] = str(ROOT / "tests/kernel_start.py")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays in one process, as a notebook's cells must; all browser tests share one Lab."""
    # Those are the longest groups, so they start first, and no core is idle for long at the end.
    items.sort(key=lambda item: (item.path.parent.name != "browser", item.path.suffix != ".ipynb"))
    for item in items:
        is_browser = item.path.parent.name == "browser"
        item.add_marker(pytest.mark.xdist_group("browser" if is_browser else item.path.stem))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Spare the garbage collector its walks through every module, and most of the short ones."""
    with collector_paused():
        collected = yield
        gc.freeze()
    gc.set_threshold(200_000, 20, 100)
    return collected


@pytest.fixture(scope="module", autouse=True)
def _freeze_what_stays():
    """Caches and compiled code pile up, and the collector would walk them again and again."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture
def undrawn(monkeypatch):
    """For a test of a report's words, since charts take most of a small one's time."""
    monkeypatch.setattr("battleforge.reports.page.blocks._printed", lambda canvas: b"<svg/>")
    monkeypatch.setattr("battleforge.reports.plots.narrow.narrow", lambda ax: None)


@pytest.fixture
def played():
    with counting_matches() as counts:
        yield counts


@pytest.fixture(scope="session")
def clearing():
    return bf.load(FIXTURES / "clearing.toml")


@pytest.fixture(scope="session")
def ford():
    return bf.load(FIXTURES / "ford.toml")


@pytest.fixture(scope="session")
def ruins():
    return bf.load(FIXTURES / "ruins.toml")


@pytest.fixture(scope="session")
def standard():
    return bf.load(FIXTURES / "standard.toml")


@pytest.fixture(scope="session")
def jaw_worm():
    return bf.load(FIXTURES / "jaw-worm.toml")


@pytest.fixture(scope="session")
def dungeon():
    return bf.load(FIXTURES / "starter-dungeon.toml")


@pytest.fixture(autouse=True)
def _forget_registrations():
    tables = [registries.GENERATORS, registries.REWARD_RULES, *registries.PIECES.values()]
    with ExitStack() as stack:
        for table in tables:
            stack.enter_context(patch.dict(table))
        yield


@pytest.fixture
def brief_training(monkeypatch):
    """For code that trains at the usual effort, such as a widget."""
    from battleforge.analysis.training import trainer  # slow, and xdist's leader needs none of it

    learn = trainer._learn

    def briefly(design, seed, effort, *rest):
        return replace(learn(design, seed, min(effort, 0.01), *rest), effort=effort)

    monkeypatch.setattr(trainer, "_learn", briefly)
    monkeypatch.setattr(trainer, "_remembered", {})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, holding copies of the example files."""
    for path in FIXTURES.glob("*.toml"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def army_folder(folder):
    """With an army catalog and a list as well."""
    return shutil.copytree(FIXTURES / "armies", folder, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def watch(tmp_path_factory):
    home = tmp_path_factory.mktemp("armies")
    for path in (*FIXTURES.glob("armies/*"), *FIXTURES.glob("*.toml")):
        shutil.copy(path, home)
    return bf.load(home / "border-watch.json")


@pytest.fixture(scope="session")
def borderlands(watch):
    return bf.load(watch.origin.with_name("borderlands.toml"))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session", autouse=True)
def usual_practice():
    """The card `expert` practises each small fight for seconds, which only its own test needs."""
    from battleforge.cards.simulator import players  # slow, and xdist's leader needs none of it

    usual = {name: getattr(players, name) for name in ("PRACTICE_FIGHTS", "PRACTICE_PARTS")}
    with patch.multiple(players, PRACTICE_FIGHTS=400, PRACTICE_PARTS=2):
        yield lambda: patch.multiple(players, **usual)


@pytest.fixture
def few_trials(monkeypatch):
    """For tests of what the card bots may do, and not of how well they draft."""
    from battleforge.cards.simulator import players

    for name in ("USUAL_TRIALS", "MANY_TRIALS"):
        monkeypatch.setattr(players, name, players.FEW_TRIALS)
    yield
    players._players_of.cache_clear()
