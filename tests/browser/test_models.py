import pytest
from playwright.sync_api import expect

from neat.workflows import second_reader as readers
from neat.workflows.classifiers.retraining import update_relevance
from neat.workflows.drug_evidence import drug_effects
from neat.workflows.project import open_project
from tests.browser.screen_support import visit
from tests.chat_support import MockChat, answer, report
from tests.harness import Server
from tests.relevance_support import TEXTS, add_pet_forum, label_pets, scores_of
from tests.support import add_posts

MARKUP = "My dog <b>is</b> $5 and $6 **here**"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = open_project(tmp_path_factory.mktemp("models"), create=True)
    add_pet_forum(project)
    add_posts(project, MARKUP, source="other")
    label_pets(project, range(1, 41), picked_by="uncertain")
    update_relevance(project)
    label_pets(project, range(41, 121), picked_by="uncertain")
    label_pets(project, [len(TEXTS) + 1], wrongly=True)
    update_relevance(project)
    yield project
    project.close()


@pytest.fixture(scope="module")
def url(project):
    with Server(project.folder) as server:
        yield server.url


def test_reading_mistakes_choosing_a_threshold_and_going_back(page, url, project):
    visit(page, f"{url}/models?target=pets")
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


def test_a_second_reader_is_used_scored_and_removed(page, url, project):
    def counted():
        return [row.effect for row in drug_effects(project, "metformin")]

    add_posts(project, "Metformin, and then the glorps.", source="third")
    found = answer(reports=[report("the glorps", "hiccups", "Metformin")])
    with MockChat(lambda post: found) as chat:
        readers.connect_reader(project, "mock", chat.settings())
        readers.read_posts(project, "mock", readers.Selection(wanted="glorps"))
        readers.read_posts(project, "mock", readers.Selection(samples=True, limit=2))
    visit(page, f"{url}/models?tab=Reader&part=Second+readers")
    assert "hiccups" not in counted()
    page.get_by_role("button", name="Make its readings count").click()
    expect(page.get_by_role("button", name="Count the built-in reader alone")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert counted() == ["hiccups"]

    page.get_by_role("radio", name="Compare").click()
    page.get_by_role("button", name="Score the readers").click()
    expect(page.get_by_role("row", name="Sample posts reports mock 2 ")).to_be_visible()

    page.get_by_role("radio", name="Second readers").click()
    page.get_by_role("button", name="Remove this reader").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("Your own language model")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert "hiccups" not in counted()
