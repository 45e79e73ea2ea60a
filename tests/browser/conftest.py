"""Fixtures last for a module, because Playwright's event loop would get in the way of the tests that run notebooks."""

import os

import pytest
from lab_driver import Lab, launch_browser, run_lab
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    if (found := launch_browser(playwright)) is None:
        give_up = pytest.fail if os.environ.get("BROWSER_REQUIRED") else pytest.skip
        give_up("no Chromium, Chrome or Edge was found: install one, or set CHROMIUM to its path")
    yield found
    found.close()


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with run_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def lab(browser, server):
    tab = Lab(browser, server)
    yield tab
    problems = list(tab.problems)
    tab.page.close()
    assert problems == []
