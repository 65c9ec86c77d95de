from playwright.sync_api import expect

from neat.workflows import accounts
from tests.harness import Server

PASSWORD = "correct horse"


def test_from_working_alone_to_an_invited_viewer_who_is_then_locked_out(browser, page, project):
    with Server(project.folder) as server, browser.new_context() as other_browser:
        page.goto(f"{server.url}/team")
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
