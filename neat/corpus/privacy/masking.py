"""Hides e-mail addresses, phone numbers and members' @-names, one star for each character.

The length stays the same, so every offset into a post also holds in its masked text. Doses, dates
and lab values are what researchers came for: a number is hidden only if it is written like a phone.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

MASK = "*"

_UNIT = (
    r"(?:mg|mcg|[uµ]g|g|kg|ml|cc|iu|u|units?|mmol|[np]mol|[np]g|meq|k?cal|calories|lbs?|steps"
    r"|cells|copies|platelets)"
)
_DOSE = rf"\d+(?:[.,:]\d+)?(?:{_UNIT}|[ap]m|x|h|hrs?|ish|w|wks?|weeks?|days?|yrs?)?"
_OCCASION = r"(?:night|nite|bed|bedtime|noon|midnight|breakfast|lunch|dinner|home|work|least|times)"
# Spaces around the "@" get past a forum's filter. With other hosts they more often mean "at".
_MAIL_HOST = r"(?:gmail|googlemail|yahoo|hotmail|outlook|aol|icloud|protonmail|comcast)"

_EMAIL = re.compile(
    rf"(?<![\w.%+'-])(?!\d+{_UNIT} ?@)[\w.%+'-]+"
    rf"(?:@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{{2,}}| ?@ ?{_MAIL_HOST}\b(?: ?\. ?(?:com|net|co\.uk))?)",
    re.IGNORECASE,
)
_AT_NAME = re.compile(rf"(?<![\w@])@(?!(?:{_DOSE}|{_OCCASION})\b)\w+(?:[.-]\w+)*", re.IGNORECASE)
# Reddit's spelling of an @-name. "20 u/day" is a dose.
_REDDIT_NAME = re.compile(
    r"(?<!\w)(?<!\d )u/(?!(?:day|min|week|dose|hour|mmol|liter|litre|\d+)\b)(?:\\?[\w-]){3,}",
    re.IGNORECASE,
)
# The part of a profile's address that comes before the name.
PROFILE_PATH = r"/(?:r/u_|(?:users?|members?|profiles?)/(?:\d+[/-])?)|[?&](?:user(?:name)?|author)="
_PROFILE = re.compile(rf"({PROFILE_PATH})((?:\\?[\w%+-]|\.(?=\w))+)", re.IGNORECASE)
_IN_ADDRESS = re.compile(r"(?:://|www\.|\.[a-z]{2,3}(?=/|$)|^$)", re.IGNORECASE)

_GAP = r"(?:[ \xa0]?[-–.][ \xa0]?|[ \xa0])"
_PHONE = re.compile(
    rf"""(?=[+(0-9])(?<![\w$£€])(?<![0-9][.:-])(?:(?<![0-9][,/])|(?<=[0-9]{{4}}.))(?:
        (?P<international>(?:\(?\+[ ]?|00)[1-9][0-9]{{0,2}}\)?
            (?:{_GAP}?\([0-9]{{1,4}}\))?(?:{_GAP}?[0-9]){{6,12}})
      | (?P<american>(?:1{_GAP}?)?
            (?:\([0-9]{{3}}\){_GAP}?|[0-9]{{3}}(?:{_GAP}|/))[0-9]{{3}}{_GAP}?[0-9]{{4}})
      | (?P<national>(?:\(0[0-9]{{1,4}}\)|0[1-9][0-9]{{0,3}}/?)(?:{_GAP}?[0-9]){{6,9}})
      | (?P<unbroken>[0-9]{{10,11}})
      | (?P<local>[0-9]{{3,5}}{_GAP}?[0-9]{{3,6}}(?:{_GAP}[0-9]{{3,4}})?)
    )(?![0-9]|[.:][0-9]|[,/][0-9]{{1,2}}\b|[ ]?(?:{_UNIT}\b|%))""",
    re.VERBOSE | re.IGNORECASE,
)
_DIGITS = {
    "international": range(9, 18),
    "american": range(10, 12),
    "national": range(10, 12),
    "unbroken": range(10, 12),
    "local": range(0),
}
_ANNOUNCED_DIGITS = range(7, 18)
_ANNOUNCEMENT = re.compile(
    r"\b(?:call|ring|dial|text|tel|(?:tele|cell)?phone|mobile|fax|whatsapp|hotline|helpline"
    r"|(?:my|his|her|their) (?:number|cell))"
    r"(?:\W+(?:me|us|him|her|them|at|on|is|no|number))*\W*$",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d\d?([-./])(?:\d\d?\1(?:19|20)?\d\d(?!\1|\d)|(?:19|20)\d\d )")
_WEB_ADDRESS = re.compile(r"(?:://|www\.)(?!wa\.me|api\.whatsapp)\S*$")
_READINGS = re.compile(r"\+?\d\d?\.\d\d?[ -]|(?:1 )?1\d\d \d+ ")  # no area code starts with 1
_NUMBER = re.compile("[0-9]+")


def mask_text(text: str) -> str:
    return _mask_phones(mask_handles(text))


def mask_texts(texts: Sequence[str]) -> list[str]:
    """`mask_text` of each text, twenty times as fast: few posts need a close look."""
    masked = list(texts)
    with_names, with_numbers = _suspects(texts)
    for position in with_names:
        masked[position] = mask_handles(masked[position])
    for position in with_numbers:
        masked[position] = _mask_phones(masked[position])
    return masked


def _suspects(texts: Sequence[str]) -> Iterator[list[int]]:
    """The texts that may hold a handle, then those with seven digits among ten characters."""
    encoded = [text.encode("ascii", "replace") for text in texts]
    ends = np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
    codes = np.frombuffer(b"\n".join(encoded), np.uint8)
    # In ASCII the digits and "=" lie between "/" and "@", so one pass finds them all.
    places = np.flatnonzero(codes - np.uint8(ord("/")) <= ord("@") - ord("/"))
    found = codes[places]
    # Before the slash stands the last letter of "u", "user", "members", "profile" or "/r".
    slashes = (found == ord("/")) & np.isin(codes[places - 1] | 32, list(b"urse"))
    names = places[(found == ord("@")) | (found == ord("=")) | slashes]
    digits = places[(found >= ord("0")) & (found <= ord("9"))]
    numbers = digits[6:][digits[6:] - digits[:-6] < 10]
    for hits in (names, numbers):
        yield sorted(set(np.searchsorted(ends, hits, side="right").tolist()))


def masked(text: str, extents: Iterable[Sequence[int]]) -> str:
    for start, end in extents:
        text = text[:start] + MASK * (end - start) + text[end:]
    return text


def stars(match: re.Match[str]) -> str:
    return MASK * len(match[0])


def mask_handles(text: str) -> str:
    """Hide e-mail addresses, and names that are marked as such, whoever they belong to."""
    if "@" in text:
        text = _AT_NAME.sub(stars, _EMAIL.sub(stars, text))
    lower = text.lower()
    if "u/" in lower:
        text = _REDDIT_NAME.sub(stars, text)
    if any(
        sign in lower
        for sign in ("/user", "/member", "/profile", "/r/u_", "user=", "name=", "author=")
    ):
        text = _PROFILE.sub(_without_owner, text)
    return text


def _without_owner(profile: re.Match[str]) -> str:
    """Only in an address: "doctors/members/staff" is none."""
    before = re.split(r"[\s(\[]", profile.string[max(0, profile.start() - 200) : profile.start()])
    return profile[1] + MASK * len(profile[2]) if _IN_ADDRESS.search(before[-1]) else profile[0]


def _mask_phones(text: str) -> str:
    return _PHONE.sub(lambda match: stars(match) if _is_phone(match) else match[0], text)


def _is_phone(match: re.Match[str]) -> bool:
    groups = _NUMBER.findall(match[0])
    digits = sum(map(len, groups))
    before = match.string[max(0, match.start() - 200) : match.start()]
    if digits not in _ANNOUNCED_DIGITS or _DATE.match(match[0]) or _WEB_ADDRESS.search(before):
        return False
    if _ANNOUNCEMENT.search(before[-40:]):
        return True
    return digits in _DIGITS[str(match.lastgroup)] and not _is_series(match[0], groups)


def _is_series(written: str, groups: list[str]) -> bool:
    """Rising doses ("250-500-1000"), decimals ("+1.25 1.50"), or readings ("120 135 1400")."""
    values = [int(group) for group in groups if group != "1"]
    doses = len(values) > 1 and values == sorted(values) and not any(v % 25 for v in values)
    return (doses and "(" not in written) or bool(_READINGS.match(written))
