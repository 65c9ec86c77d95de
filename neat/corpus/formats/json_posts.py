"""JSON posts as rows: flat records, threads with nested comments, and Reddit's API listings."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from neat.corpus.fields.column_names import FIELDS, RANKS, hints_at, keys_of, name_key, name_words
from neat.corpus.files import InputFile
from neat.corpus.formats.json_records import Row, record_blocks
from neat.corpus.limits import MAX_REPLY_DEPTH
from neat.corpus.log import CellError
from neat.corpus.tables import InputTable, cell_text

_REPLY_WORDS = {"comment", "reply", "children", "post", "message", "answer", "response"}
_WRAPPER_WORDS = {"data", "item", "result", "record", "row", "thread", "topic", "submission"}
_WRAPPER_WORDS |= {"review", "tweet", "question", "discussion", "entry"}
_INHERITED = ("board", "drugs", "condition")
_OPENING_KEYS = ("post", "submission", "thread", "topic", "question")
_NAME_KEYS = ("username", "name", "display_name", "screen_name", "id", "user_id")
_FIELD_OF_KEY = {key: field for field in reversed(FIELDS) for key in keys_of(field)}
_TEXT_KEYS = keys_of("text") | keys_of("title")


class _Context(NamedTuple):
    """What a nested post takes from the records around it."""

    thread_id: str
    parent_id: str | None
    inherited: Row  # board, drugs and condition
    numbered_apart: bool  # the thread is a post, and comments may count from 1 again


def json_table(file: InputFile, text_column: str | None) -> InputTable:
    return InputTable(
        file, "JSON", partial(record_blocks, file, Flattener(text_column).rows), "record"
    )


def flat_row(record: Row) -> Row:
    """Objects inside a post become columns: {"user": {"name": ...}} is the column `user`."""
    if dict not in map(type, record.values()):
        return record
    row = {key: value for key, value in record.items() if not isinstance(value, dict)}
    for key, inner in record.items():
        if not isinstance(inner, dict):
            continue
        if name_key(key) in ("meta", "metadata"):
            row = inner | row
        elif _FIELD_OF_KEY.get(name_key(key)) in ("author", "board"):
            row[key] = next((inner[name] for name in _NAME_KEYS if inner.get(name)), None)
        else:
            row |= {f"{key}.{name}": value for name, value in inner.items()}
    return row


class Flattener:
    """Gives a row for each record, and for each comment nested in it."""

    def __init__(self, text_column: str | None) -> None:
        self._text_keys = _TEXT_KEYS | {name_key(text_column or "text")}

    def rows(self, record: Row, context: _Context | None = None, depth: int = 0) -> Iterator[Row]:
        if context is None and not {list, dict}.intersection(map(type, record.values())):
            yield record
            return
        if depth > MAX_REPLY_DEPTH:
            raise CellError(f"comments are nested more than {MAX_REPLY_DEPTH} deep")
        if "kind" in record and isinstance(record.get("data"), dict):
            if record["kind"] == "more":  # Reddit's "load more comments" link
                return
            record = record["data"]
        if context is None and self._is_index(record):
            for key, value in record.items():
                shared = {"board": key} if isinstance(value, list) else {"id": key}
                for child in value if isinstance(value, list) else [value]:
                    yield from self.rows(shared | child, None, depth + 1)
            return
        nests = {key: _nested(key, value) for key, value in record.items() if _nests(key, value)}
        row = flat_row(_own_fields(record, nests))
        children = [child for nest in nests.values() for child in nest]
        if context or (nests and self._names_a_thread(row, nests)):
            yield from self._thread_rows(row, children, context, depth)
        elif children:
            for child in children:
                yield from self.rows(_inherited(row) | child, None, depth + 1)
        elif not nests or self._has_body(row):
            yield row

    def _is_index(self, record: Row) -> bool:
        """Whether the keys are no fields, but boards with their threads or ids with their posts."""
        if any(_lists_posts(key) and key.isalpha() for key in record):
            return False
        values = record.values()
        if all(isinstance(value, list) for value in values):
            return all(isinstance(item, dict) for value in values for item in value)
        return all(
            isinstance(value, dict) and (self._has_body(value) or any(map(_lists_posts, value)))
            for value in values
        ) and not any(key in _OPENING_KEYS for key in record)

    def _names_a_thread(self, row: Row, nests: Iterable[str]) -> bool:
        """Otherwise the record only wraps a list, as {"data": [...]} does."""
        if self._has_body(row):
            return True
        wraps = any(_is_named(key, _WRAPPER_WORDS) for key in nests)
        return not wraps and any(_value(row, field) for field in ("title", "thread_id", "post_id"))

    def _has_body(self, row: Row) -> bool:
        keys = self._text_keys - keys_of("title")
        return any(
            name_key(key) in keys or (isinstance(value, str) and _is_body(key))
            for key, value in row.items()
        )

    def _thread_rows(
        self, row: Row, children: list[Row], context: _Context | None, depth: int
    ) -> Iterator[Row]:
        if context:
            post_id = _reply_id(row, context, needed=bool(children))
            yield _placed(row, post_id, context)
            context = context._replace(parent_id=post_id)
        elif children and self._only_heads(row, children[0]):
            context = _thread_context(row, children)
            children = [_with_title(children[0], _value(row, "title")), *children[1:]]
        else:
            context = _thread_context(row, children)
            post_id = _value(row, "post_id") or context.thread_id
            yield _placed(row, post_id, context)
            # A flat list of posts may nest replies too, and then shares one series of ids.
            context = context._replace(
                parent_id=post_id, numbered_apart=post_id == context.thread_id
            )
        for child in children:
            yield from self.rows(child, context, depth + 1)

    def _only_heads(self, row: Row, first: Row) -> bool:
        """Whether the thread is no post itself, so that its title belongs to its first post."""
        author = _value(row, "author")
        return not self._has_body(row) and author in ("", _value(flat_row(first), "author"))


def _is_body(key: str) -> bool:
    """A wrapper often has a description of itself."""
    return hints_at("text", key) and name_key(key) != "description"


def _is_named(key: str, words: set[str]) -> bool:
    return not words.isdisjoint(name_words(key)[-1:])


def _lists_posts(key: str) -> bool:
    return _is_named(key, _REPLY_WORDS | _WRAPPER_WORDS)


def _inherited(row: Row) -> Row:
    return {k: v for k, v in row.items() if _FIELD_OF_KEY.get(name_key(k)) in _INHERITED}


def _nests(key: str, value: Any) -> bool:
    """Whether posts stand under this key. `"replies": 3` and a list of ids are only facts."""
    if not isinstance(value, list | dict) or not _lists_posts(key):
        return False
    return bool(_nested(key, value)) or (value == [] and _is_named(key, _REPLY_WORDS))


def _nested(key: str, value: list[Any] | Row) -> list[Row]:
    if isinstance(value, dict):
        inner = value["data"] if isinstance(value.get("data"), dict) else value
        lists = (v for k, v in inner.items() if _lists_posts(k) and isinstance(v, list))
        return [item for items in lists for item in items if isinstance(item, dict)]
    if _is_named(key, _REPLY_WORDS) and any(isinstance(v, str) and " " in v for v in value):
        value = [{"text": item} if isinstance(item, str) else item for item in value]
    return [item for item in value if isinstance(item, dict)]


def _own_fields(record: Row, nests: dict[str, list[Row]]) -> Row:
    """In {"post": {...}, "comments": [...]}, the fields of the thread are those of its post."""
    fields = {key: value for key, value in record.items() if key not in nests}
    for key in _OPENING_KEYS if nests else ():
        if isinstance(fields.get(key), dict):
            opening = fields.pop(key)
            return fields | opening
    return fields


def _values(row: Row, field: str) -> list[str]:
    """The row's values for a field, the best-named first."""
    keys = {name_key(key): key for key in row if _FIELD_OF_KEY.get(name_key(key)) == field}
    ranked = (keys[key] for rank in RANKS[field] for key in keys if key in rank)
    return [text for key in ranked if (text := cell_text(row[key]))]


