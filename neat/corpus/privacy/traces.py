"""What a member leaves in other people's posts: quotes of their words, and titles in addresses.

Quotes are masked, which keeps the text's length. In doubt, other people's reports stay as they are.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

Extent = tuple[int, int]

SHORTEST_QUOTE = 15  # characters; anybody could have written less
RUN = 4  # words that are compared at a time

_WORD = re.compile(r"[^\W_]+")
_QUOTE = re.compile(
    r"^ *>[> ]*(.+)$|[\"“„«]([^\"“”„«»\n]+)[\"”“»]"
    r"|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)",
    re.MULTILINE,
)
_ATTRIBUTION = re.compile(r"\b(?:posted by|wrote|quote|you said|(?:said|says):)", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_SENTENCE_END = re.compile(r"[.!?…\n]+")
_ADDRESS_PART = re.compile(r"[^/?#&=]+")


def words_of(text: str) -> list[str]:
    """Without the spacing, punctuation and case that quoting changes."""
    return _WORD.findall(text.lower())


def quotes_in(text: str) -> list[Extent]:
    """Quoted lines, and what stands in quotation marks."""
    return [quote.span(quote.lastindex or 0) for quote in _QUOTE.finditer(text)]


def is_attributed(text: str) -> bool:
    """Whether it speaks of what somebody wrote, as in "Originally Posted by"."""
    return bool(_ATTRIBUTION.search(text))


def sentences_of(text: str) -> Iterator[list[str]]:
    return filter(None, map(words_of, _SENTENCE_END.split(text)))


def without_quoted_lines(text: str) -> str:
    return _QUOTE.sub(lambda quote: "" if quote[1] else quote[0], text)


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[skip:] for skip in range(RUN)), strict=False)


class Copy(NamedTuple):
    """Their words in another post, where nothing marks them as a quote."""

    extent: Extent
    words: tuple[str, ...]
    written_at: int  # when they first wrote them


class OwnWords:
    """What one member wrote, to find it again in other posts."""

    def __init__(self) -> None:
        self._runs: dict[tuple[str, ...], int] = {}
        self._by_thread: dict[object, str] = {}

    def add(self, text: str, thread: object, written_at: int = 0) -> None:
        words = words_of(_LINK.sub("", without_quoted_lines(text)))
        self._by_thread[thread] = f"{self._by_thread.get(thread, '')}{' '.join(words)}\n"
        for run in _runs(words):
            self._runs[run] = min(written_at, self._runs.get(run, written_at))

    def may_be_in(self, text: str, thread: object) -> bool:
        return thread in self._by_thread or not self._runs.keys().isdisjoint(_runs(words_of(text)))

    def quotes(self, text: str, thread: object) -> list[Extent]:
        """A quote may leave parts out, so one sentence of theirs is enough."""
        return [(a, b) for a, b in quotes_in(text) if self._is_theirs(text[a:b], thread)]

    def _is_theirs(self, quote: str, thread: object) -> bool:
        nearby = self._by_thread.get(thread, "")
        for words in (words_of(quote), *sentences_of(quote)):
            if len(joined := " ".join(words)) >= SHORTEST_QUOTE and joined in nearby:
                return True
            if len(words) > RUN and all(run in self._runs for run in _runs(words)):
                return True
        return any(len(copy.words) >= 2 * RUN for copy in self._copies(quote))

    def copies(self, text: str, thread: object, *, names_them: bool) -> list[Copy]:
        """Anybody can write the same few words: the less points to them, the more it takes."""
        shortest = 10 if names_them or thread in self._by_thread else 14
        return [
            copy
            for copy in self._copies(text)
            if len(copy.words) >= (6 if is_attributed(text[: copy.extent[0]][-100:]) else shortest)
        ]

    def _copies(self, text: str) -> Iterator[Copy]:
        found = list(_WORD.finditer(text))
        words = [word[0].lower() for word in found]
        times = [*map(self._runs.get, _runs(words)), None]
        first = None
        for at, time in enumerate(times):
            if time is not None and first is None:
                first = at
            elif time is None and first is not None:
                last = at + RUN - 2
                extent = (found[first].start(), found[last].end())
                yield Copy(extent, tuple(words[first : last + 1]), times[first] or 0)
                first = None


def address_parts(address: str) -> Iterator[tuple[Extent, str]]:
    """Each part of an address or an id, and that part after the one before it."""
    before = ""
    for part in _ADDRESS_PART.finditer(address):
        yield part.span(), f"{before}/{part[0]}"
        before = part[0]


def is_slug_of(part: str, title: str) -> bool:
    """A slug may be cut short, lose its apostrophes and small words, and gain a number."""
    words = [word for word in words_of(part.replace("%20", " ")) if not word.isdigit()]
    title_words = words_of(re.sub(r"['’]", "", title))
    letters, title_letters = "".join(words), "".join(w for w in title_words if not w.isdigit())
    if len(words) < 2 or len(title_letters) < 8:
        return False
    shared = len(set(words).intersection([*title_words, *words_of(title)]))
    cut_short = len(letters) >= SHORTEST_QUOTE and title_letters.startswith(letters)
    return title_letters in letters or cut_short or shared >= max(3, 0.7 * len(set(words)))
