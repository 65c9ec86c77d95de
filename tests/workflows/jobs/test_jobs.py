import os
import time
from pathlib import Path

import psutil
import pytest

from neat.errors import ForbiddenError, NeatError
from neat.intervals import wilson
from neat.workflows.jobs.control import cancel_job, get_job, list_jobs, start_job, tracked
from neat.workflows.project import Actor, Role
from tests.support import wait_for

HERE = "tests.workflows.jobs.test_jobs"


@pytest.fixture(autouse=True)
def tasks_are_importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))


def measure(project, *, progress, hits):
    return {"share": wilson(hits, 10), "by": project.actor.name}


def administer(project, *, progress):
    project.require(Role.ADMIN)


def count_for_ever(project, *, progress):
    while True:
        progress("Counting", os.getpid(), 0)
        time.sleep(0.02)


def ended(project, job_id):
    wait_for(lambda: get_job(project, job_id).state != "running")
    return get_job(project, job_id)


def test_a_job_runs_as_its_starter_and_keeps_its_result_or_its_error(project):
    ana = project.acting_as(Actor("ana", Role.ANNOTATOR))
    measuring = start_job(ana, "Measure", f"{HERE}:measure", hits=5)
    refused = start_job(ana, "Administer", f"{HERE}:administer")
    result = ended(project, measuring).result
    assert (result["by"], result["share"]["value"]) == ("ana", 0.5)
    assert "admin role" in ended(project, refused).error


def test_running_work_is_not_started_twice_and_can_be_stopped(project):
    job_id = start_job(project, "Count", f"{HERE}:count_for_ever")
    assert start_job(project, "Count", f"{HERE}:count_for_ever") == job_id
    with pytest.raises(ForbiddenError):
        cancel_job(project.acting_as(Actor("ana", Role.ANNOTATOR)), job_id)
    cancel_job(project, job_id)
    assert ended(project, job_id).state == "cancelled"


def test_a_killed_job_is_noticed(project):
    job_id = start_job(project, "Count", f"{HERE}:count_for_ever")
    psutil.Process(wait_for(lambda: get_job(project, job_id).done)).kill()
    assert "stopped unexpectedly" in ended(project, job_id).error


def test_viewers_start_nothing(project):
    with pytest.raises(ForbiddenError):
        start_job(project.acting_as(Actor("vic", Role.VIEWER)), "Count", f"{HERE}:count_for_ever")
    assert list_jobs(project) == []


def test_work_in_a_command_is_listed_with_its_progress_and_its_error(project):
    with pytest.raises(NeatError), tracked(project, "Import", "import") as progress:
        progress("Reading", 3, 10)
        assert [(job.state, job.done) for job in list_jobs(project)] == [("running", 3)]
        raise NeatError("Row 4 has no text.")
    assert [(job.state, job.error) for job in list_jobs(project)] == [
        ("failed", "Row 4 has no text.")
    ]