def _value(row: Row, field: str) -> str:
    return next(iter(_values(row, field)), "")


def _thread_context(row: Row, children: list[Row]) -> _Context:
    thread_id = _value(row, "thread_id") or _value(row, "post_id")
    thread_id = thread_id or _fingerprint(row if row else children[0])
    return _Context(thread_id, None, _inherited(row), numbered_apart=False)


def _with_title(row: Row, title: str) -> Row:
    return row if not title or _value(row, "title") else row | {"title": title}


def _reply_id(row: Row, context: _Context, needed: bool) -> str:
    """Blank where the reply has no id and nothing refers to it: it then gets one from its text."""
    ids = _values(row, "post_id")
    own = next((id_ for id_ in ids if id_ != context.thread_id), None)
    if not own and not context.parent_id:  # the first post of a thread may share the thread's id
        own = next(iter(ids), "")
    own = own or cell_text(row.get("id") or row.get("comment_id"))
    if own.isdigit() and context.numbered_apart:
        return f"{context.thread_id}-{own}"
    return own or (_fingerprint({**row, "parent": context.parent_id}) if needed else "")


def _fingerprint(row: Row) -> str:
    """An id from what a newer export does not change."""
    stable = [
        _value(row, field) for field in ("title", "text", "author", "created_at", "parent_id")
    ]
    return hashlib.blake2b(json.dumps(stable).encode(), digest_size=8).hexdigest()


def _placed(row: Row, post_id: str, context: _Context) -> Row:
    """The row with its place in the thread under the standard names."""
    parent_id = _value(row, "parent_id")
    if parent_id.isdigit() and context.numbered_apart and parent_id != context.thread_id:
        parent_id = f"{context.thread_id}-{parent_id}"
    ids = ("post_id", "thread_id", "parent_id")
    rest = {key: v for key, v in row.items() if _FIELD_OF_KEY.get(name_key(key)) not in ids}
    place = (post_id, context.thread_id, parent_id or context.parent_id)
    return context.inherited | rest | dict(zip(ids, place, strict=True))
