"""Labels in columns, and tables of labels or spans for posts that a project already holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat

from neat.corpus.fields.cells import read_answer, read_author, read_count
from neat.corpus.fields.column_names import keys_of, name_key
from neat.corpus.fields.columns import Layout, find_column
from neat.corpus.fields.row_checks import RowChecks
from neat.corpus.log import CellError, NotPostsError, ReadLog
from neat.corpus.marks import span_label, target_name
from neat.corpus.records import AnnotationRecord, AnswerRecord, MemberRecord, SpanRecord
from neat.corpus.tables import Block, Table

_LABEL_COLUMNS = {"postid", "target", "answer"}
_MENTION_COLUMNS = {"postid", "start", "end", "kind", "concept"}
_SPAN_COLUMNS = {"postid", "start", "end", "label"}


def holds_answers(block: Block) -> bool:
    return _LABEL_COLUMNS.issubset(map(name_key, block.names))


def holds_spans(block: Block) -> bool:
    return _SPAN_COLUMNS.issubset(map(name_key, block.names))


def lists_marks(table: Table, block: Block) -> bool:
    """Whether the rows are labels or spans, and not posts."""
    keys = set(map(name_key, block.names))
    if keys >= _MENTION_COLUMNS:
        raise NotPostsError(
            f"{table.name} lists mentions. `neat analyze` finds those in the posts."
        )
    return holds_spans(block) or (holds_answers(block) and keys.isdisjoint(keys_of("text")))


def optional_column(block: Block, name: str) -> list[str | None]:
    column = find_column(block.names, name)
    if column is None:
        return [None] * len(block.numbers)
    return [cell.strip() or None for cell in block.column(column)]


def _column(block: Block, name: str) -> list[str]:
    column = find_column(block.names, name)
    return block.column(column) if column else [""] * len(block.numbers)


def label_answers(
    block: Block, checks: RowChecks, labels: Mapping[str, str]
) -> Iterable[Sequence[AnswerRecord]]:
    """Each row's answers from the columns named as labels, or else from `target` and `answer`."""
    columns = {
        target_name(target): checks.convert_repeating(name, block.column(name), read_answer, None)
        for target, wanted in labels.items()
        if (name := find_column(block.names, wanted))
    }
    if not columns:
        return _answers(block, checks) if holds_answers(block) else repeat(())
    return [
        [AnswerRecord(t, a, annotator) for t, a in zip(columns, answers, strict=True) if a]
        for annotator, *answers in zip(
            optional_column(block, "annotator"), *columns.values(), strict=True
        )
    ]


def label_columns(block: Block, labels: Iterable[str]) -> list[str]:
    """Those that are read along with the columns named as labels."""
    keys = {"annotator"} if any(labels) else set()
    keys |= {"annotator", "target", "answer"} if holds_answers(block) else set()
    return [name for name in block.names if name_key(name) in keys]


def annotation_records(
    table: Table, layout: Layout, block: Block, labels: Mapping[str, str], log: ReadLog
) -> list[AnnotationRecord]:
    checks = RowChecks(table, block)
    ids = layout.cells(block, "post_id") or [""] * len(block.numbers)
    places = map(table.place, block.numbers)
    records = map(
        AnnotationRecord,
        places,
        map(str.strip, ids),
        optional_column(block, "source"),
        label_answers(block, checks, labels),
        _spans(block, checks) if holds_spans(block) else repeat(()),
    )
    return [record for record in checks.passing(records, log) if record.answers or record.spans]


def _answers(block: Block, checks: RowChecks) -> list[list[AnswerRecord]]:
    targets = checks.convert_repeating("target", _column(block, "target"), target_name, "")
    answers = checks.convert_repeating("answer", _column(block, "answer"), read_answer, None)
    rows = zip(targets, answers, optional_column(block, "annotator"), strict=True)
    return [[AnswerRecord(target, answer, name)] if answer else [] for target, answer, name in rows]


def _spans(block: Block, checks: RowChecks) -> Iterator[list[SpanRecord]]:
    starts = checks.convert("start", _column(block, "start"), _offset, 0)
    ends = checks.convert("end", _column(block, "end"), _offset, 0)
    labels = checks.convert_repeating("label", _column(block, "label"), span_label, "")
    covered = [cell or None for cell in _column(block, "text")]
    spans = map(SpanRecord, starts, ends, labels, optional_column(block, "annotator"), covered)
    return ([span] for span in spans)


def _offset(cell: str) -> int:
    offset = read_count(cell)
    if offset is None or offset < 0:
        raise CellError("a span needs an offset of 0 or more")
    return offset


def member_records(table: Table, block: Block, log: ReadLog) -> list[MemberRecord]:
    checks = RowChecks(table, block)
    thanks = checks.convert_repeating("thanks", block.column("thanks"), read_count, None)
    rows = checks.passing(zip(map(read_author, block.column("author")), thanks, strict=True), log)
    return [MemberRecord(author, count) for author, count in rows if author and count is not None]
