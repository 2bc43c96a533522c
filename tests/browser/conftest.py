import os
import re

import pytest

from tests.browser.lab import Lab
from tests.browser.server import browser_path, running_browser, running_server


@pytest.fixture(scope="package")
def browser():
    if browser_path() is None:
        refuse = pytest.fail if os.environ.get("BATTLEFORGE_REQUIRE_BROWSER") else pytest.skip
        refuse("no Chromium on PATH: install it, or set BATTLEFORGE_BROWSER to a Chrome program")
    with running_browser() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="package")
def shared_lab(browser, server):
    return Lab(browser.new_page(), server)


@pytest.fixture
def lab(shared_lab, request):
    shared_lab.name = re.sub(r"\W", "-", request.node.name)
    shared_lab.page.set_viewport_size({"width": 1280, "height": 900})
    shared_lab.errors.clear()
    yield shared_lab
    errors = list(shared_lab.errors)
    shared_lab.close()
    assert errors == []
