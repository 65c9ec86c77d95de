"""A post with everybody's work on it, as the writers of annotation formats take it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neat.corpus.records import AnswerRecord, DecisionRecord

LINK_LABEL = "refers_to"  # other tools want a name for each link


class Span(NamedTuple):
    id: int
    start: int  # code points
    end: int
    label: str
    annotator: str


class Link(NamedTuple):
    """From an effect to its drug, or from a coping strategy to its effect."""

    from_id: int
    to_id: int
    annotator: str


@dataclass
class Work:
    """One annotator's part."""

    answers: dict[str, str] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


@dataclass
class AnnotatedPost:
    fields: dict[str, Any]  # as in the export of posts
    answers: list[AnswerRecord] = field(default_factory=list)
    decisions: list[DecisionRecord] = field(default_factory=list)
    settled: dict[str, bool] = field(default_factory=dict)  # the training label of each target
    spans: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)  # those that start in this post

    @property
    def text(self) -> str:
        return self.fields["text"]

    def by_annotator(self) -> dict[str, Work]:
        """Other tools draw a link only within one annotator's copy of one post."""
        work: dict[str, Work] = defaultdict(Work)
        for target, answer, annotator in self.answers:
            work[str(annotator)].answers[target] = answer
        for span in self.spans:
            work[span.annotator].spans.append(span)
        owners = {span.id: span.annotator for span in self.spans}
        for link in self.links:
            if owners.get(link.from_id) == owners.get(link.to_id) == link.annotator:
                work[link.annotator].links.append(link)
        return dict(work)

    def decided(self) -> dict[str, str]:
        return {decision.target: decision.answer for decision in self.decisions}
