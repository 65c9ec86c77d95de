"""Labels and spans from other tools: their names, and offsets that count in other ways."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from neat.corpus.fields.markup import settle_line_ends
from neat.corpus.log import CellError, shown
from neat.corpus.records import AnswerRecord, SpanRecord

BUILT_IN_TARGETS = ("adr", "coping")
TARGET_NAME = re.compile(r"\w[\w-]{0,39}")
_SIDE_EFFECT = {"adr", "ade", "side_effect", "side_effects", "adverse_drug_reaction"}
_COPING = {"coping", "coping_strategy"}
_NO_CLASS = {"neither", "none", "none_of_these", "none_of_the_above", "nothing"}
_SPAN_LABELS = {
    **dict.fromkeys([*_SIDE_EFFECT, "effect", "adverse_event"], "effect"),
    **dict.fromkeys(["drug", "medication", "medicine"], "drug"),
    **{label: label for label in ("coping", "coping_helped", "coping_not_helped")},
}


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).lower()).strip("_")


def target_name(name: str) -> str:
    """The built-in target that is meant, else the name itself, made fit for a column's name."""
    slug = _slug(name)
    if slug in _SIDE_EFFECT or slug in _COPING:
        return "coping" if slug in _COPING else "adr"
    for candidate in (name.strip(), slug):
        if TARGET_NAME.fullmatch(candidate):
            return candidate
    raise CellError(f"{shown(name)} cannot name a target: use up to 40 letters and digits")


def span_label(name: str) -> str:
    """NEAT's name for the label, or else the label as it is."""
    if not 0 < len(name.strip()) <= 100:
        raise CellError(f"{shown(name)} cannot be a span's label: use 1 to 100 characters")
    return _SPAN_LABELS.get(_slug(name), name.strip())


def class_answers(
    chosen: Iterable[str], classes: Collection[str], annotator: str | None
) -> list[AnswerRecord]:
    """Picking some classes says yes to those, and no to the other classes that the file uses."""
    picked = {target_name(_slug(name)[:40]) for name in chosen}
    if not picked:
        return []
    offered = {target_name(slug[:40]) for slug in map(_slug, classes) if slug} - _NO_CLASS
    targets = sorted(offered) or BUILT_IN_TARGETS
    return [AnswerRecord(t, "yes" if t in picked else "no", annotator) for t in targets]


def from_utf16(text: str, offset: int) -> int | None:
    """The code point at a count of UTF-16 units, or None if no character starts there."""
    units = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= 2 * offset <= len(units):
        return None
    before = units[: 2 * offset].decode("utf-16-le", "surrogatepass")
    return len(before) if text.startswith(before) else None


def settled_span(text: str, span: SpanRecord, shift: int = 0) -> SpanRecord:
    """The span's place once line ends are settled and `shift` characters stand before the text."""
    if span.text is None:
        found = _after_line_ends(text, span.start, span.end)
    else:
        found = _locate(text, span.start, span.end, span.text)
    if found is None:
        covered = "" if span.text is None else f" with {shown(span.text)}"
        raise CellError(f"the span {span.start}-{span.end}{covered} does not fit the post's text")
    return span._replace(start=found[0] + shift, end=found[1] + shift, text=None)


def _after_line_ends(text: str, start: int | None, end: int | None) -> tuple[int, int] | None:
    if start is None or end is None or not 0 <= start < end <= len(text):
        return None
    # A span that starts inside "\r\n" keeps the line end.
    return start - text.count("\r\n", 0, start + 1), end - text.count("\r\n", 0, end)


def _locate(text: str, start: int, end: int, covered: str) -> tuple[int, int] | None:
    """Tools count code points or UTF-16 units, before or after settling line ends."""
    settled = settle_line_ends(text)
    wanted = [covered.split(), covered.replace("\\n", "\n").split()]
    for counted_in in (text, settled):
        for in_utf16 in (False, True):
            ends = [from_utf16(counted_in, n) if in_utf16 else n for n in (start, end)]
            found = _after_line_ends(counted_in, *ends)
            if found and settled[found[0] : found[1]].split() in wanted:
                return found
    return _overlapping(settled, start, end, settle_line_ends(covered))


def _overlapping(text: str, start: int, end: int, covered: str) -> tuple[int, int] | None:
    """Offsets that are a little off: the one place of the covered text that touches them."""
    window = (max(0, start - len(covered) + 1), end + len(covered) - 1)
    found = text.find(covered, *window)
    if not covered or found < 0 or found != text.rfind(covered, *window):
        return None
    return found, found + len(covered)


def same_but_for_masks(first: str, second: str) -> bool:
    """Whether two texts differ only where an export has masked one of them."""
    if len(first) != len(second):
        return False
    return first == second or all(
        a == b or "*" in (a, b) for a, b in zip(first, second, strict=True)
    )


def shift_between(given: str, stored: str) -> int | None:
    """Where a file's text of a post starts in the stored text, which may have a title before it."""
    if same_but_for_masks(given, stored):
        return 0
    start = stored.rfind(given)
    return start if start >= 0 else None
