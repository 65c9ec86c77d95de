import re

import numpy as np
from playwright.sync_api import expect

from neat.workflows.discovery.evaluate_extraction import evaluate_extraction
from neat.workflows.member_ranking import member_table
from tests.harness import Server, wait_until_drawn

PANEL = "/models?tab=Side-effect+discovery&test="


def visit(page, server, path):
    page.goto(server.url + path)
    wait_until_drawn(page)
    expect(page.locator('[data-testid="stException"]')).to_have_count(0)


def test_from_a_point_to_its_statements_a_cluster_and_a_thread(page, demo):
    table = member_table(demo)
    with Server(demo.folder) as server:
        visit(page, server, "/members")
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

        visit(page, server, "/clusters")
        page.locator(".evidence td button").first.click()
        expect(page.get_by_text(re.compile("posts in which its members take"))).to_be_visible()
        page.get_by_role("tab", name="How they were found").click()
        expect(page.get_by_text("Variance explained", exact=True)).to_be_visible()


def test_an_evaluation_runs_as_a_job_and_saved_ones_show(page, demo):
    evaluate_extraction(demo, drugs=["metformin"])
    with Server(demo.folder) as server:
        visit(page, server, PANEL + "Extraction")
        expect(page.get_by_text("Precision for each drug")).to_be_visible()
        visit(page, server, PANEL + "Credibility")
        page.get_by_role("button", name="Run the test").click()
        expect(page.get_by_text("Between two seeds")).to_be_visible(timeout=180_000)
