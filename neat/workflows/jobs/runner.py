"""The child process of one job: python -m neat.workflows.jobs.runner FOLDER JOB."""

import sys
from contextlib import suppress

from neat.errors import NeatError
from neat.plain_data import plain
from neat.workflows.jobs.control import get_job, keep_result, running
from neat.workflows.jobs.processes import load_task, work_in_background
from neat.workflows.project import Actor, Role, open_project


def run_job(folder: str, job_id: int) -> None:
    work_in_background()
    project = open_project(folder)
    job = get_job(project, job_id)
    assert job is not None
    starter = project.acting_as(Actor(job.actor, Role(job.role)))
    # The job's row shows the error; only an unexpected one also deserves a traceback in the log.
    with suppress(NeatError, KeyboardInterrupt), running(project, job_id) as progress:
        result = load_task(job.task)(starter, progress=progress, **job.arguments)
        keep_result(project, job_id, plain(result))


if __name__ == "__main__":
    run_job(sys.argv[1], int(sys.argv[2]))
