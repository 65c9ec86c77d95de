"""Stages an import's labels, spans, links and decisions, without disturbing later work."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table

from db import imports
from db.database import insert_rows
from db.labelling import labels
from db.schema import annotation, corpus
from neat.annotation.span_labels import can_link
from neat.corpus.log import ReadLog, shown
from neat.corpus.marks import same_but_for_masks, shift_between
from neat.corpus.records import (
    AnnotationRecord,
    AnswerRecord,
    DecisionRecord,
    PostRecord,
    SpanRecord,
)
from neat.workflows.imports.known_posts import Match, Text
from neat.workflows.imports.summary import ImportSummary

DEFAULT_ANNOTATOR = "imported"


class Marked(NamedTuple):
    post_id: int
    answers: Sequence[AnswerRecord]
    spans: Sequence[SpanRecord]
    links: Sequence[tuple[SpanRecord, int, SpanRecord]] = ()  # the middle is the goal's post
    decisions: Sequence[DecisionRecord] = ()


def marks_of(post_id: int, post: PostRecord, shift: int = 0) -> Marked:
    def moved(span: SpanRecord) -> SpanRecord:
        return span._replace(start=span.start + shift, end=span.end + shift)

    links = [(moved(link.origin), post_id, moved(link.goal)) for link in post.links]
    return Marked(post_id, post.answers, list(map(moved, post.spans)), links, post.decisions)


def carried_over(connection: Connection, match: Match, log: ReadLog) -> Marked:
    """A known post's marks, with the spans moved onto the text as it is stored."""
    post, stored = match.post, match.stored
    shift = shift_between(post.text, stored.text) if post.spans else 0
    given = {(target.casefold(), answer) for target, answer, _ in post.answers}
    if shift is None:
        cause = "the project holds another text under this id, so its spans do not fit"
    elif match.text is Text.EDITED and given - imports.imported_answers(connection, stored.id):
        cause = (
            "the project holds another text under this id, so its labels may not fit. To give "
            "them to the stored text, import them with only the ids"
        )
    else:
        return marks_of(stored.id, post, shift)
    log.problem(f"Post {shown(post.post_id)}", cause)
    return Marked(stored.id, (), ())


def attached(
    connection: Connection, source_id: int, records: list[AnnotationRecord], log: ReadLog
) -> list[Marked]:
    """Marks that came without their posts, each checked against the post that it names."""
    keys = {record.post_id for record in records}
    keys |= {link.goal_post for record in records for link in record.links if link.goal_post}
    stored = imports.rows_by_key(connection, corpus.posts, source_id, keys, "text")
    marked = []
    for record in records:
        placed = [(record.post_id, span) for span in record.spans]
        for origin, goal, goal_post in record.links:
            placed += [(record.post_id, origin), (goal_post or record.post_id, goal)]
        if missing := {record.post_id, *(key for key, _ in placed)} - stored.keys():
            cause = f"there is no post {shown(min(missing))} in this source; import posts first"
            log.problem(record.place, cause)
        elif not all(_fits(span, stored[key].text) for key, span in placed):
            log.problem(record.place, "the span does not fit the post's text")
        else:
            links = [(a, stored[key or record.post_id].id, b) for a, b, key in record.links]
            post_id = stored[record.post_id].id
            marked.append(Marked(post_id, record.answers, record.spans, links, record.decisions))
    return marked


def _fits(span: SpanRecord, text: str) -> bool:
    if not 0 <= span.start < span.end <= len(text):
        return False
    return span.text is None or same_but_for_masks(span.text, text[span.start : span.end])


