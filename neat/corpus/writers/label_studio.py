"""Label Studio's JSON: a task for each post, and in it an annotation for each annotator."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from neat.corpus.writers.annotated import LINK_LABEL, AnnotatedPost, Work


def write_label_studio(posts: Iterable[AnnotatedPost], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        ids = itertools.count(1)
        for number, post in enumerate(posts):
            file.write((b",\n" if number else b"\n") + msgspec.json.encode(_task(post, ids)))
        file.write(b"\n]\n")


def _task(post: AnnotatedPost, ids: Iterator[int]) -> dict[str, Any]:
    # Label Studio credits every annotation to whoever uploads it, but keeps its id as `import_id`.
    annotations = [
        {"id": next(ids), "annotator": annotator, "ground_truth": False}
        | {"result": list(_results(post.text, work))}
        for annotator, work in post.by_annotator().items()
    ]
    meta = {
        "annotators": {str(entry["id"]): entry["annotator"] for entry in annotations},
        "decisions": post.decided(),
        "reviews": [decision._asdict() for decision in post.decisions],
    }
    return {"data": post.fields, "annotations": annotations, "meta": meta}


def _results(text: str, work: Work) -> Iterator[dict[str, Any]]:
    for target, answer in work.answers.items():
        yield _result("choices", target, {"choices": [answer]})
    for span_id, start, end, label, _ in work.spans:
        value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
        yield {"id": f"span-{span_id}", **_result("labels", "span", value)}
    for link in work.links:
        ends = {"from_id": f"span-{link.from_id}", "to_id": f"span-{link.to_id}"}
        yield {"type": "relation", **ends, "direction": "right", "labels": [LINK_LABEL]}


def _result(kind: str, control: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"type": kind, "from_name": control, "to_name": "text", "value": value}
