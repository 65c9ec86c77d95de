"""Labels in columns, and tables of people's work on posts that a project already holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat

from neat.corpus.fields.cells import read_answer, read_author, read_count
from neat.corpus.fields.column_names import keys_of, name_key
from neat.corpus.fields.columns import Layout, find_column
from neat.corpus.fields.row_checks import RowChecks
from neat.corpus.log import CellError, NotPostsError, ReadLog
from neat.corpus.marks import span_label, target_name
from neat.corpus.records import (
    AnnotationRecord,
    AnswerRecord,
    DecisionRecord,
    LinkRecord,
    MemberRecord,
    SpanRecord,
)
from neat.corpus.tables import Block, InputTable
from neat.errors import NeatError

_LABEL_COLUMNS = {"postid", "target", "answer"}
_MENTION_COLUMNS = {"postid", "start", "end", "kind", "concept"}
_SPAN_COLUMNS = {"postid", "start", "end", "label"}
_DECISION_COLUMNS = {"postid", "target", "decision"}
_LINK_COLUMNS = {end + key for end in ("from", "to") for key in _SPAN_COLUMNS}


def _holds(block: Block, keys: set[str]) -> bool:
    return keys.issubset(map(name_key, block.names))


def lists_marks(table: InputTable, block: Block) -> bool:
    """Whether the rows are labels, spans, links or decisions, and not posts."""
    if _holds(block, _MENTION_COLUMNS):
        raise NotPostsError(
            f"{table.name} lists mentions. `neat analyze` finds those in the posts."
        )
    if _holds(block, {"annotationid", "annotator", "leadtime"}):
        raise NeatError(
            f"{table.name} is Label Studio's CSV or JSON-MIN export, which mixes labels and spans "
            "with the data. Export the project again as JSON."
        )
    if _holds(block, _LABEL_COLUMNS) or _holds(block, _DECISION_COLUMNS):
        return keys_of("text").isdisjoint(map(name_key, block.names))
    return _holds(block, _SPAN_COLUMNS) or _holds(block, _LINK_COLUMNS)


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
        return _answers(block, checks) if _holds(block, _LABEL_COLUMNS) else repeat(())
    return [
        [AnswerRecord(t, a, annotator) for t, a in zip(columns, answers, strict=True) if a]
        for annotator, *answers in zip(
            optional_column(block, "annotator"), *columns.values(), strict=True
        )
    ]


def label_columns(block: Block, labels: Iterable[str]) -> list[str]:
    """Those that are read along with the columns named as labels."""
    keys = {"annotator"} if any(labels) else set()
    keys |= {"annotator", "target", "answer"} if _holds(block, _LABEL_COLUMNS) else set()
    return [name for name in block.names if name_key(name) in keys]


def annotation_records(
    table: InputTable, layout: Layout, block: Block, labels: Mapping[str, str], log: ReadLog
) -> list[AnnotationRecord]:
    checks = RowChecks(table, block)
    end = "from_" if _holds(block, _LINK_COLUMNS) else ""
    ids = layout.cells(block, "post_id") or _column(block, f"{end}post_id")
    records = map(
        AnnotationRecord,
        map(table.place, block.numbers),
        map(str.strip, ids),
        optional_column(block, f"{end}source"),
        label_answers(block, checks, labels),
        ([s] for s in _spans(block, checks)) if _holds(block, _SPAN_COLUMNS) else repeat(()),
        _links(block, checks) if end else repeat(()),
        _decisions(block, checks) if _holds(block, _DECISION_COLUMNS) else repeat(()),
    )
    return [
        r for r in checks.passing(records, log) if r.answers or r.spans or r.links or r.decisions
    ]


def _links(block: Block, checks: RowChecks) -> Iterator[list[LinkRecord]]:
    ends = (_spans(block, checks, end) for end in ("from_", "to_"))
    return ([link] for link in map(LinkRecord, *ends, optional_column(block, "to_post_id")))


def _decisions(block: Block, checks: RowChecks) -> Iterator[list[DecisionRecord]]:
    targets = checks.convert_repeating("target", _column(block, "target"), target_name, "")
    answers = checks.convert_repeating("decision", _column(block, "decision"), read_answer, None)
    rows = zip(
        targets, answers, optional_column(block, "reviewer"), _column(block, "note"), strict=True
    )
    return ([DecisionRecord(t, a, name, note)] if a else [] for t, a, name, note in rows)


def _answers(block: Block, checks: RowChecks) -> list[list[AnswerRecord]]:
    targets = checks.convert_repeating("target", _column(block, "target"), target_name, "")
    answers = checks.convert_repeating("answer", _column(block, "answer"), read_answer, None)
    rows = zip(targets, answers, optional_column(block, "annotator"), strict=True)
    return [[AnswerRecord(target, answer, name)] if answer else [] for target, answer, name in rows]


def _spans(block: Block, checks: RowChecks, end: str = "") -> Iterator[SpanRecord]:
    starts, ends = (
        checks.convert(name, _column(block, name), _offset, 0)
        for name in (f"{end}start", f"{end}end")
    )
    labels = checks.convert_repeating(f"{end}label", _column(block, f"{end}label"), span_label, "")
    covered = [cell or None for cell in _column(block, f"{end}text")]
    return map(SpanRecord, starts, ends, labels, optional_column(block, "annotator"), covered)


def _offset(cell: str) -> int:
    offset = read_count(cell)
    if offset is None or offset < 0:
        raise CellError("a span needs an offset of 0 or more")
    return offset


def member_records(table: InputTable, block: Block, log: ReadLog) -> list[MemberRecord]:
    checks = RowChecks(table, block)
    thanks = checks.convert_repeating("thanks", block.column("thanks"), read_count, None)
    rows = checks.passing(zip(map(read_author, block.column("author")), thanks, strict=True), log)
    return [MemberRecord(author, count) for author, count in rows if author and count is not None]
