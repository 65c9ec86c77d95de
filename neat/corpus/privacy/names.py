"""Finds members' names in texts and addresses, knowing only their keyed hashes.

A name that could be an ordinary word is hidden only where it is used as a name.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from neat.corpus.privacy.masking import PROFILE_PATH, masked
from neat.corpus.privacy.name_scan import NameScan
from neat.corpus.privacy.pseudonyms import author_key, name_key, sign_from

IsNear = Callable[[Collection[int]], bool]  # whether one of these members wrote in the thread

SHORTEST_HANDLE = 5  # letters and digits
_WORDS_KEPT = 1_000_000
_TEXTS_KEPT = 10_000

_PART = re.compile(r"[^\W_]+")
_HANDLE = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|_|[a-z][A-Z]")
_JARGON = re.compile(
    r"\d+[a-z]{1,5}|type[-_]?[12]\w*|t[12]dm?|hb?a1c|covid-?19|omega-?[369]|coq10|s?gl[pt]-?[12]\w?"
    r"|vit(?:amin)?-?[a-e]\d*|keto\w*|statins?|carbs|lowcarb|prediabet\w+",
    re.IGNORECASE,
)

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


class HashedName(NamedTuple):
    member_id: int
    key: str | None  # `author_key`
    name_key: str | None  # not known for members from format 0001
    name_words: int | None


class _Hit(NamedTuple):
    start: int
    end: int
    members: Collection[int]
    is_handle: bool  # it can only be a name


_NO_HITS: list[_Hit] = []


def nobody_near(members: Collection[int]) -> bool:
    return False


def is_handle(name: str) -> bool:
    """Whether it is written as no word is: with a digit, an underscore or an inner capital."""
    return (
        len(name) >= SHORTEST_HANDLE and bool(_HANDLE.search(name)) and not _JARGON.fullmatch(name)
    )


class Names:
    """`is_term` knows the drugs and side effects."""

    def __init__(
        self, secret: str, names: Sequence[HashedName], is_term: Callable[[str], bool]
    ) -> None:
        self._secret, self._in_vocabulary = secret, is_term
        self._members: dict[str | None, list[int]] = {}
        for name in names:
            self._members.setdefault(name.name_key or name.key, []).append(name.member_id)
        signs = [sign_from(name.name_key) for name in names if name.name_key]
        self._spelled, self._exact = bool(signs), len(signs) < len(names)
        spaces = any(name.name_words != 1 for name in names)
        self._scan = NameScan(secret, None if self._exact else signs, spaces=spaces)
        self._meaning = lru_cache(_WORDS_KEPT)(self._look_up)
        self._hits: dict[str, list[_Hit]] = {}

    def read_ahead(self, texts: Iterable[str | None]) -> set[str]:
        """Scan the texts that `find` gets next, all at once. Returns those that may hold a name."""
        distinct = set(filter(None, texts))
        new = list(distinct.difference(self._hits))
        if len(self._hits) > _TEXTS_KEPT and new:
            self._hits, new = {}, list(distinct)
        self._hits |= dict.fromkeys(new, _NO_HITS) | self._hits_in(new)
        return set(filter(self._hits.get, distinct))

    def hide(self, text: str, is_near: IsNear = nobody_near) -> str:
        """The text with a star for each character of a name."""
        return masked(text, self.find(text, is_near))

    def find(self, text: str, is_near: IsNear = nobody_near) -> list[tuple[int, int]]:
        hits = self._hits.get(text) if text else _NO_HITS
        if hits is None:
            hits = self._hits_in([text]).get(text, _NO_HITS)
        return [extent for hit in hits if (extent := self._as_name(text, hit, is_near))]

    def _hits_in(self, texts: list[str]) -> dict[str, list[_Hit]]:
        found: dict[str, list[_Hit]] = {}
        for number, start, end in self._scan.places(texts) if self._members else ():
            text = texts[number]
            extents = [(start, end)]
            if "_" in (text[start - 1 : start], text[end : end + 1]):  # as in "_jane_"
                low, high = len(text[:start].rstrip("_")), len(text) - len(text[end:].lstrip("_"))
                if not text[low - 1 : low].isalnum() and not text[high : high + 1].isalnum():
                    extents.append((low, high))
            for extent in extents:
                if meaning := self._meaning(text[slice(*extent)]):
                    found.setdefault(text, []).append(_Hit(*extent, *meaning))
        return found

    def _look_up(self, written: str) -> tuple[list[int], bool] | None:
        """The members who go by these words, and whether the words can only be a name."""
        written = written.replace("\\", "")
        members = self._members.get(name_key(written, self._secret)) if self._spelled else None
        if not members and self._exact:
            members = self._members.get(author_key(written, self._secret))
        return (members, self._is_no_word(written)) if members else None

    def _is_term(self, written: str) -> bool:
        return bool(_JARGON.fullmatch(written)) or self._in_vocabulary(written)

    def _is_no_word(self, written: str) -> bool:
        parts = _PART.findall(written.casefold())
        if sum(map(len, parts)) < SHORTEST_HANDLE or not any(map(str.isalpha, written)):
            return False
        if self._is_term(written):
            return False
        if " " in written:
            return sum(word[:1].isupper() for word in written.split()) > 1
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


@cache
def _english() -> Collection[str]:
    from spellchecker import SpellChecker  # slow to load, and most exports need none

    return SpellChecker().word_frequency.dictionary
