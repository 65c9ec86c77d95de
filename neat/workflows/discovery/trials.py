"""Runs an evaluation's trials, here or on a cluster, and resumes after a stop."""

import hashlib
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from neat.plain_data import plain
from neat.progress import Progress
from neat.workflows.batches import map_batches
from neat.workflows.discovery_results import discovery_inputs
from neat.workflows.project import Project
from neat.workflows.storage.array_files import read_json, write_json
from neat.workflows.storage.model_store import save_result

Task = TypeVar("Task")
Key = tuple[str, str]  # model and fold


def run_trials(
    project: Project,
    function: Callable[[Task], Any],
    tasks: Mapping[Key, Task],
    options: object,
    progress: Progress,
) -> dict[Key, Any]:
    """Finished trials are kept until all are done, for a run with the same data and `options`."""
    identity = repr((function.__name__, discovery_inputs(project), list(tasks), options))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    path = project.cache / f"discovery-trials-{digest}.json"
    results = read_json(path) or []
    progress("Training and testing", len(results), len(tasks))
    for result in map_batches(function, list(tasks.values())[len(results) :]):
        results.append(result)
        write_json(path, results)
        progress("Training and testing", len(results), len(tasks))
    path.unlink(missing_ok=True)
    return dict(zip(tasks, results, strict=True))


def keep(project: Project, name: str, result: object) -> None:
    """Save a result for the Models screen, with what tells whether it is still current."""
    stamp = {"inputs": discovery_inputs(project), "finished_at": time.time()}
    save_result(project, f"discovery-{name}", plain(result) | stamp)
