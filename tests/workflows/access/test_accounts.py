import time

import pytest

from neat.corpus.records import AnswerRecord
from neat.errors import ForbiddenError, NeatError
from neat.workflows import accounts
from neat.workflows.access.hosts import HOSTS_VARIABLE, check_exposure
from neat.workflows.access.sign_in import (
    ThrottledError,
    accept_invitation,
    change_password,
    for_visitor,
    sign_in,
    sign_out,
)
from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.labels import current_answers
from neat.workflows.project import OWNER, Actor, Role
from tests.support import add_posts, neat_json, run_neat

PASSWORD = "correct horse"


@pytest.fixture
def team(project):
    accounts.add_account(project, "ana", PASSWORD)
    return project


def test_sign_in_starts_with_the_first_account_which_keeps_the_work_done_alone(project):
    answers = [AnswerRecord("adr", "yes", OWNER.name), AnswerRecord("coping", "no", "ana")]
    add_posts(project, {"text": "dizzy", "answers": answers})
    answer_table(project)  # what a running server remembers must follow too
    assert for_visitor(project, None).actor == OWNER
    with pytest.raises(NeatError, match="must be an admin"):
        accounts.add_account(project, "ana", PASSWORD, "viewer")
    accounts.add_account(project, "ana", PASSWORD)
    assert for_visitor(project, None) is None
    assert for_visitor(project, "made up") is None
    assert for_visitor(project, sign_in(project, " Ana", PASSWORD)).actor == Actor(
        "ana", Role.ADMIN
    )
    assert [answer.annotator for answer in current_answers(project)] == ["ana", "ana"]
    assert len(answer_table(project).by("ana")) == 2


def test_neither_passwords_nor_tokens_are_stored(team):
    secrets = [PASSWORD, sign_in(team, "ana", PASSWORD), accounts.invite(team, "ben")]
    stored = b"".join(path.read_bytes() for path in team.folder.glob("neat.db*"))
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in secrets)


def test_an_invitation_works_once_and_is_no_sign_in_token(team):
    invitation = accounts.invite(team, "ben")
    assert for_visitor(team, invitation) is None
    with pytest.raises(NeatError, match="wrong"):
        sign_in(team, "ben", "")
    with pytest.raises(NeatError, match="at least 10"):
        accept_invitation(team, invitation, "short")
    token = accept_invitation(team, invitation, PASSWORD)
    assert for_visitor(team, token).actor == Actor("ben", Role.ANNOTATOR)
    with pytest.raises(NeatError, match="used or has expired"):
        accept_invitation(team, invitation, "another password")


def test_tokens_expire(team, monkeypatch):
    token, invitation = sign_in(team, "ana", PASSWORD), accounts.invite(team, "ben")
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert for_visitor(team, token) is None
    with pytest.raises(NeatError, match="expired"):
        accept_invitation(team, invitation, PASSWORD)


@pytest.mark.parametrize(
    "end",
    [
        lambda team, token: sign_out(team, token),
        lambda team, token: accounts.revoke(team, "ben"),
        lambda team, token: accounts.set_disabled(team, "ben", True),
        lambda team, token: change_password(for_visitor(team, token), PASSWORD, "a new password"),
    ],
)
def test_a_sign_in_can_be_ended(team, end):
    token = accept_invitation(team, accounts.invite(team, "ben"), PASSWORD)
    end(team, token)
    assert for_visitor(team, token) is None


def test_guessing_is_throttled_without_locking_the_person_out_elsewhere(team):
    for _ in range(5):
        with pytest.raises(NeatError, match="wrong"):
            sign_in(team, "ana", "a wrong guess", "first address")
    with pytest.raises(ThrottledError):
        sign_in(team, "ana", PASSWORD, "first address")
    assert for_visitor(team, sign_in(team, "ana", PASSWORD, "second address"))


def test_only_admins_manage_accounts_and_the_last_one_stays(team):
    ben = for_visitor(team, accept_invitation(team, accounts.invite(team, "ben"), PASSWORD))
    for attempt in (
        lambda: accounts.invite(ben, "ana"),
        lambda: accounts.change_role(ben, "ben", "admin"),
        lambda: accounts.revoke(ben, "ana"),
        lambda: accounts.list_accounts(ben),
    ):
        with pytest.raises(ForbiddenError):
            attempt()
    with pytest.raises(NeatError, match="only admin"):
        accounts.set_disabled(team, "ana", True)
    accounts.change_role(team, "ben", "admin")
    accounts.change_role(team, "ana", "viewer")
    assert [account.role for account in accounts.list_accounts(team)] == ["viewer", "admin"]
    assert accounts.recent_changes(team)[0].detail == {"name": "ana", "role": "viewer"}


def test_serving_other_machines_needs_an_account(project, monkeypatch):
    for address in "127.0.0.1", "localhost", "::1":
        check_exposure(project, address)
    for address in "0.0.0.0", "::", "", "neat.example":
        with pytest.raises(NeatError, match="needs accounts"):
            check_exposure(project, address)
    monkeypatch.setenv(HOSTS_VARIABLE, "neat.example")
    with pytest.raises(NeatError, match="needs accounts"):
        check_exposure(project, "127.0.0.1")
    accounts.add_account(project, "ana", PASSWORD)
    check_exposure(project, "0.0.0.0")


def test_the_commands(project):
    refused = run_neat(project.folder, "serve", "--allow-host", "neat.example", check=False)
    assert refused.returncode == 1 and "neat user add" in refused.stderr
    run_neat(project.folder, "user", "add", "ana", input=PASSWORD + "\n")
    link = run_neat(project.folder, "user", "invite", "ben", "--role", "viewer").stdout
    accept_invitation(project, link.strip().split("token=")[1], PASSWORD)
    assert neat_json(project.folder, "user", "list")["users"] == [
        {"name": "ana", "role": "admin", "state": "active"},
        {"name": "ben", "role": "viewer", "state": "active"},
    ]
    assert sign_in(project, "ana", PASSWORD)
