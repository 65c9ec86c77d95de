"""Export files to batches of records: the one way into this package."""

import math
import shlex
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from pathlib import Path

from neat.corpus.fields import annotation_table
from neat.corpus.fields.column_names import FIELDS, name_key
from neat.corpus.fields.columns import (
    Choice,
    Layout,
    Question,
    Recognition,
    check_fields,
    find_column,
    find_columns,
)
from neat.corpus.fields.post_table import PostTable, is_own_export
from neat.corpus.files import open_inputs
from neat.corpus.formats.detection import find_tables, passing_over
from neat.corpus.formats.joined import split_joined
from neat.corpus.formulas import unguard
from neat.corpus.log import (
    CellError,
    ColumnQuestionError,
    FileReport,
    NotPostsError,
    ReadLog,
    RowError,
    shown,
)
from neat.corpus.marks import BUILT_IN_TARGETS, target_name
from neat.corpus.options import ReadOptions
from neat.corpus.records import Batch
from neat.corpus.tables import Block, InputTable
from neat.errors import NeatError
from neat.progress import Progress, silent


def read_files(
    paths: Iterable[Path], options: ReadOptions, log: ReadLog, progress: Progress = silent
) -> Generator[Batch, None, None]:
    """Stream the posts and annotations in these files, folders and archives."""
    _check_options(options)
    with open_inputs(paths, options.encoding) as files:
        tables = find_tables(files, options, log)
        log.threads_by_address = {} if len(tables) > 1 else None
        inputs = {id(table.file): table.file for table in tables}.values()
        total, done = sum(file.size for file in inputs), 0
        for table, following in zip(tables, [*tables[1:], None], strict=False):
            with passing_over(not table.file.named or bool(table.sheet), log):
                for batch in _batches(table, options, log, several=len(tables) > 1):
                    yield batch
                    read = min(total, done + table.file.position)
                    progress("Reading (MB)", math.ceil(read / 2**20), math.ceil(total / 2**20))
            done += 0 if following and following.file is table.file else table.file.size
    _check_result(options, log)


def _check_options(options: ReadOptions) -> None:
    check_fields(chain(options.columns, *options.file_columns.values()))
    if options.date_order not in (None, "day-first", "month-first"):
        raise NeatError(f"{shown(options.date_order)} is neither day-first nor month-first.")
    for target, column in options.labels.items():
        try:
            target_name(target)
        except CellError as error:
            raise NeatError(f"{error}.") from None
        if not column:
            raise NeatError(f"Name the column that holds the {target} labels: --label {target}=X.")


def _check_result(options: ReadOptions, log: ReadLog) -> None:
    if not log.problem_rows and not any(report.rows for report in log.files):
        raise NotPostsError(" ".join(["No posts were found.", *log.notes[:3]]))
    _check_named_columns(options, [name for report in log.files for name in report.columns])


def _check_named_columns(options: ReadOptions, names: list[str]) -> None:
    for wanted in filter(None, [*options.columns.values(), *options.labels.values()]):
        if not find_columns(names, wanted):
            raise NeatError(f"There is no column {shown(wanted)}. {_listing(names)}")


