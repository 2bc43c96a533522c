import shutil

import matplotlib
import pytest
from hypothesis import HealthCheck, settings
from matplotlib import pyplot

import battleforge as bf
from tests.support import FIXTURES

matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def clearing():
    return bf.load(FIXTURES / "clearing.toml")


@pytest.fixture(scope="session")
def ford():
    return bf.load(FIXTURES / "ford.toml")


@pytest.fixture(scope="session")
def standard():
    return bf.load(FIXTURES / "standard.toml")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, holding copies of the example files."""
    for path in FIXTURES.glob("*.toml"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")
