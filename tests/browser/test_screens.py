from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from neat.corpus.records import AnswerRecord
from neat.workflows.analysis import analyze
from neat.workflows.posts import find_post
from neat.workflows.selection import PostFilter, select_posts
from pages.widgets.links import SCREENS
from tests.harness import Server, wait_until_drawn
from tests.support import add_posts

MARKUP = (
    "**zebra** $5 and $6 <img src=x onerror=alert(1)> ![i](/i.png) [a](/b) :smile: :red[x] "
    ":material/home: `c` www.example.org a@example.org https://example.org -> -- <= # _d_ &amp;"
)
PROBLEMS = '[data-testid="stException"], [data-testid="stAlertContentError"]'


def open_screen(page, server, path):
    page.goto(server.url + path)
    wait_until_drawn(page)
    expect(page.locator(PROBLEMS)).to_have_count(0)


@pytest.mark.parametrize("kind", ["project", "demo"])
def test_every_screen_opens_by_a_cold_deep_link_and_contacts_no_other_host(page, request, kind):
    contacted, errors = set(), []
    page.on("request", lambda sent: contacted.add(urlsplit(sent.url).hostname))
    page.on("pageerror", lambda error: errors.append(error))
    with Server(request.getfixturevalue(kind).folder) as server:
        for name, screen in reversed(SCREENS.items()):
            open_screen(page, server, "/" if name == "home" else f"/{name}")
            expect(page).to_have_title(f"{screen.title} · NEAT")
            expect(page.get_by_text("Synthetic demo:")).to_have_count(int(kind == "demo"))
    assert contacted <= {"127.0.0.1", None}
    assert errors == []


def test_a_search_lives_in_the_url_and_leads_to_threads_and_back(page, demo):
    matches = len(select_posts(demo, PostFilter("week", effect="nausea")))
    assert matches > 1
    count = page.get_by_text(f"{matches} posts", exact=True)
    with Server(demo.folder) as server:
        open_screen(page, server, "/threads?effect=nausea&min_score=oops&member=")
        page.get_by_role("textbox", name="Search").fill("week")
        page.keyboard.press("Enter")
        expect(count).to_be_visible()
        page.reload()
        expect(count).to_be_visible()
        page.locator('[class*="st-key-hits"] a').first.click()
        page.get_by_role("link", name="Back to the threads").click()
        expect(count).to_be_visible()
        expect(page.get_by_role("textbox", name="Search")).to_have_value("week")


def test_users_text_stays_text(page, project):
    post = {"text": f"{MARKUP}\n\n{MARKUP}", "title_length": len(MARKUP), "author": MARKUP}
    answers = [AnswerRecord("adr", "yes", MARKUP)]
    add_posts(project, {**post, "board": MARKUP, "answers": answers}, keep_names=True)
    analyze(project, embed=False)
    main = page.get_by_test_id("stMain")
    with Server(project.folder) as server:
        for path in "/threads?query=zebra", f"/threads?thread={find_post(project, 'p1').thread_id}":
            open_screen(page, server, path)
            title = main.locator("h1" if "thread=" in path else '[class*="st-key-hits"] a p')
            assert title.inner_text().replace("\u2060", "").strip() == MARKUP
            expect(main.get_by_text("<img src=x").first).to_be_visible()
            rendered = main.locator('img, code, .katex, a[href*="example.org"]')
            assert rendered.evaluate_all("found => found.map((each) => each.outerHTML)") == []
