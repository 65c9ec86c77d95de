"""Hashed word features, computed for thousands of posts at once on their bytes.

A post is the set of its words, word beginnings and word pairs. Each is hashed to a bucket, so no
vocabulary is kept, new posts never change old rows, and a saved model holds nobody's words.
"""

import re
import string
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from neat.text.quotes import own_words

BUCKET_BITS = 20
BUCKETS = 1 << BUCKET_BITS
# A row number and a bucket share 32 bits while duplicates are sorted out.
TEXTS_AT_ONCE = 512
# Word beginnings stand in for stems, which would need a pass in Python over every word.
PREFIX_BYTES = 5

_MARKS = {"'": "", "’": "", "?": " ? ", "!": " ! "}
_WIDE_PUNCTUATION = re.compile("[\u00a0-\u00bf\u2000-\u206f]")
_WORD_BYTES = (string.ascii_lowercase + "?!").encode()
_BYTE_CLASSES = bytes(
    byte if byte in _WORD_BYTES or byte > 127 else ord("0") if chr(byte).isdigit() else 0
    for byte in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], dtype=np.uint64)


def word_features(texts: Sequence[str]) -> csr_array:
    """A row of ones and zeros for each text."""
    parts = [
        _buckets(texts[start : start + TEXTS_AT_ONCE])
        for start in range(0, max(1, len(texts)), TEXTS_AT_ONCE)
    ]
    buckets, counts = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return feature_rows(buckets, np.append(0, np.cumsum(counts)))


def feature_rows(buckets: np.ndarray, starts: np.ndarray) -> csr_array:
    """The matrix whose row `i` has ones at `buckets[starts[i]:starts[i + 1]]`."""
    ones = np.ones(len(buckets), dtype=np.float32)
    return csr_array((ones, buckets, starts.astype(np.int32)), shape=(len(starts) - 1, BUCKETS))


def phrase_buckets(phrases: Sequence[str]) -> np.ndarray:
    """The bucket of each phrase of one or two words. Longer phrases have none."""
    words, rows = _words(phrases)
    length = np.bincount(rows, minlength=len(phrases))[rows]
    pairs = _pairs(words)[(rows[1:] == rows[:-1]) & (length[1:] == 2)]
    return np.unique(_bucket(np.concatenate([words[length == 1], pairs])))


def _buckets(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    words, rows = _words(texts)
    is_long = words > _FIRST_BYTES[PREFIX_BYTES]
    adjacent = rows[1:] == rows[:-1]
    features = [words, words[is_long] & _FIRST_BYTES[PREFIX_BYTES], _pairs(words)[adjacent]]
    owners = np.concatenate([rows, rows[is_long], rows[1:][adjacent]])
    cells = np.sort(owners << BUCKET_BITS | _bucket(np.concatenate(features)))
    cells = cells[np.diff(cells, prepend=np.int32(-1)) != 0]
    return cells & (BUCKETS - 1), np.bincount(cells >> BUCKET_BITS, minlength=len(texts))


def _words(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's first eight bytes as a number, and the row of its text."""
    encoded = [_normalized(text) for text in texts]
    data = b"\0".join([b"", *encoded, bytes(8)]).translate(_BYTE_CLASSES)
    inside = np.frombuffer(data, dtype=np.uint8) != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    eight_bytes_at = np.ndarray(len(data) - 7, dtype="<u8", buffer=data, strides=(1,))
    text_ends = np.cumsum([len(text) + 1 for text in encoded])
    counts = np.diff(np.searchsorted(starts, text_ends), prepend=0)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
    return eight_bytes_at[starts] & _FIRST_BYTES[lengths.clip(max=8)], rows


def _normalized(text: str) -> bytes:
    text = own_words(text)
    for mark, replacement in _MARKS.items():
        text = text.replace(mark, replacement)
    return (text if text.isascii() else _WIDE_PUNCTUATION.sub(" ", text)).lower().encode()


def _pairs(words: np.ndarray) -> np.ndarray:
    mixed = words[:-1] * _MIXERS[1]
    return (mixed ^ (mixed >> np.uint64(29))) + words[1:]


def _bucket(features: np.ndarray) -> np.ndarray:
    mixed = features * _MIXERS[0]
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXERS[2]
    return (mixed >> np.uint64(64 - BUCKET_BITS)).astype(np.int32)
