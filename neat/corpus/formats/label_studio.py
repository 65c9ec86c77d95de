"""Label Studio's JSON export: tasks with each annotator's choices and spans."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from neat.corpus.fields.cells import ANSWER_WORDS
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
from neat.corpus.marks import class_answers, span_label, target_name
from neat.corpus.records import AnswerRecord, LinkRecord, SpanRecord
from neat.corpus.tables import MARKS, Block, InputTable, RowMarks, cell_text

_STORED_FILE = re.compile(
    r"(?:/data/|/storage-data/|(?:s3|gs|azure-blob)://)\S.*|https?://\S+\.txt"
)


def is_label_studio(record: Row) -> bool:
    has_work = not {"annotations", "predictions", "completions"}.isdisjoint(record)
    return has_work and isinstance(record.get("data"), dict)


def label_studio_table(file: InputFile) -> InputTable:
    return InputTable(file, "Label Studio", partial(_blocks, file), unit="record", markup="plain")


def _blocks(file: InputFile, log: ReadLog) -> Iterator[Block]:
    classes: dict[str, set[str]] = defaultdict(set)
    for question, choice in gathered(file, _choices_made):
        classes[question].add(choice)

    def rows(task: Row) -> list[Row]:
        data = flat_row(expect(task.get("data"), dict, "data"))
        if _STORED_FILE.fullmatch(path := cell_text(data.get("text"))):
            raise CellError(
                f"its text is only the path {shown(path)}, and the export lacks that file. "
                "Put the posts' own words in the tasks"
            )
        answers: list[AnswerRecord] = []
        regions: dict[tuple[str | None, str], list[SpanRecord]] = defaultdict(list)
        relations = []
        for annotator, result in _results(task):
            if result.get("type") == "relation":
                ends = [(annotator, cell_text(result.get(key))) for key in ("from_id", "to_id")]
                relations.append(ends)
            elif result.get("type") == "labels":
                regions[annotator, cell_text(result.get("id"))] += _spans(result, annotator)
            elif _choices(result):
                answers += _answers(result, classes, annotator)
            else:
                log.note(f"{file.name}: only spans, relations and a whole post's choices are read.")
        links = [LinkRecord(a, b) for x, y in relations for a in regions[x] for b in regions[y]]
        spans = [span for region in regions.values() for span in region]
        # Lists, such as the thread shown for context, are not fields of the post.
        fields = {key: v for key, v in data.items() if not isinstance(v, list) or key == "drugs"}
        return [fields | {MARKS: RowMarks(answers, spans, links, decisions_in(_meta(task)))}]

    return record_blocks(file, rows, log)


def _results(task: Row) -> Iterator[tuple[str | None, Row]]:
    for annotation in objects(task.get("annotations") or task.get("completions"), "annotations"):
        if not annotation.get("was_cancelled"):
            for result in objects(annotation.get("result"), "result"):
                yield _annotator(annotation, task), result


def _meta(task: Row) -> Row:
    return expect(task.get("meta") or {}, dict, "meta")


def _annotator(annotation: Row, task: Row) -> str | None:
    exported = expect(_meta(task).get("annotators") or {}, dict, "annotators")
    if name := exported.get(cell_text(annotation.get("import_id"))) or annotation.get("annotator"):
        return cell_text(name)
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("username") or person.get("email") or person.get("id")
    name = cell_text(person)
    return f"annotator {name}" if name.isdecimal() else name or None


def _value(result: Row, key: str) -> list[str]:
    value = expect(result.get("value") or {}, dict, "value")
    return [cell_text(name) for name in expect(value.get(key) or [], list, key)]


def _choices(result: Row) -> list[str]:
    """Those about the whole post. One that is asked for each span has the span's offsets."""
    chosen = _value(result, "choices")
    return [] if chosen and "start" in result["value"] else chosen


def _choices_made(task: Row) -> Iterator[tuple[str, str]]:
    for _, result in _results(task):
        yield from ((cell_text(result.get("from_name")), c) for c in _choices(result))


def _answers(
    result: Row, classes: dict[str, set[str]], annotator: str | None
) -> list[AnswerRecord]:
    question, chosen = cell_text(result.get("from_name")), _choices(result)
    if chosen and all(choice.lower() in ANSWER_WORDS for choice in classes[question]):
        return [AnswerRecord(target_name(question), ANSWER_WORDS[chosen[0].lower()], annotator)]
    return class_answers(chosen, classes[question], annotator)


def _spans(result: Row, annotator: str | None) -> list[SpanRecord]:
    if not (labels := _value(result, "labels")):
        return []
    value = result["value"]
    start, end = offset(value.get("start")), offset(value.get("end"))
    covered = cell_text(value.get("text")) or None
    return [SpanRecord(start, end, span_label(label), annotator, covered) for label in labels]