def _listing(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    if not listed:
        return "This format's fields are fixed, so no columns can be chosen."
    more = ", …" if len(listed) > 30 else ""
    return f"The columns are: {', '.join(shown(name, 30) for name in listed[:30])}{more}."


def _batches(
    table: InputTable, options: ReadOptions, log: ReadLog, *, several: bool
) -> Iterator[Batch]:
    blocks = table.blocks(log)
    try:
        first = next(blocks, None)
    except RowError:
        # In a file that holds no posts, that is the thing to say, and not its first odd row.
        if not table.fixed and (readable := next(table.look_ahead(), None)):
            _TableReader(table, readable, options, ReadLog(), several)
        raise
    if first is None or not first.numbers:
        if log.problem_rows and table.file.named:
            return
        raise NotPostsError(f"{table.name} has no rows of posts. Export it again.")
    chosen = options.columns_for(table.name)
    may_be_joined = not table.fixed and "text" not in chosen
    if may_be_joined and (parts := split_joined(table, first, after_posts=_has_posts(log))):
        log.note(f"{table.name} has a post beside each comment, so it was read as two tables.")
        for part in parts:
            with passing_over(True, log):
                yield from _batches(part, options, log, several=True)
        return
    reader = _TableReader(table, first, options, log, several)
    yield from map(reader.batch, chain([first], blocks))


def _has_posts(log: ReadLog) -> bool:
    """Whether a table of opening posts has just been read."""
    return any(report.rows and "title" in report.mapping for report in log.files[-10:])


class _TableReader:
    """Settles what a table holds and which column is which, from its first block."""

    def __init__(
        self, table: InputTable, first: Block, options: ReadOptions, log: ReadLog, several: bool
    ) -> None:
        self._table, self._options, self._log, self._several = table, options, log, several
        self._report = FileReport(table.name, table.format)
        self._after_posts = _has_posts(log)
        log.files.append(self._report)
        self._layout = Layout()
        self._names: set[str] = set()
        lists_marks = annotation_table.lists_marks(table, first)
        self._guarded = table.guarded and (lists_marks or is_own_export(first))
        if lists_marks:
            self._report.format += " of annotations"
        self._lists_marks = lists_marks
        self._posts: PostTable | None = None
        first = self._prepared(first)
        if not lists_marks and not table.holds_members and self._has_text(first):
            self._posts = PostTable(table, self._layout, first, options, log)
            self._note_unused_labels(first)

    def batch(self, block: Block) -> Batch:
        block = self._prepared(block)
        self._report.rows += len(block.numbers)
        table, labels, log = self._table, self._options.labels, self._log
        if self._posts:
            return Batch(posts=self._posts.posts(block))
        if table.holds_members:
            return Batch(members=annotation_table.member_records(table, block, log))
        records = annotation_table.annotation_records(table, self._layout, block, labels, log)
        return Batch(annotations=records)

    def _prepared(self, block: Block) -> Block:
        if not self._lists_marks and not self._names.issuperset(block.names):
            self._recognise(block)  # JSON records can bring new keys at any point
        if not self._guarded:
            return block
        return block._replace(column=lambda name: list(map(unguard, block.column(name))))

    def _recognise(self, block: Block) -> None:
        self._names.update(block.names)
        if self._table.fixed:
            self._layout.columns = {name: [name] for name in FIELDS if name in self._names}
            return
        self._report.columns = list(dict.fromkeys([*self._report.columns, *block.names]))
        name, log = self._table.name, self._log
        labels = [find_column(block.names, c) or "" for c in self._options.labels.values()]
        chosen = self._options.columns_for(name)
        recognition = Recognition(
            block, name, labels, after_posts=self._after_posts, needs_hint=not self._is_asked_for
        )
        found = recognition.layout(chosen)
        self._layout.extend(found)
        self._report.mapping = self._layout.described()
        if not is_own_export(block):
            used = {*self._layout.used, *labels, *annotation_table.label_columns(block, labels)}
            filled = [name for name in block.names if name not in used and any(block.column(name))]
            left_out = dict.fromkeys([*self._report.left_out, *filled])
            self._report.left_out = [name for name in left_out if name not in used]
        if block.names[:1] == ["column 1"] and block.names[-1].startswith("column "):
            log.note(
                f"{name} has no header, so its columns are named by position. "
                "Choose others with --map FIELD=NUMBER."
            )
        if found.questions:
            question = found.questions[0]
            raise self._asked(question, recognition.sound_answers(chosen, question))

    @property
    def _is_asked_for(self) -> bool:
        return self._table.file.named and not self._table.sheet

    def _asked(self, question: Question, answers: list[Choice]) -> ColumnQuestionError:
        file = f"{self._table.name}:" if self._several else ""  # or it would apply to all files
        options = [
            " ".join(f"--map {shlex.quote(f'{file}{name}={column}')}" for name, column in a.items())
            for a in answers
        ]
        advice = (
            f"Choose with {', or '.join(options)}."
            if options
            else "Choose with --map FIELD=COLUMN."
        )
        error = ColumnQuestionError(f"{self._table.name}: {question.text}. {advice}")
        error.file, error.question, error.answers = self._table.name, question.text, answers
        return error

    def _has_text(self, block: Block) -> bool:
        """Without text, a table can still hold labels for posts that the project has."""
        columns, options = self._layout.columns, self._options
        if "text" in columns or "title" in columns:
            return True
        if "post_id" in columns and any(
            find_column(block.names, c) for c in options.labels.values()
        ):
            return False
        wanted = options.columns_for(self._table.name).get("text")
        missing = f"no column {shown(wanted)}" if wanted else "no column for the posts' text"
        raise NotPostsError(
            f"{self._table.name} has {missing}. {_listing(block.names)} "
            "Name the right one with --map text=COLUMN."
        )

    def _note_unused_labels(self, block: Block) -> None:
        for name in block.names:
            key = name_key(name)
            if key in BUILT_IN_TARGETS and not find_column(self._options.labels.values(), name):
                self._log.note(
                    f"The column {name!r} was not read as labels. "
                    f"Do that with --label {shlex.quote(f'{key}={name}')}."
                )
