"""Keeps users' text plain in Streamlit's Markdown and in Plotly's labels."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import streamlit as st

from neat.errors import NeatError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escaping does not stop emoji codes, icons, arrows and bare links, so their starts are split off.
_FOUND_AFTER_UNESCAPING = re.compile(
    r"\\[:@]|www(?=\\\.)|\\-(?=\\[->])|\\<(?=\\[-=])|\\[>~](?=\\=)", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions, headings, messages."""
    escaped = _PUNCTUATION.sub(lambda mark: "\\" + mark[0], " ".join(str(text).split()))
    return _FOUND_AFTER_UNESCAPING.sub(rf"\g<0>{_WORD_JOINER}", escaped)


def show_error(message: object) -> None:
    st.error(literal(message), icon=":material/error:")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a NeatError in place and carry on with the rest of the page."""
    try:
        yield
    except NeatError as error:
        show_error(error)


def chart_label(text: object) -> str:
    """For Plotly, which reads HTML tags, and maths between dollar signs."""
    return html.escape(str(text), quote=False).replace("$", "&#36;")


def day(seconds: float) -> str:
    """A Unix time as "3 Mar 2024"."""
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    return f"{moment.day} {moment:%b %Y}"
