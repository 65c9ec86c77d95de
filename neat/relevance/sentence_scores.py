"""Finds the sentence that a model takes to be the point of a post."""

import numpy as np

from neat.relevance.fast import FastModel
from neat.relevance.features.context import NOBODY
from neat.relevance.features.post_vectors import post_vectors
from neat.relevance.features.word_features import word_features
from neat.relevance.linear import Features
from neat.text.sentences import sentence_spans

# Of a long post, only this many sentences are encoded: the best by their words.
SHORTLIST = 8


def strongest_sentence(model: FastModel, text: str) -> tuple[int, int] | None:
    """The span of the sentence that scores highest as a post of its own. Quotes do not count."""
    spans = [
        (start, end)
        for start, end in sentence_spans(text)
        if text[text.rfind("\n", 0, start) + 1] != ">"
    ]
    if len(spans) < 2:
        return spans[0] if spans else None
    sentences = [text[start:end] for start, end in spans]
    best = _best_first(model, sentences, np.zeros((len(spans), 0), np.float32))[:SHORTLIST]
    if model.uses_vectors:
        shortlist = [sentences[row] for row in best]
        best = best[_best_first(model, shortlist, post_vectors(shortlist))]
    return spans[best[0]]


def _best_first(model: FastModel, sentences: list[str], vectors: np.ndarray) -> np.ndarray:
    raw = model.linear.scores(Features(word_features(sentences), vectors))
    return np.argsort(-model.logits(raw, np.full((len(sentences), 3), NOBODY)))
