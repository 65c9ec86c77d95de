"""What the mention finder makes of a post on its own, as the bits of one byte.

It reads with the built-in vocabulary, so nobody's labels or spans can leak into a score.
"""

import re
from collections.abc import Sequence
from enum import IntFlag, auto
from functools import cache, lru_cache

import numpy as np

from neat.text.mentions import MentionFinder
from neat.text.quotes import own_words
from neat.text.vocabulary import load_vocabulary

BRIEF_WORDS = 40
_SIDE_EFFECT = re.compile(r"side.?[ae]ffect|(?:bad|allergic|adverse) reaction", re.IGNORECASE)
_NO_SIDE_EFFECT = re.compile(
    r"(?:\b(?:no|not|never|without|zero|fewer|less|minimal)|n['’]t)(?:\W+\w+){0,4}\W+side.?[ae]ffect",
    re.IGNORECASE,
)


class Sign(IntFlag):
    BLAME = auto()  # an effect is put down to a drug
    REPORT = auto()  # somebody had an effect
    SEVERAL_REPORTS = auto()
    REPORT_AND_DRUG = auto()
    BRIEF_REPORT = auto()  # in a sentence or two; long posts are more often about the illness
    BRIEF_EFFECT = auto()  # the same, with any status
    SIDE_EFFECTS = auto()  # they are spoken of, and not denied
    CHANGE_OF_MEDICINE = auto()  # its dose, timing or form, or stopping it


def read_signs(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(_signs_of, texts), np.uint8, len(texts))


def sign_columns(signs: np.ndarray, opening_signs: np.ndarray) -> np.ndarray:
    """A column for each sign, and one for BLAME in the post that opens the thread."""
    own = np.unpackbits(signs[:, None], axis=1, bitorder="little")
    return np.column_stack([own, opening_signs & np.uint8(Sign.BLAME)])


@lru_cache(maxsize=20_000)  # cross-validation asks again in every fold
def _signs_of(text: str) -> int:
    finder, text = _finder(), own_words(text)
    passage = finder.read(text)
    effects = [mention for mention in finder.mentions(passage) if mention.kind == "effect"]
    reports = [mention for mention in effects if mention.is_report]
    is_brief = len(text.split()) <= BRIEF_WORDS
    shown = {
        Sign.BLAME: any(report.drug for report in reports),
        Sign.REPORT: reports,
        Sign.SEVERAL_REPORTS: len({report.concept for report in reports}) > 1,
        Sign.REPORT_AND_DRUG: reports and passage.drugs,
        Sign.BRIEF_REPORT: reports and is_brief,
        Sign.BRIEF_EFFECT: effects and is_brief,
        Sign.SIDE_EFFECTS: len(_SIDE_EFFECT.findall(text)) > len(_NO_SIDE_EFFECT.findall(text)),
        Sign.CHANGE_OF_MEDICINE: any(map(finder.coping.changes_medicine, passage.sentences)),
    }
    return sum(sign for sign, holds in shown.items() if holds)


@cache
def _finder() -> MentionFinder:
    return MentionFinder(load_vocabulary())
