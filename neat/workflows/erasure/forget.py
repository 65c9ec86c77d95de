"""Erase a member from the project, for good, and keep them out of later imports."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from db import erasure, holdings, readers
from db.database import Database
from db.imports import renew_revision
from db.settings import read_value, record_event, write_value
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.analysis import analyze, is_analysed
from neat.workflows.erasure.derived_files import UNFINISHED, erase_leftovers
from neat.workflows.erasure.plan import (
    find_member,
    labels_on_posts_of,
    members_called,
    plan_forgetting,
)
from neat.workflows.erasure.post_removal import remove_posts
from neat.workflows.imports.unfinished import finish_imports
from neat.workflows.jobs.control import CancelledError, list_jobs, start_job
from neat.workflows.labels import list_targets
from neat.workflows.posts import Member, load_members
from neat.workflows.project import Project, Role, open_project
from neat.workflows.storage.post_index import post_index

TITLE = "Forgetting a member"
TASK = "neat.workflows.erasure.forget:forget_as_job"

# All work that holds posts in memory and later writes something made from them.
_OTHER_WORK = (
    "start-job", "import", "analysis", "mentions", "discovery", "embedding", "relevance",
    "backup", "download", "readers", "asking",
)  # fmt: skip


@dataclass(frozen=True)
class Forgotten:
    """All zero if the member had been forgotten before."""

    posts: int = 0
    labels: int = 0
    masked_posts: int = 0  # other people's, which named or quoted the member
    unreadable_copies: list[str] = field(default_factory=list)  # which may still hold them


def forget(
    project: Project,
    author: str,
    *,
    source: str | None = None,
    retrain: bool = True,
    progress: Progress = silent,
) -> Forgotten:
    """Erase the member with this real name or pseudonym. Repeating it finishes a stopped run.

    Every model goes too. With `retrain`, a project that had models is analysed again.
    """
    member = find_member(project, author, source=source)
    return forget_member(project, member, known_as=author, retrain=retrain, progress=progress)


def forget_member(
    project: Project,
    member: Member | None,
    *,
    known_as: str = "",
    retrain: bool = True,
    progress: Progress = silent,
) -> Forgotten:
    """As `forget`. Without a member, it only finishes a stopped run."""
    project.require(Role.ADMIN)
    done = Forgotten()
    with _alone(project, progress):
        had_models, was_embedded = (project.folder / "models").exists(), is_analysed(project)
        if member is not None:
            finish_imports(project)  # a killed import may have left more of them
            done = _remove(project, member, known_as, progress)
        done = replace(done, unreadable_copies=_forget_in_copies(project, known_as, progress))
        if not is_unfinished(project):
            return done
        erase_leftovers(project, progress)
    if retrain and had_models and len(post_index(project).ids):
        _retrain(project, was_embedded, progress)
    return done


def is_unfinished(project: Project) -> bool:
    """Whether a member's posts are gone, but the run was stopped before their last traces were."""
    return bool(project.setting(UNFINISHED))


def start_forgetting(project: Project, author: str = "", *, source: str | None = None) -> int:
    """Forget in the background, or without an author finish a stopped run. Returns the job's id."""
    project.require(Role.ADMIN)
    # A job's arguments are stored in the project, where the name must never be.
    with tempfile.NamedTemporaryFile(prefix="neat-", delete=False) as note:
        note.write(author.encode())
    return start_job(project, TITLE, TASK, note=note.name, source=source)


def forget_as_job(project: Project, note: str, source: str | None, progress: Progress) -> Forgotten:
    author = Path(note).read_text(encoding="utf-8")
    Path(note).unlink()
    member = find_member(project, author, source=source) if author else None
    return forget_member(project, member, known_as=author, progress=progress)


