"""A table's blocks to post records. It works a column at a time, which keeps imports quick."""

import re
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import TypeVar

from neat.corpus.fields.annotation_table import label_answers, optional_column
from neat.corpus.fields.cells import is_missing, read_author, read_count, read_drugs, read_rating
from neat.corpus.fields.column_names import is_from_reddit
from neat.corpus.fields.columns import Layout
from neat.corpus.fields.dates import DateColumn
from neat.corpus.fields.post_ids import IdColumns, Ids
from neat.corpus.fields.post_texts import TextColumn, titled
from neat.corpus.fields.row_checks import RowChecks
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.marks import settled_span
from neat.corpus.options import ReadOptions
from neat.corpus.records import LinkRecord, PostRecord
from neat.corpus.tables import Block, InputTable, RowMarks

T = TypeVar("T")

_OWN_COLUMNS = {"source", "thread_id", "post_id", "author", "created_at", "thanks", "text"}
_NO_DRUGS: tuple[str, ...] = ()
_PLACEHOLDERS = {"NA", "N/A", "<NA>", "nan", "NaN", "None", "null", "NULL", "\\N", "-"}
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")


def is_own_export(block: Block) -> bool:
    return _OWN_COLUMNS.issubset(block.names)


class PostTable:
    def __init__(
        self, table: InputTable, layout: Layout, first: Block, options: ReadOptions, log: ReadLog
    ) -> None:
        self._table = table
        self._layout = layout
        self._labels = options.labels
        self._log = log
        self._own = is_own_export(first)
        self._ids = IdColumns(table, layout, first, log, exact=self._own)
        html = table.markup == "html" or options.html
        verbatim = self._own or table.markup == "plain"
        self._texts = TextColumn(table.name, html, verbatim, log)
        self._dates = DateColumn(table.name, options.date_order, self._all_dates)
        # PRAW's author is None for a deleted account, and scripts save that as "None".
        self._from_reddit = is_from_reddit(first.names) and not self._own

    def posts(self, block: Block) -> list[PostRecord]:
        checks = RowChecks(self._table, block)
        dates = self._read(block, checks, "created_at", self._dates.read, None)
        ids = self._ids.read(block, dates)
        self._check_ids(ids, checks)
        self._note_placeholders(block)
        texts, title_lengths = self._read_texts(block, checks, ids)
        posts = list(
            map(
                PostRecord,
                ids.posts,
                ids.threads,
                texts,
                title_lengths,
                [parent or None for parent in ids.parents],
                self._read(block, checks, "author", self._author, None),
                dates,
                self._read(block, checks, "thanks", read_count, None),
                self._read(block, checks, "board", _stripped, None),
                self._read(block, checks, "url", _stripped, None),
                self._read(block, checks, "drugs", read_drugs, _NO_DRUGS),
                label_answers(block, checks, self._labels),
            )
        )
        if "condition" in self._layout.columns or "rating" in self._layout.columns:
            conditions = self._read(block, checks, "condition", _condition, None)
            ratings = self._read(block, checks, "rating", read_rating, None)
            for post, condition, rating in zip(posts, conditions, ratings, strict=False):
                post.condition, post.rating = condition, rating
        if not self._own and (titles := self._layout.cells(block, "title")):
            subjects = checks.convert_repeating(
                self._name("title"), titles, self._texts.subject, ""
            )
            for post, subject in zip(posts, subjects, strict=True):
                post.subject = subject if subject and not post.title_length else None
        if block.marks:
            cells = self._layout.cells(block, "text") or texts
            checks.convert("", list(zip(posts, cells, block.marks, strict=True)), _mark, None)
        if self._own or (self._table.fixed and "source" in block.names):
            for post, source in zip(posts, optional_column(block, "source"), strict=True):
                post.source, post.pseudonymous = source, True
        return checks.passing(posts, self._log)

    def _name(self, field: str) -> str:
        return " or ".join(self._layout.columns.get(field, [field]))

    def _read(
        self, block: Block, checks: RowChecks, field: str, read: Callable[[str], T], blank: T
    ) -> list[T] | Iterator[T]:
        cells = self._layout.cells(block, field)
        if cells is None:
            return repeat(blank)
        if not self._table.fixed:
            checks.advise(self._name(field), f"do without this column with --map {field}=")
        checks.check_length(self._name(field), cells)
        return checks.convert_repeating(self._name(field), cells, read, blank)

    def _check_ids(self, ids: Ids, checks: RowChecks) -> None:
        for field, cells in zip(("post_id", "thread_id", "parent_id"), ids, strict=True):
            checks.check_length(self._name(field), cells)
            if "E+" in "".join(cells) and not self._own:
                checks.convert(self._name(field), cells, _unrounded, None)

    def _note_placeholders(self, block: Block) -> None:
        """R writes NA for a missing value, but a member may be called that too."""
        for field, kind in (("author", "member"), ("thread_id", "thread")):
            cells = self._layout.cells(block, field) or []
            for cell in sorted(_PLACEHOLDERS.intersection(cells)):
                if cells.count(cell) > 1 and (field != "author" or self._author(cell)):
                    self._log.note(
                        f"{self._table.name}: all rows with {shown(cell)} in the column "
                        f"{shown(self._name(field))} count as one {kind}. If it stands for a "
                        "missing value, leave those cells blank."
                    )

    def _read_texts(self, block: Block, checks: RowChecks, ids: Ids) -> tuple[list[str], list[int]]:
        cells = self._layout.cells(block, "text") or [""] * len(block.numbers)
        titles = self._layout.cells(block, "title")
        names = self._layout.columns.get("text", [])
        self._texts.judge(names, cells, from_reddit=self._from_reddit)
        texts = checks.convert(self._name("text"), cells, self._texts.clean, "")
        if self._own and "title_length" in block.names:
            stated = checks.convert("title_length", block.column("title_length"), read_count, None)
            return texts, [max(0, min(n or 0, len(t))) for n, t in zip(stated, texts, strict=True)]
        if titles is None:
            return texts, [0] * len(texts)
        pairs = list(zip(titles, ids.threads, strict=True))
        titles = checks.convert(self._name("title"), pairs, lambda p: self._texts.own_title(*p), "")
        texts = [titled(t, body) if t else body for t, body in zip(titles, texts, strict=True)]
        return texts, list(map(len, titles))

    def _author(self, cell: str) -> str | None:
        return None if self._from_reddit and cell == "None" else read_author(cell)

    def _all_dates(self) -> Iterator[str]:
        for block in self._table.look_ahead():
            yield from self._layout.cells(block, "created_at") or ()


def _stripped(cell: str) -> str | None:
    return cell.strip() or None


def _condition(cell: str) -> str | None:
    """A well-known scrape of Drugs.com has a piece of the page there, where none was given."""
    return None if "</" in cell or is_missing(cell) else cell.strip()


def _unrounded(cell: str) -> None:
    if _ROUNDED_ID.fullmatch(cell):
        raise CellError(f"a spreadsheet has rounded the id {shown(cell)}; use the original export")


def _mark(row: tuple[PostRecord, str, RowMarks | None]) -> None:
    post, cell, marks = row
    if marks:
        title = len(post.text) - (len(cell) - cell.count("\r\n"))
        post.answers = [*post.answers, *marks.answers]
        post.spans = [settled_span(cell, span, title) for span in marks.spans]
        settled = dict(zip(marks.spans, post.spans, strict=True))
        post.links = [LinkRecord(settled[link.origin], settled[link.goal]) for link in marks.links]
        post.decisions = marks.decisions
