"""Dates in any common spelling to Unix seconds. Times without a zone count as UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from dateutil import parser

from neat.corpus.fields.cells import is_missing
from neat.corpus.log import CellError, DateOrderQuestionError, shown
from neat.corpus.options import DateOrder

_SPREADSHEET_DAYS = (25_569, 73_050)  # 1970 and 2100, in days since the end of 1899
_LATEST = 4_102_444_800  # the year 2100
_EPOCH = datetime(1970, 1, 1)
_NEVER = ("0000-00-00", "0001-01-01")  # how databases write a missing date
_ISO = re.compile(r"(?:19|20)\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[-+]\d\d:\d\d)?)?")
_NUMBER = re.compile(r"(?!(?:19|20)\d{6}(?:\d{6})?$)\d+(?:[.,]\d+)?(?:e\+?\d+)?", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_HOURS |= {"PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "UTC": 0, "GMT": 0}
# dateutil takes what is missing from the default, so an early year shows that none was given.
_NO_YEAR = datetime(1600, 1, 1, tzinfo=UTC)


def read_date(cell: str, *, day_first: bool = False) -> int | None:
    text = cell.strip()
    try:
        # The standard library reads ISO 8601 fifty times as fast, and most exports use that.
        if _ISO.fullmatch(text):
            return _seconds(datetime.fromisoformat(text))
        if is_missing(text) or text in ("0", "0.0") or text.startswith(_NEVER):
            return None
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        return _seconds(_parse(text, day_first))
    except (ValueError, ArithmeticError):
        raise CellError(f"{shown(cell)} is not a date, such as 2024-03-31") from None


def _seconds(moment: datetime) -> int:
    return int(moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds())


def _from_number(number: float) -> int:
    if _SPREADSHEET_DAYS[0] <= number <= _SPREADSHEET_DAYS[1]:
        return round((number - _SPREADSHEET_DAYS[0]) * 86_400)
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second <= _LATEST:
            return int(number / per_second)
    raise ValueError(number)


def _parse(text: str, day_first: bool) -> datetime:
    text = re.sub(r"\b(?:UTC|GMT)(?=[-+]\d)", "", text[:100])  # dateutil would reverse the sign
    moment = parser.parse(text, default=_NO_YEAR, dayfirst=day_first, tzinfos=_zone)
    if not 1900 <= moment.year < 2100:
        raise ValueError(text)
    return moment


def _zone(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset


class DateColumn:
    """Reads one column. Whether 01/02 is in January is settled once, for all of it."""

    def __init__(
        self, name: str, order: DateOrder | None, all_cells: Callable[[], Iterable[str]]
    ) -> None:
        self._name = name
        self._order = order
        self._all_cells = all_cells

    def read(self, cell: str) -> int | None:
        match = None if cell[4:5] == "-" and cell[:4].isdigit() else _DAY_AND_MONTH.search(cell)
        if not match or int(match[1]) == int(match[3]):
            return read_date(cell)
        self._order = self._order or _order_of(match) or self._settle_order(match[0])
        if _order_of(match) not in (None, self._order):
            raise CellError(f"{shown(cell)} is not a date in {self._order} order")
        return read_date(cell, day_first=self._order == "day-first")

    def _settle_order(self, example: str) -> DateOrder:
        matches = filter(None, map(_DAY_AND_MONTH.search, self._all_cells()))
        if order := next(filter(None, map(_order_of, matches)), None):
            return order
        question = DateOrderQuestionError(
            f"{self._name}: does {shown(example)} start with the day or the month? No date in the "
            "column settles it. Say which with --date-order day-first or --date-order month-first."
        )
        question.example = example
        raise question


def _order_of(match: re.Match[str]) -> DateOrder | None:
    first, second = int(match[1]), int(match[3])
    if min(first, second) <= 12 < max(first, second):
        return "day-first" if first > 12 else "month-first"
    return None
