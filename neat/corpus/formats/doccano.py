"""doccano's JSON Lines: a file for each member of the project, and NEAT's own export to it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import accumulate, takewhile
from operator import itemgetter
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import regex

from neat.corpus.files import InputFile
from neat.corpus.formats.json_posts import flat_row
from neat.corpus.formats.json_records import (
    Row,
    decisions_in,
    expect,
    gathered,
    objects,
    offset,
    record_blocks,
)
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.marks import class_answers, from_utf16, span_label, target_name
from neat.corpus.records import AnswerRecord, LinkRecord, SpanRecord
from neat.corpus.tables import MARKS, Block, InputTable, RowMarks, cell_text

_MARK_KEYS = ("cats", "entities", "label", "labels", "annotations")
_WORK_KEYS = {*_MARK_KEYS, "relations"}
# doccano's own row number is left out too: it starts again in every doccano project.
_TOOL_KEYS = {*_WORK_KEYS, "id", "data", "Comments", "annotation_approver"}
_TOOL_KEYS |= {"answers", "spans", "links", "decisions", "reviews"}

Counting = Callable[[str, int], int | None]


def _from_graphemes(text: str, count: int) -> int | None:
    ends = [0, *accumulate(map(len, regex.findall(r"\X", text)))]
    return ends[count] if count < len(ends) else None


# The file does not say which its offsets count. The first is doccano's default.
_COUNTINGS: dict[str, Counting] = {
    "UTF-16 units": from_utf16,
    "graphemes": _from_graphemes,
    "code points": lambda text, count: count if count <= len(text) else None,
}

Entity = tuple[int, int, str]  # as the file counts


class _Marked(NamedTuple):
    classes: frozenset[str]
    entities: frozenset[Entity]
    relations: frozenset[tuple[Entity, Entity]]


def is_doccano(record: Row) -> bool:
    has_text = any(isinstance(record.get(key), str) for key in ("text", "data"))
    return has_text and any(isinstance(record.get(key), list) for key in _MARK_KEYS)


class Members:
    """All doccano files of an import. Each holds what one member of the project sees."""

    def __init__(self) -> None:
        self.files: list[InputFile] = []

    @cached_property
    def uploader(self) -> InputFile | None:
        """doccano shows uploaded labels as the work of the uploader, and to nobody else."""

        def likeness(file: InputFile) -> tuple[float, bool]:
            changed = Counter(changed for _, changed in gathered(file, _change))
            return changed[False] / max(1, changed.total()), file.base_name.startswith("admin.")

        best, file = max(((likeness(file), file) for file in self.files), key=itemgetter(0))
        return file if best[0] >= 0.5 else None


def doccano_table(file: InputFile, members: Members, annotator: str | None) -> InputTable:
    members.files.append(file)
    blocks = partial(_blocks, file, members, annotator)
    return InputTable(file, "doccano", blocks, unit="record", markup="plain")


def _blocks(file: InputFile, members: Members, named: str | None, log: ReadLog) -> Iterator[Block]:
    member = named or re.sub(r"(?i)(?<=.)\.json.*", "", PurePosixPath(file.name).name)
    classes = gathered(file, lambda record: _shown(record).classes)
    counting = _counting(file, log)
    uploader = None if named and len(members.files) == 1 else members.uploader
    if file is uploader:
        log.note(
            f"{file.name} shows the work that NEAT exported, so only changes count as {member}'s. "
            "If all of it is their own, import this file alone with --annotator NAME."
        )

    def rows(record: Row) -> list[Row]:
        text, now, sent = _text(record), _shown(record), _sent(record)
        annotator = cell_text(record.get("annotator"))
        if sent is None:
            marks = _marks(text, now, annotator or member, counting)
            answers = class_answers(now.classes, classes, annotator or member)
        else:
            marks, answers = RowMarks(), []
            if uploader is None or file is uploader:
                marks = _marks(text, sent, annotator, from_utf16)
                answers = [_answer(t, a, annotator) for t, a in record["answers"].items()]
            is_as_sent = file is uploader or "Comments" not in record
            before = _sent_as_shown(record) if is_as_sent else None
            if now != before if before else any(now):
                new = _marks(text, _added(now, before), member, _known_or(counting, sent))
                marks = RowMarks((), [*marks.spans, *new.spans], [*marks.links, *new.links])
                answers += _new_answers(record, now, before, classes, member)
        fields = flat_row({key: value for key, value in record.items() if key not in _TOOL_KEYS})
        marks = marks._replace(answers=answers, decisions=decisions_in(record))
        return [fields | {"text": text, MARKS: marks}]

    return record_blocks(file, rows, log)


def _text(record: Row) -> str:
    return expect(record.get("text", record.get("data")), str, "text")


def _shown_keys(record: Row) -> list[str]:
    """Where the project's own labels are. It returns NEAT's other columns as they were sent."""
    if "answers" not in record:
        return list(_WORK_KEYS)
    if "Comments" not in record:  # it has not been through doccano
        return ["cats", "entities", "relations"]
    if "entities" not in record:
        return ["label"]
    before_comments = list(record)[: list(record).index("Comments")]
    return list(takewhile(_WORK_KEYS.__contains__, reversed(before_comments)))


def _shown(record: Row) -> _Marked:
    keys = _shown_keys(record)
    entries = [e for k in _MARK_KEYS if k in keys for e in expect(record.get(k) or [], list, k)]
    return _marked(entries, record.get("relations") if "relations" in keys else None)


def _sent(record: Row) -> _Marked | None:
    """All the work that NEAT exported on this line, or None if the line is not from NEAT."""
    if not isinstance(record.get("answers"), dict):
        return None
    classes = [target for target, answer in record["answers"].items() if answer == "yes"]
    if "spans" in record:
        return _marked([*classes, *objects(record["spans"], "spans")], record.get("links"))
    # An export by the first release has only the columns that doccano shows.
    entities = expect(record.get("entities") or [], list, "entities")
    return _marked([*classes, *entities], record.get("relations"))


def _sent_as_shown(record: Row) -> _Marked:
    """What the project would show of the exported work if nobody had touched it."""
    sent, keys, now = _sent(record), _shown_keys(record), _shown(record)
    assert sent
    has_classes = "cats" in keys or (keys == ["label"] and "entities" in record)
    # A missing span is no change: overlapping ones were never shown, and an import removes none.
    return _Marked(
        sent.classes if has_classes else frozenset(),
        sent.entities & now.entities,
        sent.relations & now.relations,
    )


def _change(record: Row) -> list[tuple[str, bool]]:
    """For a line that shows work or should: its id, and whether that differs from what was sent."""
    if _sent(record) is None or "Comments" not in record:
        return []
    now, before = _shown(record), _sent_as_shown(record)
    return [(cell_text(record.get("id")), now != before)] if any(now) or any(before) else []


def _marked(entries: list[Any], relations: Any) -> _Marked:
    spans = [entry for entry in entries if not isinstance(entry, str)]
    by_id = {cell_text(span.get("id")): _entity(span) for span in spans if isinstance(span, dict)}
    ends = [
        (cell_text(relation.get("from_id")), cell_text(relation.get("to_id")))
        for relation in objects(relations, "relations")
    ]
    return _Marked(
        frozenset(cell_text(entry) for entry in entries if isinstance(entry, str)),
        frozenset(map(_entity, spans)),
        frozenset((by_id[a], by_id[b]) for a, b in ends if a in by_id and b in by_id),
    )


def _entity(entry: Any) -> Entity:
    if isinstance(entry, dict):
        if isinstance(entry.get("label"), int):
            raise CellError(
                f"its annotations give only the number of their label ({entry['label']}). "
                "Export it from doccano again, with the labels' names"
            )
        entry = [entry.get("start_offset"), entry.get("end_offset"), entry.get("label")]
    if not isinstance(entry, list) or len(entry) != 3:
        raise CellError(f"{shown(entry)} is not a span: [start, end, label]")
    return offset(entry[0]), offset(entry[1]), cell_text(entry[2])


def _answer(target: str, answer: Any, annotator: str) -> AnswerRecord:
    if answer not in ("yes", "no", "unsure"):
        raise CellError(f"{shown(answer)} is not a label: use yes, no or unsure")
    return AnswerRecord(target_name(target), answer, annotator)


def _new_answers(
    record: Row, now: _Marked, before: _Marked | None, classes: set[str], member: str
) -> list[AnswerRecord]:
    if before is None:
        return class_answers(now.classes, {*classes, *record["answers"]}, member)
    changed = sorted(now.classes ^ before.classes)
    return [_answer(name, "yes" if name in now.classes else "no", member) for name in changed]


def _added(now: _Marked, before: _Marked | None) -> _Marked:
    if before is None:
        return now
    relations = now.relations - before.relations
    return _Marked(now.classes, (now.entities - before.entities).union(*relations), relations)


def _marks(text: str, marked: _Marked, annotator: str, counting: Counting) -> RowMarks:
    spans = {}
    for entity in sorted(marked.entities):
        start, end = (counting(text, count) for count in entity[:2])
        if start is None or end is None:
            raise CellError(f"the span {shown(entity)} does not fit the post's text")
        spans[entity] = SpanRecord(start, end, span_label(entity[2]), annotator or None)
    links = [LinkRecord(spans[a], spans[b]) for a, b in sorted(marked.relations)]
    return RowMarks((), list(spans.values()), links)


def _known_or(counting: Counting, sent: _Marked) -> Counting:
    """doccano leaves the offsets that it was sent as they are, however it counts new ones."""
    known = {count for entity in sent.entities for count in entity[:2]}
    return lambda text, count: (from_utf16 if count in known else counting)(text, count)


def _counting(file: InputFile, log: ReadLog) -> Counting:
    """The way of counting that puts most spans on whole words."""

    def fits(record: Row) -> Iterator[tuple[str, int, Entity]]:
        text, sent = _text(record), _sent(record)
        if text.isascii() and "\r" not in text:
            return
        edges = {edge.start() for edge in re.finditer(r"\b", text)}
        for entity in _shown(record).entities - (sent.entities if sent else set()):
            for name, counting in _COUNTINGS.items():
                start, end = (counting(text, count) for count in entity[:2])
                if {start, end} <= edges and re.fullmatch(r"(?s)\w\w.*\w", text[start:end]):
                    yield name, hash(text), entity

    votes = Counter(name for name, *_ in gathered(file, fits))
    best = max(_COUNTINGS, key=votes.__getitem__)
    if _COUNTINGS[best] is not from_utf16:
        log.note(f"{file.name}: its offsets were read as {best}, which puts them on whole words.")
    return _COUNTINGS[best]
