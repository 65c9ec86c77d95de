"""The one record of what a post says, whichever reader wrote it. Any process may import it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

# A report is clear from this probability, counted from the next, and kept as possible below that.
CLEAR = 0.75
LIKELY = 0.4

# Stand-ins for a concept. Their reports are counted, but name no effect that could be listed.
UNCODED = "uncoded"  # fits no concept of the vocabulary
UNSPECIFIC = "unspecified side effects"  # "terrible side effects", "couldn't tolerate it"
NO_CONCEPT = (UNCODED, UNSPECIFIC)


class Status(StrEnum):
    EXPERIENCED = "experienced"  # a clear or likely report, a named drug, or a strategy in use
    POSSIBLE = "possible"  # a report that is too doubtful to count
    WITHDRAWAL = "withdrawal"
    NEGATED = "negated"
    HYPOTHETICAL = "hypothetical"  # feared, asked about or general; of a strategy, advised
    CONDITION = "condition"  # the illness, or a symptom for which no drug is suspected
    BENEFIT = "benefit"
    QUOTED = "quoted"
    MENTIONED = "mentioned"  # a known name that the reader passed over, or has yet to read


class Mention(NamedTuple):
    """Code points `start` to `end` of a post, naming a drug, an effect or a coping strategy.

    A report with two suspect drugs is two mentions. None stands for what the post leaves unclear.
    """

    start: int
    end: int
    kind: str  # drug, effect or coping
    concept: str | None
    status: str = Status.EXPERIENCED
    drug: str | None = None  # the suspect; for a strategy, the suspect of its effect
    effect: str | None = None  # what a strategy is for
    outcome: str | None = None  # of a strategy: helped or not_helped
    confirmed: bool = False  # a person marked or accepted it
    probability: float | None = None  # that a report or a strategy is right, drug included
    whose: str = "writer"  # or "other", if somebody else had the effect
    wording: str | None = None  # a drug's name as written, such as a brand, or an uncoded effect's
    onset: str | None = None  # the words that say how soon the effect began
    passed: bool = False  # the post says that the effect went away
    serious: bool = False  # it led to emergency care, a hospital stay or worse

    @property
    def is_report(self) -> bool:
        """An effect that somebody had."""
        return self.kind == "effect" and self.status == Status.EXPERIENCED


class Exposure(NamedTuple):
    """The writer takes or took a drug."""

    drug: str
    probability: float | None = None
    stopped: bool = False  # because of a side effect
    dose: str | None = None  # as written, such as "0.5mg"
    outcome: str | None = None  # for the illness: helped, no_effect or worse
    wording: str | None = None  # the name that the post or its context uses, such as a brand


class Reading(NamedTuple):
    """All that a reader makes of one post."""

    mentions: Sequence[Mention] = ()
    exposures: Sequence[Exposure] = ()


class PostInContext(NamedTuple):
    """All that a reader is shown of one post."""

    text: str  # starts with the title, if there is one
    board: str = ""
    condition: str = ""  # what was treated, from the condition column
    opening: str = ""  # the thread's first post with its title, unless this is that post
    parent: str = ""  # the post that it answers, unless that is the opening post
    by_opener: bool = True
    tagged_drugs: tuple[str, ...] = ()  # from the drugs column
    own_drugs: tuple[str, ...] = ()  # that this member named earlier in the thread, latest first
    thread_drugs: tuple[str, ...] = ()  # the opening post's, then the latest that others named


class Marks(NamedTuple):
    """What people said about one post."""

    marked: Sequence[Mention] = ()
    rejected: Sequence[Mention] = ()


class Located(Protocol):
    """Anything that lies from one code point of a text to another."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(one: Located, other: Located) -> bool:
    return one.start < other.end and other.start < one.end


def covering(mentions: Sequence[Mention], span: Mention) -> list[Mention]:
    """The mentions of the span's kind that overlap it."""
    return [mention for mention in mentions if mention.kind == span.kind and overlap(mention, span)]
