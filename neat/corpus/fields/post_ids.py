"""Each row's post, thread and parent id: cleaned, linked, and made up where the file has none."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from neat.corpus.fields.cells import is_missing
from neat.corpus.fields.column_names import is_from_reddit
from neat.corpus.fields.columns import Layout
from neat.corpus.log import ColumnQuestionError, ReadLog, shown
from neat.corpus.tables import Block, Table

_REDDIT_NAME = re.compile(r"t[13]_[a-z0-9]+")
_FLOAT_ID = re.compile(r"\d+\.0")
_IDENTIFYING = ("thread_id", "parent_id", "author", "board", "url", "title", "text")
_ID_FIELDS = ("post_id", "thread_id", "parent_id")


class Ids(NamedTuple):
    posts: list[str]
    threads: list[str]
    parents: list[str]


class IdColumns:
    """One table's ids. How to read them is settled on its first block."""

    def __init__(
        self, table: Table, layout: Layout, first: Block, log: ReadLog, *, exact: bool
    ) -> None:
        self._table = table
        self._layout = layout
        self._exact = exact
        self._made_up: set[int] = set()
        self._repeats: Counter[int] = Counter()
        self._upwards: dict[str, str] | None = None
        self._roots: dict[str, str] = {}
        self._reddit_names = self._numbered_by_thread = False
        if not exact:
            self._settle(first, log)

    def read(self, block: Block, dates: Iterable[int | None]) -> Ids:
        posts, threads, parents = self._typed(block)
        if not all(posts):
            posts = self._with_made_up_ids(block, posts, dates)
        if not all(threads):
            threads = [
                thread or (self._root(parent) if parent else post)
                for post, thread, parent in zip(posts, threads, parents, strict=True)
            ]
        return Ids(posts, threads, parents)

    def _settle(self, block: Block, log: ReadLog) -> None:
        posts, threads, _ = self._typed(block)
        # Reddit writes "t3_abc" where it refers to the post whose own id is "abc".
        self._reddit_names = is_from_reddit(block.names) or not any(
            map(_REDDIT_NAME.fullmatch, posts)
        )
        if _restart_in_each_thread(posts, threads) or (
            self._layout.replies_only and all(threads) and "".join(posts).isdigit()
        ):
            self._numbered_by_thread = True
            log.note(
                f"{self._table.name}: its posts are numbered apart from the other posts, so each "
                "id is the thread's id, a hyphen and the number."
            )
        elif not self._table.fixed:
            self._check_distinct(posts, self._layout.cells(block, "text") or posts)

    def _check_distinct(self, posts: list[str], texts: list[str]) -> None:
        distinct = {(post, text) for post, text in zip(posts, texts, strict=True) if post}
        uses = Counter(post for post, _ in distinct)
        if len(distinct) - len(uses) > max(1, len(distinct) // 5):
            column = self._layout.columns["post_id"][0]
            raise ColumnQuestionError(
                f"{self._table.name}: many different posts share an id in {shown(column)}, such as "
                f"{shown(uses.most_common(1)[0][0])}. If it names the thread, say --map "
                f"thread_id={column}; to do without it, say --map post_id=."
            )

    def _typed(self, block: Block) -> Ids:
        posts, threads, parents = (self._column(block, name) for name in _ID_FIELDS)
        if self._exact:
            return Ids(posts, threads, parents)
        if any(parents):
            parents = _real_parents(parents, posts)
        if self._reddit_names:
            posts, threads, parents = map(_without_kinds, (posts, threads, parents))
        if self._numbered_by_thread:
            posts = [post and f"{t}-{post}" for post, t in zip(posts, threads, strict=True)]
            parents = [
                parent if parent in ("", thread) else f"{thread}-{parent}"
                for parent, thread in zip(parents, threads, strict=True)
            ]
        return Ids(posts, threads, parents)

    def _column(self, block: Block, name: str) -> list[str]:
        cells = self._layout.cells(block, name)
        if cells is None:
            return [""] * len(block.numbers)
        if self._exact:
            return cells
        cells = list(map(str.strip, cells))
        # pandas writes 12 as 12.0 in a column that has blanks.
        if all(map(_FLOAT_ID.fullmatch, filter(None, cells))):
            return [cell[:-2] for cell in cells]
        return cells

    def _with_made_up_ids(
        self, block: Block, posts: list[str], dates: Iterable[int | None]
    ) -> list[str]:
        # Where a format's drug tags come from another file, that file may be given later.
        names = _IDENTIFYING if self._table.fixed else (*_IDENTIFYING, "drugs")
        columns = [self._layout.cells(block, name) or repeat("") for name in names]
        rows = zip(posts, map(str, dates), *columns, strict=False)
        return [post or self._make_up(cells) for post, *cells in rows]

    def _make_up(self, cells: Iterable[str]) -> str:
        """From the row's content, so that the same row has the same id in every export."""
        content = "\x1f".join(map(str.strip, cells)).replace("\r\n", "\n")
        digest = hashlib.blake2b(content.encode(), digest_size=8).hexdigest()
        number = int(digest, 16)
        if number not in self._made_up:
            self._made_up.add(number)
            return digest
        self._repeats[number] += 1
        return f"{digest}-{self._repeats[number] + 1}"

    def _root(self, post: str) -> str:
        """The thread of a row that only names its parent, which may come later in the file."""
        if self._upwards is None:
            self._upwards = {}
            for block in self._table.look_ahead():
                for own, thread, parent in zip(*self._typed(block), strict=True):
                    if thread:
                        self._roots[own] = thread
                    elif parent:
                        self._upwards[own] = parent
        path: dict[str, None] = {}
        while post in self._upwards and post not in path:
            path[post] = None
            post = self._upwards.pop(post)
        root = self._roots.get(post, post)
        self._roots.update(dict.fromkeys(path, root))
        return root


def _real_parents(parents: list[str], posts: list[str]) -> list[str]:
    """Exports write 0, "null" or the post's own id for "no parent"."""
    nobody = {p for p in set(parents).difference(posts) if p in ("0", "-1") or is_missing(p)}
    return ["" if p in nobody or p == post else p for p, post in zip(parents, posts, strict=True)]


def _without_kinds(ids: list[str]) -> list[str]:
    if not any(name[2:3] == "_" for name in ids):
        return ids
    return [name[3:] if _REDDIT_NAME.fullmatch(name) else name for name in ids]


def _restart_in_each_thread(posts: list[str], threads: list[str]) -> bool:
    if not all(threads) or not "".join(posts).isdigit():
        return False
    firsts = dict(zip(reversed(threads), reversed(posts), strict=True))
    return len(firsts) > 1 and set(firsts.values()) in ({"0"}, {"1"})
