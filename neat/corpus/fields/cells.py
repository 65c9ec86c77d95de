"""Single cells as people type them: counts, yes and no, authors, lists of drugs."""

import re
import unicodedata

from neat.corpus.log import CellError, shown

# Only counts, dates and labels can be missing in these ways. Ids and text stay as typed.
_MISSING = {"", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "null", "\\n"}

ANSWER_WORDS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0", "positive"), "yes"),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "0,0", "negative"), "no"),
    **dict.fromkeys(("unsure", "not sure", "maybe", "unclear", "?"), "unsure"),
}

_NOBODY = {
    "[deleted]", "[removed]", "[deleted user]", "(deleted)", "<deleted>", "deleted", "deleted user",
    "deleted account", "deleted member", "deleted_user", "[unknown]", "anonymous", "anonymous user",
    "guest", "former member", "inactive user", "automoderator", "automod", "discobot", "system",
    "remindmebot", "wikitextbot", "sneakpeekbot", "totesmessenger", "autotldr", "autowikibot",
}  # fmt: skip
# "Talbot" and "abbot" are people, so "bot" has to be set off as a word.
_BOT = re.compile(r"(?i:[-_ \[]bot\]?|-modteam)$|[a-z]Bot$")

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_THOUSANDS = re.compile(r"(\d+(?:\.\d+)?) ?k", re.IGNORECASE)
_MAX_COUNT = 2**31 - 1
_RATING = re.compile(
    r"(\d{1,3}(?:[.,]\d+)?(?:e[-+]?0\d?)?)\s*(?:(?:/|out of|of)\s*\d+)?\s*(?:stars?)?", re.I
)

# A comma before one of these words goes on with the same name: "tablet, extended release".
_QUALIFIERS = (
    "extended delayed sustained controlled immediate modified prolonged slow timed er xr sr dr cr "
    "xl ec ext chewable dispersible disintegrating effervescent soluble coated enteric film "
    "buffered oral topical nasal ophthalmic otic rectal vaginal transdermal sublingual buccal "
    "intravenous intramuscular subcutaneous injection injectable inhalation tablet capsule "
    "solution suspension powder liquid cream gel ointment patch spray aerosol syringe metered "
    "reconstituted sprinkle dose regular human recombinant conjugated esterified micronized"
)
_NEXT_DRUG = re.compile(rf",(?!\s*(?:\d|(?:{'|'.join(_QUALIFIERS.split())})\b))(?![^(]*\))")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def read_count(cell: str) -> int | None:
    if is_missing(cell):
        return None
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise CellError(f"{shown(cell)} could mean {text[:-4]} or {text[:-4]}000")
    try:
        number = _number(text)
    except ValueError:
        raise CellError(f"{shown(cell)} is not a whole number") from None
    if not number.is_integer() or abs(number) > _MAX_COUNT:
        raise CellError(f"{shown(cell)} is not a whole number of a likely size")
    return int(number)


def _number(text: str) -> float:
    if grouped := _GROUPED.fullmatch(re.sub(r"[.,]00?$", "", text)):
        return float(grouped[0].replace(grouped[1], ""))
    if thousands := _THOUSANDS.fullmatch(text):
        return float(round(float(thousands[1]) * 1000, 6))
    return float(text.replace(",", "."))


def read_rating(cell: str) -> float | None:
    """The number in "8", "4.5", "8/10" or "4 stars"."""
    if is_missing(cell):
        return None
    if rating := _RATING.fullmatch(unicodedata.normalize("NFKC", cell).strip()):
        return float(rating[1].replace(",", "."))
    raise CellError(f"{shown(cell)} is not a rating, such as 8 or 4.5")


def read_answer(cell: str) -> str | None:
    if is_missing(cell):
        return None
    if answer := ANSWER_WORDS.get(cell.strip().lower()):
        return answer
    raise CellError(f"{shown(cell)} is not a label: use yes, no or unsure (or 1 and 0), or a blank")


def read_author(cell: str) -> str | None:
    """None for whoever is nobody in particular: deleted accounts, guests and bots."""
    name = unicodedata.normalize("NFC", cell.strip())
    if not name or name.lower().removeprefix("u/") in _NOBODY or _BOT.search(name):
        return None
    return name


def read_drugs(cell: str) -> tuple[str, ...]:
    if is_missing(cell):
        return ()
    cell = cell.lower()
    listed = re.split(r"""[;|\n]|['"]\s*,\s*['"]""", cell)
    names = (name.strip(" '\"[]") for name in (listed if listed[1:] else _NEXT_DRUG.split(cell)))
    return tuple(dict.fromkeys(filter(None, names)))
