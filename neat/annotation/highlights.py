"""A post's mentions as the thread view shows them: one highlight for each span, in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from neat.text.mention_record import CLEAR, UNCODED, UNSPECIFIC, Mention, Status

_KINDS = {"effect": "Side effect", "drug": "Drug", "coping": "Coping"}
_OUTCOMES = {"helped": "helped", "not_helped": "did not help"}
# The tag beside the words, and why they do not count.
_UNCOUNTED: dict[str, tuple[str, str]] = {
    Status.POSSIBLE: ("possible", "it may be a report, but is too doubtful"),
    Status.WITHDRAWAL: ("withdrawal", "it came with stopping a drug"),
    Status.NEGATED: ("did not have it", "the post denies it"),
    Status.HYPOTHETICAL: ("feared or general", "it is feared, asked about or said in general"),
    Status.CONDITION: ("illness", "it is the illness, or no drug is suspected"),
    Status.BENEFIT: ("benefit", "it is a welcome effect"),
    Status.QUOTED: ("quoted", "these are somebody else's words"),
    Status.MENTIONED: ("mentioned", "the name is known, but no reader has judged it"),
}
# The tag, and what stands in the concept's place.
_NO_CONCEPT: dict[str | None, tuple[str, str]] = {
    UNCODED: ("no term fits", "no term of the vocabulary fits"),
    UNSPECIFIC: ("not specified", "the post does not say which"),
}


@dataclass(frozen=True)
class MentionHighlight:
    start: int
    end: int
    kind: str  # drug, effect or coping
    concept: str | None
    strength: str  # clear, likely, uncounted or negated
    tag: str  # a few words beside the highlight
    explanation: str
    confirmed: bool
    suggests: str | None  # the label of the span that a person could accept


def highlights(mentions: Sequence[Mention]) -> list[MentionHighlight]:
    """Mentions of the same words, such as one for each suspect drug, share a highlight."""
    alike = defaultdict(list)
    for mention in sorted(mentions, key=_doubt):
        alike[mention.start, mention.end, mention.kind].append(mention)
    return [_highlight(alike[place]) for place in sorted(alike)]


def _doubt(mention: Mention) -> tuple[bool, float]:
    return mention.status != Status.EXPERIENCED, -(mention.probability or 1)


def _highlight(mentions: list[Mention]) -> MentionHighlight:
    best = mentions[0]
    return MentionHighlight(
        best.start,
        best.end,
        best.kind,
        best.concept,
        _strength(best),
        " · ".join(filter(None, _tags(best, mentions))),
        "\n".join(dict.fromkeys(map(_explanation, mentions))),
        best.confirmed,
        _suggested_label(best),
    )


def _is_advice(mention: Mention) -> bool:
    return mention.kind == "coping" and mention.status == Status.HYPOTHETICAL


def _counts(mention: Mention) -> bool:
    return mention.kind == "drug" or mention.status == Status.EXPERIENCED or _is_advice(mention)


def _strength(mention: Mention) -> str:
    if not _counts(mention):
        return "negated" if mention.status == Status.NEGATED else "uncounted"
    return "likely" if mention.is_report and (mention.probability or 1) < CLEAR else "clear"


def _tags(best: Mention, mentions: list[Mention]) -> list[str | None]:
    if not _counts(best):
        denied = best.kind == "coping" and best.status == Status.NEGATED
        return ["not tried" if denied else _UNCOUNTED[best.status][0]]
    if best.kind != "effect":
        return ["advice" if _is_advice(best) else _OUTCOMES.get(best.outcome or "")]
    suspects = dict.fromkeys(each.drug for each in mentions if each.is_report and each.drug)
    return [
        "confirmed" if best.confirmed else "likely" if _strength(best) == "likely" else None,
        " + ".join(suspects) or "drug unclear",
        "somebody else" if best.whose == "other" else None,
        _NO_CONCEPT[best.concept][0] if best.concept in _NO_CONCEPT else None,
    ]


def _explanation(mention: Mention) -> str:
    concept = _NO_CONCEPT[mention.concept][1] if mention.concept in _NO_CONCEPT else mention.concept
    sentences = [
        f"{_KINDS[mention.kind]}: {concept}",
        mention.effect and mention.effect != UNCODED and f"For {mention.effect}",
        mention.drug and f"Suspected drug: {mention.drug}",
        mention.whose == "other" and "Somebody other than the writer had it",
        _verdict(mention),
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _verdict(mention: Mention) -> str | None:
    if mention.confirmed:
        return "Confirmed by a person"
    if not _counts(mention):
        return f"Not counted: {_UNCOUNTED[mention.status][1]}"
    if mention.is_report and mention.probability is not None:
        return (
            f"A {_strength(mention)} report, which NEAT puts at {int(mention.probability * 100)}%"
        )
    return None


def _suggested_label(mention: Mention) -> str | None:
    """An effect that nobody had suggests no span."""
    if mention.status == Status.QUOTED or not _counts(mention):
        return None
    if mention.kind == "coping":
        return "coping_not_helped" if mention.outcome == "not_helped" else "coping_helped"
    return mention.kind
