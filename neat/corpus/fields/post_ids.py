"""Each row's post, thread and parent id: cleaned, linked, and made up where the file has none."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from neat.corpus.fields.cells import is_missing
from neat.corpus.fields.column_names import NUMBER_IN_THREAD, is_from_reddit
from neat.corpus.fields.columns import Layout
from neat.corpus.log import ReadLog
from neat.corpus.tables import Block, InputTable

_REDDIT_NAME = re.compile(r"t[13]_[a-z0-9]+")
_REDDIT_ADDRESS = re.compile(
    r"(?:https?://[\w.]*reddit\.com)?(?:/(?:r|u|user)/[^/]+)?/comments/(\w+)"
)
_PAGE = re.compile(r"/?(?:[/?&]page[-=/]?\d+/?)?(?:#.*)?$")
_BASE_10 = re.compile(r"[0-9]{9,14}")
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
        self, table: InputTable, layout: Layout, first: Block, log: ReadLog, *, exact: bool
    ) -> None:
        self._table = table
        self._layout = layout
        self._exact = exact
        self._made_up: set[int] = set()
        self._repeats: Counter[int] = Counter()
        self._upwards: dict[str, str] | None = None
        self._roots: dict[str, str] = {}
        self._reddit_names = self._numbered_by_thread = self._by_address = False
        self._from_reddit = is_from_reddit(first.names)
        self._by_page = log.threads_by_address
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
        if self._by_page is not None and "title" in self._layout.columns:
            pages = map(_page, self._layout.cells(block, "url") or ())
            self._by_page.update(zip(pages, threads, strict=False))
        return Ids(posts, threads, parents)

    def _settle(self, block: Block, log: ReadLog) -> None:
        self._by_address = self._addresses_name_threads(block)
        posts, threads, _ = self._typed(block)
        # Reddit writes "t3_abc" where it refers to the post whose own id is "abc".
        self._reddit_names = self._from_reddit or not any(map(_REDDIT_NAME.fullmatch, posts))
        # RedditExtractoR's numbers start again in each thread, even if the file has only one.
        is_path = self._by_address and ("_" in "".join(posts) or "/" not in "".join(threads))
        are_replies = self._layout.replies_only or (is_path and posts[0] == "1")
        if _restart_in_each_thread(posts, threads) or (
            are_replies and all(threads) and _are_numbers(posts)
        ):
            self._numbered_by_thread = True
            log.note(
                f"{self._table.name}: its posts are numbered apart from the other posts, so each "
                "id is the thread's id, a hyphen and the number."
            )

    def _addresses_name_threads(self, block: Block) -> bool:
        """Comments share a page with their post. Reviews share one too, but do not talk."""
        columns = self._layout.columns
        addresses = self._layout.cells(block, "url")
        if not addresses or "thread_id" in columns or columns.keys() & {"rating", "condition"}:
            return False
        pages = list(map(_page, addresses))
        if pages.count("") > len(pages) // 10:
            return False  # these are links in the posts
        titles = self._layout.cells(block, "title") or [""] * len(pages)
        titled = {(p, t.removeprefix("Re: ")) for p, t in zip(pages, titles, strict=True) if t}
        if len(titled) > len(dict(titled)) * 1.2:
            return False  # different posts link to one page
        if "post_id" not in columns:
            return True
        if len(titled) == len(pages):
            return False  # each row opens a thread, which goes by its id
        shared = len(set(filter(None, pages))) < sum(map(bool, pages))
        is_known = pages[0] in (self._by_page or ()) or _REDDIT_ADDRESS.match(addresses[0])
        return shared or bool(is_known)

    def _typed(self, block: Block) -> Ids:
        posts, threads, parents = (self._column(block, name) for name in _ID_FIELDS)
        if self._exact:
            return Ids(posts, threads, parents)
        if "/comments/" in "".join(posts[:1]) and not any(threads) and not self._by_address:
            posts = list(map(_page, posts))
        if self._by_address or "/" in "".join(threads[:20]):
            posts, threads = self._from_addresses(block, posts, threads)
        if any(parents):
            parents = _real_parents(parents, posts)
        if self._from_reddit and not _are_numbers(posts):
            # Some dumps hold a parent's id as a number, where all other ids are in base 36.
            parents = [_base_36(p) if _BASE_10.fullmatch(p) else p for p in parents]
        if self._reddit_names:
            posts, threads, parents = map(_without_kinds, (posts, threads, parents))
        if self._numbered_by_thread:
            parents = [
                parent or post.rpartition("_")[0]
                for parent, post in zip(parents, posts, strict=True)
            ]
            posts = [post and f"{t}-{post}" for post, t in zip(posts, threads, strict=True)]
            parents = [
                parent if parent in ("", thread) else f"{thread}-{parent}"
                for parent, thread in zip(parents, threads, strict=True)
            ]
        return Ids(posts, threads, parents)

    def _from_addresses(
        self, block: Block, posts: list[str], threads: list[str]
    ) -> tuple[list[str], list[str]]:
        addresses = self._column(block, "url") if self._by_address else threads
        known = self._by_page or {}
        pages = (_page(a) if a.startswith(("http", "www.", "/")) else a for a in addresses)
        threads = [known.get(page, page) for page in pages]
        if not any(posts):
            # Reddit's comments name their post by the id in its address.
            titles = self._layout.cells(block, "title") or posts
            opening = {t for t, uses in Counter(threads).items() if uses == 1 and "/" not in t}
            is_posts = self._by_address and all(titles) and len(opening) == len(threads)
            posts = threads if is_posts else posts
        return posts, threads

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


def _page(address: str) -> str:
    """What the addresses of one thread have in common."""
    reddit = _REDDIT_ADDRESS.match(address.strip())
    return reddit[1] if reddit else _PAGE.sub("", address.strip(), count=1)


def _base_36(number: str) -> str:
    return np.base_repr(int(number), 36).lower()


def _are_numbers(ids: list[str]) -> bool:
    return "".join(ids).isdigit() or (any(ids) and all(map(NUMBER_IN_THREAD.fullmatch, ids)))


def _real_parents(parents: list[str], posts: list[str]) -> list[str]:
    """Exports write 0, "null" or the post's own id for "no parent"."""
    nobody = {p for p in set(parents).difference(posts) if p in ("0", "-1") or is_missing(p)}
    return ["" if p in nobody or p == post else p for p, post in zip(parents, posts, strict=True)]


def _without_kinds(ids: list[str]) -> list[str]:
    if "_" not in "".join(ids):
        return ids
    return [name[3:] if _REDDIT_NAME.fullmatch(name) else name for name in ids]


def _restart_in_each_thread(posts: list[str], threads: list[str]) -> bool:
    if not all(threads) or not _are_numbers(posts):
        return False
    firsts = dict(zip(reversed(threads), reversed(posts), strict=True))
    return len(firsts) > 1 and set(firsts.values()) in ({"0"}, {"1"})
