"""From what people said about a member to the one answer that counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from neat.intervals import Estimate, wilson


class Answer(NamedTuple):
    """What a person says of one member. Only a taker has effects."""

    takes: bool
    effects: frozenset[str] = frozenset()


class Given(NamedTuple):
    id: int
    person: str
    answer: Answer
    ruling: bool  # it settles a disagreement
    request: str | None


@dataclass
class History:
    """All that was said about one member, oldest first."""

    given: list[Given] = field(default_factory=list)

    @property
    def latest(self) -> dict[str, Answer]:
        return {each.person: each.answer for each in self.given if not each.ruling}

    @property
    def differs(self) -> bool:
        return len(set(self.latest.values())) > 1

    @property
    def is_disputed(self) -> bool:
        return self.differs and not any(each.ruling for each in self.given)

    def by(self, person: str, *, ruling: bool) -> list[Given]:
        """A person's answers, or anybody's rulings."""
        return [g for g in self.given if g.ruling == ruling and (ruling or g.person == person)]

    def settled(self, people: int) -> Answer | None:
        if len(self.latest) < people or self.is_disputed:
            return None
        return [each.answer for each in self.given if each.ruling == self.differs][-1]

    def first_two(self) -> list[Answer]:
        """As they were first given, so before either person could know of the other's."""
        return [self.by(person, ruling=False)[0].answer for person in self.latest][:2]


@dataclass(frozen=True)
class CheckAgreement:
    """Between two people's first answers. `n` counts members, and for `effects` reports."""

    everything: Estimate
    taking: Estimate
    effects: Estimate | None  # of the reports that either saw, those that both did


def agreement_of(histories: Iterable[History]) -> CheckAgreement | None:
    pairs: Sequence[list[Answer]] = [two for h in histories if len(two := h.first_two()) == 2]
    everything = wilson(sum(one == other for one, other in pairs), len(pairs))
    taking = wilson(sum(one.takes == other.takes for one, other in pairs), len(pairs))
    both = sum(len(one.effects & other.effects) for one, other in pairs)
    either = sum(len(one.effects | other.effects) for one, other in pairs)
    return (
        CheckAgreement(everything, taking, wilson(both, either)) if everything and taking else None
    )
