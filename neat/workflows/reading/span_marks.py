"""What the team's spans, links and rejections say about each post."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from db import mentions as queries
from neat.text.mention_record import UNCODED, Marks, Mention, covering
from neat.text.vocabulary import word_key
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.reading.readers import project_lexicon

# A span's label, as a mention's kind and outcome.
LABELS = {
    "drug": ("drug", None),
    "effect": ("effect", None),
    "coping": ("coping", None),
    "coping_helped": ("coping", "helped"),
    "coping_not_helped": ("coping", "not_helped"),
}
_LINKED_KIND = {"effect": "drug", "coping": "effect"}


class _Span(NamedTuple):
    post_id: int
    mention: Mention
    rejected: bool
    targets: list["_Span"]


class TeamSpans:
    """A snapshot. Where people disagree about the same words, the latest word counts."""

    def __init__(self, project: Project) -> None:
        self._project = project
        with project.store.read() as connection:
            rows, links = queries.live_spans(connection, LABELS), queries.live_links(connection)
        spans = {}
        self._by_post: dict[int, list[_Span]] = defaultdict(list)
        for span_id, post_id, start, end, label, concept, origin in rows:
            kind, outcome = LABELS[label]
            mention = Mention(start, end, kind, concept, outcome=outcome, confirmed=True)
            spans[span_id] = _Span(post_id, mention, origin == "rejected", [])
            self._by_post[post_id].append(spans[span_id])
        for source, target in links:
            if source in spans and target in spans and _may_link(spans[source], spans[target]):
                spans[source].targets.append(spans[target])

    def digests(self) -> dict[int, str]:
        """For each marked post, a token that changes with its spans and what they are linked to."""
        return {
            post_id: hashlib.sha256(repr(spans).encode()).hexdigest()[:16]
            for post_id, spans in self._by_post.items()
        }

    def effect_spans(self) -> dict[int, list[tuple[int, int]]]:
        """Where side effects are marked, for each post that has any."""
        found = {}
        for post_id, spans in self._by_post.items():
            standing: dict[tuple[int, int], bool] = {
                (span.mention.start, span.mention.end): not span.rejected
                for span in spans
                if span.mention.kind == "effect"
            }
            if marked := sorted(bounds for bounds, stands in standing.items() if stands):
                found[post_id] = marked
        return found

    def marks(self, post_id: int) -> Marks | None:
        marked: list[Mention] = []
        rejected: list[Mention] = []
        for span in self._by_post.get(post_id, ()):
            overruled = covering(marked, span.mention)
            if span.rejected:
                rejected.append(span.mention)
                marked = [m for m in marked if m[:3] != span.mention[:3]]
            else:
                new = list(self._linked(span))
                same = [m for m in overruled if m.concept == new[0].concept or m[:2] == new[0][:2]]
                if span.targets or not any(m.drug or m.effect for m in same):
                    marked = [m for m in marked if m not in same] + new
        return Marks(marked, rejected) if marked or rejected else None

    def _linked(self, span: _Span) -> Iterator[Mention]:
        """One mention for each thing that the span is linked to, or a single one without a link."""
        mention = span.mention
        words = post_texts(self._project, [span.post_id])[0][mention.start : mention.end]
        concept = mention.concept or proposed_concept(self._project, mention.kind, words)
        is_named = mention.kind == "drug" or (mention.kind == "effect" and concept == UNCODED)
        mention = mention._replace(concept=concept, wording=word_key(words) if is_named else None)
        if not span.targets:
            yield mention
        for target in span.targets:
            for other in self._linked(target):
                if other.kind == "drug":
                    yield mention._replace(drug=other.concept)
                else:
                    yield mention._replace(effect=other.concept, drug=other.drug)


def proposed_concept(project: Project, kind: str, wording: str) -> str:
    """What the vocabulary calls a marked span. It never guesses: an unknown wording is uncoded."""
    lexicon = project_lexicon(project)
    if kind == "drug":
        known = lexicon.vocabulary.resolve_drug(wording) or lexicon.concept_in(kind, wording)
        return known or word_key(wording) or wording
    known = lexicon.vocabulary.resolve_effect(wording) if kind == "effect" else None
    return known or lexicon.concept_in(kind, wording) or UNCODED


def _may_link(source: _Span, target: _Span) -> bool:
    return not target.rejected and target.mention.kind == _LINKED_KIND.get(source.mention.kind)
