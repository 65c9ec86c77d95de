"""The kinds of span that people mark, and which of them can be linked."""

from typing import NamedTuple


class SpanLabel(NamedTuple):
    title: str
    kind: str  # of the mention that it stands for
    links_to: str | None  # the kind at the other end of its links


SPAN_LABELS = {
    "effect": SpanLabel("Side effect", "effect", "drug"),
    "drug": SpanLabel("Drug", "drug", None),
    "coping_helped": SpanLabel("Helped", "coping", "effect"),
    "coping_not_helped": SpanLabel("Did not help", "coping", "effect"),
}


def kind_of(label: str) -> str:
    """An imported label of another kind stands for itself."""
    return SPAN_LABELS[label].kind if label in SPAN_LABELS else label


def can_link(from_label: str, to_label: str) -> bool:
    return from_label in SPAN_LABELS and SPAN_LABELS[from_label].links_to == kind_of(to_label)
