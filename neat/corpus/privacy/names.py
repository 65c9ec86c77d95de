"""Finds members' names in texts and addresses, knowing only their keyed hashes.

A name that could be an ordinary word is hidden only where it is used as a name.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from neat.corpus.privacy.masking import PROFILE_PATH, masked
from neat.corpus.privacy.pseudonyms import author_key, name_key

IsNear = Callable[[Collection[int]], bool]  # whether one of these members wrote in the thread

SHORTEST_HANDLE = 5  # letters and digits
LONGEST_NAME = 5  # parts, as in "the_real_jane_doe_2"
_CHUNKS_KEPT = 1_000_000

_PART = re.compile(r"[^\W_]+")
_JOINT = re.compile(r"(?:\\?[_-]|[.'@+])+")
_TOKEN = re.compile(r"(?:\\?[\w-])+")
_HANDLE = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|_|[a-z][A-Z]")
_JARGON = re.compile(
    r"\d+[a-z]{1,5}|type[-_]?[12]\w*|t[12]dm?|hb?a1c|covid-?19|omega-?[369]|coq10|s?gl[pt]-?[12]\w?"
    r"|vit(?:amin)?-?[a-e]\d*|keto\w*|statins?|carbs|lowcarb|prediabet\w+",
    re.IGNORECASE,
)
_WORDS = re.compile(r"(?<![\w'])(?=((?:[^\W_][\w'.-]*)(?: [^\W_][\w'.-]*){1,3}))(?:[A-Z]|(?<=@))")

_MARKED = re.compile(
    rf"(?:(?P<sign>(?<!\w)@|(?<!\w)(?<!\d )u/)|{PROFILE_PATH}|^u_|posted by:? |quote=\W?)$",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"\b(?:hi|hey|hello|dear|thanks?(?: you)?|thx|welcome|sorry|agree with|luck|cheers|hugs|regards"
    r"|love|ask)[,!]? $|(?:^|\n)[-~–— ]*$",
    re.IGNORECASE,
)
_PAUSE = re.compile(r" ?(?:[,.!?:;)-]|\n|$)| (?:for|I) ")
_SPEAKS = re.compile(
    r"['’]s\b| (?:said|says|wrote|mention\w+|suggest\w+|posted|(?:is|was) right)\b", re.IGNORECASE
)
_SENTENCE_START = re.compile(r"(?:^|[.!?\n:\"“(*>])\W*$")


class _Hit(NamedTuple):
    start: int
    end: int
    members: Collection[int]
    is_handle: bool  # it can only be a name


def nobody_near(members: Collection[int]) -> bool:
    return False


def is_handle(name: str) -> bool:
    """Whether it is written as no word is: with a digit, an underscore or an inner capital."""
    return (
        len(name) >= SHORTEST_HANDLE and bool(_HANDLE.search(name)) and not _JARGON.fullmatch(name)
    )


class Names:
    """`members` gives the ids for each `author_key` and `name_key`. `is_term` knows drugs and
    side effects. `most_words` is that of the longest name."""

    def __init__(
        self,
        secret: str,
        members: Mapping[str, Collection[int]],
        is_term: Callable[[str], bool],
        most_words: int,
    ) -> None:
        self._secret, self._members = secret, members
        self._in_vocabulary, self._most_words = is_term, most_words
        self._clear: set[str] = set()
        self._hits: dict[str, list[_Hit]] = {}

    def hide(self, text: str, is_near: IsNear = nobody_near) -> str:
        """The text with a star for each character of a name."""
        return masked(text, self.find(text, is_near))

    def find(self, text: str, is_near: IsNear = nobody_near) -> list[tuple[int, int]]:
        if not self._members:
            return []
        chunks = text.replace("/", " ").split()
        hits = [] if self._clear.issuperset(chunks) else list(self._in_chunks(text, chunks))
        if self._most_words > 1:
            hits += self._of_several_words(text)
        return [extent for hit in hits if (extent := self._as_name(text, hit, is_near))]

    def _in_chunks(self, text: str, chunks: list[str]) -> Iterator[_Hit]:
        """Most chunks have been seen before, which is what makes a whole forum quick."""
        if len(self._clear) > _CHUNKS_KEPT:
            self._clear.clear()
        for chunk in set(chunks) - self._clear:
            hits = self._hits.get(chunk) or list(self._in_chunk(chunk))
            if not hits:
                self._clear.add(chunk)
                continue
            self._hits[chunk] = hits
            at = text.find(chunk)
            while at >= 0:
                end = at + len(chunk)
                if not text[at - 1 : at].isalnum() and not text[end : end + 1].isalnum():
                    yield from (
                        hit._replace(start=at + hit.start, end=at + hit.end) for hit in hits
                    )
                at = text.find(chunk, end)

    def _in_chunk(self, chunk: str) -> Iterator[_Hit]:
        for start, end in _possible_names(chunk):
            if members := self._called(written := chunk[start:end].replace("\\", "")):
                yield _Hit(start, end, members, self._is_no_word(written))

    def _of_several_words(self, text: str) -> Iterator[_Hit]:
        for run in _WORDS.finditer(text):
            words = run[1].split(" ")
            for count in range(2, min(len(words), self._most_words) + 1):
                written = " ".join(words[:count]).removesuffix("'s").rstrip(".'-")
                if written not in self._clear and (members := self._called(written)):
                    capitals = sum(word[0].isupper() for word in words[:count])
                    sure = capitals > 1 and not self._is_term(written)
                    yield _Hit(run.start(), run.start() + len(written), members, sure)
                else:
                    self._clear.add(written)

    def _called(self, written: str) -> Collection[int]:
        # Members from format 0001 have only the hash of their name's exact spelling.
        get, secret = self._members.get, self._secret
        return get(name_key(written, secret)) or get(author_key(written, secret), ())

    def _is_term(self, written: str) -> bool:
        return bool(_JARGON.fullmatch(written)) or self._in_vocabulary(written)

    def _is_no_word(self, written: str) -> bool:
        parts = _PART.findall(written.casefold())
        if sum(map(len, parts)) < SHORTEST_HANDLE or not any(map(str.isalpha, written)):
            return False
        if self._is_term(written):
            return False
        if is_handle(written) or "@" in written:
            return True
        return not all(part.isdigit() or part in _english() for part in parts)

    def _as_name(self, text: str, hit: _Hit, is_near: IsNear) -> tuple[int, int] | None:
        """What to hide, if the words stand for the member here."""
        before, written = text[max(0, hit.start - 30) : hit.start], text[hit.start : hit.end]
        if before[-1:] in '@/_= "' and (marked := _MARKED.search(before)):
            return hit.start - len(marked["sign"] or ""), hit.end
        if hit.is_handle:
            return hit.start, hit.end
        if (
            len(written) < 3
            or not is_near(hit.members)
            or not written[0].isalpha()
            or self._is_term(written)
        ):
            return None
        addressed = _GREETING.search(before) and _PAUSE.match(text, hit.end)
        proper = (
            written[0].isupper() and not written.isupper() and not _SENTENCE_START.search(before)
        )
        in_address = before.endswith("/") and len(_PART.findall(written)) > 1
        named = addressed or proper or in_address or _SPEAKS.match(text, hit.end)
        return (hit.start, hit.end) if named else None


def _possible_names(chunk: str) -> Collection[tuple[int, int]]:
    """The runs of parts that "_", "-" or "." join, since a name may be part of a longer slug."""
    if chunk.isalnum():
        return [(0, len(chunk))]
    parts = [part.span() for part in _PART.finditer(chunk, 0, 300)]
    found = {token.span() for token in _TOKEN.finditer(chunk, 0, 300)}
    for first, (start, end) in enumerate(parts):
        for next_start, next_end in parts[first : first + LONGEST_NAME]:
            if next_start > start and not _JOINT.fullmatch(chunk, end, next_start):
                break
            end = next_end
            found.add((start, end))
            if start and chunk[start - 1 : start + 1] == "_u" and end - start > SHORTEST_HANDLE:
                found.add((start + 1, end))  # a slug spells u/name as "uname"
    return sorted(found)


@cache
def _english() -> Collection[str]:
    from spellchecker import SpellChecker  # slow to load, and most exports need none

    return SpellChecker().word_frequency.dictionary
