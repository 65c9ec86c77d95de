"""Cross-validates classifiers on a target's labels. A stopped evaluation resumes."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.relevance.classifier import UNLABELLED, Posts, TooFewLabelsError, Training
from neat.relevance.evaluation.cross_validation import (
    FoldTask,
    ModelScores,
    compare,
    run_fold,
)
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import MIN_OF_EACH
from neat.relevance.kinds import FAST, check_model_name
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers.embed_posts import embed_these
from neat.workflows.classifiers.inputs import StoredPosts, readable_posts, usable_labels
from neat.workflows.classifiers.retraining import read_and_rescore
from neat.workflows.jobs.evaluations import run_trials, save_evaluation
from neat.workflows.labels import Target, get_target
from neat.workflows.project import Project, Role
from neat.workflows.relevance_report import evaluation_inputs
from neat.workflows.storage.array_files import load_arrays, save_arrays
from neat.workflows.storage.post_index import post_index

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class RelevanceEvaluation:
    target: str
    labels: int
    positives: int
    folds: int  # behind the means: those that hold a yes
    seed: int
    baseline_f1: float  # of answering yes to every post
    models: dict[str, ModelScores]


def evaluate_relevance(
    project: Project,
    target: str,
    models: Sequence[str] = (FAST,),
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> RelevanceEvaluation:
    """Ten folds by thread, with repeated texts on one side. The current model is left as it is."""
    project.require(Role.ANNOTATOR)
    names, found = list(dict.fromkeys(models or [FAST])), get_target(project, target)
    for name in names:
        check_model_name(name)
    inputs = evaluation_inputs(project, found)
    posts, labels = prepare_labelled_threads(project, found, progress)
    folds = thread_folds(posts.texts, posts.threads, labels, seed=seed)
    require_spread(found, labels, folds)
    numbers = np.unique(folds[labels >= 0]).tolist()
    with project.lock(f"evaluation-{found.id}", progress):
        folder, tasks = _renew_work_folder(project, found, posts, labels) / str(seed), {}
        for number in numbers:
            report = _FoldProgress(progress, f"Fold {number + 1} of {len(numbers)}")
            training = Training(found.built_in or "", seed, report, _Memo(folder / str(number)))
            tasks[number] = FoldTask(posts, labels, folds == number, names, training)
        results = run_trials(project, run_fold, tasks, (folder, names, inputs), progress)
    scores = compare(labels, folds, results)
    pooled, count = scores[names[0]].pooled, len(scores[names[0]].by_fold["f1"])
    result = RelevanceEvaluation(
        target, pooled.posts, pooled.positives, count, seed, pooled.baseline_f1, scores
    )
    save_evaluation(project, f"relevance-{found.id}", result, inputs)
    return result


def prepare_labelled_threads(
    project: Project, target: Target, progress: Progress
) -> tuple[Posts, np.ndarray]:
    """Read and embed the threads that have a label. Gives their posts, each with a label or -1."""
    labels, index = usable_labels(project, target), post_index(project)
    yes = int(labels.positive.sum())
    if min(yes, len(labels) - yes) < MIN_OF_EACH:
        raise TooFewLabelsError(
            f"This needs at least {MIN_OF_EACH} labels of each answer, and {target.name!r} has "
            f"{yes} yes and {len(labels) - yes} no. Label more posts, or import labels."
        )
    order = readable_posts(index)
    post_ids = order[np.isin(index.thread[order], index.thread[labels.post_ids])]
    if target.built_in:
        read_and_rescore(project, progress)
    embed_these(project, post_ids, progress)
    by_id = np.full(len(index), UNLABELLED, dtype=np.int8)
    by_id[labels.post_ids] = labels.positive
    return StoredPosts(project, target).in_memory(post_ids), by_id[post_ids]


def require_spread(target: Target, labels: np.ndarray, folds: np.ndarray) -> None:
    if min(len(np.unique(folds[labels == answer])) for answer in (0, 1)) < 2:
        raise NeatError(
            f"All yes or all no labels of {target.name!r} lie in one thread, or in threads that "
            "repeat each other's posts, and whole threads are held out. Label more threads."
        )


def _renew_work_folder(project: Project, target: Target, posts: Posts, labels: np.ndarray) -> Path:
    """The folder for encoders tuned on these data. Those tuned on other data are deleted."""
    facts = (DEFAULT_ENCODER, posts.texts, posts.threads.tolist())
    name = hashlib.sha256(repr(facts).encode() + labels.tobytes()).hexdigest()[:16]
    folder = project.cache / f"evaluation-{target.id}" / name
    for other in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(other)
    return folder


@dataclass(frozen=True)
class _FoldProgress:
    progress: Progress
    prefix: str

    def __call__(self, step: str, done: int, total: int) -> None:
        self.progress(f"{self.prefix}: {step}", done, total)

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to a cluster's worker, it has nobody to report to."""
        return _FoldProgress, (silent, "")


@dataclass(frozen=True)
class _Memo:
    """Lets the models of one fold share a fine-tuned encoder."""

    folder: Path | None
    kept: dict[str, Arrays] = field(default_factory=dict)

    def __call__(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        if self.folder is None:
            return self.kept.get(key) or self.kept.setdefault(key, compute())
        if saved := load_arrays(path := self.folder / f"memo-{key}.safetensors"):
            return saved.arrays
        save_arrays(path, arrays := compute())
        return arrays

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to a cluster's worker, it cannot reach the project's folder."""
        return _Memo, (None,)
