"""A post's text as it is stored: clean, with settled line ends, and led by its title."""

import re

from neat.corpus.fields.column_names import name_key
from neat.corpus.fields.markup import (
    html_to_text,
    is_all_html,
    looks_escaped,
    looks_like_html,
    quote_tags_to_lines,
    settle_line_ends,
    unescape,
)
from neat.corpus.limits import MAX_POST_CHARACTERS
from neat.corpus.log import CellError, ReadLog
from neat.corpus.records import TITLE_BREAK

REPLY_PREFIX = re.compile(r"^(?:re(?:\^?\d*|\[\d+\]): *)+", re.IGNORECASE)


class TextColumn:
    """Whether a column holds HTML or escaped text is judged until a block shows that it does."""

    def __init__(self, place: str, html: bool | None, verbatim: bool, log: ReadLog) -> None:
        self._place = place
        self._log = log
        self._html = html
        self._verbatim = verbatim or html is False
        self._escaped = False
        self._thread_titles: set[int] = set()

    def judge(
        self, names: list[str], cells: list[str], titles: list[str], *, from_reddit: bool
    ) -> None:
        if self._verbatim or self._html:
            return
        named_so = any(name_key(name).endswith(("html", "cooked")) for name in names[:1])
        if named_so or (not self._escaped and looks_like_html(cells)):
            self._html = True
            self._note_html()
        elif not self._escaped and looks_escaped(cells + titles, known_to=from_reddit):
            self._escaped = True
            self._log.note(
                f"{self._place}: entities such as &amp; became their characters. "
                "--no-html keeps them as typed."
            )

    def _note_html(self) -> None:
        self._log.note(f"{self._place}: HTML became plain text. --no-html keeps it as typed.")

    def clean(self, text: str) -> str:
        if len(text) > MAX_POST_CHARACTERS:
            raise CellError(
                f"the post has {len(text):,} characters, and the limit is {MAX_POST_CHARACTERS:,}"
            )
        if "\r" in text:
            text = settle_line_ends(text)
        if "\0" in text:  # SQLite's text functions stop at one
            text = text.replace("\0", "\ufffd")
        if self._verbatim:
            return text
        if self._html:
            text = html_to_text(text)
        elif text[:1] == "<" and is_all_html(text):
            self._note_html()
            text = html_to_text(text)
        elif self._escaped:
            text = unescape(text)
        return quote_tags_to_lines(text) if "[" in text else text

    def subject(self, title: str) -> str:
        return " ".join(self.clean(title).split("\n")).strip()

    def own_title(self, title: str, thread: str) -> str:
        """A title that each reply repeats belongs to the first post only."""
        if not title:
            return ""
        title = self.subject(title)
        key = hash((thread, REPLY_PREFIX.sub("", title)))
        if key in self._thread_titles:
            return ""
        self._thread_titles.add(key)
        return title


def titled(title: str, body: str) -> str:
    if body == title or body.startswith(title + TITLE_BREAK):
        return body
    return title + TITLE_BREAK + body if body else title
