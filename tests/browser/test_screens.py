import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from neat.corpus.records import AnswerRecord
from neat.workflows.analysis import analyze
from neat.workflows.posts import find_post
from neat.workflows.selection import PostFilter, select_posts
from pages.widgets.links import SCREENS
from tests.browser.workbench_support import focused
from tests.harness import Server, wait_until_drawn
from tests.support import add_posts

MARKUP = (
    "**zebra** $5 and $6 <img src=x onerror=alert(1)> ![i](/i.png) [a](/b) :smile: :red[x] "
    ":material/home: `c` www.example.org a@example.org https://example.org -> -- <= # _d_ &amp;"
)
HITS = '[class*="st-key-hits"] a'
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


def test_searches_pages_and_places_outlast_links_and_back(page, demo):
    with Server(demo.folder) as server:
        a_search_lives_in_the_url(page, server, demo)
        a_supporting_post_comes_into_view_and_keeps_the_search(page)
        a_new_search_ends_more_like_this(page)
        a_list_opens_at_its_top_and_is_returned_to_in_place(page, server)
        a_script_that_changes_screen_adds_one_entry(page, server)
        home_leads_to_the_check_of_the_chosen_drug(page, server)


def a_search_lives_in_the_url(page, server, demo):
    matches = len(select_posts(demo, PostFilter("week", effect="nausea")))
    assert matches > 1
    count = page.get_by_text(f"{matches} posts", exact=True)
    open_screen(page, server, "/threads?effect=nausea&min_score=oops&member=")
    page.get_by_role("textbox", name="Search").fill("week")
    page.keyboard.press("Enter")
    expect(count).to_be_visible()
    page.reload()
    expect(count).to_be_visible()
    page.locator(HITS).first.click()
    page.get_by_role("link", name="Back to the threads").click()
    expect(count).to_be_visible()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("week")


def a_supporting_post_comes_into_view_and_keeps_the_search(page):
    page.locator(HITS).first.click()
    expect(focused(page)).to_be_in_viewport()
    page.get_by_test_id("stButtonGroup").get_by_text("nausea ·").click()
    support = page.get_by_test_id("stMain").locator('[data-testid="stPageLink"] a[href*="post="]')
    for _ in range(2):
        post = parse_qs(urlsplit(support.first.get_attribute("href")).query)["post"][0]
        support.first.click()
        expect(page.locator(f'[data-post="{post}"][aria-current]')).to_be_in_viewport()
    assert "query=week" in page.url and "shown=" in page.url


def a_new_search_ends_more_like_this(page):
    focused(page).get_by_role("link", name="More like this").click()
    expect(page.get_by_text("most like “")).to_be_visible()
    page.get_by_role("textbox", name="Search").fill("zebra or nausea")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark").first).to_have_text(re.compile("nausea", re.IGNORECASE))
    page.go_back()
    expect(page.get_by_text("most like “")).to_be_visible()


def a_list_opens_at_its_top_and_is_returned_to_in_place(page, server):
    open_screen(page, server, "/threads?page=999")
    expect(page.get_by_text(re.compile(r"Page (\d+) of \1$"))).to_be_visible()
    for _ in range(2):
        before = page.url
        page.get_by_role("button", name="Previous").click()
        expect(page).not_to_have_url(before)
        expect(page.locator("h1")).to_be_in_viewport()
    listing, hit = page.url, page.locator(HITS).nth(12)
    for back in page.go_back, page.get_by_role("link", name="Back to the threads").click:
        hit.click()
        expect(focused(page)).to_be_in_viewport()
        back()
        expect(page).to_have_url(listing)
        expect(hit).to_be_in_viewport()
    hit.click()
    expect(focused(page)).to_be_visible()
    thread = page.url
    focused(page).locator("a.author").click()
    expect(page).to_have_title("Members · NEAT")
    page.go_back()
    expect(page).to_have_url(thread)


def a_script_that_changes_screen_adds_one_entry(page, server):
    """Streamlit adds one for the parameters and one for the screen."""
    open_screen(page, server, "/clusters?cluster=1")
    page.get_by_role("table", name="members").locator("tbody button").first.click()
    expect(page).to_have_title("Members · NEAT")
    page.go_back()
    expect(page).to_have_url(f"{server.url}/clusters?cluster=1")


def home_leads_to_the_check_of_the_chosen_drug(page, server):
    open_screen(page, server, "/?drug=metformin")
    expect(page.get_by_text("✓ Done")).to_have_count(2)
    page.get_by_role("link", name="Check metformin").click()
    expect(page.get_by_role("tab", name="Check", selected=True)).to_be_visible()
    expect(page.locator("h1")).to_contain_text("Metformin")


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
