"""Marking and linking spans. Each call can be repeated without doing anything twice."""

from typing import Any, Literal

from sqlalchemy import Connection, Row

from db.labelling import spans as queries
from db.labelling.labels import annotator_id
from db.posts import texts_by_id
from neat.annotation.span_labels import SPAN_LABELS, can_link, kind_of
from neat.errors import NeatError
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import NO_CONCEPT, UNCODED, UNSPECIFIC
from neat.workflows.annotating import require_posts
from neat.workflows.jobs.resident import call_resident
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index

Origin = Literal["drawn", "accepted", "rejected"]
MAX_CONCEPT = 200
_KINDS = {label.kind for label in SPAN_LABELS.values()}


def mark_span(
    project: Project,
    post_id: int,
    start: int,
    end: int,
    label: str,
    *,
    text: str,
    concept: str | None = None,
    origin: Origin = "drawn",
) -> int:
    """Mark `text`, which must be the post's code points from `start` to `end`. Returns its id.

    `concept` is what the person saw it stand for. UNCODED says that it stands for none.
    Marking the same words with the same label again replaces the concept or the origin.
    """
    project.require(Role.ANNOTATOR)
    place = {"post_id": post_id, "start": start, "end": end, "label": _checked_label(label)}
    values: dict[str, Any] = {**place, "origin": origin}
    # A suggestion may name an effect that the vocabulary lacks. The span counts all the same.
    values["concept"] = _resolved(project, label, concept, required=origin == "drawn")
    with project.store.write() as connection:
        require_posts(connection, [post_id])
        _check_extent(texts_by_id(connection, [post_id])[post_id], start, end, text)
        return _put(connection, project.actor.name, values)


def change_span(project: Project, span_id: int, label: str, concept: str | None = None) -> int:
    """Give one's own span another label or concept. Returns the id of its new version."""
    project.require(Role.ANNOTATOR)
    name = project.actor.name
    values = {"label": _checked_label(label), "concept": _resolved(project, label, concept)}
    with project.store.write() as connection:
        old = queries.span_row(connection, name, span_id)
        if old is None:
            raise _gone(span_id)
        values |= {"post_id": old.post_id, "start": old.start, "end": old.end, "origin": "drawn"}
        return _put(connection, name, values, replacing=span_id)


def remove_span(project: Project, span_id: int) -> None:
    """Remove one's own span, and its links."""
    project.require(Role.ANNOTATOR)
    with project.store.write() as connection:
        if queries.own_span(connection, project.actor.name, id=span_id):
            queries.remove_span(connection, span_id)


def link_spans(project: Project, first_id: int, second_id: int) -> None:
    """Link an effect and its drug, or a way to cope and its effect, in either order."""
    project.require(Role.ANNOTATOR)
    name, threads = project.actor.name, post_index(project).thread
    with project.store.write() as connection:
        first, second = (_own(connection, name, span_id) for span_id in (first_id, second_id))
        if threads[first.post_id] != threads[second.post_id]:
            raise NeatError("These spans are in different threads. A link stays within one.")
        if not _link(connection, name, first, second):
            raise NeatError("Link a side effect to a drug, or a way to cope to a side effect.")


def unlink_spans(project: Project, first_id: int, second_id: int) -> None:
    project.require(Role.ANNOTATOR)
    with project.store.write() as connection:
        queries.remove_link(connection, project.actor.name, (first_id, second_id))


def concept_names(project: Project) -> dict[str, list[str]]:
    """What a span of each kind can stand for. A way to cope may also be named freely."""
    vocabulary = project_vocabulary(project)
    return {
        "drug": sorted(vocabulary.drugs),
        "effect": [*sorted(vocabulary.effects), UNSPECIFIC],
        "coping": sorted(name for group in word_lists("strategies").values() for name in group),
    }


def proposed_concepts(project: Project, wording: str) -> dict[str, str]:
    """What these words would stand for as a span of each kind, where NEAT has a proposal."""
    project.require(Role.ANNOTATOR)
    return call_resident(project, f"{__name__}:_proposals", wording[:MAX_CONCEPT])


def _proposals(project: Project, wording: str) -> dict[str, str]:
    # Imported here, so that only the resident worker pays for loading the lexicon.
    from neat.workflows.reading.span_marks import proposed_concept

    found = {kind: proposed_concept(project, kind, wording) for kind in _KINDS}
    if found["drug"] not in project_vocabulary(project).drugs:
        del found["drug"]
    return {kind: concept for kind, concept in found.items() if concept != UNCODED}


def _put(connection: Connection, name: str, values: dict[str, Any], replacing: int = 0) -> int:
    """Store a span in place of its earlier versions, whose links it takes over where they fit."""
    if same := queries.own_span(connection, name, **values):
        replaced, span_id = {replacing} - {same.id}, same.id
    else:
        place = {column: values[column] for column in ("post_id", "start", "end", "label")}
        earlier = queries.own_span(connection, name, **place)
        replaced = {replacing, earlier.id if earlier else 0}
        span_id = queries.add_span(
            connection, annotator_id=annotator_id(connection, name), **values
        )
    for old_id in replaced - {0}:
        partners = queries.linked_spans(connection, old_id)
        queries.remove_span(connection, old_id)
        for partner in partners if values["origin"] != "rejected" else ():
            _link(
                connection, name, _own(connection, name, span_id), _own(connection, name, partner)
            )
    return span_id


def _link(connection: Connection, name: str, first: Row[Any], second: Row[Any]) -> bool:
    """False if spans of these kinds cannot be linked."""
    source, goal = (first, second) if can_link(first.label, second.label) else (second, first)
    if not can_link(source.label, goal.label):
        return False
    if goal.id not in queries.linked_spans(connection, source.id):
        person = annotator_id(connection, name)
        queries.add_link(
            connection, from_span_id=source.id, to_span_id=goal.id, annotator_id=person
        )
    return True


def _own(connection: Connection, name: str, span_id: int) -> Row[Any]:
    span = queries.own_span(connection, name, id=span_id)
    if span is None or span.origin == "rejected":
        raise _gone(span_id)
    return span


def _gone(span_id: int) -> NeatError:
    return NeatError(f"You have no span number {span_id}. It may have been changed in another tab.")


def _checked_label(label: str) -> str:
    if label not in SPAN_LABELS:
        raise NeatError(f"{label!r} is not a span label. Use one of: {', '.join(SPAN_LABELS)}.")
    return label


def _check_extent(post_text: str, start: int, end: int, text: str) -> None:
    if not 0 <= start < end <= len(post_text) or post_text[start:end] != text:
        raise NeatError(
            f"The post does not read {text!r} from {start} to {end}. "
            "Offsets count code points, from the start of the title."
        )


def _resolved(
    project: Project, label: str, concept: str | None, *, required: bool = True
) -> str | None:
    concept, kind = " ".join((concept or "").split()), kind_of(label)
    if not concept or kind == "coping":
        return concept.lower()[:MAX_CONCEPT] or None
    if kind == "effect" and concept.lower() in NO_CONCEPT:
        return concept.lower()
    vocabulary = project_vocabulary(project)
    found = (vocabulary.resolve_drug if kind == "drug" else vocabulary.resolve_effect)(concept)
    if found is None and required:
        raise NeatError(
            f"{concept!r} is not a known {SPAN_LABELS[label].title.lower()}. "
            "Choose one from the list, or add it on the Vocabulary screen."
        )
    return found
