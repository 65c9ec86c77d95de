"""The first steps in an empty project, in the order that a newcomer takes them."""

from playwright.sync_api import expect

from neat.workflows import accounts
from neat.workflows.status import project_status
from tests.browser.screen_support import visit, visit_every_screen
from tests.harness import Server

PASSWORD = "correct horse"
EXPORT = (
    "thread,id,user,date,likes,body,content\n"
    "t,a,ann,01/02/2024,3,**Sick** <img src=x> $5 and $6,other\n"
    "t,b,bo,02/03/2024,many,Rest,other\n"
    "t,c,bo,03/04/2024,1,Tea helps,other\n"
)


def test_from_empty_screens_to_an_import_and_a_team(browser, page, project):
    with Server(project.folder) as server, browser.new_context() as other_browser:
        visit_every_screen(page, server.url, synthetic=False)
        an_upload_is_questioned_previewed_imported_and_taken_back(page, project)
        from_working_alone_to_an_invited_viewer_who_is_then_locked_out(
            page, server, project, other_browser
        )


def an_upload_is_questioned_previewed_imported_and_taken_back(page, project):
    page.get_by_role("button", name="Import a forum").click()
    file = {"name": "my_*forum*.csv", "mimeType": "text/csv", "buffer": EXPORT.encode()}
    page.locator("input[type=file]").set_input_files(file)

    expect(page.get_by_text("could be the text field")).to_be_visible()
    page.get_by_role("button", name="Use body as text", exact=True).click()
    page.get_by_text("Day first").click()
    expect(page.get_by_text("Columns left out: content")).to_be_visible()
    more = file | {"name": "more.csv", "buffer": b"id,text\nd,Me too\n"}
    page.locator("input[type=file]").set_input_files(more)
    expect(page.get_by_text("Me too")).to_be_visible()  # and both answers still hold
    expect(page.get_by_text("**Sick** <img src=x> $5 and $6")).to_be_visible()
    expect(page.get_by_text("1 Feb 2024")).to_be_visible()
    expect(page.get_by_text("'many' is not a whole number")).to_be_visible()
    expect(page.get_by_text("with the list “Thanks”")).to_be_visible()
    start = page.get_by_role("button", name="Import")
    expect(start).to_be_disabled()
    assert project_status(project).posts == 0

    page.get_by_text("Leave out the problem rows").click()
    start.click()
    expect(page.get_by_text("Imported: 3 new posts, 1 problem row")).to_be_visible()
    expect(page.get_by_role("button", name="Analyse the forum")).to_be_visible()
    assert project_status(project).posts == 3

    page.get_by_role("tab", name="History").click()
    expect(page.get_by_text("my_*forum*.csv")).to_be_visible()
    page.get_by_role("button", name="Take back").click()
    page.get_by_role("button", name="Take it back").click()
    expect(page.get_by_text("Nothing has been imported yet")).to_be_visible()
    assert project_status(project).posts == 0
    page.get_by_role("tab", name="Import").click()
    expect(page.get_by_text("Nothing is added until")).to_be_visible()
    expect(page.get_by_text("Imported:")).to_have_count(0)


def from_working_alone_to_an_invited_viewer_who_is_then_locked_out(
    page, server, project, other_browser
):
    visit(page, f"{server.url}/team")
    page.get_by_label("Your name").fill("ana")
    page.get_by_label("Password (10").fill(PASSWORD)
    page.get_by_label("Repeat it").fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()

    expect(page.get_by_role("heading", name="Sign in to NEAT")).to_be_visible()
    page.get_by_label("Name").fill("ana")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Name of a new colleague").fill("ben")
    page.get_by_role("button", name="Invite").click()
    invitation = page.get_by_test_id("stCode").inner_text().strip()

    ben = other_browser.new_page()
    ben.goto(invitation)
    ben.get_by_label("Choose a password").fill(PASSWORD)
    ben.get_by_label("Repeat it").fill(PASSWORD)
    ben.keyboard.press("Enter")
    navigation = ben.get_by_test_id("stSidebar")
    expect(navigation.get_by_text("Annotate")).to_be_visible()
    expect(navigation.get_by_text("Study")).to_have_count(0)

    accounts.change_role(project, "ben", "viewer")
    ben.reload()
    expect(ben.get_by_role("button", name="Sign out ben")).to_be_visible()
    expect(navigation.get_by_text("Annotate")).to_have_count(0)

    accounts.set_disabled(project, "ben", True)
    navigation.get_by_text("Threads").click()
    expect(ben.get_by_role("heading", name="Sign in to NEAT")).to_be_visible()

    page.get_by_role("button", name="Sign out ana").click()
    expect(page.get_by_role("heading", name="Sign in to NEAT")).to_be_visible()
