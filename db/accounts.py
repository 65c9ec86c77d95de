"""Accounts, their tokens and recent sign-in attempts."""

import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from db.schema.accounts import accounts, sign_in_attempts, tokens
from db.schema.annotation import annotators, decisions, labels, links, notes, spans
from db.schema.checks import check_answers

_ACCOUNTS = sa.select(annotators.c.name, accounts).join_from(accounts, annotators)
_ANY_ACCOUNT = sa.select(sa.exists().select_from(accounts))
_TOKEN_HOLDER = _ACCOUNTS.join(tokens, tokens.c.annotator_id == accounts.c.annotator_id).where(
    tokens.c.hash == sa.bindparam("hash"),
    tokens.c.purpose == sa.bindparam("purpose"),
    tokens.c.expires_at > sa.bindparam("now"),
    ~accounts.c.disabled,
)


def any_account(connection: sa.Connection) -> bool:
    return bool(connection.scalar(_ANY_ACCOUNT))


def account_rows(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    return connection.execute(_ACCOUNTS.order_by(annotators.c.name)).all()


def account_named(connection: sa.Connection, name: str) -> sa.Row[Any] | None:
    """Case is ignored, so that "Ana" and "ana" cannot be two people."""
    wanted = name.strip().casefold()
    return next((row for row in account_rows(connection) if row.name.casefold() == wanted), None)


def add_account(connection: sa.Connection, annotator_id: int, **values: Any) -> None:
    connection.execute(accounts.insert().values(annotator_id=annotator_id, **values))


def update_account(connection: sa.Connection, annotator_id: int, **values: Any) -> None:
    connection.execute(accounts.update().filter_by(annotator_id=annotator_id).values(values))


def hand_over_work(connection: sa.Connection, name: str, annotator_id: int) -> None:
    """Credit all that was done under `name` to another annotator."""
    earlier = sa.select(annotators.c.id).filter_by(name=name).scalar_subquery()
    for table in labels, decisions, spans, links, notes, check_answers:
        done = table.update().where(table.c.annotator_id == earlier)
        connection.execute(done.values(annotator_id=annotator_id))
    connection.execute(annotators.delete().filter_by(name=name))


def add_token(connection: sa.Connection, **values: Any) -> None:
    connection.execute(tokens.delete().where(tokens.c.expires_at < time.time()))
    connection.execute(tokens.insert().values(values))


def token_holder(connection: sa.Connection, token_hash: str, purpose: str) -> sa.Row[Any] | None:
    wanted = {"hash": token_hash, "purpose": purpose, "now": time.time()}
    return connection.execute(_TOKEN_HOLDER, wanted).first()


def delete_tokens(connection: sa.Connection, **equal: Any) -> None:
    connection.execute(tokens.delete().filter_by(**equal))


def attempts_since(connection: sa.Connection, moment: float) -> Sequence[sa.Row[Any]]:
    """Older attempts are deleted on the way."""
    connection.execute(sign_in_attempts.delete().where(sign_in_attempts.c.created_at < moment))
    return connection.execute(sign_in_attempts.select()).all()


def add_attempt(connection: sa.Connection, **values: Any) -> None:
    connection.execute(sign_in_attempts.insert().values(values))


def delete_attempts(connection: sa.Connection, **equal: Any) -> None:
    connection.execute(sign_in_attempts.delete().filter_by(**equal))


def end_sign_ins(connection: sa.Connection) -> None:
    connection.execute(tokens.delete())
