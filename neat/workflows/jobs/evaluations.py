"""Runs the trials of any evaluation so that it can resume, and keeps its result for the screens."""

import hashlib
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from neat.plain_data import plain
from neat.progress import Progress
from neat.workflows.batches import map_batches
from neat.workflows.project import Project
from neat.workflows.storage.array_files import read_json, write_json
from neat.workflows.storage.model_store import load_result, save_result

Key = TypeVar("Key")
Task = TypeVar("Task")
STEP = "Training and testing"


def run_trials(
    project: Project,
    function: Callable[[Task], Any],
    tasks: Mapping[Key, Task],
    depends_on: object,
    progress: Progress,
) -> dict[Key, Any]:
    """Each task's result, computed here or on a cluster. `function` returns JSON values.

    A stopped run leaves its finished trials to the next one with the same keys and `depends_on`.
    """
    digest = hashlib.sha256(repr((function.__name__, list(tasks), depends_on)).encode())
    path = project.cache / f"trials-{digest.hexdigest()[:16]}.json"
    results = read_json(path) or []
    progress(STEP, len(results), len(tasks))
    for result in map_batches(function, list(tasks.values())[len(results) :]):
        results.append(result)
        write_json(path, results)
        progress(STEP, len(results), len(tasks))
    path.unlink(missing_ok=True)
    return dict(zip(tasks, results, strict=True))


def save_evaluation(project: Project, name: str, result: object, inputs: list[str]) -> None:
    """Keep a result. Take `inputs` before reading the data, as they may change during the run."""
    save_result(project, name, plain(result) | {"inputs": inputs, "finished_at": time.time()})


def load_evaluation(project: Project, name: str, inputs: list[str]) -> dict[str, Any] | None:
    """The kept result as JSON values. Its `current` says whether it was run on these inputs."""
    result = load_result(project, name)
    return result and result | {"current": result.get("inputs") == inputs}
