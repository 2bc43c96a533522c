"""The package as a user gets it. These take a minute or two: `make test-install` runs them."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from uv import find_uv_bin

from tests.files.importing.tiled.maps import tmx, xml_layer
from tests.support import ROOT

pytestmark = pytest.mark.install

# Prepare a workspace, and let JupyterLab print its version in place of starting.
LAB = ["lab", "mine", "--version"]


def run(*command, cwd, **variables):
    environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    done = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def installed(requirement, folder):
    """The command in a clean environment, with the dependencies at their locked versions."""
    uv, locked = find_uv_bin(), folder / "locked.txt"
    run(uv, "export", "--frozen", "--no-emit-project", "--no-hashes", "-o", locked, cwd=ROOT)
    run(uv, "venv", "--python", sys.executable, "env", cwd=folder)
    run(uv, "pip", "install", "--python", "env", "--constraint", locked, requirement, cwd=folder)
    return folder / "env" / "bin" / "battleforge"


def assert_workspace_is_complete(workspace):
    for pattern in (
        "data/*.toml",
        "data/*.json",
        "notebooks/*.ipynb",
        "notebooks/reference/*.ipynb",
    ):
        names = {path.name for path in workspace.glob(pattern)}
        assert names == {path.name for path in ROOT.glob(pattern)} != set()


def test_a_wheel_writes_the_report_from_another_directory(tmp_path):
    run(find_uv_bin(), "build", "--out-dir", tmp_path, cwd=ROOT)
    wheel = next(tmp_path.glob("*.whl"))
    with ZipFile(wheel) as archive:
        bundled = [Path(name) for name in archive.namelist() if "/bundled/notebooks/" in name]
    assert {path.suffix for path in bundled} == {".ipynb"}
    command = installed(wheel, tmp_path)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    report = ["report", "ford", "-n", "200", "-o", "x.html"]
    run(command, *report, cwd=elsewhere)
    assert "<h1>Hold the Ford</h1>" in (elsewhere / "x.html").read_text(encoding="utf-8")
    simulate, cache = (command, "simulate", "ford", "-n", "9"), str(tmp_path / "cache")
    assert "Compiling" in run(*simulate, cwd=elsewhere, NUMBA_CACHE_DIR=cache).stderr
    assert "Compiling" not in run(*simulate, cwd=tmp_path, NUMBA_CACHE_DIR=cache).stderr
    board = "import battleforge as bf; print(bf.play(bf.load('ford'), 'greedy'))"
    assert "Board(" in run(command.with_name("python"), "-c", board, cwd=elsewhere).stdout
    run(command, *LAB, cwd=elsewhere)
    assert_workspace_is_complete(elsewhere / "mine")


def test_a_git_url_imports_reports_and_brings_the_notebooks_and_data(tmp_path, monkeypatch):
    command = installed(f"battleforge @ git+{ROOT.as_uri()}", tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "units.csv").write_text("name;hp;atk;def;move\nJäger;9;3;1;2", encoding="cp1252")
    run(command, "import", "units.csv", "-o", "units.xlsx", cwd=tmp_path)
    field = tmx(xml_layer([[1] * 8] * 8, "zstd"), size=(8, 8))
    run(command, "import", field, "--base", "units.xlsx", cwd=tmp_path)
    assert "map.toml: valid" in run(command, "validate", "map.toml", cwd=tmp_path).stdout
    run(command, "report", "starter-dungeon", "-n", "20", cwd=tmp_path)  # needs no compile
    assert "<h1>" in (tmp_path / "starter-dungeon.html").read_text(encoding="utf-8")
    run(command, *LAB, cwd=tmp_path)
    assert_workspace_is_complete(tmp_path / "mine")
