"""Signing in and out, and telling who holds a token."""

import time
from typing import Any

from sqlalchemy import Connection, Row

from db import accounts as queries
from db.settings import record_event
from neat.errors import NeatError
from neat.workflows.access.credentials import (
    INVITATION,
    SIGN_IN,
    digest,
    hash_password,
    issue_token,
    password_matches,
)
from neat.workflows.project import Actor, Project, Role

THROTTLE_MINUTES = 15
ATTEMPTS_PER_PERSON = 5  # one name from one address
ATTEMPTS_IN_ALL = 30  # one name from anywhere, or any names from one address


class ThrottledError(NeatError):
    """Too many wrong passwords."""


def for_visitor(project: Project, token: str | None) -> Project | None:
    """The project as the token's holder may use it, or None if they have to sign in."""
    with project.store.read() as connection:
        holder = queries.token_holder(connection, digest(token), SIGN_IN) if token else None
        if holder:
            return project.acting_as(Actor(holder.name, Role(holder.role)))
        return None if queries.any_account(connection) else project


def sign_in(project: Project, name: str, password: str, address: str = "") -> str:
    """A token for the browser's cookie. `address` is the client's, for throttling."""
    account = _check_password(project, name, password, address)
    with project.store.write() as connection:
        return issue_token(connection, account.annotator_id, SIGN_IN)


def _check_password(project: Project, name: str, password: str, address: str) -> Row[Any]:
    attempt = {"name_hash": _name_hash(name), "address": address}
    # The attempt is recorded before it is checked, so parallel guesses count too.
    with project.store.write() as connection:
        _throttle(connection, **attempt)
        queries.add_attempt(connection, **attempt)
        account = queries.account_named(connection, name)
    matches = password_matches(account.password_hash if account else None, password)
    if not matches or account is None or account.disabled:
        raise NeatError("The name or the password is wrong.")
    with project.store.write() as connection:
        queries.delete_attempts(connection, **attempt)
    return account


def _name_hash(name: str) -> str:
    # Short, so that it cannot give away a password typed into the name field.
    return digest(name.strip().casefold())[:4]


def _throttle(connection: Connection, name_hash: str, address: str) -> None:
    recent = queries.attempts_since(connection, time.time() - 60 * THROTTLE_MINUTES)
    same_name = {row.id for row in recent if row.name_hash == name_hash}
    same_address = {row.id for row in recent if row.address == address}
    if (
        len(same_name & same_address) >= ATTEMPTS_PER_PERSON
        or max(len(same_name), len(same_address)) >= ATTEMPTS_IN_ALL
    ):
        raise ThrottledError(f"Too many attempts. Try again in {THROTTLE_MINUTES} minutes.")


def sign_out(project: Project, token: str) -> None:
    with project.store.write() as connection:
        queries.delete_tokens(connection, hash=digest(token))


def invited_name(project: Project, invitation: str) -> str:
    with project.store.read() as connection:
        return _invited(connection, invitation).name


def accept_invitation(project: Project, invitation: str, password: str) -> str:
    """Set the invited person's password and sign them in. The invitation works once."""
    invited_name(project, invitation)  # a stranger must not be able to make the server hash
    password_hash = hash_password(password)
    with project.store.write() as connection:
        account = _invited(connection, invitation)
        _set_password(connection, account, password_hash)
        return issue_token(connection, account.annotator_id, SIGN_IN)


def _invited(connection: Connection, invitation: str) -> Row[Any]:
    account = queries.token_holder(connection, digest(invitation), INVITATION)
    if account is None:
        raise NeatError("This invitation has been used or has expired. Ask an admin for a new one.")
    return account


def change_password(project: Project, old: str, new: str) -> None:
    """Change the actor's own password, which signs them out everywhere."""
    password_hash = hash_password(new)
    account = _check_password(project, project.actor.name, old, "")
    with project.store.write() as connection:
        _set_password(connection, account, password_hash)


def _set_password(connection: Connection, account: Row[Any], password_hash: str) -> None:
    queries.update_account(connection, account.annotator_id, password_hash=password_hash)
    queries.delete_tokens(connection, annotator_id=account.annotator_id)
    queries.delete_attempts(connection, name_hash=_name_hash(account.name))
    record_event(connection, account.name, "set their password")
