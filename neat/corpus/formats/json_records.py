"""JSON files a record at a time, and what the readers of particular exports share."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, takewhile
from typing import IO, Any, TypeVar

import ijson

from neat.corpus.fields.cells import read_answer
from neat.corpus.files import BoundedLines, InputFile
from neat.corpus.limits import MAX_JSON_CHARACTERS, MAX_REPLY_DEPTH
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.marks import target_name
from neat.corpus.records import DecisionRecord
from neat.corpus.tables import Block, blocks_of_dicts, cell_text
from neat.errors import NeatError

Row = dict[str, Any]
Event = tuple[str, Any]
T = TypeVar("T")

_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)  # people leave tabs and line breaks inside strings
_SEVERAL_LINES = re.compile(r"\s*\{.*[^\s,\[{]\s*[\r\n]\{")
_MOST_FIELDS = 1_000


def looks_like_json(head: str) -> bool:
    """Also under a comment or a code fence, so that the message can point at that line."""
    return bool(re.match(r'(?:(?:```|//).*\n)?\s*(?:\{\s*["}]|\[\s*[\[{\]])', head))


def json_records(file: InputFile, log: ReadLog) -> Generator[tuple[int, Row], None, None]:
    """Each record with its number, which in JSON Lines is that of its line."""
    by_line = _SEVERAL_LINES.match(file.head_text())
    with file.open_text() as text:
        values = _lines(file.name, text, log) if by_line else enumerate(_items(file, text), 1)
        for number, value in values:
            if isinstance(value, dict):
                yield number, value
            else:
                log.problem(f"{file.name}, record {number}", "a record must be an object: {...}")


def _lines(name: str, text: IO[str], log: ReadLog) -> Iterator[tuple[int, Any]]:
    lines = BoundedLines(name, text, MAX_JSON_CHARACTERS)
    for number, line in enumerate(lines, 1):
        lines.end_row()
        if record := line.strip().lstrip("\ufeff"):
            try:
                yield number, _DECODER.decode(record)
            except (ValueError, RecursionError) as error:
                log.problem(f"{name}, line {number}", _cause(error))


def _items(file: InputFile, text: IO[str]) -> Iterator[Any]:
    """Only long files are streamed, since ijson refuses the NaN that pandas users' files hold."""
    content = text.read(MAX_JSON_CHARACTERS + 1)
    try:
        if len(content) > MAX_JSON_CHARACTERS:
            with file.open_text() as again:
                yield from _streamed(again)
            return
        end = 0
        while (space := _SPACE.match(content, end)) and space.end() < len(content):
            value, end = _DECODER.raw_decode(content, space.end())
            yield from value if isinstance(value, list) else [value]
    except (ValueError, RecursionError, ijson.JSONError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise NeatError(
            f"{file.name}{line}: {_cause(error)}. Correct it, or export it again."
        ) from None


def _streamed(text: IO[str]) -> Iterator[Any]:
    """The items of a list. Those of an object's lists each come inside a copy of that object."""
    chunks = (chunk.encode() for chunk in iter(lambda: text.read(2**16), ""))
    events = ijson.basic_parse(ijson.from_iter(chunks), multiple_values=True, use_float=True)
    for event, _ in events:
        if event == "start_array":
            yield from _list_items(events)
            continue
        fields: Row = {}
        had_items = False
        for _, key in takewhile(lambda found: found[0] != "end_map", events):
            if (first := next(events))[0] == "start_array":
                for item in (item for item in _list_items(events) if isinstance(item, dict)):
                    had_items = True
                    yield fields | {key: [item]}
            else:
                fields[key] = _built(first, events)
            if len(fields) > _MOST_FIELDS:  # these are records, keyed by their ids
                yield fields
                fields = {}
        if fields and not had_items:
            yield fields


def _list_items(events: Iterator[Event]) -> Iterator[Any]:
    return (_built(first, events) for first in takewhile(lambda e: e[0] != "end_array", events))


def _built(first: Event, events: Iterator[Event]) -> Any:
    """`ijson.items` has no limit on depth, and its memory grows with the square of that."""
    builder, depth = ijson.ObjectBuilder(), 0
    for event, value in chain([first], events):
        builder.event(event, value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > 5 * MAX_REPLY_DEPTH:
            raise RecursionError
        if not depth:
            break
    return builder.value


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the record is nested too deeply"
    detail = getattr(error, "msg", str(error)).removesuffix(" at").partition("\n")[0]
    return f"this is not valid JSON ({detail})"


def expect(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise CellError(f"{what} is {shown(value)}, which this format does not allow")
    return value


def offset(value: Any) -> int:
    digits = cell_text(value)
    if not digits.isdecimal() or len(digits) > 9:
        raise CellError(f"a span's offset is {shown(value)}, where a whole number belongs")
    return int(digits)


def objects(value: Any, what: str) -> list[Row]:
    return [expect(item, dict, f"an entry of {what}") for item in expect(value or [], list, what)]


def decisions_in(holder: Row) -> list[DecisionRecord]:
    """The review decisions that NEAT's export keeps in another tool's metadata."""
    reviews = objects(holder.get("reviews"), "reviews") if "decisions" in holder else []
    cells = ([cell_text(review.get(key)) for key in DecisionRecord._fields] for review in reviews)
    return [
        DecisionRecord(target_name(target), answer, reviewer or None, note)
        for target, given, reviewer, note in cells
        if (answer := read_answer(given))
    ]


def record_blocks(
    file: InputFile, rows_of: Callable[[Row], Iterable[Row]], log: ReadLog
) -> Iterator[Block]:
    """The rows that each of the file's records stands for."""
    return blocks_of_dicts(expanded(json_records(file, log), rows_of, f"{file.name}, record", log))


def expanded(
    records: Iterable[tuple[int, Row]],
    rows_of: Callable[[Row], Iterable[Row]],
    place: str,
    log: ReadLog,
) -> Iterator[tuple[int, Row]]:
    for number, record in records:
        try:
            yield from [(number, row) for row in rows_of(record)]
        except CellError as error:
            log.problem(f"{place} {number}", str(error))


def gathered(file: InputFile, found_in: Callable[[Row], Iterable[T]]) -> set[T]:
    """A first pass over the file. Broken records are left for the second to report."""
    found: set[T] = set()
    for _, record in json_records(file, ReadLog(skip_problems=True)):
        try:
            found.update(found_in(record))
        except CellError:
            continue
    return found
