"""Managing who has an account, and with which role."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from db import accounts as queries
from db.labelling.labels import annotator_id
from db.settings import recent_events, record_event
from neat.errors import NeatError
from neat.workflows.access.credentials import INVITATION, hash_password, issue_token
from neat.workflows.project import OWNER, Project, Role

MAX_NAME_LENGTH = 60


class Account(NamedTuple):
    name: str
    role: Role
    state: str  # active, invited or disabled


class Event(NamedTuple):
    created_at: float
    actor: str
    action: str
    detail: dict[str, Any]


def has_accounts(project: Project) -> bool:
    """Once this is true, everybody signs in to the app."""
    with project.store.read() as connection:
        return queries.any_account(connection)


def list_accounts(project: Project) -> list[Account]:
    project.require(Role.ADMIN)
    with project.store.read() as connection:
        return [Account(r.name, Role(r.role), _state(r)) for r in queries.account_rows(connection)]


def _state(row: Row[Any]) -> str:
    return "disabled" if row.disabled else "active" if row.password_hash else "invited"


def add_account(project: Project, name: str, password: str, role: str | None = None) -> Account:
    """The first account is an admin and takes over the work done alone; later ones annotate."""
    project.require(Role.ADMIN)
    password_hash = hash_password(password)
    with project.store.write() as connection:
        row = _create(connection, project, name, role, password_hash)
    return Account(row.name, Role(row.role), _state(row))


def invite(project: Project, name: str, role: str | None = None) -> str:
    """A one-time token for /join?token=..., with which the person chooses their password.

    For an existing account this is the password reset, and the role stays as it is.
    """
    project.require(Role.ADMIN)
    with project.store.write() as connection:
        row = queries.account_named(connection, name) or _create(connection, project, name, role)
        if row.disabled:
            raise NeatError(f"The account {row.name!r} is disabled. Enable it first.")
        queries.delete_tokens(connection, annotator_id=row.annotator_id, purpose=INVITATION)
        record_event(connection, project.actor.name, "invited", name=row.name)
        return issue_token(connection, row.annotator_id, INVITATION)


def _create(
    connection: Connection,
    project: Project,
    name: str,
    role: str | None,
    password_hash: str | None = None,
) -> Row[Any]:
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise NeatError(
            f"A name has 1 to {MAX_NAME_LENGTH} printable characters; {name!r} does not."
        )
    if name.casefold() == OWNER.name or queries.account_named(connection, name):
        raise NeatError(f"The name {name!r} is taken. Choose another.")
    first = not queries.any_account(connection)
    role = _role(role or (Role.ADMIN if first else Role.ANNOTATOR))
    if first and role != Role.ADMIN:
        raise NeatError("The first account must be an admin, or nobody could manage the others.")
    person = annotator_id(connection, name)
    if first:
        queries.hand_over_work(connection, OWNER.name, person)
    queries.add_account(connection, person, role=role, password_hash=password_hash)
    record_event(connection, project.actor.name, "added an account", name=name, role=role)
    return _existing(connection, name)


def _role(name: str) -> Role:
    if name not in list(Role):
        raise NeatError(f"{name!r} is not a role. The roles are: {', '.join(Role)}.")
    return Role(name)


def change_role(project: Project, name: str, role: str) -> None:
    _change(project, name, "changed a role", role=_role(role))


def set_disabled(project: Project, name: str, disabled: bool) -> None:
    """A disabled account cannot sign in. Its labels stay."""
    _change(project, name, "changed an account", disabled=disabled)


def _change(project: Project, name: str, action: str, **values: Any) -> None:
    project.require(Role.ADMIN)
    with project.store.write() as connection:
        row, had_admin = _existing(connection, name), _has_active_admin(connection)
        queries.update_account(connection, row.annotator_id, **values)
        if had_admin and not _has_active_admin(connection):
            raise NeatError(f"{row.name!r} is the only admin. Make somebody else an admin first.")
        if values.get("disabled"):
            queries.delete_tokens(connection, annotator_id=row.annotator_id)
        record_event(connection, project.actor.name, action, name=row.name, **values)


def _has_active_admin(connection: Connection) -> bool:
    rows = queries.account_rows(connection)
    return any(row.role == Role.ADMIN and _state(row) == "active" for row in rows)


def revoke(project: Project, name: str) -> None:
    """Sign somebody out on every device and void their invitation. Anyone may for themselves."""
    if name != project.actor.name:
        project.require(Role.ADMIN)
    with project.store.write() as connection:
        row = _existing(connection, name)
        queries.delete_tokens(connection, annotator_id=row.annotator_id)
        record_event(connection, project.actor.name, "signed out everywhere", name=row.name)


def _existing(connection: Connection, name: str) -> Row[Any]:
    row = queries.account_named(connection, name)
    if row is None:
        raise NeatError(f"There is no account {name!r}. See them all with `neat user list`.")
    return row


def recent_changes(project: Project, limit: int = 200) -> list[Event]:
    """Who changed what, apart from labels, decisions and spans. Newest first."""
    project.require(Role.ADMIN)
    with project.store.read() as connection:
        return [Event(*row[1:]) for row in recent_events(connection, limit)]
