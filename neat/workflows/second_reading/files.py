"""Readings from any other extractor, as a table in the columns of the mentions export."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from db import readers as queries
from db.database import let_others_write
from db.settings import record_event
from neat.corpus.fields.cells import is_missing
from neat.corpus.files import open_inputs
from neat.corpus.formats.detection import find_tables
from neat.corpus.formulas import unguard
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.options import ReadOptions
from neat.corpus.privacy.masking import MASK
from neat.corpus.privacy.pseudonyms import STAND_IN
from neat.corpus.tables import InputTable
from neat.corpus.writers.table import Table
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.text.mention_record import LIKELY, Status
from neat.text.quotes import blank_quotes
from neat.text.reader.samples import named_samples
from neat.text.second_reader.findings import Extent, Finding, Findings, places_of
from neat.text.second_reader.server import Outcome
from neat.workflows.exports.masks import original_ids
from neat.workflows.exports.output_files import Exported, PathLike, save_table
from neat.workflows.posts import post_texts
from neat.workflows.project import Project, Role
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.choosing import let_go_of
from neat.workflows.second_reading.stored import BUILT_IN, Key
from neat.workflows.storage.post_index import post_index

TITLE, UPLOAD_TASK = "Importing readings", "neat.workflows.second_reading.files:import_uploaded"

_KINDS = ("drug", "effect", "coping")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
_LONGEST_NAME = 200
_COLUMNS = (
    "source", "post_id", "start", "end", "text", "kind", "concept", "negated", "status", "drug",
    "effect", "outcome", "probability", "whose", "onset", "passed", "serious",
)  # fmt: skip

Row = Mapping[str, str]


@dataclass(frozen=True)
class ImportedReadings:
    name: str
    posts: int
    findings: int
    dropped: int  # rows whose text is not in their post
    unknown_posts: int  # rows for posts that the project lacks
    in_use: bool

    def __str__(self) -> str:
        lines = [
            f"Imported {self.findings:,} findings in {self.posts:,} posts as {self.name}.",
            self.dropped and f"Left out {self.dropped:,} rows whose text is not in their post.",
            self.unknown_posts and f"Left out {self.unknown_posts:,} rows of unknown posts.",
            "They count." if self.in_use else "They count once you choose this reader.",
        ]
        return " ".join(line for line in lines if line)


def import_readings(
    project: Project, path: PathLike, *, all_posts: bool = False, progress: Progress = silent
) -> ImportedReadings:
    """Add a reader that is named after the file's stem, or replace the readings of that name.

    With `all_posts`, a post without rows was read and holds nothing. Otherwise it was not read.
    """
    project.require(Role.ADMIN)
    file = Path(path).expanduser()
    name = file.stem
    if file.is_dir():
        raise NeatError(f"{file} is a folder. Readings come in one file, which names their reader.")
    with project.lock(stored.CHANGING, progress):
        earlier = next((each for each in stored.second_readers(project) if each.name == name), None)
        if name == BUILT_IN or (earlier and earlier.server):
            raise NeatError(f"{name} is the name of another reader. Rename the file.")
        gathered = _Gathered(project)
        gathered.read(file, progress)
        keys = [*gathered.found, *(post_index(project).ids.tolist() if all_posts else ())]
        reader_id = _stage(project, list(dict.fromkeys(keys)), gathered, progress)
        with project.store.write() as connection:
            in_use = any(row.in_use for row in queries.reader_rows(connection) if row.name == name)
            if earlier:
                queries.change_reader(connection, earlier.id, name=None, in_use=False)
            queries.change_reader(connection, reader_id, name=name, in_use=in_use)
            record_event(connection, project.actor.name, "imported readings", name=name)
        if earlier:
            let_go_of(project, earlier, progress)
    findings, dropped = sum(map(len, gathered.found.values())), sum(gathered.dropped.values())
    return ImportedReadings(name, len(set(keys)), findings, dropped, gathered.unknown, in_use)


def import_uploaded(
    project: Project, folder: str, names: list[str], all_posts: bool, progress: Progress
) -> ImportedReadings:
    try:
        path = Path(folder, names[0])
        return import_readings(project, path, all_posts=all_posts, progress=progress)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _stage(project: Project, keys: list[Key], gathered: "_Gathered", progress: Progress) -> int:
    """In short transactions, under a reader that has no name yet and so is invisible."""
    stored.delete_unnamed_readers(project)
    with project.store.write() as connection:
        reader_id = queries.add_reader(connection)
    for start in range(0, len(keys), stored.ROWS_A_TRANSACTION):
        progress("Saving the readings", start, len(keys))
        rows = [(key, gathered.row(key)) for key in keys[start : start + stored.ROWS_A_TRANSACTION]]
        stored.save_readings(project, reader_id, rows)
        let_others_write()
    return reader_id


class _Gathered:
    """A file's findings by post."""

    def __init__(self, project: Project) -> None:
        self._project, self._samples = project, named_samples()
        self._originals = cache(partial(original_ids, project))
        self.found: dict[Key, list[Finding]] = {}
        self.dropped: dict[Key, int] = defaultdict(int)
        self.unknown = 0

    def row(self, key: Key) -> dict[str, Any]:
        findings = Findings(self.found.get(key, []))
        return {"outcome": Outcome.READ, "findings": findings, "dropped": self.dropped.get(key, 0)}

    def read(self, path: Path, progress: Progress) -> None:
        options = ReadOptions(columns={name: name for name in _COLUMNS})
        done = 0
        with open_inputs([path]) as files:
            for table in find_tables(files, options, ReadLog()):
                for rows in _blocks(table):
                    progress("Reading the file", done, 0)
                    self._add(table, rows)
                    done += len(rows)
        if not self.found:
            raise NeatError(
                f"No row of {path.name} names a post of this project. Its post_id column must hold "
                "the forum's own ids, as `neat export posts` gives them."
            )

    def _add(self, table: InputTable, rows: Mapping[int, Row]) -> None:
        ids = {number: self._own_id(row["post_id"].strip()) for number, row in rows.items()}
        with self._project.store.read() as connection:
            known = queries.posts_with_keys(connection, ids.values())
        post_ids = [post_id for by_source in known.values() for post_id in by_source.values()]
        texts: dict[Key, str] = {name: each.post.text for name, each in self._samples.items()}
        texts |= zip(post_ids, post_texts(self._project, post_ids), strict=True)
        for number, row in rows.items():
            try:
                if (key := self._key(ids[number], row["source"].strip(), known)) is None:
                    self.unknown += 1
                else:
                    self._add_row(key, row, texts[key])
            except CellError as error:
                raise NeatError(f"{table.place(number)}: {error}. Nothing was imported.") from None

    def _own_id(self, given: str) -> str:
        return self._originals().get(given, given) if STAND_IN.search(given) else given

    def _key(self, given: str, source: str, known: Mapping[str, Mapping[str, int]]) -> Key | None:
        if not given:
            raise CellError("it has no post_id")
        if given in self._samples:
            return given
        by_source = known.get(given, {})
        if not source and len(by_source) > 1:
            raise CellError(f"several sources have a post {shown(given)}, so give its source")
        return by_source.get(source) if source else next(iter(by_source.values()), None)

    def _add_row(self, key: Key, row: Row, text: str) -> None:
        found = self.found.setdefault(key, [])
        if not any(row[name].strip() for name in ("start", "end", "text", "concept")):
            return  # the post was read, and holds nothing
        fields = _fields(row)
        claim = fields["kind"], fields["drug"], fields["effect"]
        taken = {each.start for each in found if (each.kind, each.drug, each.effect) == claim}
        if place := _place(row, text, taken):
            found.append(Finding(place[0], text[slice(*place)], **fields))
        else:
            self.dropped[key] += 1


