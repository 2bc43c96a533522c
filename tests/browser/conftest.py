import os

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


@pytest.fixture
def lab(browser, server, request):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    lab = Lab(context.new_page(), server, request.node.name)
    yield lab
    errors = list(lab.errors)
    lab.close()
    context.close()
    assert errors == []
