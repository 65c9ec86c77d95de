"""Convert a block's columns, and collect the rows that cannot be read."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from neat.corpus.limits import MAX_NAME_CHARACTERS
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.tables import Block, InputTable

T = TypeVar("T")
Cell = TypeVar("Cell")


class RowChecks:
    def __init__(self, table: InputTable, block: Block) -> None:
        self._table = table
        self._block = block
        self._causes: dict[int, str] = {}
        self._advice: dict[str, str] = {}

    def advise(self, column: str, advice: str) -> None:
        self._advice[column] = f" ({advice})"

    def convert(
        self, column: str, cells: Sequence[Cell], read: Callable[[Cell], T], blank: T
    ) -> list[T]:
        try:
            return list(map(read, cells))
        except CellError:
            return [self._one(column, n, cell, read, blank) for n, cell in enumerate(cells)]

    def convert_repeating(
        self, column: str, cells: Sequence[str], read: Callable[[str], T], blank: T
    ) -> list[T]:
        """For columns with few distinct values: each is read once."""
        try:
            values = {cell: read(cell) for cell in dict.fromkeys(cells)}
        except CellError:
            return self.convert(column, cells, read, blank)
        return list(map(values.__getitem__, cells))

    def check_length(self, column: str, cells: Sequence[str]) -> None:
        if max(map(len, cells), default=0) > MAX_NAME_CHARACTERS or "\0" in "".join(cells):
            self.convert(column, cells, _short, None)

    def passing(self, rows: Iterable[T], log: ReadLog) -> list[T]:
        """Report the rows that failed, and return the others."""
        if not self._causes:
            return list(rows)
        for index, cause in sorted(self._causes.items()):
            log.problem(self._table.place(self._block.numbers[index]), cause)
        return [row for index, row in enumerate(rows) if index not in self._causes]

    def _one(self, column: str, index: int, cell: Cell, read: Callable[[Cell], T], blank: T) -> T:
        try:
            return read(cell)
        except CellError as error:
            where = f"in column {shown(column)}, " if column and not self._table.fixed else ""
            self._causes.setdefault(index, f"{where}{error}{self._advice.get(column, '')}")
            return blank


def _short(cell: str) -> None:
    if len(cell) > MAX_NAME_CHARACTERS:
        raise CellError(f"{shown(cell)} is longer than {MAX_NAME_CHARACTERS:,} characters")
    if "\0" in cell:
        raise CellError(f"{shown(cell)} holds a NUL character")
