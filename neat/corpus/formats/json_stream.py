"""JSON, one record at a time: the lines of JSON Lines, or the items of a top-level array."""

import json
import re
from collections.abc import Generator, Iterator
from typing import IO, Any

from neat.corpus.fields.column_names import keys_of, name_key
from neat.corpus.files import InputFile
from neat.corpus.formats.delimited import BoundedLines
from neat.corpus.limits import MAX_JSON_CHARACTERS
from neat.corpus.log import ReadLog
from neat.errors import NeatError

REPLY_KEYS = {"comments", "replies", "children", "posts", "messages", "answers", "responses"}
WRAPPER_KEYS = {"data", "items", "results", "records", "rows", "threads", "topics", "submissions"}
LIST_KEYS = REPLY_KEYS | WRAPPER_KEYS

_CHUNK_CHARACTERS = 2**20
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)  # people leave tabs and line breaks inside strings


def looks_like_json(head: str) -> bool:
    """Also under a comment or a code fence, so that the message can point at that line."""
    return bool(re.match(r'(?:(?:```|//).*\n)?\s*(?:\{\s*["}]|\[\s*[\[{\]])', head))


def json_records(
    file: InputFile, log: ReadLog, *, by_key: bool = False
) -> Generator[tuple[int, dict[str, Any]], None, None]:
    """Each record, with the number of the line that it starts on.

    An object that is too long to be one record gives the items of its lists of posts instead or,
    with `by_key`, a record for each of its keys.
    """
    by_line = _is_json_lines(file.head_text())
    with file.open_text() as text:
        values = (
            _lines(file.name, text, log) if by_line else _Stream(file.name, text).values(by_key)
        )
        for number, value in values:
            if isinstance(value, dict):
                yield number, value
            else:
                log.problem(f"{file.name}, line {number}", "a record must be an object: {...}")


def _is_json_lines(head: str) -> bool:
    """Whether several lines each start a record, so that a broken one can be stepped over."""
    return head.lstrip().startswith("{") and bool(re.match(r"\s*\{.*[^\s,\[{]\s*[\r\n]\{", head))


def _lines(name: str, text: IO[str], log: ReadLog) -> Iterator[tuple[int, Any]]:
    lines = BoundedLines(name, text, MAX_JSON_CHARACTERS)
    for number, line in enumerate(lines, 1):
        lines.end_row()
        if record := line.strip().lstrip("\ufeff"):
            try:
                yield number, _DECODER.decode(record)
            except (ValueError, RecursionError) as error:
                log.problem(f"{name}, line {number}", _cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the record is nested too deeply"
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
    return f"this is not valid JSON ({detail})"


class _TooLongError(NeatError):
    pass


class _Stream:
    """Decodes value after value from a window onto the text."""

    def __init__(self, name: str, text: IO[str]) -> None:
        self._name = name
        self._text = text
        self._window = ""
        self._position = 0
        self._line = 1

    def values(self, by_key: bool) -> Iterator[tuple[int, Any]]:
        while start := self._peek():
            if start == "[":
                yield from self._items()
                continue
            try:
                yield self._line, self._decode()
            except _TooLongError as too_long:
                if start != "{":
                    raise
                yield from self._members(by_key, too_long)

    def _members(self, by_key: bool, too_long: NeatError) -> Iterator[tuple[int, Any]]:
        self._advance(self._position + 1)
        while self._peek() != "}":
            key = self._decode()
            if not isinstance(key, str) or self._peek() != ":":
                raise self._error(self._line, "a name in quotes and a colon are missing")
            self._advance(self._position + 1)
            if self._peek() == "[" and name_key(key) in LIST_KEYS:
                yield from self._items()
            elif by_key:
                yield self._line, {key: self._decode()}
            elif self._decode() and name_key(key) in keys_of("text"):
                raise too_long  # it is a post or a thread, and no mere wrapper
            self._pass_comma("}")
        self._advance(self._position + 1)

    def _pass_comma(self, closing: str) -> None:
        if self._peek() == ",":
            self._advance(self._position + 1)
        elif self._peek() != closing:
            raise self._error(self._line, "a comma or a closing bracket is missing")

    def _items(self) -> Iterator[tuple[int, Any]]:
        self._advance(self._position + 1)
        while self._peek() != "]":
            yield self._line, self._decode()
            self._pass_comma("]")
        self._advance(self._position + 1)

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            space = _SPACE.match(self._window, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._window) or not self._widen():
                return self._window[self._position : self._position + 1]

    def _decode(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._position)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._window) - 16
                if not (cut_off and self._widen()):
                    line = self._line + self._window.count("\n", self._position, error.pos)
                    raise self._error(line, _cause(error)) from None
            except (ValueError, RecursionError) as error:
                raise self._error(self._line, _cause(error)) from None
            else:
                self._advance(end)
                return value

    def _widen(self) -> bool:
        held = len(self._window) - self._position
        if held > MAX_JSON_CHARACTERS:
            raise _TooLongError(
                f"{self._name}, line {self._line}: one JSON record is longer than "
                f"{MAX_JSON_CHARACTERS:,} characters. Save the posts as JSON Lines or one array."
            )
        more = self._text.read(min(max(_CHUNK_CHARACTERS, held), MAX_JSON_CHARACTERS + 1 - held))
        if more:
            self._window, self._position = self._window[self._position :] + more, 0
        return bool(more)

    def _advance(self, position: int) -> None:
        self._line += self._window.count("\n", self._position, position)
        self._position = position

    def _error(self, line: int, cause: str) -> NeatError:
        return NeatError(f"{self._name}, line {line}: {cause}. Correct it, or export it again.")
