"""Passwords and tokens. The store only ever sees their hashes."""

import hashlib
import secrets
import threading
import time
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection

from db import accounts as queries
from neat.errors import NeatError

MIN_PASSWORD_LENGTH = 10
SIGN_IN, INVITATION = "sign-in", "invitation"
TOKEN_SECONDS = {SIGN_IN: 30 * 86_400, INVITATION: 7 * 86_400}

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MB


def hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise NeatError(f"The password needs at least {MIN_PASSWORD_LENGTH} characters.")
    with _hashing:
        return _hasher.hash(password)


def password_matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so the delay does not tell which names exist."""
    compared = password_hash or _decoy_hash()
    try:
        with _hashing:
            return _hasher.verify(compared, password)
    except VerificationError:
        return False


@cache
def _decoy_hash() -> str:
    return hash_password(secrets.token_urlsafe())


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(connection: Connection, annotator_id: int, purpose: str) -> str:
    token = secrets.token_urlsafe(32)
    queries.add_token(
        connection,
        hash=digest(token),
        annotator_id=annotator_id,
        purpose=purpose,
        expires_at=time.time() + TOKEN_SECONDS[purpose],
    )
    return token
