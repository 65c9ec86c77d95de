"""What every reader yields: posts as the export gave them, with any annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

TITLE_BREAK = "\n\n"


class AnswerRecord(NamedTuple):
    target: str
    answer: str  # yes, no or unsure
    annotator: str | None = None  # None: whoever the import is credited to


class SpanRecord(NamedTuple):
    start: int  # code points into PostRecord.text
    end: int
    label: str
    annotator: str | None = None
    text: str | None = None  # what the file says the span covers, where it says so


class LinkRecord(NamedTuple):
    """Between two spans, in either order. It is credited to the annotator of the first."""

    origin: SpanRecord
    goal: SpanRecord
    goal_post: str | None = None  # None: the same post


class DecisionRecord(NamedTuple):
    target: str
    answer: str
    reviewer: str | None = None
    note: str = ""


@dataclass(slots=True)
class PostRecord:
    """One post. Ids are the source's own, as typed."""

    post_id: str
    thread_id: str
    text: str  # starts with the title, if any; line ends are "\n"
    title_length: int = 0
    parent_id: str | None = None
    author: str | None = None  # None for anonymous posts, deleted accounts and bots
    created_at: int | None = None  # Unix seconds
    thanks: int | None = None
    board: str | None = None
    url: str | None = None
    drugs: Sequence[str] = ()  # tagged on the post's thread
    answers: Sequence[AnswerRecord] = ()
    spans: Sequence[SpanRecord] = ()
    source: str | None = None  # only NEAT's own exports name one
    pseudonymous: bool = False  # the author is already a pseudonym, as in NEAT's own exports
    condition: str | None = None  # what a review says the drug was taken for
    rating: float | None = None  # of the drug, on the source's own scale
    subject: str | None = None  # a title that it repeats from an earlier row, left out of `text`
    links: Sequence[LinkRecord] = ()
    decisions: Sequence[DecisionRecord] = ()


class AnnotationRecord(NamedTuple):
    """Labels, spans, links or decisions for a post that the file names but does not hold."""

    place: str  # file and row, for messages
    post_id: str
    source: str | None
    answers: Sequence[AnswerRecord] = ()
    spans: Sequence[SpanRecord] = ()
    links: Sequence[LinkRecord] = ()
    decisions: Sequence[DecisionRecord] = ()


class MemberRecord(NamedTuple):
    """A member's total thanks, from forums that do not count them by post."""

    author: str
    thanks: int


@dataclass(slots=True)
class Batch:
    """A few thousand records at most, so that memory stays bounded."""

    posts: list[PostRecord] = field(default_factory=list)
    annotations: list[AnnotationRecord] = field(default_factory=list)
    members: list[MemberRecord] = field(default_factory=list)
