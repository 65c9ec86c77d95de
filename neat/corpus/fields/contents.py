"""What a column holds, judged by its cells: prose, dates, counts, addresses or names."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from neat.corpus.fields.cells import ANSWER_WORDS, is_missing, read_count, read_rating
from neat.corpus.fields.dates import read_date
from neat.corpus.log import CellError

_JUDGED_CELLS = 40
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_ADDRESS = re.compile(r"(?:https?://|www\.|/\w)\S+")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)
_HANDLE = re.compile(r"(?=.*[^\W\d])[\w.@#-]{3,64}|[A-Z]\w+(?: [A-Z][\w.'-]*){1,2}")
_WORD = re.compile(r"[^\W\d_]{2,}\S*(?:\s+|$)")
_STRUCTURED = re.compile(r"""\[[{'"]|\{['"]""")


def is_prose(cell: str) -> bool:
    words = len(_WORD.findall(cell[:200]))
    is_sentence = words > 3 or (words > 1 and cell.rstrip()[-1] in ".!?")
    return is_sentence and not _STRUCTURED.match(cell) and not (len(cell) < 50 and _is_date(cell))


def _reads(read: Callable[[str], object], cell: str) -> bool:
    try:
        read(cell)
    except CellError:
        return False
    return True


def _is_date(cell: str) -> bool:
    return _reads(read_date, cell)


def looks_like_data(row: Sequence[str], *, beside_a_name: bool) -> bool:
    """Whether a first row is a post already. A survey's header has sentences too, but they ask."""
    cells = [cell.strip() for cell in row if not is_missing(cell)]
    if cells == [str(number) for number in range(len(cells))]:  # pandas numbers unnamed columns
        return False
    if any(cell.isdigit() or _ADDRESS.fullmatch(cell) or _is_date(cell) for cell in cells):
        return not beside_a_name or any(map(is_prose, cells))
    told = (cell for cell in cells if len(cell) > 150 or not re.search(r"\?|:$", cell))
    return not beside_a_name and any(map(is_prose, told))


class Contents:
    """One column of a table's first block."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.rows = len(cells)
        self.filled = [cell.strip() for cell in cells if not is_missing(cell)]
        self.distinct = list(dict.fromkeys(self.filled))

    def _mostly(self, test: Callable[[str], object], share: float = 0.5) -> bool:
        judged = self.filled[:: len(self.filled) // _JUDGED_CELLS + 1]
        return bool(judged) and sum(bool(test(cell)) for cell in judged) >= share * len(judged)

    @cached_property
    def prose(self) -> int:
        """How many characters of it. A leaflet or a title that rows repeat counts once."""
        if self.is_category or not self._mostly(is_prose, 0.3):
            return 0
        return sum(map(len, self.distinct))

    @property
    def is_category(self) -> bool:
        return len(self.filled) >= 20 and len(self.distinct) <= len(self.filled) // 10

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) == self.rows

    @property
    def is_shared(self) -> bool:
        return len(self.distinct) < len(self.filled) == self.rows

    @property
    def has_few_values(self) -> bool:
        return len(self.distinct) <= max(5, self.rows // 3)

    @property
    def groups_rows(self) -> bool:
        """Whether its values repeat, but are too many for a category."""
        return max(2, min(15, len(self.filled) // 4)) <= len(self.distinct) < len(self.filled)

    @property
    def numbers(self) -> bool:
        return self._mostly(_NUMBER.fullmatch)

    @property
    def counts(self) -> bool:
        return self._mostly(lambda cell: _reads(read_count, cell))

    @property
    def ratings(self) -> bool:
        return self._mostly(lambda cell: _reads(read_rating, cell))

    @property
    def dates(self) -> bool:
        return self._mostly(_is_date)

    @property
    def clock_times(self) -> bool:
        return self._mostly(_CLOCK.fullmatch, 1)

    @property
    def addresses(self) -> bool:
        return self._mostly(_ADDRESS.fullmatch)

    @property
    def words(self) -> bool:
        """Something that a person wrote or named, however short."""
        others = (_NUMBER.fullmatch, _ADDRESS.fullmatch, _STRUCTURED.match, _is_flag)
        return self._mostly(lambda cell: not any(test(cell) for test in others))

    @property
    def names(self) -> bool:
        return self._mostly(lambda cell: len(cell) < 200 and not _is_flag(cell))

    @property
    def handles(self) -> bool:
        return self._mostly(lambda cell: _HANDLE.fullmatch(cell) and not _is_flag(cell), 0.8)


def _is_flag(cell: str) -> bool:
    return not cell[0].isdigit() and cell.lower() in ANSWER_WORDS
