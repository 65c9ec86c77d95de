"""A PostFilter kept in the URL, so that every search can be shared and survives a refresh."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from datetime import date
from typing import Any

import streamlit as st

from neat.workflows.selection import PostFilter


def _flag(text: str) -> bool:
    return text.lower() == "true"


def _score(text: str) -> float:
    return min(1.0, max(0.0, float(text)))


def _number(text: str) -> int:
    return min(2**31 - 1, max(0, int(text)))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "reported": _flag,
    "min_score": _score,
    "max_score": _score,
    "cluster": _number,
    "member": _number,
    "since": date.fromisoformat,
    "until": date.fromisoformat,
}


def filter_from_url() -> PostFilter:
    """A malformed value counts as not set."""
    values = {}
    for field in fields(PostFilter):
        if text := st.query_params.get(field.name):
            with suppress(ValueError):
                values[field.name] = _PARSERS.get(field.name, str)(text)
    return PostFilter(**values)


def filter_parameters(wanted: PostFilter) -> dict[str, Any]:
    """The conditions that are set, as keywords for a link."""
    values = ((field, getattr(wanted, field.name)) for field in fields(PostFilter))
    return {field.name: value for field, value in values if value != field.default}


def search_in_url() -> dict[str, Any]:
    """The parameters of the list of results, as keywords for a link that keeps the search."""
    kept = {name: st.query_params.get(name) for name in ("order", "page", "meaning", "like")}
    return filter_parameters(filter_from_url()) | kept
