"""A small dialogue-act tagger: each sentence gets the first act whose cue it shows.

The acts are coarse classes of ISO 24617-2. The paper's own tagger is not public.
"""

import re
from collections.abc import Sequence

import numpy as np

from neat.text.quotes import own_words
from neat.text.sentences import sentence_spans

_LEAD_IN = r"^\W*(?:(?:and|but|so|also|just|maybe|then|oh|well|first|definitely|please)\W+)*"
_AUXILIARY = "is|are|was|were|do|does|did|has|have|can|could|should|would|will"
_IMPERATIVE = (
    "try|ask|take|get|go|call|see|talk|tell|check|keep|make|use|avoid|stop|start|stay|eat|drink|"
    "read|look|find|give|let|consider|remember|be|do not|don'?t(?! know| have| think)|never(?! had)"
)
_CUES = {
    "thanking": r"\bthank(?:s(?! to\b)| you| u)\b|\bthx\b|\bappreciated?\b",
    "apology": r"\b(?:sorry (?:for|about|if) (?!you)|apolog|excuse m[ey]|forgive m[ey])",
    "sympathy": r"\b(?:sorry|good luck|best of luck|hugs|hang in there|take care|get well|"
    r"congrat\w+|well done|thinking of you|(?:hope|wish|wishing|praying for) (?:that )?your?)\b",
    "greeting": r"^\W*(?:hi|hello|hey|dear|welcome|good (?:morning|evening)|regards|cheers|bye)\b"
    r"(?:\W+\w+){0,4}\W*$",
    "advice": r"\b(?:have you (?:tried|considered)|why not|you (?:really |probably |also )?"
    r"(?:should|could|must|need to|ought to|have to|(?:may|might) want)|"
    r"i(?: would|'d)? (?:\w+ly )?(?:suggest|recommend|advise)|if i were you)\b"
    rf"|(?:{_LEAD_IN}|^if you[^,]{{0,200}}, )(?:{_IMPERATIVE})\b(?!.*\?)",
    "question": rf"\?|{_LEAD_IN}(?:(?:what|why|how|when|where|which|who) (?:{_AUXILIARY})|"
    rf"(?:{_AUXILIARY}) (?:you|any\w+|i|there)|anyone (?:else|know))\b|\b(?:am|was) wondering\b",
    "agreement": r"^\W*(?:yes|yeah|yep|exactly|agreed|true|same here|me too)\b|\bi agree\b",
    "disagreement": r"^\W*(?:no[,.!]|nope\b|not true\b|wrong\b)|\bi (?:disagree|don'?t agree)\b",
    "commitment": r"\bi(?:'ll| will|(?:'m| am) going to| plan to| promise)\b",
}
_PATTERNS = {act: re.compile(cue) for act, cue in _CUES.items()}
ACTS = (*_CUES, "statement")


def sentence_act(sentence: str) -> str:
    plain = sentence.lower().replace("’", "'")
    return next((act for act, cue in _PATTERNS.items() if cue.search(plain)), "statement")


def act_shares(texts: Sequence[str]) -> np.ndarray:
    """For each post, the share of its sentences in each of `ACTS`. Quoted lines do not count."""
    counts = np.zeros((len(texts), len(ACTS)))
    for row, text in enumerate(texts):
        own = own_words(text)
        for start, end in sentence_spans(own):
            counts[row, ACTS.index(sentence_act(own[start:end]))] += 1
    return counts / counts.sum(axis=1, keepdims=True).clip(min=1)
