"""A post's text as it is stored: clean, with settled line ends, and led by its title."""

import re

from neat.corpus.fields.column_names import name_key
from neat.corpus.fields.markup import (
    MAX_TAGS,
    html_to_text,
    is_all_html,
    looks_like_html,
    settle_line_ends,
    shows_tags,
    unescape,
)
from neat.corpus.fields.quoting import mark_quotes
from neat.corpus.limits import MAX_POST_CHARACTERS
from neat.corpus.log import CellError, ReadLog
from neat.corpus.records import TITLE_BREAK

REPLY_PREFIX = re.compile(r"^(?:re(?:\^?\d*|\[\d+\]): *)+", re.IGNORECASE)
_REMOVED = re.compile(
    r"""\s*(?:
        [\[(<]\ *(?:(?:this\ )?(?:post|comment|message|content)\ (?:was\ |has\ been\ )?)?
        (?:removed|deleted|withdrawn|unavailable)\b[^\n\])>]*[\])>]
      | (?:this\ )?(?:post|comment|message|reply|content)\ (?:was\ |has\ been\ )?
        (?:removed|deleted)(?:\ by\ [\w\ ]{1,30})?\.?
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_ESCAPED_QUOTE = re.compile(r"^[ \t]*(?:&(?:amp;)?gt; ?)+", re.MULTILINE)
# How UTF-8's first bytes look in Windows-1252, Mac Roman and Windows-1251.
_MAY_BE_GARBLED = re.compile(r"[\x80-\x9f\xc2-\xf4‚¬√вРС](?:[^\0-\x7f]|(?<=[\x80-\x9f]))")
# What is left of an apostrophe when a program keeps only its last byte, or cannot decode it.
_LOST_APOSTROPHE = re.compile(r"\x19|(?<=[a-zA-Z])\ufffd+(?=(?:t|s|m|d|ll|re|ve)\b)")
_LOST_MARKS = str.maketrans("\x18\x1c\x1d", "‘“”")


class TextColumn:
    """Whether a column holds HTML is judged until a block shows that it does."""

    def __init__(self, place: str, html: bool | None, verbatim: bool, log: ReadLog) -> None:
        self._place = place
        self._log = log
        self._html = html
        self._verbatim = verbatim or html is False
        self._from_reddit = False
        self._thread_titles: set[int] = set()

    def judge(self, names: list[str], cells: list[str], *, from_reddit: bool) -> None:
        self._from_reddit = from_reddit
        if self._verbatim or self._html:
            return
        named_so = any(name_key(name).endswith(("html", "cooked")) for name in names[:1])
        if named_so or looks_like_html(cells):
            self._html = True
            self._note_html()

    def _note_html(self) -> None:
        self._log.note(f"{self._place}: HTML became plain text. Keep it as typed with --no-html.")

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
        elif "<" in text and is_all_html(text):
            self._note_html()
            text = html_to_text(text)
        elif "&" in text:
            text = self._unescaped(text)
        if len(text) < 120 and _REMOVED.fullmatch(text):
            return ""
        return mark_quotes(_mended(text))

    def _unescaped(self, text: str) -> str:
        """A post that shows tags as they are was not escaped, unless it is from Reddit."""
        if shows_tags(text) and not self._from_reddit:
            return _ESCAPED_QUOTE.sub(lambda marks: unescape(marks[0]), text)
        if (plain := unescape(text)) != text:
            self._log.note(
                f"{self._place}: entities such as &amp; became their characters. "
                "Keep them as typed with --no-html."
            )
        return plain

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


def cleaned_words(text: str) -> str:
    """What two copies of a text share, even if one was stored with less cleaning."""
    if is_all_html(text) and text.count("<") <= MAX_TAGS:
        text = html_to_text(text)
    words = mark_quotes(_mended(unescape(text))).split()
    return " ".join(word for word in words if word != ">")


def _mended(text: str) -> str:
    """Text that was once read in the wrong encoding, where "didn’t" no longer negates."""
    if not text.isascii() and _MAY_BE_GARBLED.search(text):
        import ftfy  # slow to load, and slow enough to be kept from text that cannot need it

        text = ftfy.fix_encoding(text)
    if "\x19" in text or "\ufffd" in text:
        text = _LOST_APOSTROPHE.sub("’", text)
    return text.translate(_LOST_MARKS) if "\x1c" in text or "\x18" in text else text


def titled(title: str, body: str) -> str:
    if body == title or body.startswith(title + TITLE_BREAK):
        return body
    return title + TITLE_BREAK + body if body else title
