import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from neat.workflows.drug_check import drug_check, next_member, save_answer, start_check
from neat.workflows.project import open_project
from neat.workflows.signals import find_signals
from neat.workflows.vocabulary_edits import list_edits, undo_edit
from tests.annotation_support import person
from tests.browser.screen_support import visit
from tests.browser.workbench_support import serious_findings
from tests.evidence_support import HOSTILE, small_forum, small_study
from tests.harness import Server
from tests.reference_support import write_unknown_words


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    project = small_forum(open_project(tmp_path_factory.mktemp("evidence"), create=True))
    small_study(project, prefix="s", analysed=True)
    yield project
    project.close()


@pytest.fixture(scope="module")
def url(forum):
    with Server(forum.folder) as server:
        yield server.url


def test_from_a_brand_to_the_posts_behind_a_number_and_a_report(page, url):
    visit(page, f"{url}/drugs")
    page.get_by_role("combobox", name="Drug or brand").fill("glucoph")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    nausea = page.get_by_label("Reported side effects").get_by_role("row", name="nausea")
    expect(page.get_by_text("off in both directions")).to_be_visible()

    drawer = page.get_by_role("dialog")
    nausea.get_by_role("button", name="2", exact=True).first.click()
    expect(drawer).to_contain_text("3 posts by 2 members")
    page.reload()
    expect(drawer.get_by_text(HOSTILE).first).to_be_visible()
    expect(drawer.locator("img")).to_have_count(0)
    drawer.get_by_role("button", name="Close").click()
    expect(drawer).to_be_hidden()

    page.get_by_role("button", name=re.compile(r"\bReport\b")).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    assert "tinnitus" in Path(download.value.path()).read_text(encoding="utf-8")


def test_each_view_of_a_drug_opens_its_posts_and_back_returns_to_it(page, url):
    visit(page, f"{url}/drugs?drug=Rybelsus")
    expect(page.get_by_text("These counts are for all semaglutide")).to_be_visible()
    drawer = page.get_by_role("dialog")
    for view, table, row, title in (
        ("Dose and onset", "Doses", "0.5 mg", "Semaglutide at 0.5 mg"),
        ("Outcomes", "Effect on the illness", "No effect", "no effect"),
        ("What helps", "Coping strategies", "ginger", "Ginger, for nausea"),
        ("Over time", "Members by period", "2024-01", "Posts about semaglutide, 2024-01"),
    ):
        page.get_by_role("tab", name=view).click()
        page.get_by_role("table", name=table).get_by_role("button", name=row).click()
        expect(drawer).to_contain_text(title)
        expect(drawer).to_contain_text(re.compile(r"\d posts? by \d member"))
        page.go_back()
        expect(drawer).to_be_hidden()
    page.get_by_test_id("stSidebar").get_by_role("link", name="Vocabulary").click()
    expect(page.get_by_role("tab", name="Reference tables")).to_be_visible()
    for view in "Over time", "What helps":
        page.go_back()
        expect(page.get_by_role("tab", name=view, selected=True)).to_be_visible()


def test_two_brands_side_by_side_and_a_zero_opens_nothing(page, url):
    visit(page, f"{url}/drugs?drug=semaglutide&view=Side+by+side")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("combobox", name="Brand", exact=True).click()
    page.get_by_role("option", name="Ozempic").click()
    expect(page.get_by_role("heading", name="Ozempic")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Compare with").fill("wegov")
    page.get_by_role("option", name="Wegovy", exact=True).click()
    vomiting = page.get_by_role("row", name="vomiting")
    vomiting.get_by_role("cell", name="0", exact=True).click()
    vomiting.get_by_role("button", name="1", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Vomiting on Wegovy")


def test_back_in_the_drawer_returns_to_the_same_posts(page, url):
    visit(page, f"{url}/drugs?drug=sertraline&posts=reports&effect=headache")
    drawer = page.get_by_role("dialog")
    drawer.get_by_role("button", name="Next").click()
    expect(drawer).to_contain_text("Page 2 of 3")
    drawer.get_by_role("link", name="Zoloft").first.click()
    expect(drawer).to_be_hidden()
    page.go_back()
    expect(drawer).to_contain_text("Headache on sertraline")
    expect(drawer).to_contain_text("Page 2 of 3")


def test_a_signal_is_reviewed_with_a_note(page, url, forum):
    visit(page, f"{url}/signals")
    page.get_by_role("button", name="metformin").click()
    drawer = page.get_by_role("dialog")
    drawer.get_by_role("button", name="Dismiss").click()
    expect(drawer).to_contain_text("Add a note")
    drawer.get_by_label("Note").fill("All in one week")
    drawer.get_by_role("link", name="Metformin gave me").first.click()
    expect(drawer).to_be_hidden()
    page.go_back()
    expect(drawer.get_by_label("Note")).to_have_value("All in one week")
    drawer.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Dismissed (1)")).to_be_visible()
    expect(drawer).to_be_hidden()
    assert [review.note for review in find_signals(forum)[0].reviews] == ["All in one week"]


def test_a_table_is_loaded_and_a_synonym_added_and_both_taken_back(page, url, forum):
    visit(page, f"{url}/vocabulary")
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_text("Upload the files first")).to_be_visible()
    file = {"name": "ours.csv", "mimeType": "text/csv", "buffer": b"metformin,tinnitus\n"}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_text("Loaded ours.csv")).to_be_visible()
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Remove this table").click()
    expect(page.get_by_text("added by")).to_have_count(0)

    visit(page, f"{url}/vocabulary?view=Words&word=the+glorps")
    page.get_by_role("combobox", name="It should name").fill("nausea")
    page.get_by_role("option", name="nausea", exact=True).click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert [(edit.word, edit.concept) for edit in list_edits(forum)] == [("the glorps", "nausea")]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("is not in the vocabulary")).to_be_visible()


