"""Background jobs as the screens show them."""

import pytest
from playwright.sync_api import expect

from neat.workflows import analysis
from neat.workflows.jobs.control import REPORT_SECONDS, CancelledError, tracked
from tests.browser.screen_support import visit
from tests.harness import Server
from tests.support import add_posts


def test_stop_counts_although_the_analysis_has_just_begun_another_step(page, project):
    add_posts(project, "Metformin gave me nausea.")
    with (
        Server(project.folder) as server,
        tracked(project, analysis.TITLE, analysis.TASK) as report,
    ):
        report("First step", 0, 2)
        visit(page, server.url)
        page.wait_for_timeout(1000 * REPORT_SECONDS)
        report("First step", 1, 2)
        # The page has just polled once it shows this, so the click comes before it polls again.
        page.get_by_text("1 of 2").first.wait_for()
        report("Second step", 0, 2)
        page.get_by_role("button", name="Stop").last.click()
        expect(page.get_by_role("button", name="Stop").last).to_be_disabled()
        with pytest.raises(CancelledError):
            report("Third step", 0, 2)
