"""Doses and times to onset as categories, which can be counted and hold none of a post's words."""

import re
from collections import Counter
from collections.abc import Mapping

_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
_NUMBER = rf"{_THOUSANDS}|\d*\.\d+|\d+,\d+|\d+"
_DOSE = re.compile(rf"(?<![\w.,/])({_NUMBER})[\s-]*([a-zµμ]*)")
# Counts of pills, as in "2x500mg", "1/2 a" and "3 a day".
_PILLS = re.compile(r"(?<![\w.,])(?:\d ?x(?=\d)|[13]/[234]\b|[1-4] (?:a|per)\b)")
# A unit, and what a number is multiplied by to be in it.
_UNITS = {
    word: unit
    for words, unit in {
        "mg mgs milligram milligrams": ("mg", 1),
        "g gm gr gram grams": ("mg", 1000),
        "mcg mcgs ug µg μg microgram micrograms": ("mcg", 1),
        "u iu unit units": ("units", 1),
        "ml mls cc": ("ml", 1),
        "click clicks": ("clicks", 1),
    }.items()
    for word in words.split()
}
_NO_AMOUNT = re.compile(
    r"x$|kg|lb|pound|time|pill|tab|cap|shot|pen|inj|puff|drop|oz|"
    r"day|week|wk|month|year|hour|hr|(st|nd|rd|th)$"
)
_LARGEST_DOSE = 100_000  # a longer number is something else, such as a phone number

ONSETS = (
    "within a day",
    "2 to 7 days",
    "8 to 31 days",
    "1 to 6 months",
    "later",
    "after a dose change",
    "at the start",
    "after a dose",
    "no clear time",
)
_LAST_DAYS = (1, 7, 31, 186, float("inf"))
_DAYS = {"min": 0.001, "hour": 0.04, "hr": 0.04, "day": 1, "night": 1, "week": 7, "wk": 7}
_DAYS |= {"fortnight": 14, "month": 30, "mo": 30, "year": 365, "yr": 365}
_COUNTS = {
    word: number
    for number, words in enumerate(
        (
            "one first a an next same that",
            "two second couple",
            "three third few several",
            *("four fourth", "five fifth", "six sixth", "seven seventh", "eight eighth"),
            *("nine ninth", "ten tenth", "eleven", "twelve", "thirteen", "fourteen", "fifteen"),
            *("sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
        ),
        start=1,
    )
    for word in words.split()
}
_COUNTS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_PERIOD = re.compile(rf"(?<![a-z])({'|'.join(_DAYS)})(?:ute)?(s?)\b(?:\s*#?(\d+|[a-z]+))?")
_AT_ONCE = re.compile(r"immediat|instant|right away|straight away|at once|overnight|next morning")
_DOSE_CHANGE = re.compile(r"increas|upp(ed|ing)|rais|titrat|bump|(mov|went|go|step)\w* up|higher")
_AFTER_A_DOSE = re.compile(r"(after|following) .*(shot|inject|dos|tak|took|pill|jab)")
_START = re.compile(r"first|1st|start|beg[aiu]n|initial|early")


def dose_of(words: str | None) -> str | None:
    """Such as "0.5 mg", or "0.5" where no unit is given. Of several amounts, the first."""
    amounts = []
    text = re.sub(r"\b(\d+)k\b", r"\g<1>000", _PILLS.sub(" ", (words or "").casefold()))
    for number, word in _DOSE.findall(text):
        amount = float(number.replace(",", "" if re.fullmatch(_THOUSANDS, number) else "."))
        unit, factor = _UNITS.get(word, ("", 1))
        if 0 < amount * factor <= _LARGEST_DOSE and (unit or not _NO_AMOUNT.match(word)):
            amounts.append((amount * factor, unit))
    if not amounts:
        return None
    amount, unit = next((found for found in amounts if found[1]), amounts[0])
    return f"{amount:g} {unit}".strip()


def dose_labels(members: Mapping[str, int]) -> dict[str, str]:
    """A bare number goes with the unit that most members give that number, if any does."""
    units: dict[str, str] = {}
    for dose, _ in Counter(dict(sorted(members.items()))).most_common():
        if " " in dose:
            units.setdefault(dose.split()[0], dose)
    return {dose: units.get(dose, dose) for dose in members}


def dose_order(label: str, drug: str) -> tuple[str, float]:
    """By unit and amount, with bare numbers last. The label may start with the drug."""
    amount, _, unit = label.removeprefix(f"{drug} ").partition(" ")
    return unit or "~", float(amount)


def onset_of(words: str) -> str:
    """One of ONSETS. A time may be since the first dose or since the last: posts rarely say."""
    text = words.casefold().replace("half a year", "6 months")
    # "A week ago" is a date, and says nothing of the time since a dose.
    if not re.search(r"\bago\b", text) and (days := _days(text)) is not None:
        return next(name for name, last in zip(ONSETS, _LAST_DAYS, strict=False) if days <= last)
    for pattern, name in ((_AT_ONCE, 0), (_DOSE_CHANGE, 5), (_START, 6), (_AFTER_A_DOSE, 7)):
        if pattern.search(text):
            return ONSETS[name]
    return ONSETS[-1]


def _days(text: str) -> float | None:
    """The longer end of a range such as "2-3 days"."""
    if not (period := _PERIOD.search(text)):
        return None
    unit, plural, following = period.groups()
    before = re.findall(r"\d+(?:\.\d+)?|[a-z]+", text[: period.start()])[-3:]
    numbered = (
        [following] if following and not plural and following not in ("a", "an", "that") else []
    )
    for word in (*reversed(before), *numbered):
        if count := float(word) if word[0].isdigit() else _COUNTS.get(word):
            return count * _DAYS[unit]
    return _DAYS[unit] * (2 if plural else 1)
