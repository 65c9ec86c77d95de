"""Dates in any common spelling to Unix seconds. Times without a zone count as UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from dateutil import parser

from neat.corpus.fields.cells import is_missing
from neat.corpus.log import CellError, DateOrderQuestionError, shown
from neat.corpus.options import DateOrder

_EPOCH = datetime(1970, 1, 1)
_LATEST = 4_102_444_800  # the year 2100
_SPREADSHEET_DAYS = (25_569, 73_050)  # 1970 and 2100, in days since the end of 1899
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d+)?", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(r"[\s,]*(?:(\d\d?):(\d\d)(?::(\d\d))?\s?([ap]m)?)?", re.IGNORECASE)
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_HOURS |= {"PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "UTC": 0, "GMT": 0}


class DateColumn:
    """Reads one column. Whether 01/02 is in January is settled once, for all of it."""

    def __init__(
        self, name: str, order: DateOrder | None, all_cells: Callable[[], Iterable[str]]
    ) -> None:
        self._name = name
        self._order = order
        self._all_cells = all_cells

    def read(self, cell: str) -> int | None:
        if cell[4:5] == "-" and "19" <= cell < "21":
            try:
                return _seconds(datetime.fromisoformat(cell))
            except ValueError:
                pass
        if is_missing(cell) or cell.startswith(("0000-00-00", "0001-01-01")):
            return None
        try:
            return self._read_spelling(cell.strip())
        except (ValueError, ArithmeticError):
            order = f" in {self._order} order" if self._order else ""
            raise CellError(f"{shown(cell)} is not a date{order}, such as 2024-03-31") from None

    def _read_spelling(self, text: str) -> int | None:
        if len(text) > 100:
            raise ValueError(text)
        if _NUMBER.fullmatch(text):
            return _from_number(text)
        if match := _DAY_AND_MONTH.search(text):
            day, rest = self._day(match), f"{text[: match.start()]} {text[match.end() :]}"
            if clock := _CLOCK.fullmatch(rest):  # the usual case, twenty times faster this way
                return _seconds(_at(day, clock))
            text = f"{day:%Y-%m-%d} {rest}"
        return _seconds(_parse(text))

    def _day(self, match: re.Match[str]) -> datetime:
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if day != month and min(day, month) <= 12:
            self._order = self._order or self._settle_order(match[0])
        if self._order == "month-first":
            day, month = month, day
        if year < 100:
            year += 1900 if year >= 70 else 2000
        return datetime(year, month, day)

    def _settle_order(self, example: str) -> DateOrder:
        for match in filter(None, map(_DAY_AND_MONTH.search, self._all_cells())):
            first, second = int(match[1]), int(match[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                return "day-first" if first > 12 else "month-first"
        question = DateOrderQuestionError(
            f"{self._name}: does {shown(example)} start with the day or the month? No date in the "
            "column settles it. Say which with --date-order day-first or --date-order month-first."
        )
        question.example = example
        raise question


def _seconds(moment: datetime) -> int:
    if moment.tzinfo:
        return int(moment.timestamp())
    since = moment - _EPOCH
    return since.days * 86_400 + since.seconds


def _at(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "pm")
    return day.replace(hour=hour, minute=minute, second=second)


def _from_number(text: str) -> int | None:
    if re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        return _seconds(datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S"))
    number = float(text.replace(",", "."))
    if number == 0:
        return None
    if _SPREADSHEET_DAYS[0] <= number <= _SPREADSHEET_DAYS[1]:
        return round((number - _SPREADSHEET_DAYS[0]) * 86_400)
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second <= _LATEST:
            return int(number / per_second)
    raise ValueError(text)


def _parse(text: str) -> datetime:
    text = re.sub(r"\b(?:UTC|GMT)(?=[-+]\d)", "", text)  # dateutil would reverse the sign
    # dateutil takes what is missing from the default, so an early year shows that none was given.
    moment = parser.parse(text, default=datetime(1600, 1, 1, tzinfo=UTC), tzinfos=_zone)
    if not 1900 <= moment.year < 2100:
        raise ValueError(text)
    return moment


def _zone(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset
