"""Finds the places in many texts where a name may stand, with arrays and not word by word.

A name's sign is a 32-bit rolling hash of its letters and digits. Hashing each word in Python made
an export eight times as slow. The sign only filters: the keyed hash decides.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

MOST_PARTS = 5  # as in "the_real_jane_doe_2"

_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]")
_NOT_ALPHANUMERIC = bytes(c for c in range(256) if c > 127 or not chr(c).isalnum())
_IS_ALPHANUMERIC = bytes(c not in _NOT_ALPHANUMERIC for c in range(256))
_LOWER = bytes(range(256)).lower()
_JOINS = np.isin(np.arange(256), list(b"_-.\\@'+"))
_TABLE_BITS = 22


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
        self._table = np.full(2**_TABLE_BITS, signs is None)
        self._signs = None if signs is None else np.unique(np.array(signs, dtype=np.uint32))
        if self._signs is not None:
            self._table[self._signs >> (32 - _TABLE_BITS)] = True

    def places(self, texts: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """The number of a text, and a start and an end in it."""
        for first in range(0, len(texts), 200):  # so that the arrays stay in the processor's cache
            encoded = list(map(_one_byte_each, texts[first : first + 200]))
            offsets = np.cumsum([1, *(len(text) + 1 for text in encoded)])
            starts, ends = self._scan(b"\n" + b"\n".join(encoded) + b"\n")
            number = np.searchsorted(offsets, starts, side="right") - 1
            found = (number + first, starts - offsets[number], ends - offsets[number])
            yield from zip(*(column.tolist() for column in found), strict=True)

    def _scan(self, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        codes = np.frombuffer(text, np.uint8)
        inside = np.frombuffer(text.translate(_IS_ALPHANUMERIC), np.bool_)
        starts, ends = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
        first, last = self._runs(codes, starts, ends)
        # A slug spells u/name as "uname".
        cut = np.flatnonzero(codes[starts[first] - 1] == ord("_"))
        cut = cut[codes[starts[first[cut]]] == ord("u")]
        skipped = np.repeat([0, 1], [len(first), len(cut)])
        first, last = np.append(first, first[cut]), np.append(last, last[cut])

        letters = np.frombuffer(text.translate(_LOWER, _NOT_ALPHANUMERIC), np.uint8)
        size = 2 ** len(letters).bit_length()
        sums = np.zeros(len(letters) + 1, dtype=np.uint32)
        np.cumsum(
            letters * _powers(self._base, size)[: len(letters)], dtype=np.uint32, out=sums[1:]
        )
        before = np.append(0, np.cumsum(ends - starts))  # letters before each part
        low, high = before[first] + skipped, before[last + 1]
        signs = (sums[high] - sums[low]) * _powers(pow(self._base, -1, 2**32), size)[low]
        found = np.flatnonzero(self._table[signs >> (32 - _TABLE_BITS)])
        if self._signs is not None:
            nearest = self._signs.take(np.searchsorted(self._signs, signs[found]), mode="clip")
            found = found[nearest == signs[found]]
        return starts[first[found]] + skipped[found], ends[last[found]]

    def _runs(
        self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The first and last part of each run that "_", "-" or the like joins.

        Spaces join too, if some names have them and the run starts with a capital or after an "@".
        """
        gap, after = np.append(starts[1:], len(codes) + 9) - ends, codes[ends]
        joined = (
            _JOINS[after] & (gap < 5) & _JOINS[codes[(ends + gap - 1).clip(max=len(codes) - 1)]]
        )
        spaced = (after == ord(" ")) & (gap == 1) & self._spaces
        proper = (codes[starts] - np.uint8(ord("A")) < 26) | (codes[starts - 1] == ord("@"))
        firsts, lasts = [np.arange(len(starts))], [np.arange(len(starts))]
        first = last = np.flatnonzero(joined | (spaced & proper))
        for _ in range(MOST_PARTS - 1):
            goes_on = joined[last] | (spaced[last] & proper[first])
            first, last = first[goes_on], last[goes_on] + 1
            firsts.append(first)
            lasts.append(last)
        return np.concatenate(firsts), np.concatenate(lasts)
