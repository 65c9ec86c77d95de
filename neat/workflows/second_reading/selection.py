"""Which posts a language model is to read, and what that would cost. Nothing is sent from here."""

from collections import Counter
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.progress import duration
from neat.text.mention_record import CLEAR
from neat.text.reader.samples import named_samples
from neat.workflows.checks.population import posts_by_member
from neat.workflows.evidence.cohorts import find_cohort
from neat.workflows.evidence.tally import Tally
from neat.workflows.project import Project
from neat.workflows.reading.scanning import mixed
from neat.workflows.reading.state import reader_chances
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.references import checked_posts
from neat.workflows.second_reading.stored import Key, SecondReader
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.storage.post_index import post_index

TRIAL_POSTS = 8
_MOST_TIMED = 200


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A post must meet every condition that is set. With none, it is every post with a text."""

    drug: str | None = None  # the posts about it, and those around them that may be
    wanted: PostFilter | str = ""  # a search, or any filter
    unsure: bool = False  # the built-in reader's likeliest report there is less than clear
    checked: bool = False  # the team has marked, answered or checked it
    samples: bool = False  # the built-in sample posts, in place of the project's
    limit: int | None = None  # at most this many, drawn at random, and the same each time
    retry: bool = False  # ask again where the model failed

    def __post_init__(self) -> None:
        if self.samples and (self.drug or self.wanted or self.unsure or self.checked):
            raise NeatError("The sample posts cannot be filtered. Choose them or your own posts.")
        if self.limit is not None and self.limit < 1:
            raise NeatError("The limit must be at least 1 post. Leave it out for all.")


@dataclass(frozen=True)
class RunEstimate:
    """Time and tokens are for the posts to be read, and None before a trial."""

    posts: int  # in the selection
    to_read: int
    based_on: int  # requests for posts of the selection
    failed: dict[str, int]  # among the posts that it was asked about, by cause
    trial: int  # the posts that a trial would still read
    seconds: float | None
    prompt_tokens: int | None  # also None if the server does not count them
    completion_tokens: int | None

    def __str__(self) -> str:
        if not self.to_read:
            return f"None of the {self.posts:,} posts is left to read."
        posts = f"{self.to_read:,} of {self.posts:,} posts are still to be read."
        if self.seconds is None:
            return posts
        tokens = "The server does not count tokens."
        if self.prompt_tokens is not None:
            tokens = f"About {self.prompt_tokens:,} tokens in and {self.completion_tokens:,} out."
        failed = f" Failed so far: {stored.causes(self.failed)}." if self.failed else ""
        return (
            f"{posts} Judging by {self.based_on:,} answers so far, that takes about "
            f"{duration(self.seconds)}. {tokens}{failed}"
        )


def estimate_run(project: Project, name: str, selection: Selection) -> RunEstimate:
    """From the requests that were already made for this selection. `try_reader` makes some."""
    reader = model_reader(project, name)
    assert reader.server
    chosen = chosen_posts(project, selection)
    waiting = waiting_among(project, reader, chosen, selection)
    unasked = waiting_among(project, reader, chosen, replace(selection, retry=False))
    asked = _without(chosen, unasked)[:_MOST_TIMED]
    rows = stored.reading_rows(project, reader, None if selection.samples else asked)
    timed = [row for row in rows.values() if row.seconds]

    def total(column: str) -> Any:
        values = [value for row in timed if (value := getattr(row, column)) is not None]
        return fmean(values) * len(waiting) if values else None

    if (seconds := total("seconds")) is not None:
        paced = 60 * len(waiting) / (reader.server.per_minute or np.inf)
        seconds = max(seconds / max(1, min(reader.server.concurrency, len(waiting))), paced)
    tokens = total("prompt_tokens"), total("completion_tokens")
    sent, received = (None, None) if None in tokens else map(_rounded, tokens)
    trial = min(max(TRIAL_POSTS - len(timed), 0), len(unasked))
    failed = dict(Counter(row.outcome for row in rows.values() if not row.findings))
    return RunEstimate(
        len(chosen), len(waiting), len(timed), failed, trial, seconds, sent, received
    )


def model_reader(project: Project, name: str) -> SecondReader:
    reader = stored.find_reader(project, name)
    if reader.server is None:
        raise NeatError(f"{name} is an imported file, so it cannot be asked about other posts.")
    return reader


def chosen_posts(project: Project, selection: Selection) -> list[Key]:
    if selection.samples:
        return [*sorted(named_samples())[: selection.limit]]
    index, wanted = post_index(project), selection.wanted
    ids = select_posts(project, PostFilter(wanted) if isinstance(wanted, str) else wanted)
    ids = ids[index.has_text[ids]]
    if selection.drug:
        ids = ids[np.isin(ids, _around_drug(project, selection.drug))]
    if selection.unsure:
        chances = reader_chances(project)[ids, 0]
        ids = ids[(chances > 0) & (chances < CLEAR)]
    if selection.checked:
        ids = ids[np.isin(ids, checked_posts(project))]
    return in_drawn_order(ids)[: selection.limit].tolist()


def in_drawn_order(post_ids: np.ndarray) -> np.ndarray:
    """Shuffled alike each time, so that a trial or a stopped run is a fair sample of the rest."""
    return post_ids[np.argsort(mixed(mixed(post_ids.astype(np.uint64))))]


def _around_drug(project: Project, drug: str) -> list[int]:
    by_member = posts_by_member(Tally(project, find_cohort(project, drug)))
    return [post_id for posts in by_member.values() for post_id in posts]


def waiting_among(
    project: Project, reader: SecondReader, chosen: list[Key], selection: Selection
) -> list[Key]:
    if selection.samples:
        rows = stored.reading_rows(project, reader, None)
        done = [key for key, row in rows.items() if row.findings or not selection.retry]
        return _without(chosen, done)
    return _without(chosen, stored.asked_posts(project, reader, read_only=selection.retry).tolist())


def _without(keys: list[Key], others: list[Any]) -> list[Any]:
    left_out = set(others)
    return [key for key in keys if key not in left_out]


def _rounded(tokens: float) -> int:
    """To two figures, as befits an estimate."""
    return int(float(f"{tokens:.2g}"))
