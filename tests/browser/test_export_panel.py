import zipfile

import pytest
from playwright.sync_api import expect

from neat.errors import NeatError
from neat.workflows.access.sign_in import sign_in
from neat.workflows.accounts import add_account
from neat.workflows.restore import restore_project
from pages.server.guard import cookie_name
from tests.export_support import add_worked_forum, files_holding, read_table
from tests.harness import Server

PASSWORD = "a long enough password"


def download(page, name, folder):
    with page.context.expect_event("download") as started:
        page.locator(f'a[href$="/{name}"]').click()
    started.value.save_as(folder / name)
    return folder / name


def test_download_back_up_and_forget_on_a_running_server(project, page, tmp_path):
    add_worked_forum(project)
    cookies = {}
    for name, role in (("ada", "admin"), ("ann", "annotator")):
        add_account(project, name, PASSWORD, role)
        cookies[role] = {"name": cookie_name(project), "value": sign_in(project, name, PASSWORD)}
    project.close()
    with Server(project.folder) as server:
        page.context.add_cookies([cookies["annotator"] | {"url": server.url}])
        page.goto(f"{server.url}/data?tab=Export")
        expect(page.get_by_text("Only admins download these")).to_be_visible()
        for name, status in (("labels.csv", 403), ("backup.zip", 403), ("neat.db", 400)):
            assert page.request.get(f"{server.url}/api/download/{name}").status == status
        page.get_by_text("Excel").click()
        assert len(read_table(download(page, "posts.xlsx", tmp_path))) == 3

        page.context.add_cookies([cookies["admin"] | {"url": server.url}])
        page.reload()
        page.get_by_role("tab", name="Backup and privacy").click()
        backup = download(page, "backup.zip", tmp_path)
        assert "neat.db" in zipfile.ZipFile(backup).namelist()
        with pytest.raises(NeatError, match="in use"):
            restore_project(backup, project.folder, replace=True)
        assert "three threads" in page.request.get(f"{server.url}/api/download/splits.csv").text()

        page.get_by_label("Their name on the forum").fill("jo_anne84")
        page.get_by_role("button", name="Look up").click()
        expect(page.get_by_text("1 post, with 2 labels")).to_be_visible()
        page.get_by_role("button", name="Forget for good").click()
        expect(page.get_by_text("The member is forgotten")).to_be_visible(timeout=180_000)
        assert files_holding(project.folder, "jo_anne84", "gave me muscle", "jo@example") == []
