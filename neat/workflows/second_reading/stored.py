"""The project's second readers and what they have read. Light enough for the web process."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec
import numpy as np

from db import readers as queries
from db.database import let_others_write
from neat.errors import NeatError
from neat.text.second_reader.findings import Findings
from neat.text.second_reader.server import ChatServer, Outcome
from neat.workflows.access.hosts import is_loopback
from neat.workflows.project import Project
from neat.workflows.reading.readers import tuned_reader
from neat.workflows.storage.post_index import post_index

BUILT_IN = "built-in"
CHANGING, ASKING = "readers", "asking"  # locks
ROWS_A_TRANSACTION = 5000

Key = int | str  # a post's id, or a sample's name

_decode = msgspec.json.Decoder(Findings).decode


@dataclass(frozen=True)
class SecondReader:
    id: int
    name: str
    server: ChatServer | None  # None if its readings came from a file
    consented_host: str | None
    in_use: bool
    last_reading: int  # an id, which rises with every new reading
    last_read: int  # the same, but not for failures and samples

    @property
    def key_variable(self) -> str:
        """Each reader has its own, so that no key goes to another reader's server."""
        return "NEAT_KEY_" + re.sub(r"\W", "_", self.name).upper()

    @property
    def lacks_consent(self) -> bool:
        host = self.server and self.server.host
        return bool(host and not is_loopback(host) and host != self.consented_host)


@dataclass(frozen=True)
class ReaderSummary:
    """The counts are of the project's posts. The tokens include those for the samples."""

    name: str
    model: str | None  # None for a file
    url: str | None
    in_use: bool
    posts: int  # that it has read
    failed: dict[str, int]  # posts that keep the built-in reading, by cause
    dropped: int  # quotes and drugs that were not in their post
    prompt_tokens: int
    completion_tokens: int
    prompt_versions: list[str]
    dates: str  # of the readings

    @property
    def origin(self) -> str:
        if self.model is None:
            return f"a file imported on {self.dates}"
        if not self.posts:
            return f"the model {self.model}"
        return f"the model {self.model}, prompt {' and '.join(self.prompt_versions)}, {self.dates}"


def second_readers(project: Project) -> list[SecondReader]:
    with project.store.read() as connection:
        rows = queries.reader_rows(connection)
    return [
        SecondReader(
            row.id,
            row.name,
            row.server and ChatServer(**row.server),
            row.consented_host,
            row.in_use,
            row.last_reading,
            row.last_read,
        )
        for row in rows
    ]


def find_reader(project: Project, name: str) -> SecondReader:
    readers = {reader.name: reader for reader in second_readers(project)}
    if name not in readers:
        raise NeatError(
            f"There is no second reader {name[:100]!r}. "
            + (f"There is: {', '.join(readers)}." if readers else "Connect or import one first.")
        )
    return readers[name]


def reader_in_use(project: Project) -> SecondReader | None:
    return next((reader for reader in second_readers(project) if reader.in_use), None)


def readings_revision(reader: SecondReader | None) -> tuple[int, int]:
    """Changes whenever other readings should count."""
    return (reader.id, reader.last_read) if reader else (0, 0)


def posts_changed_since(
    project: Project, reader: SecondReader | None, revision: tuple[int, int]
) -> np.ndarray:
    """Those whose reading under `reader` may differ from the one that counted at `revision`."""
    earlier, last_reading = revision
    with project.store.read() as connection:
        if reader and reader.id == earlier:
            return queries.asked_posts(connection, earlier, read_only=True, after=last_reading)
        if earlier and not queries.has_reader(connection, earlier):
            return post_index(project).ids
        ids = (earlier, reader.id if reader else 0)
        return np.union1d(*(queries.asked_posts(connection, each, read_only=True) for each in ids))


def asked_posts(project: Project, reader: SecondReader, *, read_only: bool) -> np.ndarray:
    def load() -> np.ndarray:
        with project.store.read() as connection:
            return queries.asked_posts(connection, reader.id, read_only=read_only)

    return _remembered(project, reader, f"posts {read_only}", load)


