"""What reading found: how each file was understood, rows that cannot be read, open questions."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from neat.errors import NeatError

PROBLEMS_KEPT = 50
NOTES_KEPT = 50


class NotPostsError(NeatError):
    """The file holds no posts. In a folder or an archive, such a file is passed over."""


class RowError(NeatError):
    """A row cannot be read, and such rows are not being skipped."""


class ColumnQuestionError(NeatError):
    """A field could be read from more than one column."""

    file = ""
    question = ""
    answers: Sequence[Mapping[str, str]] = ()  # choices of columns, each of which has been tried


class DateOrderQuestionError(NeatError):
    """No date in the column shows whether the day or the month comes first."""

    example = ""


class CellError(ValueError):
    """A cell cannot be read. Whoever catches it adds the file, row and column."""


@dataclass
class FileReport:
    name: str
    format: str
    columns: list[str] = field(default_factory=list)  # empty where the format fixes them
    mapping: dict[str, str] = field(default_factory=dict)  # field -> column
    left_out: list[str] = field(default_factory=list)  # columns that hold something
    rows: int = 0


@dataclass
class ReadLog:
    skip_problems: bool = False
    files: list[FileReport] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # the first few
    problem_rows: int = 0
    # Where there are several tables: the threads that a later one may name only by address.
    threads_by_address: dict[str, str] | None = None

    def note(self, message: str) -> None:
        if len(self.notes) < NOTES_KEPT and message not in self.notes:
            self.notes.append(message)

    def problem(self, place: str, cause: str) -> None:
        """Stop at a row that cannot be read, or count it when such rows are being skipped."""
        if not self.skip_problems:
            raise RowError(
                f"{place}: {cause}. Correct the row, or leave such rows out with --skip-problems."
            )
        self.problem_rows += 1
        if len(self.problems) < PROBLEMS_KEPT:
            self.problems.append(f"{place}: {cause}")


def shown(value: object, width: int = 60) -> str:
    """A value from a file, quoted and cut short for a message."""
    if not isinstance(value, str):
        return reprlib.repr(value)
    return repr(value if len(value) <= width else value[:width] + "…")
