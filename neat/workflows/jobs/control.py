"""Long work that everybody can watch and stop: in a child process, or in a command."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection

from db import jobs as queries
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.jobs.processes import describe_failure, start_time
from neat.workflows.project import Project, Role

REPORT_SECONDS = 0.3
DIED = "It stopped unexpectedly, perhaps for lack of memory. Start it again to finish the work."


class CancelledError(NeatError):
    """Raised inside a job, by its progress callback, once somebody has asked it to stop."""


@dataclass(frozen=True)
class Job:
    id: int
    title: str
    task: str
    arguments: dict[str, Any]
    actor: str
    role: str
    state: str  # running, done, failed or cancelled
    cancelling: bool
    started_at: float
    step: str
    done: int
    total: int
    seconds_left: float | None  # in this step
    error: str | None
    result: Any


def list_jobs(project: Project) -> list[Job]:
    """Newest first. A job whose process has died counts as failed."""
    with project.jobs.read() as connection:
        rows = queries.job_rows(connection)
    if any(map(_has_died, rows)):
        with project.jobs.write() as connection:
            for row in filter(_has_died, queries.job_rows(connection)):
                queries.update_running_job(connection, row.id, state="failed", error=DIED)
            rows = queries.job_rows(connection)
    return [Job(*(row._mapping[field.name] for field in fields(Job))) for row in rows]


def _has_died(row: Any) -> bool:
    # The reported start of a process drifts a little when the clock is adjusted.
    return row.state == "running" and abs((start_time(row.pid) or 0) - row.process_started) > 60


def get_job(project: Project, job_id: int) -> Job | None:
    return next((job for job in list_jobs(project) if job.id == job_id), None)


def latest_job(project: Project, task: str) -> Job | None:
    return next((job for job in list_jobs(project) if job.task == task), None)


def start_job(project: Project, title: str, task: str, **arguments: Any) -> int:
    """Run `task(project, progress=..., **arguments)` in a child process, as the same actor.

    `task` is "module:function". Its arguments and its result, which may hold dataclasses, are
    kept as JSON. If the same work is already running, that job's id is returned.
    """
    project.require(Role.ANNOTATOR)
    same_work = ("running", task, json.loads(json.dumps(arguments)))
    with project.lock("start-job"):
        for job in list_jobs(project):
            if (job.state, job.task, job.arguments) == same_work:
                return job.id
        with project.jobs.write() as connection:
            job_id = _add_job(connection, project, title, task, arguments)
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", "neat.workflows.jobs.runner", str(project.folder)]
        child = subprocess.Popen([*command, str(job_id)], stdin=subprocess.DEVNULL)
        _update(project, job_id, pid=child.pid, process_started=start_time(child.pid) or 0)
    threading.Thread(target=child.wait, daemon=True).start()
    return job_id


def cancel_job(project: Project, job_id: int) -> None:
    """Ask a job to stop at its next progress report. Only admins stop other people's jobs."""
    job = get_job(project, job_id)
    project.require(Role.ANNOTATOR if job and job.actor == project.actor.name else Role.ADMIN)
    _update(project, job_id, cancelling=True)


@contextmanager
def tracked(
    project: Project, title: str, task: str, progress: Progress = silent
) -> Iterator[Progress]:
    """Show work in this process as a job. Yields the callback to report its progress to."""
    with project.jobs.write() as connection:
        job_id = _add_job(connection, project, title, task, {})
    with running(project, job_id, progress) as report:
        yield report


@contextmanager
def running(project: Project, job_id: int, progress: Progress = silent) -> Iterator[Progress]:
    """Record a job's progress and how it ends."""
    try:
        yield _Reporter(project, job_id, progress)
    except (CancelledError, KeyboardInterrupt, SystemExit):
        _update(project, job_id, state="cancelled")
        raise
    except Exception as error:
        _update(project, job_id, state="failed", error=describe_failure(error))
        raise
    _update(project, job_id, state="done")


def keep_result(project: Project, job_id: int, result: Any) -> None:
    _update(project, job_id, result=result)


def _add_job(
    connection: Connection, project: Project, title: str, task: str, arguments: dict[str, Any]
) -> int:
    return queries.add_job(
        connection,
        title=title,
        task=task,
        arguments=arguments,
        actor=project.actor.name,
        role=project.actor.role,
        pid=os.getpid(),
        process_started=start_time(os.getpid()),
        started_at=time.time(),
    )


def _update(project: Project, job_id: int, **values: Any) -> bool:
    with project.jobs.write() as connection:
        return queries.update_running_job(connection, job_id, **values)


class _Reporter:
    """Writes progress a few times a second, with the time left in the current step."""

    def __init__(self, project: Project, job_id: int, forward: Progress) -> None:
        self._project, self._job_id, self._forward = project, job_id, forward
        self._step = ""
        self._step_start = (0.0, 0)
        self._reported_at = 0.0

    def __call__(self, step: str, done: int, total: int) -> None:
        self._forward(step, done, total)
        now = time.monotonic()
        if step != self._step:
            self._step, self._step_start = step, (now, done)
        elif now - self._reported_at < REPORT_SECONDS:
            return
        self._reported_at = now
        began_at, began_with = self._step_start
        advanced = done - began_with
        left = (now - began_at) * (total - done) / advanced if total and advanced > 0 else None
        state = {"step": step, "done": int(done), "total": int(total), "seconds_left": left}
        if _update(self._project, self._job_id, **state):
            raise CancelledError("Stopped on request. Start it again to finish the work.")