def _blocks(table: InputTable) -> Iterator[dict[int, Row]]:
    """Rows by their number, each with every column."""
    for block in table.blocks(ReadLog()):
        names = {name.strip().lower(): name for name in block.names}
        if "post_id" not in names:
            raise NeatError(
                f"{table.name} has no post_id column. Readings come in the columns of "
                "`neat export mentions --details`."
            )
        blank = [""] * len(block.numbers)
        columns = (block.column(names[name]) if name in names else blank for name in _COLUMNS)
        cells = (list(map(unguard, column)) if table.guarded else column for column in columns)
        rows = (dict(zip(_COLUMNS, row, strict=True)) for row in zip(*cells, strict=True))
        yield dict(zip(block.numbers, rows, strict=True))


def _place(row: Row, text: str, taken: set[int]) -> Extent | None:
    """At the offsets if they hold the quote, else wherever it stands, nearest to them."""
    quote, start, end = row["text"], _offset(row, "start"), _offset(row, "end")
    if start is not None and end is not None:
        covered = text[start:end] if start < end <= len(text) else ""
        if covered.strip() and (not quote or _is_masked_copy(quote, covered)):
            return start, end
        if not quote:
            raise CellError(f"the post has no words from {start} to {end}")
    elif not quote.strip():
        raise CellError("it needs a text, or a start and an end")
    if start is None:
        places = places_of(quote, blank_quotes(text)) or places_of(quote, text)
        return min(places, key=lambda place: place[0] in taken, default=None)
    return min(places_of(quote, text), key=lambda place: abs(place[0] - start), default=None)


