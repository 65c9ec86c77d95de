"""A second opinion on which drug a report blames: a linear model on where each drug is named.

It sees the words around a drug and those between it and the effect, but not which drug or effect
they are, so it cannot favour the pairs that are well known.
"""

import math
from collections.abc import Mapping, Sequence

from neat.text.reader.layout import Hint
from neat.text.reader.spans import Span
from neat.text.reader.windows import Window
from neat.text.sentences import sentence_ends

NEAR, MOST_BETWEEN = 6, 24  # tokens
_ROLES = (Hint.BOARD, Hint.OPENING, Hint.PARENT, Hint.DRUG_LIST, Hint.TAGGED, Hint.OWN, Hint.THREAD)

Features = dict[str, float]


class Suspects:
    """The drugs of a window, each with the places that name it."""

    def __init__(self, window: Window, drugs: Mapping[str, Sequence[Span]]) -> None:
        self._window, self._drugs = window, drugs
        self._places = sorted((span.start, drug, span) for drug in drugs for span in drugs[drug])
        self._words = list(map(str, window.ids.tolist()))
        for kind in (Hint.DRUG, Hint.EFFECT):
            for token in window.hints[:, kind].nonzero()[0]:
                self._words[token] = kind.name

    def scores(self, effect: Span, weights: Mapping[str, float]) -> dict[str, float]:
        """Log-odds, of which only the differences mean anything."""
        return {
            drug: sum(weights.get(name, 0) * value for name, value in features.items())
            for drug, features in self.features(effect).items()
        }

    def features(self, effect: Span) -> dict[str, Features]:
        in_post = [(drug, span) for start, drug, span in self._places if start >= 0]
        found = {drug: self._roles(drug, bool(in_post)) for drug in self._drugs}
        listed = [drug for start, drug, _ in self._places if start < 0]
        for name, drugs in (("post", [drug for drug, _ in in_post]), ("context", listed)):
            for rank, drug in enumerate(dict.fromkeys(drugs)):
                found[drug][f"{name} rank {min(rank, 2)}"] = 1
        before = [(drug, span) for drug, span in reversed(in_post) if span.start < effect.start]
        after = [(drug, span) for drug, span in in_post if span.start >= effect.start]
        for side, places in (("before", before), ("after", after)):
            nearest: dict[str, Span] = {}
            for drug, span in places:
                nearest.setdefault(drug, span)
            for rank, (drug, span) in enumerate(nearest.items()):
                features = self._path(span, effect, min(rank, 3)) | self._around(span)
                found[drug] |= {f"{side} {name}": value for name, value in features.items()}
        return found

    def _roles(self, drug: str, post_names_drugs: bool) -> Features:
        spans, hints = self._drugs[drug], self._window.hints
        times = sum(span.start >= 0 for span in spans)
        place = f"named {times > 0} of {post_names_drugs}"
        features = {place: 1, "times": math.log1p(times)}
        for role in _ROLES:
            if any(hints[span.tokens.start, role] for span in spans):
                features |= {role.name: 1, f"{role.name} {place}": 0.7}
        return features

    def _path(self, drug: Span, effect: Span, rank: int) -> Features:
        first, second = sorted((drug, effect), key=lambda span: span.start)
        between = self._words[first.tokens.stop : second.tokens.start]
        sentences = min(len(sentence_ends(self._window.text[first.start : second.end])), 4)
        facts = (
            f"rank {rank}",
            f"rank {rank} sentences {sentences}",
            f"distance {len(between).bit_length()}",
        )
        near = between if len(between) <= MOST_BETWEEN else []
        return dict.fromkeys(facts, 1.0) | {f"between {word}": 0.4 for word in near}

    def _around(self, drug: Span) -> Features:
        start, stop = drug.tokens.start, drug.tokens.stop
        left = self._words[max(start - NEAR, self._window.first) : start][::-1]
        features: Features = {}
        for side, words in (("left", left), ("right", self._words[stop : stop + NEAR])):
            features |= {f"{side} {word}": 0.3 for word in words}
            features |= {f"next {side} {' '.join(words[:count])}": 0.6 for count in (1, 2)}
        return features
