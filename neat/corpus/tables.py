"""The shape that every format is brought into: named columns of text, a block at a time."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from neat.corpus.files import InputFile
from neat.corpus.log import ReadLog
from neat.corpus.records import AnswerRecord, DecisionRecord, LinkRecord, SpanRecord

BLOCK_ROWS = 5_000
BLOCK_CHARACTERS = 8_000_000
LIST_SEPARATOR = "; "

# A row given as a dict may carry its `Marks` under this key.
MARKS = "\0marks"

_SURROGATE = re.compile("[\ud800-\udfff]")


class RowMarks(NamedTuple):
    """A row's annotations. Offsets are code points into its text cell, as the file has it."""

    answers: Sequence[AnswerRecord] = ()
    spans: Sequence[SpanRecord] = ()
    links: Sequence[LinkRecord] = ()
    decisions: Sequence[DecisionRecord] = ()


class Block(NamedTuple):
    names: Sequence[str]
    numbers: Sequence[int]  # each row's line or record number
    column: Callable[[str], list[str]]
    marks: Sequence[RowMarks | None] = ()


@dataclass
class InputTable:
    file: InputFile
    format: str
    blocks: Callable[[ReadLog], Iterator[Block]]  # reads from the start each time
    unit: str = "line"  # what the row numbers count
    markup: Literal["html", "plain"] | None = None  # None: judge by the text
    fixed: bool = False  # the columns are the import fields themselves
    guarded: bool = False  # NEAT guards formulas when it writes this format
    sheet: str = ""
    holds_members: bool = False  # each row is an author with their total thanks

    @property
    def name(self) -> str:
        return f"{self.file.name} [{self.sheet}]" if self.sheet else self.file.name

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def look_ahead(self) -> Iterator[Block]:
        """A second pass over the rows, which reports nothing."""
        return self.blocks(ReadLog(skip_problems=True))


def cell_text(value: Any) -> str:
    """A typed value from JSON, a workbook or Parquet, as it would stand in a CSV file."""
    if isinstance(value, str):
        # JSON can hold half an emoji, which is not text that a database will take.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return LIST_SEPARATOR.join(map(cell_text, value))
    if isinstance(value, dict | list):
        return reprlib.repr(value)
    return str(value)


def block_of_lists(names: Sequence[str], numbers: list[int], rows: list[list[str]]) -> Block:
    return Block(names, numbers, lambda name: list(map(itemgetter(names.index(name)), rows)))


def blocks_of_dicts(numbered_rows: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Block]:
    numbers: list[int] = []
    rows: list[dict[str, Any]] = []
    size = 0
    for number, row in numbered_rows:
        numbers.append(number)
        rows.append(row)
        size += sum([len(value) for value in row.values() if type(value) is str])
        if len(rows) == BLOCK_ROWS or size > BLOCK_CHARACTERS:
            yield _block_of_dicts(numbers, rows)
            numbers, rows, size = [], [], 0
    if rows:
        yield _block_of_dicts(numbers, rows)


def _block_of_dicts(numbers: list[int], rows: list[dict[str, Any]]) -> Block:
    names = dict.fromkeys(chain.from_iterable(rows))
    return Block(
        [name for name in names if name != MARKS],
        numbers,
        lambda name: [cell_text(row.get(name)) for row in rows],
        [row.get(MARKS) for row in rows] if MARKS in names else (),
    )
