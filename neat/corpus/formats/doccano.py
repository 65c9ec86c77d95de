"""doccano's JSON Lines export: one file for each annotator, with offsets in UTF-16 units."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from neat.corpus.files import InputFile
from neat.corpus.formats.json_posts import flat_row
from neat.corpus.formats.json_records import Row, expect, gathered, offset, record_blocks
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.marks import class_answers, from_utf16, span_label, target_name
from neat.corpus.records import AnswerRecord, SpanRecord
from neat.corpus.tables import MARKS, Block, Marks, Table, cell_text

_MARK_KEYS = ("cats", "entities", "label", "labels")
# doccano's own row number is left out too: it starts again in every doccano project.
_TOOL_KEYS = {*_MARK_KEYS, "id", "Comments", "relations", "answers", "decisions"}


def is_doccano(record: Row) -> bool:
    return "text" in record and any(isinstance(record.get(key), list) for key in _MARK_KEYS)


def doccano_table(file: InputFile, annotator: str | None) -> Table:
    name = annotator or re.sub(r"(?i)(?<=.)\.json.*", "", PurePosixPath(file.name).name)
    return Table(file, "doccano", partial(_blocks, file, name), unit="record", markup="plain")


def _blocks(file: InputFile, file_annotator: str, log: ReadLog) -> Iterator[Block]:
    classes = gathered(file, _classes)

    def rows(record: Row) -> list[Row]:
        text = expect(record.get("text"), str, "text")
        annotator = cell_text(record.get("annotator")) or file_annotator
        spans = [_span(text, e, annotator) for e in _entries(record) if not isinstance(e, str)]
        if record.get("relations"):
            log.note(f"{file.name}: relations between spans are not imported.")
        fields = flat_row({key: value for key, value in record.items() if key not in _TOOL_KEYS})
        return [fields | {MARKS: Marks(_answers(record, classes, annotator), spans)}]

    return record_blocks(file, rows, log)


def _entries(record: Row) -> list[Any]:
    return [entry for key in _MARK_KEYS for entry in expect(record.get(key) or [], list, key)]


def _classes(record: Row) -> list[str]:
    return [cell_text(entry) for entry in _entries(record) if isinstance(entry, str)]


def _answers(record: Row, classes: set[str], annotator: str) -> list[AnswerRecord]:
    """NEAT's own export keeps "no" and "unsure" as metadata, since doccano has only "yes"."""
    exported = record.get("answers")
    if not isinstance(exported, dict):
        return class_answers(_classes(record), classes, annotator)
    answers = {target_name(t): "unsure" if a == "unsure" else "no" for t, a in exported.items()}
    answers |= dict.fromkeys(map(target_name, _classes(record)), "yes")
    return [AnswerRecord(target, answer, annotator) for target, answer in answers.items()]


def _span(text: str, entry: Any, annotator: str) -> SpanRecord:
    if isinstance(entry, dict):
        entry = [entry.get("start_offset"), entry.get("end_offset"), entry.get("label")]
    if not isinstance(entry, list) or len(entry) != 3:
        raise CellError(f"{shown(entry)} is not a span: [start, end, label]")
    start, end = (from_utf16(text, offset(units)) for units in entry[:2])
    if start is None or end is None:
        raise CellError(f"the span {shown(entry)} does not fit the post's text")
    return SpanRecord(start, end, span_label(cell_text(entry[2])), annotator)
