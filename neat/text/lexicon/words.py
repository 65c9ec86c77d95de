"""Text to comparable words: spaCy's tokens, spelt correctly and without their inflection."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from neat.text.lexicon.memo import Memo
from neat.text.lexicon.misspellings import Speller
from neat.text.lexicon.stems import word_stem
from neat.text.lexicon.word_lists import word_lists

if TYPE_CHECKING:  # spaCy takes seconds to load, so that waits until there is text to read
    from spacy.tokenizer import Tokenizer

NUMBER = "0"
_MOST_REMEMBERED = 400_000  # chunks; bounds memory on a forum of any size
_LONGEST_CHUNK = 80  # characters; anything longer is a link or noise
_PUNCTUATION = frozenset(",;:()/&+?")
_DASHES = frozenset("-–—")


class Token(NamedTuple):
    start: int
    end: int
    form: str  # lower case, with contractions spelt out and misspellings corrected


class WordReader:
    """Reads one line or sentence at a time.

    Building a spaCy `Doc` for every post costs more than all the rest of mention finding. So spaCy
    sees each distinct run of non-space characters once, and its answer is remembered.
    """

    def __init__(self, names: Iterable[str] = (), hard_words: Iterable[str] = ()) -> None:
        """`names` are never inflected. Both they and `hard_words` are recognised when misspelt."""
        wording = word_lists("wording")
        names = frozenset(names)
        self._speller = Speller([*names, *hard_words])
        self._fixed_stems = {word: word for word in (*names, *wording["uninflected"].split())}
        for base, forms in wording["forms"].items():
            self._fixed_stems |= dict.fromkeys(forms.split(), word_stem(base))
        self._forget()

    def stems(self, text: str) -> list[str]:
        """What phrases are compared by, one for each token."""
        if len(self._stems) > _MOST_REMEMBERED:
            self._forget()
        return list(chain.from_iterable(map(self._stems.__getitem__, text.split(" "))))

    def forms(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._forms.__getitem__, text.split(" "))))

    def bounds(self, text: str) -> list[tuple[int, int]]:
        """Where each token starts and ends."""
        bounds = []
        offset = 0
        for chunk in text.split(" "):
            for start, end, _ in self._tokens[chunk]:
                bounds.append((offset + start, offset + end))
            offset += len(chunk) + 1
        return bounds

    def stem(self, form: str) -> str:
        return self._fixed_stems.get(form) or word_stem(form)

    def stem_set(self, words: str) -> frozenset[str]:
        """The stems of a list from a data file."""
        return frozenset(self.stems(" ".join(words.split())))

    def _forget(self) -> None:
        self._tokenizer = _forum_tokenizer()
        self._corrected = Memo(self._speller.correct)
        self._tokens = Memo(self._tokenize)
        self._forms = Memo(lambda chunk: tuple([token.form for token in self._tokens[chunk]]))
        stem_of = Memo(self.stem)
        self._stems = Memo(lambda chunk: tuple([stem_of[t.form] for t in self._tokens[chunk]]))

    def _tokenize(self, chunk: str) -> tuple[Token, ...]:
        if len(chunk) > _LONGEST_CHUNK or "://" in chunk or chunk.startswith("www."):
            return (Token(0, len(chunk), "http"),)
        if chunk in _DASHES:
            return (Token(0, 1, "-"),)
        # "İ" is the one letter that grows in lower case, which would shift the offsets.
        lower = chunk.replace("İ", "i").replace("’", "'").lower()
        if lower != chunk:
            return self._tokens[lower]
        if lower.isalpha() and lower not in _contractions():
            return (Token(0, len(lower), self._corrected[lower]),)
        if lower[-1:] in (".", ",") and lower[:-1].isalpha():
            comma = (Token(len(lower) - 1, len(lower), ","),) if lower[-1] == "," else ()
            return self._tokens[lower[:-1]] + comma
        tokens = (
            (token.idx, len(token), token.norm_ or token.text) for token in self._tokenizer(lower)
        )
        return tuple(
            Token(start, start + length, NUMBER if form[0].isdigit() else self._corrected[form])
            for start, length, form in tokens
            if form[-1].isalnum() or form in _PUNCTUATION
        )


@cache
def _contractions() -> dict[str, list[dict[int, str]]]:
    from spacy.lang.en import English

    rules = English.Defaults.tokenizer_exceptions
    return {word: parts for word, parts in rules.items() if re.fullmatch(r"[a-z][a-z']+", word)}


def _forum_tokenizer() -> "Tokenizer":
    """spaCy's English contractions, and a split at all punctuation: "nausea/gas,cramps"."""
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    return Tokenizer(
        Vocab(),
        rules=_contractions(),
        prefix_search=re.compile(r"^[\W_]").search,
        suffix_search=re.compile(r"(?:[\W_]|'s)$").search,
        infix_finditer=re.compile(r"[^\w'.]|(?<!\d)\.|\.(?!\d)|(?<=\d)(?=[a-z]{2})").finditer,
    )
