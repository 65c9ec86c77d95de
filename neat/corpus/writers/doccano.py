"""doccano's JSON Lines: a line for each post and annotator, with offsets in UTF-16 units."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from neat.corpus.writers.annotated import LINK_LABEL, AnnotatedPost, Span, Work
from neat.corpus.writers.text_units import utf16_length


def write_doccano(posts: Iterable[AnnotatedPost], path: Path) -> None:
    # Escaped to ASCII, since doccano guesses the encoding and garbles emoji.
    with path.open("w", encoding="ascii", newline="\n") as file:
        for post in posts:
            for annotator, work in (post.by_annotator() or {"": Work()}).items():
                file.write(json.dumps(_line(post, annotator, work)) + "\n")


def _line(post: AnnotatedPost, annotator: str, work: Work) -> dict[str, Any]:
    def entity(span: Span) -> dict[str, Any]:
        start, end = (utf16_length(post.text[:offset]) for offset in (span.start, span.end))
        return {"id": span.id, "start_offset": start, "end_offset": end, "label": span.label}

    shown = _without_overlaps(work)
    classes = [target for target, answer in work.answers.items() if answer == "yes"]
    entities = [entity(span) for span in shown.values()]
    relations = [
        {"from_id": link.from_id, "to_id": link.to_id, "type": LINK_LABEL} for link in work.links
    ]
    return {
        # doccano turns a missing value into NaN, which its database refuses.
        **{name: "" if value is None else str(value) for name, value in post.fields.items()},
        "annotator": annotator,
        # Classification takes the names in this list, and sequence labelling the spans.
        "label": [*classes, *([e["start_offset"], e["end_offset"], e["label"]] for e in entities)],
        "cats": classes,
        "entities": entities,
        "relations": [r for r in relations if shown.keys() >= {r["from_id"], r["to_id"]}],
        # No kind of project shows all of the work, but each keeps the following as metadata.
        "answers": work.answers,
        "spans": [entity(span) for span in work.spans],
        "links": relations,
        "decisions": post.decided(),
        "reviews": [decision._asdict() for decision in post.decisions],
    }


def _without_overlaps(work: Work) -> dict[int, Span]:
    """By default doccano drops a span that overlaps another, and then fails on its links."""
    linked = {span_id for link in work.links for span_id in link[:2]}
    kept: list[Span] = []
    for span in sorted(work.spans, key=lambda span: (span.id not in linked, span.start - span.end)):
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span)
    return {span.id: span for span in work.spans if span in kept}