def reading_rows(
    project: Project, reader: SecondReader, post_ids: Iterable[int] | None
) -> dict[Any, Any]:
    """By post id. None stands for the samples, which go by their names."""
    with project.store.read() as connection:
        return {row.key: row for row in queries.reading_rows(connection, reader.id, post_ids)}


def stored_findings(
    project: Project, reader: SecondReader, post_ids: Iterable[int] | None
) -> dict[Any, Findings | None]:
    """None for a post that the reader failed on."""
    rows = reading_rows(project, reader, post_ids)
    return {key: _decode(row.findings) if row.findings else None for key, row in rows.items()}


def save_readings(
    project: Project, reader_id: int, readings: Sequence[tuple[Key, Mapping[str, Any]]]
) -> None:
    """Each has the same columns, with `findings` among them."""
    rows = [
        {
            **values,
            "reader_id": reader_id,
            "post_id": key if isinstance(key, int) else None,
            "sample": key if isinstance(key, str) else None,
            "findings": values["findings"] and msgspec.json.encode(values["findings"]).decode(),
        }
        for key, values in readings
    ]
    with project.store.write() as connection:
        if queries.has_reader(connection, reader_id):
            queries.save_readings(connection, rows)


def delete_unnamed_readers(project: Project) -> None:
    """Those that were removed or replaced, or whose import was killed. Hold the CHANGING lock."""
    more = True
    while more:
        with project.store.write() as connection:
            more = queries.delete_some_unnamed(connection, ROWS_A_TRANSACTION)
        let_others_write()


def reader_summary(project: Project, reader: SecondReader) -> ReaderSummary:
    def load() -> Sequence[Any]:
        with project.store.read() as connection:
            return queries.totals(connection, reader.id)

    totals = _remembered(project, reader, "totals", load)
    outcomes: Counter[str] = Counter()
    for row in totals:
        outcomes[row.outcome] += 0 if row.of_samples else row.posts
    read = [row for row in totals if row.outcome == Outcome.READ and not row.of_samples]
    times = [moment for row in read or totals for moment in (row.first, row.last)]
    days = sorted({f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d}" for moment in times})
    return ReaderSummary(
        reader.name,
        reader.server.model if reader.server else None,
        reader.server.url if reader.server else None,
        reader.in_use,
        outcomes.pop(Outcome.READ, 0),
        dict(+outcomes),
        sum(row.dropped for row in read),
        sum(row.prompt_tokens for row in totals),
        sum(row.completion_tokens for row in totals),
        [row.prompt_version for row in sorted(read, key=lambda r: r.first) if row.prompt_version],
        " to ".join(dict.fromkeys(days[:1] + days[-1:])),
    )


def _remembered(project: Project, reader: SecondReader, what: str, load: Any) -> Any:
    revision = reader, post_index(project).revision
    return project.memory.get(f"{what} of the reader {reader.name}", revision, load)


def read_by(project: Project, posts: Callable[[], np.ndarray] | None = None) -> str:
    """Which readers made the counts of some posts, whose ids `posts` gives, or of all."""
    built_in = "built-in reader"
    if tuned := tuned_reader(project):
        teacher = tuned.card["evaluation"].get("teacher")
        built_in += f" (taught by {teacher})" if teacher else " (tuned on the team's spans)"
    if (reader := reader_in_use(project)) is None:
        return f"The posts were read by the {built_in}."
    ids = posts() if posts else post_index(project).ids
    read = int(np.isin(ids, asked_posts(project, reader, read_only=True)).sum())
    rest = f", and the others by the {built_in}" if read < len(ids) else ""
    origin = reader_summary(project, reader).origin
    return f"{read:,} of the {len(ids):,} posts were read by {reader.name} ({origin}){rest}."


def causes(failed: Mapping[str, int]) -> str:
    return ", ".join(f"{posts:,} {cause}" for cause, posts in sorted(failed.items()))
