"""Finds the sentence that a model takes to be the point of a post."""

import numpy as np

from neat.relevance.classifier import Posts, post_vectors
from neat.relevance.fast import FastModel, PostsInMemory
from neat.text.quotes import QUOTED_LINE
from neat.text.sentences import sentence_spans

# Of a long post, only this many sentences are encoded: the best by their words.
SHORTLIST = 8


def strongest_sentence(model: FastModel, text: str, finding: int | None) -> tuple[int, int] | None:
    """The span of the sentence around the offset `finding`.

    Without one, of the sentence that scores highest as a post of its own. Quotes do not count.
    """
    spans = [
        (start, end)
        for start, end in sentence_spans(text)
        if not QUOTED_LINE.match(text, text.rfind("\n", 0, start) + 1)
    ]
    if finding is not None:
        spans = [(start, end) for start, end in spans if start <= finding < end]
    if len(spans) < 2:
        return spans[0] if spans else None
    sentences = [text[start:end] for start, end in spans]
    best = _best_first(model, sentences, np.zeros((len(spans), 0), np.float32))[:SHORTLIST]
    if model.uses_vectors:
        shortlist = [sentences[row] for row in best]
        best = best[_best_first(model, shortlist, post_vectors(shortlist))]
    return spans[best[0]]


def _best_first(model: FastModel, sentences: list[str], vectors: np.ndarray) -> np.ndarray:
    posts = Posts.from_features(sentences, np.arange(len(sentences)), vectors)
    return np.argsort(-model.logits(PostsInMemory(posts)))