class MarkStaging:
    def __init__(self, import_id: int, annotator: str | None, summary: ImportSummary) -> None:
        self._import_id = import_id
        self._default_annotator = annotator or DEFAULT_ANNOTATOR
        self._summary = summary
        self._annotators: dict[str | None, int] = {}
        self._targets: dict[str, int] = {}
        self.holds_known = False

    def add(self, connection: Connection, marked: list[Marked]) -> None:
        if marked:
            answers = list(self._new_answers(connection, marked))
            labels.add_labels(connection, answers)
            self._summary.labels += len(answers)
            self._add_spans_and_links(connection, marked)
            self._add_decisions(connection, marked)

    def _new_answers(
        self, connection: Connection, marked: list[Marked]
    ) -> Iterator[dict[str, Any]]:
        """An answer that was imported before is not new, even if its annotator has changed it."""
        rows = [
            ((post_id, self._target(connection, target), self._annotator(connection, name)), answer)
            for post_id, answers, *_ in marked
            for target, answer, name in answers
        ]
        given = dict(rows)
        history = imports.label_history(connection, {key[0] for key in given})
        rows += [
            (tuple(row)[:3], row.answer) for row in history if row.import_id == self._import_id
        ]
        self._summary.conflicting_labels += sum(given.get(key, a) != a for key, a in rows)
        latest = {tuple(row)[:3]: row.answer for row in history}
        imported = {tuple(row)[:3]: row for row in history if row.import_id}
        held = {key: row.id for key, row in imported.items() if given.get(key) == row.answer}
        self._hold(connection, annotation.labels, held.values())
        for key, answer in given.items():
            if key not in held and answer != latest.get(key):
                yield self._row(("post_id", "target_id", "annotator_id", "answer"), (*key, answer))

    def _add_spans_and_links(self, connection: Connection, marked: list[Marked]) -> None:
        """A link brings the spans at its ends, unless the project has them."""

        def key(post_id: int, span: SpanRecord) -> tuple[Any, ...]:
            return post_id, self._annotator(connection, span.annotator), *span[:3]

        pairs = [(key(m.post_id, a), key(to, b)) for m in marked for a, to, b in m.links]
        ends = [(a, b) if can_link(a[-1], b[-1]) else (b, a) for a, b in pairs]
        ends = [(a, b) for a, b in ends if can_link(a[-1], b[-1])]
        self._summary.other_relations += len(pairs) - len(ends)
        spans = [key(m.post_id, span) for m in marked for span in m.spans]
        spans += [end for pair in ends for end in pair]
        known = imports.span_history(connection, {span[0] for span in spans})
        names = ("post_id", "annotator_id", "start", "end", "label")
        rows = {span: self._row(names, span) for span in spans}
        self._summary.spans += self._add(connection, annotation.spans, rows, known)
        if ends:
            ids = imports.span_history(connection, {end[0] for pair in ends for end in pair})
            links = [(ids[a], ids[b], a[1]) for a, b in ends]
            known = imports.link_history(connection, {link[0] for link in links})
            rows = {k: self._row(("from_span_id", "to_span_id", "annotator_id"), k) for k in links}
            self._summary.links += self._add(connection, annotation.links, rows, known)

    def _add_decisions(self, connection: Connection, marked: list[Marked]) -> None:
        rows = {}
        for m in marked:
            for target, answer, name, note in m.decisions:
                ids = self._target(connection, target), self._annotator(connection, name)
                key = (m.post_id, *ids, answer)
                names = ("post_id", "target_id", "annotator_id", "answer", "note")
                rows[key] = self._row(names, (*key, note))
        if rows:
            known = imports.decision_history(connection, {key[0] for key in rows})
            self._summary.decisions += self._add(connection, annotation.decisions, rows, known)

    def _add(
        self, connection: Connection, table: Table, rows: dict[Any, Any], known: dict[Any, int]
    ) -> int:
        """What was ever there is not added again, even if somebody has since taken it back."""
        self._hold(connection, table, [known[key] for key in rows if key in known])
        new = [row for key, row in rows.items() if key not in known]
        imports.add_work(connection, table, new)
        return len(new)

    def _hold(self, connection: Connection, table: Table, row_ids: Iterable[int]) -> None:
        rows = [(row_id, self._import_id) for row_id in row_ids]
        insert_rows(connection, annotation.holdings_of[table], rows, ignore_known=True)
        self.holds_known |= bool(rows)

    def _row(self, names: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(names, values, strict=True), import_id=self._import_id)

    def _annotator(self, connection: Connection, name: str | None) -> int:
        if name not in self._annotators:
            self._annotators[name] = labels.annotator_id(
                connection, name or self._default_annotator
            )
        return self._annotators[name]

    def _target(self, connection: Connection, name: str) -> int:
        if not self._targets:
            rows = labels.target_rows(connection)
            # "adr" still means the built-in target after that has been renamed.
            self._targets = {row.built_in: row.id for row in rows if row.built_in}
            self._targets |= {row.name.casefold(): row.id for row in rows}
        key = name.casefold()
        if key not in self._targets:
            title = name.replace("_", " ").capitalize()
            title = f"{title} ({name})" if labels.is_title_taken(connection, title) else title
            new = {"title": title, "import_id": self._import_id}
            self._targets[key] = labels.id_for_name(connection, annotation.targets, name, **new)
        return self._targets[key]
