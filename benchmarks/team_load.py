"""Simulated annotators against a real server: first under load, then while it is being killed.

    python -m benchmarks.team_load FORUM.csv

Each one makes the requests of the labelling screen. The classifier retrains meanwhile. Every
label that the server acknowledged must afterwards be in the store exactly once.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.labelling import wait_for_scores
from neat.workflows.importing import import_files
from neat.workflows.labels import list_targets
from neat.workflows.project import Project, open_project
from neat.workflows.scores import load_scores
from tests.harness import Server
from tests.team_support import Annotator, tally, under_load, while_killed


def report_load(project: Project, server: Server, people: int, labels: int, pause: float) -> None:
    team = [Annotator(project, server, f"load-{number}") for number in range(people)]
    targets = list_targets(project)
    web = psutil.Process(server.process.pid)
    cpu_before = sum(web.cpu_times()[:2])
    began, first = time.perf_counter(), load_scores(project, targets[0].id)
    under_load(team, labels // (people * len(targets)), pause)
    seconds, last = time.perf_counter() - began, load_scores(project, targets[0].id)
    assert first and last
    times = [each for person in team for each in person.save_ms]
    median, p95 = np.percentile(times, [50, 95])
    print(f"{people} annotators, {len(times) / seconds:.0f} saves a second: {tally(project, team)}")
    print(f"save: median {median:.1f} ms, p95 {p95:.1f} ms (target 100)")
    cpu_ms = (sum(web.cpu_times()[:2]) - cpu_before) * 1000 / len(times)
    print(f"web process: {cpu_ms:.1f} ms of CPU a save, refills and polls included")
    print(f"the model went from version {first.version} to {last.version} meanwhile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path, help="a file to import")
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--labels", type=int, default=10_000)
    parser.add_argument("--pause", type=float, default=0.4, help="seconds of reading per post")
    parser.add_argument("--kills", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = open_project(scratch, create=True)
        import_files(project, [arguments.forum])
        with Server(project.folder) as server:
            wait_for_scores(project)
            report_load(project, server, arguments.people, arguments.labels, arguments.pause)
            team = [Annotator(project, server, f"kill-{number}") for number in range(4)]
            while_killed(server, team, arguments.kills)
        resent = sum(person.resent for person in team)
        print(f"{arguments.kills} kills, {resent} saves cut off and resent: {tally(project, team)}")
        project.close()


if __name__ == "__main__":
    main()
