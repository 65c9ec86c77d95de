"""A check's state and its figures, as the screen, the command and the report show them."""

from dataclasses import dataclass

from neat.evidence.checks.answers import CheckAgreement
from neat.evidence.checks.estimates import Overall
from neat.intervals import Estimate

FEWEST_CHECKED = 30  # for any figure, unless there are fewer members


@dataclass(frozen=True)
class CheckedEffect:
    effect: str
    members: int  # whom the model counted at the draw, checked or not
    model_share: float | None
    confirmed: int  # among the checked members
    rejected: int
    added: int
    corrected: Estimate  # the share of the takers; `n` is the number of checked members

    @property
    def is_seen(self) -> bool:
        """By a person."""
        return self.confirmed + self.added > 0

    @property
    def is_repeated(self) -> bool:
        return self.confirmed + self.added > 1


@dataclass(frozen=True)
class StratumCount:
    name: str
    members: int
    checked: int


@dataclass(frozen=True)
class Check:
    drug: str
    number: int  # 1 for the drug's first check
    seed: int
    people: int  # who must answer for each member
    drawn_on: str
    members: int  # who could be drawn
    size: int  # of the sample
    answers: dict[str, int]  # members of the sample, by the person who answered for them
    settled: int  # members of the sample with enough answers that agree, or with a ruling
    disputed: int
    checked: int  # the settled members before the first that is not. The figures rest on these
    outdated: str | None  # why the figures no longer describe the project's posts
    reader_changed: bool  # precision and recall are then the earlier reader's
    strata: list[StratumCount]
    agreement: CheckAgreement | None
    model_takers: int
    overall: Overall | None  # None until enough members are checked
    effects: list[CheckedEffect]

    @property
    def is_complete(self) -> bool:
        """Every member has been read, so the figures are counts."""
        return self.checked == self.members

    @property
    def corrected(self) -> dict[str, Estimate]:
        """The shares that may stand beside today's counts."""
        return {} if self.outdated else {row.effect: row.corrected for row in self.effects}
