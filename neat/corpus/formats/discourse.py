"""Discourse topics and post lists, as its JSON API gives them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from neat.corpus.files import InputFile
from neat.corpus.formats.json_records import Row, expect, gathered, objects, record_blocks
from neat.corpus.log import ReadLog
from neat.corpus.tables import Block, InputTable, cell_text

_LIKE = "2"  # in actions_summary
_NOT_PUBLIC = ("3", "4")  # of post_type: notices such as "closed the topic", and staff whispers


def is_discourse(record: Row) -> bool:
    return "post_stream" in record or "latest_posts" in record or _is_post(record)


def _is_post(record: Row) -> bool:
    return {"cooked", "topic_id", "post_number"}.issubset(record)


class Pages:
    """All Discourse files of an import. A reply names its parent by its number in the topic."""

    def __init__(self) -> None:
        self.files: list[InputFile] = []

    @cached_property
    def sizes(self) -> Counter[str]:
        return Counter(thread for thread, _ in self.ids)

    @cached_property
    def ids(self) -> dict[tuple[str, str], str]:
        return {key: id_ for file in self.files for key, id_ in gathered(file, _numbered)}


def discourse_table(file: InputFile, pages: Pages) -> InputTable:
    pages.files.append(file)
    blocks = partial(_blocks, file, pages)
    return InputTable(file, "Discourse", blocks, unit="record", markup="html", fixed=True)


def _parts(record: Row) -> tuple[Row, list[Row], list[Any]]:
    """The topic, the posts at hand, and the ids of all the topic's posts in order."""
    stream = expect(record.get("post_stream", {}), dict, "post_stream")
    listed = stream.get("posts") or record.get("latest_posts")
    posts = [record] if _is_post(record) else objects(listed, "posts")
    return record if stream else {}, posts, expect(stream.get("stream") or [], list, "stream")


def _numbered(record: Row) -> Iterator[tuple[tuple[str, str], str]]:
    topic, posts, stream = _parts(record)
    places = {cell_text(id_): str(number) for number, id_ in enumerate(stream, 1)}
    for post in posts:
        id_, number = cell_text(post.get("id")), cell_text(post.get("post_number"))
        yield (_thread(post, topic), number), id_
        # Where no earlier post was deleted, the list of ids also names those on other pages.
        parent = cell_text(post.get("reply_to_post_number"))
        if places.get(id_) == number and parent.isdecimal() and 0 < int(parent) < int(number):
            yield (_thread(post, topic), parent), cell_text(stream[int(parent) - 1])


def _blocks(file: InputFile, pages: Pages, log: ReadLog) -> Iterator[Block]:
    def rows(record: Row) -> Iterator[Row]:
        topic, posts, stream = _parts(record)
        if posts and len(stream) > pages.sizes[_thread(posts[0], topic)]:
            log.note(
                f"{file.name} holds {len(posts)} of its topic's {len(stream)} posts. "
                "Discourse gives the others on further pages, which can be imported as well."
            )
        public = (post for post in posts if cell_text(post.get("post_type")) not in _NOT_PUBLIC)
        return (_row(post, topic, pages.ids) for post in public)

    return record_blocks(file, rows, log)


def _thread(post: Row, topic: Row) -> str:
    return cell_text(post.get("topic_id") or topic.get("id"))


def _row(post: Row, topic: Row, ids: dict[tuple[str, str], str]) -> Row:
    thread = _thread(post, topic)
    actions = objects(post.get("actions_summary"), "actions_summary")
    likes = next(
        (action.get("count") for action in actions if cell_text(action.get("id")) == _LIKE), None
    )
    is_nobody = cell_text(post.get("user_id")).startswith("-")  # the system user and bots
    title = topic.get("title") or post.get("topic_title")
    return {
        "post_id": post.get("id"),
        "thread_id": thread,
        "parent_id": ids.get((thread, cell_text(post.get("reply_to_post_number")))),
        "author": None if is_nobody else post.get("username"),
        "created_at": post.get("created_at"),
        "thanks": likes or post.get("like_count") or 0,
        "board": topic.get("category_id") or post.get("category_id"),
        "title": title if cell_text(post.get("post_number")) == "1" else None,
        "text": post.get("cooked"),
    }
