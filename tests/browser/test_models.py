from playwright.sync_api import expect

from neat.workflows.classifiers.retraining import update_relevance
from tests.harness import Server, wait_until_drawn
from tests.relevance_support import TEXTS, add_pet_forum, label_pets, scores_of
from tests.support import add_posts

MARKUP = "My dog <b>is</b> $5 and $6 **here**"


def test_reading_mistakes_choosing_a_threshold_and_going_back(project, page):
    add_pet_forum(project)
    add_posts(project, MARKUP, source="other")
    label_pets(project, range(1, 41), picked_by="uncertain")
    update_relevance(project)
    label_pets(project, range(41, 121), picked_by="uncertain")
    label_pets(project, [len(TEXTS) + 1], wrongly=True)
    update_relevance(project)
    with Server(project.folder) as server:
        page.goto(f"{server.url}/models?target=pets")
        wait_until_drawn(page)
        expect(page.get_by_text("that are not a random sample")).to_be_visible()
        page.get_by_role("button", name="false alarms").click()
        expect(page.get_by_text(MARKUP)).to_be_visible()

        page.get_by_text("Threshold", exact=True).click()
        page.get_by_role("button", name="Use this threshold").click()
        expect(page.get_by_text("set by an admin")).to_be_visible()

        page.get_by_text("Learning curve", exact=True).click()
        expect(page.get_by_text("labels to 121, F1 changed")).to_be_visible()

        page.get_by_text("History", exact=True).click()
        page.get_by_role("combobox", name="Go back to model").click()
        page.get_by_role("option", name="1", exact=True).click()
        restore = page.get_by_role("button", name="Restore model 1")
        expect(restore).to_be_visible()
        label_pets(project, [len(TEXTS) + 1])  # a colleague's label changes the list meanwhile
        update_relevance(project)
        restore.click()
        expect(page.get_by_role("button", name="Resume retraining")).to_be_visible()
        expect(page.get_by_text("is scored by model 1")).to_be_visible()
    assert scores_of(project).version == 1