def _remove(project: Project, member: Member, known_as: str, progress: Progress) -> Forgotten:
    plan = plan_forgetting(project, member, known_as, progress)
    done = Forgotten(len(plan.post_ids), labels_on_posts_of(project, member), len(plan.texts))
    masked_before = project.setting(UNFINISHED) or {"masked": []}
    progress("Removing their posts", 0, 0)
    with project.store.write() as connection:
        erasure.keep_out(connection, plan.source_id, plan.keys)
        erasure.keep_hashes(connection, plan.hashes)
        erasure.replace_texts(connection, plan.texts)
        readers.delete_readings_of(connection, plan.texts)  # they quote what is masked now
        for post_id, values in plan.columns.items():
            holdings.change_post(connection, post_id, values)
        erasure.rename_threads(connection, plan.thread_keys)
        holdings.write_holdings(connection, plan.holdings)
        remove_posts(connection, plan.post_ids)
        erasure.delete_member(connection, member.id)
        erasure.mask_own_writing(connection, plan.hide)
        renew_revision(connection)
        masked = [*masked_before["masked"], *plan.texts]
        write_value(connection, UNFINISHED, {"masked": masked})
        counts = {"posts": done.posts, "labels": done.labels, "masked_posts": done.masked_posts}
        record_event(connection, project.actor.name, "forgot a member", **counts)
    return done


def forget_as_in(project: Project, other: Database, progress: Progress = silent) -> int:
    """Erase those whom another copy of this project has forgotten. Returns how many were here."""
    with other.read() as connection:
        if read_value(connection, "pseudonym_key") != project.setting("pseudonym_key"):
            return 0
        kept_out = erasure.forgotten(connection)
        hashes = erasure.forgotten_hashes(connection)
    with project.store.write() as connection:
        erasure.keep_out_of(connection, kept_out)
        erasure.keep_hashes(connection, hashes)
        member_ids = erasure.members_kept_out(connection)
    for member in [*load_members(project, member_ids), None]:  # None finishes a stopped run
        forget_member(project, member, retrain=False, progress=progress)
    return len(member_ids)


def _forget_in_copies(project: Project, known_as: str, progress: Progress) -> list[str]:
    """A project that a restore set aside can hold the only copy of newer labels, so it stays.

    Returns those that could not be opened.
    """
    unreadable = []
    for folder in sorted(project.folder.glob("before-restore-*/")):
        try:
            with closing(open_project(folder)) as copy:
                if copy.setting("pseudonym_key") == project.setting("pseudonym_key"):
                    forget_as_in(copy, project.store, progress)
                else:  # another study, which knows them only by name
                    for member in members_called(copy, known_as):
                        forget_member(copy, member, known_as=known_as, retrain=False)
        except CancelledError:
            raise
        except NeatError:
            unreadable.append(str(folder))
    return unreadable


def _retrain(project: Project, embed: bool, progress: Progress) -> None:
    try:
        analyze(project, embed=embed, progress=progress)
    except NeatError as error:
        raise type(error)(f"The member is erased, but retraining stopped. {error}") from error


class _BusyError(Exception):
    pass


@contextmanager
def _alone(project: Project, progress: Progress) -> Iterator[None]:
    """Take all the locks or none, since others nest some of them in an order of their own."""

    def give_way(step: str, done: int, total: int) -> None:
        progress(step, done, total)
        raise _BusyError

    while True:
        with ExitStack() as locks:
            _refuse_beside_jobs(project)
            try:
                for work in (*_OTHER_WORK, *_slow_training(project)):
                    locks.enter_context(project.lock(work, give_way))
            except _BusyError:
                locks.close()
                time.sleep(0.5)
                continue
            _refuse_beside_jobs(project)
            yield
            return


def _slow_training(project: Project) -> list[str]:
    targets = list_targets(project, retired=True)
    return [f"{work}-{target.id}" for work in ("tuned", "evaluation") for target in targets]


def _refuse_beside_jobs(project: Project) -> None:
    """A job can run for hours, and then save a model that has seen the member's posts."""
    for job in list_jobs(project):
        if job.state == "running" and job.task != TASK:
            raise NeatError(
                f"Nobody can be forgotten while a job is working with the posts: {job.title}. "
                "Wait for it or stop it, then try again."
            )
