"""How well people agree on answers and on spans."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from db.labelling.labels import edited_histories
from db.labelling.spans import live_spans
from neat.annotation.agreement import (
    NO_ANSWER,
    Agreement,
    Extent,
    SpanCounts,
    compare_spans,
    measure_agreement,
    span_f1,
)
from neat.annotation.span_labels import SPAN_LABELS
from neat.intervals import Estimate
from neat.workflows.labelling.answer_table import ANSWERS, UNSURE, answer_table
from neat.workflows.labels import get_target
from neat.workflows.project import Project

Marked = dict[str, set[Extent]]  # one post's spans by person


@dataclass(frozen=True)
class SpanAgreement:
    label: str | None  # None: all labels together
    posts: int
    spans: int
    exact: Estimate | None
    overlapping: Estimate | None


def target_agreement(
    project: Project, target: str, *, count_unsure: bool = False, blind: bool = True
) -> Agreement:
    """On people's own answers, whatever was decided later. Unsure is left out unless counted.

    An answer counts as it stood when its giver could first see a colleague's. Without `blind`,
    it counts as it stands now.
    """
    table, target_id = answer_table(project), get_target(project, target).id
    rows = table.rows[table.standing(target_id)]  # a copy
    if blind:
        earlier = _answers_before_edits(project, target_id)
        for row in np.flatnonzero(np.isin(rows["post"], [post for post, _ in earlier])):
            if answer := earlier.get((rows["post"][row], rows["person"][row])):
                rows["answer"][row] = ANSWERS.index(answer)
    rows = rows if count_unsure else rows[rows["answer"] != UNSURE]
    posts, counts = np.unique(rows["post"], return_counts=True)
    shared = posts[counts > 1]
    rows = rows[np.isin(rows["post"], shared)]
    people, columns = np.unique(rows["person"], return_inverse=True)
    answers = np.full((len(shared), len(people)), NO_ANSWER, dtype=np.int8)
    answers[np.searchsorted(shared, rows["post"]), columns] = rows["answer"]
    return measure_agreement(answers, [table.people[person] for person in people.tolist()])


def _answers_before_edits(project: Project, target_id: int) -> dict[tuple[int, int], str]:
    """By post and person, the blind answer of those who have changed it since.

    People see their colleagues' answers to a post once they have given their own.
    """
    with project.store.read() as connection:
        history = edited_histories(connection, target_id)
    found: dict[tuple[int, int], str] = {}
    for post_id, rows in itertools.groupby(history, key=lambda row: row.post_id):
        standing: dict[int, str] = {}
        blind: dict[int, str] = {}
        for _, person, answer, import_id in rows:
            if import_id:  # given in another tool, of which nothing is known
                blind.pop(person, None)
                found.pop((post_id, person), None)
            elif person in blind:
                found[post_id, person] = blind[person]
            standing.pop(person, None)
            if answer not in (None, "skip"):
                standing[person] = answer
            if len(standing) > 1:
                blind = standing | blind
    return found


def span_agreement(project: Project) -> list[SpanAgreement]:
    """For all labels together and then for each; empty while no two people marked one post."""
    posts = list(shared_spans(project).values())
    used = {label for marked in posts for spans in marked.values() for _, _, label in spans}
    labels = [label for label in SPAN_LABELS if label in used] + sorted(used - SPAN_LABELS.keys())
    return [_span_agreement(posts, label) for label in [None, *labels] if posts]


def _span_agreement(posts: list[Marked], label: str | None) -> SpanAgreement:
    counts = [SpanCounts(*np.sum(list(_comparisons(marked, label)), axis=0)) for marked in posts]
    counts = [count for count in counts if count.total]
    spans = sum(label in (None, span[2]) for m in posts for own in m.values() for span in own)
    return SpanAgreement(label, len(counts), spans, *span_f1(counts))


def _comparisons(marked: Marked, label: str | None) -> Iterator[SpanCounts]:
    chosen = [[span for span in own if label in (None, span[2])] for own in marked.values()]
    return itertools.starmap(compare_spans, itertools.combinations(chosen, 2))


def shared_spans(project: Project) -> dict[int, Marked]:
    """The posts with spans that two people or more have read.

    Somebody who answered a post and marked nothing counts, unless they never mark spans at all.
    """
    posts: dict[int, Marked] = defaultdict(lambda: defaultdict(set))
    with project.store.read() as connection:
        for span in live_spans(connection):
            if span.origin != "rejected":
                posts[span.post_id][span.annotator].add((span.start, span.end, span.label))
    markers, table = {name for marked in posts.values() for name in marked}, answer_table(project)
    answers = table.rows[table.standing() & np.isin(table.rows["post"], list(posts))]
    for post_id, person in answers[["post", "person"]].tolist():
        if table.people[person] in markers:
            posts[post_id].setdefault(table.people[person], set())
    return {post_id: marked for post_id, marked in posts.items() if len(marked) > 1}
