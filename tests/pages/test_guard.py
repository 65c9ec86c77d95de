import http.client
import shutil
from urllib.parse import urlencode

import pytest

from neat.workflows import accounts
from neat.workflows.project import open_project
from pages.widgets.links import SCREENS
from tests.harness import Server

PASSWORD = "correct horse"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module", params=["alone", "team"])
def server(request, empty_folder, tmp_path_factory):
    folder = shutil.copytree(empty_folder, tmp_path_factory.mktemp("guard") / "project")
    if request.param == "team":
        accounts.add_account(open_project(folder), "ana", PASSWORD)
    with Server(folder) as running:
        running.cookie = {}
        if request.param == "team":
            cookie = sign_in(running, PASSWORD).getheader("Set-Cookie")
            running.cookie = {"Cookie": cookie.split(";")[0]}
        yield running


def ask(server, path, headers=None, form=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
    connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
    return connection.getresponse()


def sign_in(server, password, then="/", **headers):
    form = {"name": "ana", "password": password}
    return ask(server, f"/sign-in?{urlencode({'next': then})}", headers, form)


def test_the_app_answers_its_own_pages_and_links_to_them(server):
    own = {**server.cookie, "Origin": server.url}
    link = {**server.cookie, "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert ask(server, "/threads", own).status == 200
    assert ask(server, "/threads", link).status == 200
    assert ask(server, "/_stcore/stream", own | UPGRADE).status == 101
    assert "frame-ancestors 'none'" in ask(server, "/", own).getheader("Content-Security-Policy")


@pytest.mark.parametrize(
    "foreign",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_hosts_and_origins_are_refused(server, foreign):
    for path in "/", "/sign-in", "/api/anything":
        assert ask(server, path, server.cookie | foreign).status in (400, 403)
    assert ask(server, "/_stcore/stream", server.cookie | foreign | UPGRADE).status == 403


@pytest.mark.parametrize("server", ["alone"], indirect=True)
def test_without_accounts_a_proxied_visitor_is_refused(server):
    assert ask(server, "/", {"X-Forwarded-For": "192.0.2.1"}).status == 403


@pytest.mark.parametrize("server", ["team"], indirect=True)
def test_with_accounts_nothing_is_served_before_signing_in(server):
    for screen in SCREENS:
        response = ask(server, f"/{screen}?a=1")
        assert response.getheader("Location") == f"/sign-in?next=%2F{screen}%3Fa%3D1"
    for path in "/api/anything", "/media/file.csv", "/_stcore/metrics":
        assert ask(server, path).status == 401
    assert ask(server, "/_stcore/stream", UPGRADE).status == 403


@pytest.mark.parametrize("server", ["team"], indirect=True)
def test_the_cookie_is_guarded_and_sign_in_never_leads_to_another_site(server):
    assert sign_in(server, "a wrong guess").status == 401
    response = sign_in(server, PASSWORD, "/threads?query=a")
    assert response.getheader("Location") == "/threads?query=a"
    assert {"HttpOnly", "SameSite=lax"} <= set(response.getheader("Set-Cookie").split("; "))
    behind_tls = sign_in(
        server, PASSWORD, "//other.example", Origin=server.url.replace("http", "https")
    )
    assert behind_tls.getheader("Location") == "/"
    assert "Secure" in behind_tls.getheader("Set-Cookie")
