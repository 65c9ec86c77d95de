"""Label Studio's JSON export: tasks with each annotator's choices and spans."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from neat.corpus.fields.cells import ANSWER_WORDS
from neat.corpus.files import InputFile
from neat.corpus.formats.json_posts import flat_row
from neat.corpus.formats.json_records import Row, expect, gathered, objects, offset, record_blocks
from neat.corpus.log import ReadLog
from neat.corpus.marks import class_answers, span_label, target_name
from neat.corpus.records import AnswerRecord, SpanRecord
from neat.corpus.tables import MARKS, Block, Marks, Table, cell_text
from neat.errors import NeatError


def is_label_studio(record: Row) -> bool:
    has_work = not {"annotations", "predictions", "completions"}.isdisjoint(record)
    return (has_work and isinstance(record.get("data"), dict)) or _is_minimal(record)


def _is_minimal(record: Row) -> bool:
    return {"annotation_id", "annotator", "lead_time"}.issubset(record)


def label_studio_table(file: InputFile, first: Row) -> Table:
    if _is_minimal(first):
        raise NeatError(
            f"{file.name} is Label Studio's JSON-MIN export, which mixes labels with the data. "
            "Export the project again as JSON."
        )
    return Table(file, "Label Studio", partial(_blocks, file), unit="record", markup="plain")


def _blocks(file: InputFile, log: ReadLog) -> Iterator[Block]:
    classes: dict[str, set[str]] = defaultdict(set)
    for question, choice in gathered(file, _choices_made):
        classes[question].add(choice)

    def rows(task: Row) -> list[Row]:
        data = flat_row(expect(task.get("data"), dict, "data"))
        answers: list[AnswerRecord] = []
        spans: list[SpanRecord] = []
        for annotator, result in _results(task):
            answers += _answers(result, classes, annotator)
            spans += _spans(result, annotator)
            if result.get("type") not in ("choices", "labels"):
                log.note(f"{file.name}: only choices and spans are imported, not other results.")
        # Lists, such as the thread shown for context, are not fields of the post.
        fields = {key: v for key, v in data.items() if not isinstance(v, list) or key == "drugs"}
        return [fields | {MARKS: Marks(answers, spans)}]

    return record_blocks(file, rows, log)


def _results(task: Row) -> Iterator[tuple[str | None, Row]]:
    for annotation in objects(task.get("annotations") or task.get("completions"), "annotations"):
        if not annotation.get("was_cancelled"):
            for result in objects(annotation.get("result"), "result"):
                yield _annotator(annotation), result


def _annotator(annotation: Row) -> str | None:
    person = annotation.get("annotator") or annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("username") or person.get("email") or person.get("id")
    name = cell_text(person)
    return f"annotator {name}" if name.isdecimal() else name or None


def _value(result: Row, key: str) -> list[str]:
    value = expect(result.get("value") or {}, dict, "value")
    return [cell_text(name) for name in expect(value.get(key) or [], list, key)]


def _choices_made(task: Row) -> Iterator[tuple[str, str]]:
    for _, result in _results(task):
        yield from ((cell_text(result.get("from_name")), c) for c in _value(result, "choices"))


def _answers(
    result: Row, classes: dict[str, set[str]], annotator: str | None
) -> list[AnswerRecord]:
    question, chosen = cell_text(result.get("from_name")), _value(result, "choices")
    if chosen and all(choice.lower() in ANSWER_WORDS for choice in classes[question]):
        return [AnswerRecord(target_name(question), ANSWER_WORDS[chosen[0].lower()], annotator)]
    return class_answers(chosen, classes[question], annotator)


def _spans(result: Row, annotator: str | None) -> list[SpanRecord]:
    if result.get("type") != "labels" or not (labels := _value(result, "labels")):
        return []
    value = result["value"]
    start, end = offset(value.get("start")), offset(value.get("end"))
    covered = cell_text(value.get("text")) or None
    return [SpanRecord(start, end, span_label(label), annotator, covered) for label in labels]
