import re

from playwright.sync_api import expect

from neat.workflows.discovery.evaluate_extraction import evaluate_extraction
from neat.workflows.discovery_results import cluster_names, thread_predictions
from tests.harness import Server, wait_until_drawn

PANEL = "/models?tab=Side-effect+discovery&test="


def visit(page, server, path):
    page.goto(server.url + path)
    wait_until_drawn(page)
    expect(page.locator('[data-testid="stException"]')).to_have_count(0)


def test_from_a_point_to_its_member_their_cluster_and_a_prediction(page, demo):
    with Server(demo.folder) as server:
        visit(page, server, "/members")
        page.get_by_text("Thanks per post").first.click()
        expect(page).to_have_url(re.compile("thanks=Thanks"))
        expect(page.locator(".xtitle").first).to_have_text("Thanks per post")
        page.locator(".scatterlayer .point").first.click(force=True)
        expect(page.get_by_text("Threads behind the score")).to_be_visible()
        page.get_by_role("link", name=re.compile(r"Cluster \d")).click()
        expect(page.get_by_text("Drugs in their threads", exact=True)).to_be_visible()
        page.locator(".evidence td button").first.click()
        expect(page).to_have_url(re.compile(r"/threads\?cluster=\d+&(effect|drug)="))
        visit(page, server, "/clusters")
        page.get_by_role("tab", name="Attention").click()
        expect(page.locator("p:has(mark)")).to_have_count(len(cluster_names(demo)))
        page.get_by_role("tab", name="How they were found").click()
        expect(page.get_by_text("Variance explained", exact=True)).to_be_visible()

        thread = thread_predictions(demo, range(50)).thread_ids[0]
        visit(page, server, f"/threads?thread={thread}")
        page.get_by_text(re.compile(r"^[a-z ]+ \d+%$")).first.click()
        expect(page).to_have_url(re.compile("predicted="))
        page.reload()
        expect(page.get_by_text("without reading the thread")).to_be_visible()


def test_an_evaluation_runs_as_a_job_and_saved_ones_show(page, demo):
    evaluate_extraction(demo, drugs=["metformin"])
    with Server(demo.folder) as server:
        visit(page, server, PANEL + "Extraction")
        expect(page.get_by_text("Precision for each drug")).to_be_visible()
        visit(page, server, PANEL + "Credibility")
        page.get_by_role("button", name="Run the test").click()
        expect(page.get_by_text("Stability of default.")).to_be_visible(timeout=180_000)
