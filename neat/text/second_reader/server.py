"""A language model's server as a user describes it, and how a request to it can end."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any
from urllib.parse import urlsplit

from neat.errors import NeatError

DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 2000}
MOST_CONCURRENCY = 64
_OUR_OWN = ("model", "messages", "response_format", "stream", "n", "tools")


class Outcome(StrEnum):
    READ = "read"
    REFUSED = "refused"
    CUT_OFF = "cut off"
    BAD_JSON = "bad JSON"
    SERVER_ERROR = "server error"  # for this one post, which may be too long for the model


@dataclass(frozen=True)
class ChatServer:
    url: str  # what precedes /chat/completions
    model: str
    concurrency: int = 4
    per_minute: int | None = None  # the most requests
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)  # None: leave it out

    def __post_init__(self) -> None:
        self._check_address()
        if not self.model.strip():
            raise NeatError("Name the model as its server does, such as llama3.1:8b.")
        if not 1 <= self.concurrency <= MOST_CONCURRENCY:
            raise NeatError(f"Requests at once must be from 1 to {MOST_CONCURRENCY}.")
        if self.per_minute is not None and self.per_minute < 1:
            raise NeatError("Requests a minute must be at least 1. Leave it out for no limit.")
        if taken := [name for name in self.options if name in _OUR_OWN]:
            raise NeatError(f"NEAT sets {taken[0]!r} in a request itself. Leave that option out.")

    def _check_address(self) -> None:
        """No message repeats the address, which may hold a key."""
        if re.search("[@?#]", self.url):
            raise NeatError(
                "The address is stored, so it must hold no password, key or query. "
                "A key belongs in the environment."
            )
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or not re.fullmatch(r"[!-\[\]-~]+", self.url):
            raise NeatError(
                "That is not a server's address. Give what precedes /chat/completions, such as "
                "http://localhost:11434/v1."
            )

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def request_options(self) -> dict[str, Any]:
        options = {**DEFAULT_OPTIONS, **self.options}
        return {name: value for name, value in options.items() if value is not None}


def parse_options(settings: Iterable[str]) -> dict[str, Any]:
    """Each is FIELD=VALUE, where a value that is not JSON is a text."""
    options = {}
    for setting in filter(str.strip, settings):
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value):
            raise NeatError("Write a request option as FIELD=VALUE, such as max_tokens=4000.")
        try:
            options[name] = json.loads(value, parse_constant=str)
        except ValueError:
            options[name] = value
    return options