def test_a_drug_is_created_only_on_request_and_an_unknown_one_in_one_click(page, url, forum):
    visit(page, f"{url}/vocabulary?view=Words&kind=effect&word=Ozempic")
    expect(page.get_by_text("names the drug semaglutide")).to_be_visible()

    visit(page, f"{url}/vocabulary?view=Words&kind=drug&word=zeppy")
    choice = page.get_by_role("combobox", name="It should name")
    choice.fill("tirzep")
    expect(page.get_by_role("option")).to_have_count(1)
    choice.press("Enter")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("names the drug tirzepatide")).to_be_visible()

    write_unknown_words(forum, [("drug", "zorblex", "experienced")])
    page.get_by_role("tab", name="Unknown words").click()
    page.get_by_text("Choose", exact=True).first.click()
    expect(page.get_by_role("combobox", name="It should name")).to_be_visible()
    page.get_by_role("button", name="Add as new").first.click()
    expect(page.get_by_text("Added zorblex as a new drug")).to_be_visible()
    edits = list_edits(forum)
    assert [edit.concept for edit in edits] == ["tirzepatide", "zorblex"]
    for edit in edits:
        undo_edit(forum, edit.id)


def test_a_drug_is_checked_by_keys_and_none_is_lost_during_a_save(page, url, forum):
    page.goto(f"{url}/drugs?drug=semaglutide&view=Check")  # without an earlier test's toasts
    page.get_by_role("button", name="Check all members").click()
    desk = page.locator(".neat.check")
    expect(desk).to_contain_text("0 done, 7 left")
    assert serious_findings(page) == []
    page.keyboard.press("Enter")
    expect(desk.get_by_role("alert")).to_contain_text("Answer each question")

    held = []
    page.route("**/api/check-answer", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/check-answer"):
        page.keyboard.type("n\n")
    page.keyboard.type("ynnnnacramps\n\n" + "n\n" * 5)
    held[0].continue_()
    expect(desk).to_contain_text("7 done, 0 left")
    page.keyboard.type("b")
    expect(desk.get_by_role("button", name="No", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )

    desk.get_by_role("link", name="See the results").click()
    expect(page.get_by_label("Corrected shares").get_by_role("row", name="cramps")).to_be_visible()
    shares = {name: share.value for name, share in drug_check(forum, "Ozempic").corrected.items()}
    assert {name: value for name, value in shares.items() if value} == {"cramps": 1}


def test_home_leads_from_a_colleagues_check_over_a_ruling_to_the_report(page, url, forum):
    start_check(forum, "metformin", people=2)
    for name in "ann", "bob":
        colleague = person(forum, name)
        while (turn := next_member(colleague, "metformin")).member:
            takes = name == "ann" or turn.done > 0
            save_answer(colleague, "metformin", turn.member.id, takes=takes)
    visit(page, f"{url}/review")
    expect(page.get_by_role("link", name="check of metformin has 1 disagreement")).to_be_visible()

    home = page.get_by_test_id("stSidebar").get_by_role("link", name="Home")
    home.click()
    page.get_by_role("button", name="Settle 1 disagreement").click()
    said = ["ann: takes it, and reports no side effect", "bob: does not take it"]
    expect(page.locator(".said")).to_have_text(said)
    page.keyboard.type("n\n")
    expect(page.get_by_text("Nothing is left to settle")).to_be_visible()

    home.click()
    expect(page.get_by_text("With the corrected shares")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    assert "read by two people each" in Path(download.value.path()).read_text(encoding="utf-8")
