"""Opens screens, and watches what a page does meanwhile."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from pages.widgets.links import SCREENS
from tests.harness import wait_until_drawn

PROBLEMS = '[data-testid="stException"], [data-testid="stAlertContentError"]'
_FOLLOW_LINK = """([address, busy]) => {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  for (const until = performance.now() + busy; performance.now() < until; );
}"""


def visit(page, address, *, busy_ms=0):
    """Loads the app once for each server, and after that goes as the thread view's links do."""
    if urlsplit(page.url).netloc == urlsplit(address).netloc:
        wait_until_drawn(page)
        earlier_run = page.locator("[data-run]").get_attribute("data-run")
        page.evaluate(_FOLLOW_LINK, [address, busy_ms])
        expect(page.locator("[data-run]")).not_to_have_attribute("data-run", earlier_run)
    else:
        page.goto(address)
    wait_until_drawn(page)
    expect(page.locator(PROBLEMS)).to_have_count(0)


def visit_every_screen(page, url, *, synthetic):
    """The first by a cold deep link. None may fail or contact another host."""
    page.goto("about:blank")
    with _events(page, "request") as requests, _events(page, "pageerror") as errors:
        for name, screen in reversed(SCREENS.items()):
            visit(page, f"{url}/" if name == "home" else f"{url}/{name}")
            expect(page).to_have_title(f"{screen.title} · NEAT")
            expect(page.get_by_text("Synthetic demo:")).to_have_count(int(synthetic))
    assert {urlsplit(sent.url).hostname for sent in requests} <= {"127.0.0.1", None}
    assert errors == []


@contextmanager
def _events(page, name):
    seen = []

    def note(event):
        seen.append(event)

    page.on(name, note)
    yield seen
    page.remove_listener(name, note)
