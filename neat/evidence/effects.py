"""A drug's effects, ranked by the members who report them, and the signals among them."""

from dataclasses import dataclass

import numpy as np

from neat.evidence.disproportionality import MINIMUM_REPORTS, Disproportion, disproportion
from neat.evidence.reports import Reports, Statements
from neat.intervals import Estimate, wilson
from neat.text.references.table import Reference


@dataclass(frozen=True)
class EffectEvidence:
    drug: str
    effect: str
    members: int
    share: Estimate  # of the members who discuss the drug
    posts: int
    confirmed: int  # members with a report that a person marked or accepted
    weighted: float | None  # members, each counted by credibility; None before NEAT is trained
    listed: bool | None  # None when the reference lacks the drug
    listed_as: str | None  # the effect itself, or the near-synonym under which it is listed
    disproportion: Disproportion | None


@dataclass(frozen=True)
class Tally:
    """Counts evidence. `weights` is indexed by member id; an average member has 1."""

    reports: Reports
    reference: Reference
    weights: np.ndarray | None = None
    minimum: int = MINIMUM_REPORTS

    def effects_of(self, drug: str) -> list[EffectEvidence]:
        """Most members first."""
        discussing = len(self.reports.reporters(self.reports.posts_about(drug)))
        found = [
            self._evidence(drug, effect, statements, discussing)
            for effect, statements in self.reports.by_effect(drug)
        ]
        return sorted(found, key=lambda row: (-row.members, -row.posts, row.effect))

    def evidence(self, drug: str, effect: str) -> EffectEvidence | None:
        """None when nobody reports it."""
        statements = self.reports.statements_on(drug, effect)
        if not len(statements.post):
            return None
        discussing = int(self.reports.discussing[statements.drug[0]])
        return self._evidence(drug, effect, statements, discussing)

    def signals(self) -> list[EffectEvidence]:
        """Pairs that stand out and are not known to be listed, the strongest first."""
        reports = self.reports
        pairs = [
            (reports.drugs[row], reports.effects[column])
            for row, column in np.argwhere(reports.members >= max(self.minimum, 1))
        ]
        strength = {
            pair: found.ic.low
            for pair in pairs
            if (found := disproportion(reports.counts(*pair), self.minimum))
            and found.stands_out
            and not self.reference.listed_as(*pair)
        }
        ranked = sorted(strength, key=lambda pair: -strength[pair])
        return [row for pair in ranked if (row := self.evidence(*pair))]

    def weight_of(self, reporters: np.ndarray) -> np.ndarray:
        """Members without a score, and posts without an author, count as average."""
        weights = np.ones(len(reporters))
        if self.weights is not None:
            scored = (reporters > 0) & (reporters < len(self.weights))
            weights[scored] = self.weights[reporters[scored]]
        return weights

    def _evidence(
        self, drug: str, effect: str, statements: Statements, discussing: int
    ) -> EffectEvidence:
        reporters = self.reports.reporters(statements.post)
        share = wilson(len(reporters), discussing)
        assert share is not None, "whoever reports an effect discusses the drug"
        return EffectEvidence(
            drug=drug,
            effect=effect,
            members=len(reporters),
            share=share,
            posts=len(statements.post),
            confirmed=len(self.reports.reporters(statements.post[statements.confirmed])),
            weighted=None if self.weights is None else float(self.weight_of(reporters).sum()),
            listed=self.reference.is_listed(drug, effect),
            listed_as=self.reference.listed_as(drug, effect),
            disproportion=disproportion(self.reports.counts(drug, effect), self.minimum),
        )
