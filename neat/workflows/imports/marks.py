"""Stages an import's labels and spans, without disturbing what people have done since."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table

from db import imports, labels
from db.database import insert_rows
from db.schema import annotation, corpus
from neat.corpus.log import ReadLog, shown
from neat.corpus.marks import same_but_for_masks, shift_between
from neat.corpus.records import AnnotationRecord, AnswerRecord, SpanRecord
from neat.workflows.imports.known_posts import Match, Text
from neat.workflows.imports.summary import ImportSummary

DEFAULT_ANNOTATOR = "imported"


class Marked(NamedTuple):
    post_id: int
    answers: Sequence[AnswerRecord]
    spans: Sequence[SpanRecord]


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
        spans = [
            span._replace(start=span.start + shift, end=span.end + shift) for span in post.spans
        ]
        return Marked(stored.id, post.answers, spans)
    log.problem(f"Post {shown(post.post_id)}", cause)
    return Marked(stored.id, (), ())


def attached(
    connection: Connection, source_id: int, records: list[AnnotationRecord], log: ReadLog
) -> list[Marked]:
    """Marks that came without their posts, each checked against the post that it names."""
    keys = {record.post_id for record in records}
    stored = imports.rows_by_key(connection, corpus.posts, source_id, keys, "text")
    marked = []
    for record in records:
        post = stored.get(record.post_id)
        if post is None:
            cause = f"there is no post {shown(record.post_id)} in this source; import posts first"
            log.problem(record.place, cause)
        elif not all(_fits(span, post.text) for span in record.spans):
            log.problem(record.place, "the span does not fit the post's text")
        else:
            marked.append(Marked(post.id, record.answers, record.spans))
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
            spans = list(self._new_spans(connection, marked))
            labels.add_labels(connection, answers)
            imports.add_spans(connection, spans)
            self._summary.labels += len(answers)
            self._summary.spans += len(spans)

    def _new_answers(
        self, connection: Connection, marked: list[Marked]
    ) -> Iterator[dict[str, Any]]:
        """An answer that was imported before is not new, even if its annotator has changed it."""
        rows = [
            ((post_id, self._target(connection, target), self._annotator(connection, name)), answer)
            for post_id, answers, _ in marked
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
        self._hold(connection, annotation.label_holdings, held.values())
        for key, answer in given.items():
            if key not in held and answer != latest.get(key):
                yield self._row(("post_id", "target_id", "annotator_id", "answer"), (*key, answer))

    def _new_spans(self, connection: Connection, marked: list[Marked]) -> Iterator[dict[str, Any]]:
        given = dict.fromkeys(
            (post_id, self._annotator(connection, span.annotator), span.start, span.end, span.label)
            for post_id, _, spans in marked
            for span in spans
        )
        known = imports.span_history(connection, {key[0] for key in given})
        self._hold(
            connection, annotation.span_holdings, [known[key] for key in given if key in known]
        )
        names = ("post_id", "annotator_id", "start", "end", "label")
        return (self._row(names, key) for key in given if key not in known)

    def _hold(self, connection: Connection, table: Table, row_ids: Iterable[int]) -> None:
        rows = [(row_id, self._import_id) for row_id in row_ids]
        insert_rows(connection, table, rows, ignore_known=True)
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
