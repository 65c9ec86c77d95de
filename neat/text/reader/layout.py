"""What the reader's network is told about each token, and what it answers."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

from neat.text.mention_record import Status


class Column(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


class Hint(Column):
    """Facts that are added to a token's embedding."""

    BOARD = auto()  # the board or the condition
    OPENING = auto()
    PARENT = auto()
    DRUG_LIST = auto()  # drugs that the rest of the window does not name
    REPLY = auto()  # the post itself, if it does not open its thread
    BY_OPENER = auto()
    DRUG = auto()
    EFFECT = auto()
    TREATED = auto()  # an effect that a drug in the window is taken for
    TAGGED = auto()  # a drug from the drugs column
    OWN = auto()  # a drug that this member named earlier
    THREAD = auto()  # the thread's first drug


class Tag(Column):
    """Questions with a yes or a no for each token."""

    REPORT = auto()
    COPING = auto()
    TREATMENT = auto()
    DOSE = auto()
    ONSET = auto()
    BEGINS_REPORT = auto()
    BEGINS_COPING = auto()
    BEGINS_TREATMENT = auto()
    WITHDRAWAL = auto()
    SOMEBODY_ELSE = auto()
    PASSED = auto()
    SERIOUS = auto()
    TAKES = auto()
    STOPPED = auto()


class Link(Column):
    """From one token to another. The window's first token stands for "to nothing"."""

    SUSPECT = auto()  # report to drug
    COPES_WITH = auto()  # strategy to effect
    DOSE_OF = auto()  # dose to drug
    ONSET_OF = auto()  # report to onset


OTHER_STATUSES = (Status.CONDITION, Status.NEGATED, Status.HYPOTHETICAL, Status.BENEFIT)
COPING_OUTCOMES = (None, "helped", "not_helped", "advice")
DRUG_OUTCOMES = (None, "helped", "no_effect", "worse")


@dataclass(frozen=True)
class Choices:
    """Questions with one answer out of several. Their columns follow those of the tags."""

    effects: tuple[str, ...]
    strategies: tuple[str, ...]

    @cached_property
    def answers(self) -> dict[str, tuple[str | None, ...]]:
        return {
            "status": OTHER_STATUSES,
            "coping_outcome": COPING_OUTCOMES,
            "drug_outcome": DRUG_OUTCOMES,
            "strategy": self.strategies,
            "effect": self.effects,
        }

    @cached_property
    def columns(self) -> dict[str, slice]:
        start, columns = len(Tag), {}
        for question, answers in self.answers.items():
            columns[question] = slice(start, start + len(answers))
            start += len(answers)
        return columns

    @property
    def width(self) -> int:
        return len(Tag) + sum(map(len, self.answers.values()))
