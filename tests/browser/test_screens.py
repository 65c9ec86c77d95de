"""The screens on one analysed demo forum. Only the labelling test changes what it holds."""

import re
import shutil
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from neat.workflows.discovery.evaluate_extraction import evaluate_extraction
from neat.workflows.labels import current_answers
from neat.workflows.member_ranking import member_table
from neat.workflows.project import open_project
from neat.workflows.selection import PostFilter, select_posts
from tests.browser.screen_support import visit, visit_every_screen
from tests.browser.workbench_support import (
    focused,
    focused_id,
    open_screen,
    serious_findings,
    wait_until_ready,
)
from tests.harness import Server

HITS = '[class*="st-key-hits"] a'
PANEL = "/models?tab=Side-effect+discovery&test="


@pytest.fixture(scope="module")
def demo(tmp_path_factory, analysed_folder):
    project = open_project(
        shutil.copytree(analysed_folder, tmp_path_factory.mktemp("screens") / "demo")
    )
    yield project
    project.close()


@pytest.fixture(scope="module")
def server(demo):
    with Server(demo.folder) as started:
        yield started


def test_every_screen_opens_and_contacts_no_other_host(page, server):
    visit_every_screen(page, server.url, synthetic=True)


def test_searches_pages_and_places_outlast_links_and_back(page, server, demo):
    a_search_lives_in_the_url(page, server, demo)
    a_supporting_post_comes_into_view_and_keeps_the_search(page)
    a_new_search_ends_more_like_this(page)
    a_list_opens_at_its_top_and_is_returned_to_in_place(page, server)
    a_script_that_changes_screen_adds_one_entry(page, server)


def a_search_lives_in_the_url(page, server, demo):
    matches = len(select_posts(demo, PostFilter("week", effect="nausea")))
    assert matches > 1
    count = page.get_by_text(f"{matches} posts", exact=True)
    visit(page, f"{server.url}/threads?effect=nausea&min_score=oops&member=")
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
    visit(page, f"{server.url}/threads?page=999")
    expect(page.get_by_text(re.compile(r"Page (\d+) of \1$"))).to_be_visible()
    for _ in range(2):
        before = page.url
        page.get_by_role("button", name="Previous").click()
        expect(page).not_to_have_url(before)
        expect(page.locator("h1")).to_be_in_viewport()
    page.locator(HITS).last.scroll_into_view_if_needed()
    visit(page, f"{server.url}/threads?page=2", busy_ms=1000)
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
    visit(page, f"{server.url}/clusters?cluster=1")
    page.get_by_role("table", name="members").locator("tbody button").first.click()
    expect(page).to_have_title("Members · NEAT")
    page.go_back()
    expect(page).to_have_url(f"{server.url}/clusters?cluster=1")


def test_charts_load_in_a_pause(page, server):
    with page.expect_request(re.compile("PlotlyChart")):
        page.goto(f"{server.url}/team")


def test_home_leads_to_the_check_of_the_chosen_drug(page, server):
    visit(page, f"{server.url}/?drug=metformin")
    expect(page.get_by_text("✓ Done")).to_have_count(2)
    page.get_by_role("button", name="Check metformin").click()
    expect(page.get_by_role("tab", name="Check", selected=True)).to_be_visible()
    expect(page.locator("h1")).to_contain_text("Metformin")


def test_from_a_point_to_its_statements_a_cluster_and_a_thread(page, server, demo):
    table = member_table(demo)
    visit(page, f"{server.url}/members")
    page.get_by_role("button", name="Total thanks").last.click()
    most_thanked = table.names[np.nanargmax(table.thanks)]
    expect(page.locator(".evidence tbody").last.locator("td").first).to_have_text(most_thanked)
    page.get_by_text("Thanks in thread").first.click()
    expect(page).to_have_url(re.compile("thanks=Thanks"))
    expect(page.locator(".xtitle").first).to_have_text("Thanks in thread")
    page.locator(".scatterlayer .point").first.click(force=True)
    expect(page.get_by_text("What the score rests on")).to_be_visible()
    page.get_by_role("link", name="Open the post").first.click()
    page.get_by_text(re.compile(r"^[a-z ]+ · \d+$")).first.click()
    expect(page).to_have_url(re.compile("shown="))
    page.reload()
    expect(page.locator("p:has(> mark)").first).to_be_visible()

    visit(page, f"{server.url}/clusters")
    page.locator(".evidence td button").first.click()
    expect(page.get_by_text(re.compile("posts in which its members take"))).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Groups", "How they were found"])
    page.get_by_role("tab", name="How they were found").click()
    expect(page.get_by_text("Variance explained", exact=True)).to_be_visible()


def test_an_evaluation_runs_as_a_job_and_saved_ones_show(page, server, demo):
    evaluate_extraction(demo, drugs=["metformin"])
    visit(page, f"{server.url}{PANEL}Extraction")
    expect(page.get_by_text("Precision for each drug")).to_be_visible()
    visit(page, f"{server.url}{PANEL}Credibility")
    page.get_by_role("button", name="Run the test").click()
    expect(page.get_by_text("Between two seeds")).to_be_visible(timeout=180_000)


def test_labels_retrain_the_model_and_outlast_a_restart(page, server, demo):
    open_screen(page, f"{server.url}/annotate?queue=find")
    expect(page.locator(".models")).to_contain_text("Side effect: starter model")
    expect(page.locator(".stopping")).to_contain_text("too early")
    first = focused_id(page)
    assert serious_findings(page) == []

    page.keyboard.type("ynnnyy")
    retrained = "Side effect: retrained on 3 labels"
    expect(page.locator(".models")).to_contain_text(retrained, timeout=120_000)
    page.keyboard.type("e")
    expect(focused(page).locator(".sentence").first).to_be_visible()

    server.kill()
    page.keyboard.type("un")
    expect(page.locator(".notice")).to_contain_text("Not saved yet")
    server.start()
    expect(page.locator(".progress")).to_contain_text("4 posts answered")
    page.reload()
    wait_until_ready(page)
    page.keyboard.type("h")
    expect(page.locator(".history li")).to_have_count(4)
    page.locator(".history button").last.click()
    expect(focused(page)).to_have_attribute("data-post", str(first))
    expect(focused(page)).to_contain_text(re.compile("Side effect: yes.*Coping: no"))
    answers = [each.answer for each in current_answers(demo)]
    assert answers == ["yes", "no", "no", "no", "yes", "yes", "unsure", "no"]