def _is_masked_copy(quote: str, words: str) -> bool:
    return len(quote) == len(words) and all(
        a in (b, MASK) for a, b in zip(quote, words, strict=True)
    )


def _offset(row: Row, column: str) -> int | None:
    if is_missing(row[column]):
        return None
    if not re.fullmatch(r"[0-9]{1,9}(\.0)?", cell := row[column].strip()):
        raise CellError(f"{column} is {shown(cell)}, which is no place in a text")
    return int(float(cell))


def _fields(row: Row) -> dict[str, Any]:
    """Whatever the file says in `confirmed`, only people here confirm a finding."""
    names = {name: _name(row[name]) for name in ("concept", "drug", "effect", "onset")}
    kind, probability = _choice(row, "kind", _KINDS), _probability(row["probability"])
    if kind is None:
        raise CellError(f"it needs a kind, which is one of: {', '.join(_KINDS)}")
    negated, passed, serious = (
        _FLAGS[_choice(row, name, _FLAGS) or ""] for name in ("negated", "passed", "serious")
    )
    status = _choice(row, "status", Status) or (Status.NEGATED if negated else Status.EXPERIENCED)
    if (kind, status) == ("effect", Status.EXPERIENCED) and (probability or 0) < LIKELY:
        status = status if probability is None else Status.POSSIBLE
    return names | {
        "kind": kind,
        "status": str(status),
        "outcome": _choice(row, "outcome", ("helped", "not_helped")),
        "probability": probability,
        "whose": _choice(row, "whose", ("writer", "other")) or "writer",
        "passed": passed,
        "serious": serious,
    }


def _name(cell: str) -> str | None:
    return None if is_missing(cell) or cell.strip() == "?" else cell.strip()[:_LONGEST_NAME]


def _choice(row: Row, column: str, choices: Iterable[str]) -> str | None:
    if is_missing(row[column]):
        return None
    if (cell := row[column].strip().lower()) not in list(choices):
        known = ", ".join(filter(None, choices))
        raise CellError(f"{column} is {shown(row[column])}, but must be one of: {known}")
    return cell


def _probability(cell: str) -> float | None:
    if is_missing(cell):
        return None
    with suppress(ValueError):
        if 0 <= (probability := float(cell.replace(",", "."))) <= 1:
            return probability
    raise CellError(f"probability is {shown(cell)}, but must be from 0 to 1")


def export_samples(path: PathLike) -> Exported:
    """The sample posts without their labels, for an extractor to read and be scored on."""
    columns = ("post_id", "board", "condition", "drugs", "opening_post", "replies_to", "text")
    posts = {name: each.post for name, each in named_samples().items()}
    rows = (
        (name, p.board, p.condition, "; ".join(p.tagged_drugs), p.opening, p.parent, p.text)
        for name, p in posts.items()
    )
    return save_table(Table.of_rows(dict.fromkeys(columns, str), rows), path)
