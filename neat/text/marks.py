"""Spans that come from outside the vocabulary, from a person or a model, laid over a post."""

from collections.abc import Sequence
from dataclasses import replace

from neat.text.lexicon.phrases import Hit
from neat.text.mention_record import Mention, covering
from neat.text.mentions import MentionFinder
from neat.text.passage import Passage, Sentence


def with_spans(finder: MentionFinder, passage: Passage, spans: Sequence[Mention]) -> Passage:
    """The post as if the vocabulary had found these drugs and effects, and no others there."""
    spans = [span for span in spans if span.kind != "coping"]
    sentences = [_rewritten(finder, sentence, spans, add=True) for sentence in passage.sentences]
    return Passage.of(passage.text, sentences, passage.topic)


def without_spans(finder: MentionFinder, passage: Passage, spans: Sequence[Mention]) -> Passage:
    """The post without the hits that these spans overlap, of their own kind."""
    sentences = [_rewritten(finder, sentence, spans, add=False) for sentence in passage.sentences]
    return Passage.of(passage.text, sentences, passage.topic)


def overlaid(found: Sequence[Mention], spans: Sequence[Mention]) -> list[Mention]:
    """The spans, in place of the mentions they overlap. Links that they lack come from those."""
    kept = [mention for mention in found if not covering(spans, mention)]
    for span in spans:
        guess = next(iter(covering(found, span)), span)
        kept.append(
            span._replace(
                drug=span.drug or guess.drug,
                effect=span.effect or guess.effect,
                outcome=span.outcome or guess.outcome,
            )
        )
    return sorted(kept, key=lambda mention: (mention.start, mention.end))


def _rewritten(
    finder: MentionFinder, sentence: Sentence, spans: Sequence[Mention], *, add: bool
) -> Sentence:
    end = sentence.start + len(sentence.text)
    inside = [span for span in spans if span.start < end and sentence.start < span.end]
    if not inside:
        return sentence
    bounds, hits = finder.reader.bounds(sentence.text), sentence.hits
    for span in inside:
        start, end = span.start - sentence.start, span.end - sentence.start
        words = [word for word, bound in enumerate(bounds) if bound[0] < end and start < bound[1]]
        if not words:
            continue
        first, last = words[0], words[-1] + 1
        hits = [
            hit
            for hit in hits
            if hit.last <= first or last <= hit.first or (hit.kind != span.kind and not add)
        ]
        if add:
            hits.append(
                Hit(first, last, span.kind, span.concept, certain=span.status == "experienced")
            )
    return replace(sentence, hits=sorted(hits, key=lambda hit: hit.first))
