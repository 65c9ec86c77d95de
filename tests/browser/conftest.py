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


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as opened:
        opened.set_default_timeout(60_000)
        yield opened


@pytest.fixture(scope="module")
def page(context):
    """A module's tests share it, because loading Streamlit takes longer than most of them."""
    return context.new_page()
