"""Tables that repeat a post beside each of its comments, as many scraping scripts save them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from neat.corpus.fields.column_names import RANKS, keys_of, name_key
from neat.corpus.log import ReadLog
from neat.corpus.tables import Block, InputTable

_COMMENT_TEXT = {"comment", "commentbody", "commenttext", "commentcontent"}
_POST_TEXT = (RANKS["text"][0] | RANKS["text"][1]) - _COMMENT_TEXT
_POST_IDS = ("postid", "submissionid", "threadid", "id")
# RedditExtractoR before version 3, where `author` wrote the post and `user` the comment.
_EXTRACTOR = {
    **{name: name for name in ("title", "author", "subreddit", "comment")},
    "url": "post_id", "posttext": "selftext", "postdate": "date", "postscore": "score",
    "structure": "comment_id", "user": "comment_author", "commdate": "comment_date",
    "commentscore": "comment_score",
}  # fmt: skip
_POST_PREFIX = re.compile("^(post|submission)(?=.)")


def split_joined(table: InputTable, first: Block, *, after_posts: bool) -> list[InputTable] | None:
    """One table of the posts and one of the comments, or None if this is no such table."""
    names = {name_key(name): name for name in first.names}
    if {"structure", "commdate", "posttext"} <= names.keys():
        return split_joined(*_renamed(table, first, _EXTRACTOR), after_posts=False)
    post_id = next((names[key] for key in _POST_IDS if key in names), None)
    comment = next((names[key] for key in sorted(_COMMENT_TEXT) if key in names), None)
    beside = _POST_TEXT | (keys_of("title") if "commentid" in names and not after_posts else set())
    if not post_id or not comment or not _repeats_beside(first, post_id, comment, beside):
        return None
    of_posts, of_comments = _divide(names, post_id, comment)
    return [
        replace(table, sheet=sheet, blocks=partial(_part, table, columns, rows))
        for sheet, columns, rows in (
            ("posts", of_posts, partial(_first_rows, post_id)),
            ("comments", of_comments, partial(_filled_rows, comment)),
        )
    ]


def _renamed(table: InputTable, first: Block, names: dict[str, str]) -> tuple[InputTable, Block]:
    def rename(block: Block) -> Block:
        old = {names[name_key(name)]: name for name in block.names if name_key(name) in names}
        return block._replace(names=list(old), column=lambda name: block.column(old[name]))

    return replace(table, blocks=lambda log: map(rename, table.blocks(log))), rename(first)


def _repeats_beside(block: Block, post_id: str, comment: str, keys: frozenset[str]) -> bool:
    """Whether a post's text stands beside comments, and is the same wherever its id is."""
    ids, comments = block.column(post_id), block.column(comment)
    told_apart = len(set(ids)) < len(ids) or "commentid" in map(name_key, block.names)
    for name in (name for name in block.names if name_key(name) in keys):
        texts = block.column(name)
        together = any(map(all, zip(texts, comments, strict=True)))
        if together and len(set(zip(ids, texts, strict=True))) == len(set(ids)):
            return told_apart
    return False


def _divide(names: dict[str, str], post_id: str, comment: str) -> tuple[dict[str, str], ...]:
    """For the posts and for the comments: each new column's name and its name in the file."""
    of_posts, of_comments = {"post_id": post_id}, {"parent_post_id": post_id, "text": comment}
    for key, name in names.items():
        if name in (post_id, comment):
            continue
        if key.startswith("comment"):
            of_comments[key.removeprefix("comment") or key] = name
        elif key == "parentid" or f"post{key}" in names or f"submission{key}" in names:
            of_comments.setdefault(key, name)
        else:
            of_posts[_POST_PREFIX.sub("", key)] = name
            if key in keys_of("board"):
                of_comments[key] = name
    return of_posts, of_comments


def _first_rows(column: str, block: Block, seen: set[str]) -> list[bool]:
    firsts = []
    for post_id in block.column(column):
        firsts.append(post_id not in seen)
        seen.add(post_id)
    return firsts


def _filled_rows(column: str, block: Block, seen: set[str]) -> list[bool]:
    return list(map(bool, block.column(column)))


def _part(
    table: InputTable,
    columns: dict[str, str],
    rows: Callable[[Block, set[str]], list[bool]],
    log: ReadLog,
) -> Iterator[Block]:
    seen: set[str] = set()
    # The posts are read first, and that pass reports the rows that are broken.
    for block in table.blocks(log) if "post_id" in columns else table.look_ahead():
        kept = rows(block, seen)
        column = partial(_kept_cells, block, columns, kept)
        yield Block(list(columns), list(compress(block.numbers, kept)), column)


def _kept_cells(
    block: Block, columns: dict[str, str], kept: Sequence[bool], name: str
) -> list[str]:
    return list(compress(block.column(columns[name]), kept))
