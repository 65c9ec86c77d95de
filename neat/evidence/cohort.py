"""Whose reports are counted: a drug or a class, narrowed to some of the forum's posts."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Cohort:
    """The members who write about `drugs` in posts that pass every filter.

    Get one from `neat.workflows.drug_evidence.find_cohort`, which checks the names.
    """

    name: str  # of the drug or the class
    drugs: tuple[str, ...]
    brand: str | None = None
    source: str | None = None
    board: str | None = None
    condition: str | None = None
    since: date | None = None
    until: date | None = None  # included

    @classmethod
    def of_drug(cls, drug: str) -> "Cohort":
        """For a class, only the posts that name the class itself."""
        return cls(drug, (drug,))

    @property
    def is_class(self) -> bool:
        return len(self.drugs) > 1

    @property
    def limits(self) -> list[str]:
        """The filters other than the brand, in words."""
        parts = {
            "source": self.source,
            "board": self.board,
            "for": self.condition,
            "from": self.since,
            "until": self.until,
        }
        return [f"{word} {value}" for word, value in parts.items() if value]

    @property
    def label(self) -> str:
        """Such as "semaglutide" or "Ozempic (board diabetes, from 2024-01-01)"."""
        name = self.brand or self.name
        return f"{name} ({', '.join(self.limits)})" if self.limits else name
