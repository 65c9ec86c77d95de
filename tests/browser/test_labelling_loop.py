import re

from playwright.sync_api import expect

from neat.workflows.labels import current_answers
from tests.browser.workbench_support import (
    focused,
    focused_id,
    open_screen,
    serious_findings,
    wait_until_ready,
)
from tests.harness import Server


def test_labels_retrain_the_model_and_outlast_a_restart(page, demo):
    with Server(demo.folder) as server:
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
