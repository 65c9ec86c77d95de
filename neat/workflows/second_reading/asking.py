"""Lets a language model read posts. Each answer is saved as it comes, so none is paid for twice."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.text.mention_record import PostInContext
from neat.text.reader.samples import named_samples
from neat.text.second_reader.server import Outcome
from neat.workflows.access.hosts import is_loopback
from neat.workflows.evidence.counting import catch_up
from neat.workflows.exports.masks import Masks
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import project_lexicon
from neat.workflows.reading.scanning import posts_in_context
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.choosing import consent_needed
from neat.workflows.second_reading.selection import (
    RunEstimate,
    Selection,
    chosen_posts,
    estimate_run,
    model_reader,
    waiting_among,
)
from neat.workflows.second_reading.stored import Key, SecondReader

if TYPE_CHECKING:  # the client takes seconds to import
    from neat.text.second_reader.chat import Reply

TITLE, STEP = "Second reader", "Asking the model"
TASK = "neat.workflows.second_reading.asking:ask_as_job"
MOST_ERRORS_IN_A_ROW = 8  # then the fault lies with the server or the settings, not with a post
_POSTS_A_BATCH = 200


@dataclass
class ReaderRun:
    read: int = 0
    failed: dict[str, int] = field(default_factory=Counter)  # by cause
    dropped: int = 0  # quotes and drugs that were not in their post
    prompt_tokens: int = 0
    completion_tokens: int = 0
    last_error: str | None = None  # in the server's words

    def __str__(self) -> str:
        lines = [
            f"Read {self.read:,} more posts, for {self.prompt_tokens:,} tokens in and "
            f"{self.completion_tokens:,} out.",
            self.dropped and f"Dropped {self.dropped:,} quotes or drugs that their post lacks.",
            self.failed
            and f"Failed, and left to the built-in reader: {stored.causes(self.failed)}.",
            self.last_error,
        ]
        return " ".join(line for line in lines if isinstance(line, str))


@dataclass(frozen=True)
class _Asked:
    key: Key
    text: str
    shown: PostInContext


def try_reader(
    project: Project, name: str, selection: Selection, *, progress: Progress = silent
) -> RunEstimate:
    """Read a few of the posts, unless that has been done, and estimate the rest from them."""
    reader = _ready(project, name, selection, progress)
    before = estimate_run(project, name, selection)
    if not before.trial:
        return before
    run = _ask(project, reader, replace(selection, retry=False), before.trial, progress)
    if run.last_error and not run.read:
        raise NeatError(f"The model read none of the trial's posts. {run.last_error}")
    return estimate_run(project, name, selection)


def read_posts(
    project: Project, name: str, selection: Selection, *, progress: Progress = silent
) -> ReaderRun:
    """Ask the model about each chosen post that it was not asked about before."""
    return _ask(project, _ready(project, name, selection, progress), selection, None, progress)


def ask_as_job(
    project: Project, name: str, selection: dict[str, Any], trial: bool, progress: Progress
) -> RunEstimate | ReaderRun:
    work = try_reader if trial else read_posts
    return work(project, name, Selection(**selection), progress=progress)


def _ready(project: Project, name: str, selection: Selection, progress: Progress) -> SecondReader:
    project.require(Role.ADMIN)
    reader = model_reader(project, name)
    if project.read_only:
        raise NeatError("The project is read-only, so the model's answers could not be kept.")
    if reader.server and reader.lacks_consent:
        raise NeatError(consent_needed(reader.server.host))
    if not selection.samples:
        catch_up(project, progress)  # it finds each post's context
    return reader


def _ask(
    project: Project,
    reader: SecondReader,
    selection: Selection,
    most: int | None,
    progress: Progress,
) -> ReaderRun:
    from neat.text.second_reader.chat import Chat

    assert reader.server
    key = os.environ.get(reader.key_variable, "").strip()
    chat = Chat(reader.server, key, reader.key_variable, local=is_loopback(reader.server.host))
    with project.lock(stored.ASKING, progress):
        reader_now = model_reader(project, reader.name)  # another run may just have ended
        keys = waiting_among(project, reader_now, chosen_posts(project, selection), selection)
        ledger = _Ledger(project, reader, len(keys[:most]), progress)
        asked = _asked(project, keys[:most], samples=selection.samples)
        chat.ask(((each, each.shown) for each in asked), ledger.keep, ledger.check)
    if reader.in_use and not selection.samples:
        catch_up(project, progress)
    return ledger.run


def _asked(project: Project, keys: list[Any], *, samples: bool) -> Iterator[_Asked]:
    """Posts are masked for this machine too, where a tunnel or a gateway may pass them on."""
    if samples:
        posts = {key: each.post for key, each in named_samples().items()}
        yield from (_Asked(key, posts[key].text, posts[key]) for key in keys)
        return
    masks = Masks(project)
    for start in range(0, len(keys), _POSTS_A_BATCH):
        for key, post in posts_in_context(project, keys[start : start + _POSTS_A_BATCH]).items():
            text, opening, parent = masks.texts([key] * 3, [post.text, post.opening, post.parent])
            places = post.board, post.condition, *post.tagged_drugs
            board, condition, *drugs = masks.places([key] * len(places), places)
            shown = PostInContext(
                text, board, condition, opening, parent, post.by_opener, tuple(drugs), *post[-2:]
            )
            yield _Asked(key, post.text, shown)


class _Ledger:
    """Saves and counts the replies of one run, and decides when it must stop."""

    def __init__(
        self, project: Project, reader: SecondReader, total: int, progress: Progress
    ) -> None:
        self._project, self._reader, self._total, self._progress = project, reader, total, progress
        self._lexicon, self._errors_in_a_row = project_lexicon(project), 0
        self.run = ReaderRun()

    def keep(self, replies: list[tuple[_Asked, "Reply"]]) -> None:
        rows = [(asked.key, self._row(asked, reply)) for asked, reply in replies]
        stored.save_readings(self._project, self._reader.id, rows)

    def _row(self, asked: _Asked, reply: "Reply") -> dict[str, Any]:
        from neat.text.second_reader.prompt import findings_of, prompt_version

        run, findings, dropped = self.run, None, 0
        if reply.record:
            findings, dropped = findings_of(reply.record, asked.shown, asked.text, self._lexicon)
            run.read += 1
        else:
            run.failed[reply.outcome] += 1
        is_error = reply.outcome == Outcome.SERVER_ERROR
        self._errors_in_a_row = self._errors_in_a_row + 1 if is_error else 0
        run.dropped += dropped
        run.prompt_tokens += reply.prompt_tokens or 0
        run.completion_tokens += reply.completion_tokens or 0
        run.last_error = reply.error or run.last_error
        return {
            "outcome": reply.outcome,
            "findings": findings,
            "dropped": dropped,
            "prompt_version": prompt_version(),
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
            "seconds": reply.seconds,
        }

    def check(self) -> None:
        self._progress(STEP, self.run.read + sum(self.run.failed.values()), self._total)
        if self._errors_in_a_row >= MOST_ERRORS_IN_A_ROW:
            raise NeatError(
                f"{MOST_ERRORS_IN_A_ROW} requests in a row failed. {self.run.last_error}"
            )
        then = self._reader
        now = {each.id: each for each in stored.second_readers(self._project)}.get(then.id)
        if now is None or now.server != then.server or now.lacks_consent:
            raise NeatError(f"{then.name} was changed or removed meanwhile, so its run stopped.")
