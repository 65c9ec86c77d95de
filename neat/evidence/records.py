"""What the Drugs screen, the command and the report all show. Counts are of distinct members."""

from dataclasses import dataclass

from neat.evidence.checks.records import Check
from neat.evidence.cohort import Cohort
from neat.evidence.coping import CopingStrategy
from neat.evidence.disproportionality import Disproportion
from neat.evidence.timeline import Period
from neat.intervals import Estimate
from neat.text.references.meddra import StandardTerm


@dataclass(frozen=True)
class DiscussedDrug:
    drug: str
    discussing: int
    takers: int
    reporting: int
    outcomes: dict[str, int]  # takers who say that it helped, had no effect or made them worse
    top_effects: list[str]


@dataclass(frozen=True)
class DrugSummary:
    drug: str  # or the class
    cohort: Cohort
    drug_class: str
    synonyms: tuple[str, ...]
    posts: int
    discussing: int  # who name the drug, or write about it in a thread that does
    takers: int  # those of them who take or took it, or report an effect of their own
    reporting: int  # those of the takers who report any effect
    stopped: int  # because of a side effect
    serious: int
    anonymous: int  # those discussing who stand for a thread's posts without an author
    reference: str
    reference_built_in: bool
    in_reference: bool
    read_by: str  # a sentence that says which readers made the counts


@dataclass(frozen=True)
class EffectEvidence:
    drug: str
    effect: str
    members: int  # with a clear or a likely report of their own
    share: Estimate  # of the takers, by the model's reading
    posts: int
    clear: int
    likely: int  # the rest of the members
    possible: int  # further members, whose reports are too doubtful to count
    confirmed: int  # members with a report that a person marked or accepted
    passed: int
    stopped: int
    serious: int
    weighted: float | None  # members, each counted by credibility; None before NEAT is trained
    listed: bool | None  # None when the reference lacks the drug, or for an effect without a name
    listed_as: str | None  # the effect itself, or the near-synonym under which it is listed
    reference: str | None  # the table that says so
    reference_built_in: bool
    term: StandardTerm
    disproportion: Disproportion | None
    corrected: Estimate | None = None  # the share, by the drug's check


@dataclass(frozen=True)
class Uncounted:
    """Members whose posts bear on an effect, but who are not in its share."""

    effect: str
    possible: int
    unclear: int  # had it in a post about the drug, and put it down to no drug
    somebody_else: int  # tell of another person who had it
    withdrawal: int


@dataclass(frozen=True)
class Subgroup:
    """The takers of a brand, of a class's drug or at a dose, or all of them for an organ class."""

    name: str
    takers: int
    reporting: int
    share: Estimate


@dataclass(frozen=True)
class Onset:
    effect: str
    onset: str  # one of `details.ONSETS`
    members: int


@dataclass(frozen=True)
class IllnessOutcome:
    """What takers say the drug did for their illness."""

    outcome: str  # helped, no_effect or worse
    members: int
    share: Estimate  # of those who state any


@dataclass(frozen=True)
class Flow:
    """The posts that a cohort was drawn from."""

    imported: int
    about_the_drug: int  # before the cohort's filters
    copies: int  # of the cohort's posts, those that count for the first writer of their text


@dataclass(frozen=True)
class Prediction:
    """An effect that NEAT expects from the wording of threads, whether or not anyone states it."""

    effect: str
    threads: int  # for which it is predicted
    out_of: int  # threads about the drug that NEAT has read
    elsewhere: float | None  # the share of all other threads for which it is predicted
    members: int  # who state it
    listed: bool | None


@dataclass(frozen=True)
class Review:
    drug: str
    effect: str
    verdict: str  # confirmed, dismissed or open
    note: str
    members: int  # who had reported it at the time
    reviewer: str
    created_at: float


@dataclass(frozen=True)
class Signal:
    drug: str
    effect: str
    verdict: str
    current: bool  # False for a reviewed pair that no longer meets a rule
    reasons: list[str]  # "stands out", "unlisted, no comparator" or "serious"
    treated: bool  # the drug is also taken for it, so it may be the illness
    evidence: EffectEvidence | None  # None once nobody reports a reviewed pair any more
    reviews: list[Review]  # oldest first


@dataclass(frozen=True)
class DrugEvidence(DrugSummary):
    out_of_date: str | None  # why the counts are behind, if they are
    unread: int  # posts of the project that are in no count yet
    has_comparator: bool  # other drugs have enough reports for an effect to stand out
    effects: list[EffectEvidence]
    organ_classes: list[Subgroup]
    uncounted: list[Uncounted]
    unclear: dict[str, int]  # the `unclear` of `uncounted`, by effect
    split: list[Subgroup]  # by brand; for a class, by drug
    outcomes: list[IllnessOutcome]
    effect: str | None  # the one effect that the next four are about, if not any
    doses: list[Subgroup]
    onsets: list[Onset]
    coping: list[CopingStrategy]
    over_time: list[Period]
    predicted: list[Prediction]
    check: Check | None
