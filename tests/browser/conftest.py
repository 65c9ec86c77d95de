import os

import pytest
from playwright.sync_api import expect

from tests.harness import chromium, chromium_path

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()
