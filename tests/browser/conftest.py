"""A real JupyterLab on the loopback address, started by `battleforge lab`, and a browser for it."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import sync_playwright

import battleforge as bf
from tests.browser.lab import Lab

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
NO_PHONING_HOME = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("BATTLEFORGE_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if path is None:
        refuse = pytest.fail if os.environ.get("BATTLEFORGE_REQUIRE_BROWSER") else pytest.skip
        refuse("no Chromium on PATH: install it, or set BATTLEFORGE_BROWSER to a Chrome program")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """What the server says of itself: its url, token and root_dir."""
    bf.simulate(bf.load("clearing"), 1)  # compile now, and not while the page waits
    home = tmp_path_factory.mktemp("jupyter")
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    settings = home / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    command = [sys.executable, "-m", "battleforge", "lab", str(home / "workspace"), "--no-browser"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    log = home / "log.txt"
    with log.open("w") as output:
        process = subprocess.Popen(
            command + NO_PHONING_HOME, env=os.environ | folders, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield json.loads(next(home.glob("RUNTIME/jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def lab(browser, server, request):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    lab = Lab(context.new_page(), server, request.node.name)
    yield lab
    errors = list(lab.errors)
    context.close()
    assert errors == []
