"""A real JupyterLab on the loopback address, started by `battleforge lab`, and a browser for it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

import battleforge as bf

# The first draws pages as the others do, and spends nothing on a window around them.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
NO_GPU = "--disable-gpu"  # a machine without one would emulate it, which is slower than none
SCRIPTABLE = "--LabApp.expose_app_in_browser=True"
NO_PHONING_HOME = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
NO_SEARCHING = ["--LanguageServerManager.autodetect=False"]  # it would run node and npm
# Lab redraws these whenever the kernel is busy, which it is at each move over a canvas.
BUSY_SIGNS = ("application-extension:faviconbusy", "notebook-extension:execution-indicator")
NO_TRAINING = {"BATTLEFORGE_TRAIN_AFTER": "inf"}  # or every studio would train its bots


def browser_path():
    found = filter(None, map(shutil.which, BROWSERS))
    return os.environ.get("BATTLEFORGE_BROWSER") or next(found, None)


@contextmanager
def running_browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path(), args=[*QUIET, NO_GPU])


@contextmanager
def running_server(home, without=()):
    """What the server says of itself: its url, token and root_dir. `without` names plugins."""
    bf.simulate(bf.load("clearing"), 1)  # compile now, and not while the page waits
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    settings = home / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    disabled = {f"@jupyterlab/{name}": True for name in without}
    page_config = home / "CONFIG/labconfig/page_config.json"
    page_config.parent.mkdir()
    page_config.write_text(json.dumps({"disabledExtensions": disabled}))
    command = [sys.executable, "-m", "battleforge", "lab", str(home / "workspace"), "--no-browser"]
    command.append(SCRIPTABLE)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    log = home / "log.txt"
    with log.open("w") as output:
        process = subprocess.Popen(
            command + NO_PHONING_HOME + NO_SEARCHING,
            env=os.environ | folders | NO_TRAINING,
            stdout=output,
            stderr=output,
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
