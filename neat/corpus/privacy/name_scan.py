"""Finds the places in many texts where a name may stand, with arrays and not word by word.

A name's sign is a 32-bit rolling hash of its letters and digits. Hashing each word in Python made
an export eight times as slow. The sign only filters: the keyed hash decides.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

MOST_PARTS = 5  # as in "the_real_jane_doe_2"
_BYTES_AT_ONCE = 100_000  # so that the arrays stay in the processor's cache

_OTHER_LETTER = re.compile(r"[^\x00-\x7f](?<=\w)")
_NOT_ALPHANUMERIC = bytes(c for c in range(256) if c > 127 or not chr(c).isalnum())
_LOWER = bytes(range(256)).lower()
_JOINS = np.isin(np.arange(256), list(b"_-.\\@'+"))


def sign_of(name: str, secret: str) -> int:
    sign, base = 0, _base(secret)
    for letter in reversed(_one_byte_each(name).translate(_LOWER, _NOT_ALPHANUMERIC)):
        sign = (sign * base + letter) % 2**32
    return sign


def _base(secret: str) -> int:
    return int(secret[:8], 16) | 0x10001  # odd, so that it has an inverse


def _one_byte_each(text: str) -> bytes:
    return (text if text.isascii() else _OTHER_LETTER.sub("x", text)).encode("ascii", "replace")


@lru_cache(maxsize=4)
def _powers(base: int, size: int) -> np.ndarray:
    factors = np.full(size, base, dtype=np.uint32)
    factors[0] = 1
    return np.cumprod(factors, dtype=np.uint32)


class NameScan:
    """Without `signs`, every word and run of words may be a name."""

    def __init__(self, secret: str, signs: Sequence[int] | None, *, spaces: bool) -> None:
        self._base, self._spaces = _base(secret), spaces
        self._signs = None if signs is None else np.sort(np.array(signs, dtype=np.uint32))
        if self._signs is not None:
            bits = min(len(self._signs).bit_length() + 8, 24)  # lets 1 in 256 other words through
            self._table, self._dropped_bits = np.zeros(2**bits, dtype=bool), 32 - bits
            self._table[self._signs >> self._dropped_bits] = True

    def places(self, texts: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """The number of a text, and a start and an end in it."""
        at_once = 1 + _BYTES_AT_ONCE * len(texts) // (1 + sum(map(len, texts)))
        for first in range(0, len(texts), at_once):
            encoded = list(map(_one_byte_each, texts[first : first + at_once]))
            offsets = np.cumsum([0, *map(len, encoded)]) + np.arange(1, len(encoded) + 2)
            starts, ends = self._scan(b"\n" + b"\n".join(encoded) + b"\n")
            number = np.searchsorted(offsets, starts, side="right") - 1
            found = (number + first, starts - offsets[number], ends - offsets[number])
            yield from zip(*(column.tolist() for column in found), strict=True)

    def _scan(self, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        codes = np.frombuffer(text, np.uint8)
        inside = ((codes | 32) - np.uint8(ord("a")) < 26) | (codes - np.uint8(ord("0")) < 10)
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        before = np.zeros(len(starts) + 1, dtype=np.intp)  # letters before each part
        np.cumsum(ends - starts, out=before[1:])

        letters = np.frombuffer(text.translate(_LOWER, _NOT_ALPHANUMERIC), np.uint8)
        size = 2 ** max(17, len(letters).bit_length())
        sums = np.zeros(len(letters) + 1, dtype=np.uint32)
        weighted = letters * _powers(self._base, size)[: len(letters)]
        np.cumsum(weighted, dtype=np.uint32, out=sums[1:])
        shift = _powers(pow(self._base, -1, 2**32), size)

        alone = self._known(np.diff(sums.take(before)) * shift.take(before[:-1]))
        first, last, skipped = self._runs(codes, starts, ends)
        low, high = before[first] + skipped, before[last + 1]
        runs = self._known((sums[high] - sums[low]) * shift[low])
        return (
            np.append(starts[alone], starts[first[runs]] + skipped[runs]),
            np.append(ends[alone], ends[last[runs]]),
        )

    def _known(self, signs: np.ndarray) -> np.ndarray:
        """The positions of those that a name has."""
        if self._signs is None:
            return np.arange(len(signs))
        found = np.flatnonzero(self._table.take(signs >> self._dropped_bits))
        nearest = self._signs.take(np.searchsorted(self._signs, signs[found]), mode="clip")
        return found[nearest == signs[found]]

    def _runs(
        self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first and last part of each run that "_", "-" or the like joins, and letters to skip.

        Spaces join too, if some names have them and the run starts with a capital or after an "@".
        """
        after, ahead = codes.take(ends[:-1]), codes.take(starts - 1)
        marked = np.flatnonzero(_JOINS.take(after))
        marked = marked[_JOINS[ahead[marked + 1]] & (starts[marked + 1] - ends[marked] < 5)]
        joined, spaced, proper = np.zeros((3, len(starts)), dtype=bool)
        joined[marked] = True
        if self._spaces:
            spaced[:-1] = (after == ord(" ")) & (starts[1:] - ends[:-1] == 1)
            proper = (codes.take(starts) - np.uint8(ord("A")) < 26) | (ahead == ord("@"))
        firsts, lasts = [], []
        first = last = np.flatnonzero(joined | (spaced & proper))
        for _ in range(MOST_PARTS - 1):
            goes_on = joined[last] | (spaced[last] & proper[first])
            first, last = first[goes_on], last[goes_on] + 1
            firsts.append(first)
            lasts.append(last)
        first, last = np.concatenate(firsts), np.concatenate(lasts)

        # A slug spells u/name as "uname".
        slugs = np.flatnonzero(ahead == ord("_"))
        slugs = slugs[codes[starts[slugs]] == ord("u")]
        cut = np.isin(first, slugs) if len(slugs) else slugs
        skipped = np.repeat([0, 1], [len(first), len(slugs) + len(first[cut])])
        return np.r_[first, slugs, first[cut]], np.r_[last, slugs, last[cut]], skipped
