"""Cross-validates classifiers on a target's labels. A stopped evaluation resumes."""

import hashlib
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.relevance.classifier import UNLABELLED, Posts, TooFewLabelsError, Training
from neat.relevance.evaluation.cross_validation import (
    Fold,
    FoldResult,
    ModelScores,
    compare,
    run_fold,
)
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import MIN_OF_EACH
from neat.relevance.names import FAST, check_model_name
from neat.relevance.starter import starter_examples
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.batches import map_batches
from neat.workflows.classifiers.embed_posts import embed_these
from neat.workflows.classifiers.inputs import read_posts, readable_posts, with_text
from neat.workflows.labels import Target, get_target, training_labels
from neat.workflows.project import Project, Role
from neat.workflows.storage.array_files import load_arrays, save_arrays
from neat.workflows.storage.model_store import save_result
from neat.workflows.storage.post_index import post_index

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Evaluation:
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
) -> Evaluation:
    """Ten folds by thread, with repeated texts on one side. The current model is left as it is."""
    project.require(Role.ANNOTATOR)
    names, found = list(dict.fromkeys(models or [FAST])), get_target(project, target)
    for name in names:
        check_model_name(name)
    posts, labels = labelled_threads(project, found, progress)
    folds = thread_folds(posts.texts, posts.threads, labels, seed=seed)
    require_spread(found, labels, folds)
    whole = Fold(posts, labels, folds < 0, names, Training(found.built_in or "", seed, progress))
    with project.lock(f"evaluation-{found.id}", progress):
        folder = _work_folder(project, found, posts, labels) / str(seed)
        scores = compare(labels, folds, _fold_results(folder, whole, folds, progress))
    pooled = scores[names[0]].pooled
    count = len(scores[names[0]].by_fold["f1"])
    result = Evaluation(
        target, pooled.posts, pooled.positives, count, seed, pooled.baseline_f1, scores
    )
    save_result(project, f"relevance-{found.id}", plain(result) | {"created_at": time.time()})
    return result


def labelled_threads(
    project: Project, target: Target, progress: Progress
) -> tuple[Posts, np.ndarray]:
    """All posts of the threads that have a label, embedded, and a label or -1 for each."""
    index = post_index(project)
    labels = with_text(training_labels(project, target.id), index)
    yes = int(labels.positive.sum())
    if min(yes, len(labels) - yes) < MIN_OF_EACH:
        raise TooFewLabelsError(
            f"This needs at least {MIN_OF_EACH} labels of each answer, and {target.name!r} has "
            f"{yes} yes and {len(labels) - yes} no. Label more posts, or import labels."
        )
    order = readable_posts(index)
    post_ids = order[np.isin(index.thread[order], index.thread[labels.post_ids])]
    embed_these(project, post_ids, progress)
    by_id = np.full(len(index), UNLABELLED, dtype=np.int8)
    by_id[labels.post_ids] = labels.positive
    return read_posts(project, post_ids), by_id[post_ids]


def require_spread(target: Target, labels: np.ndarray, folds: np.ndarray) -> None:
    if min(len(np.unique(folds[labels == answer])) for answer in (0, 1)) < 2:
        raise NeatError(
            f"All yes or all no labels of {target.name!r} lie in one thread, or in threads that "
            "repeat each other's posts, and whole threads are held out. Label more threads."
        )


def _work_folder(project: Project, target: Target, posts: Posts, labels: np.ndarray) -> Path:
    """Named after the data. The work done on other data is of no more use."""
    facts = (DEFAULT_ENCODER, starter_examples().fingerprint, posts.texts, posts.threads.tolist())
    name = hashlib.sha256(repr(facts).encode() + labels.tobytes()).hexdigest()[:16]
    folder = project.cache / f"evaluation-{target.id}" / name
    for other in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(other)
    return folder


def _fold_results(
    folder: Path, whole: Fold, folds: np.ndarray, progress: Progress
) -> dict[int, dict[str, FoldResult]]:
    """Run `whole` with each fold held out in turn, skipping what is saved in the folder."""
    numbers = np.unique(folds[whole.labels >= 0]).tolist()
    results = {number: _saved_results(folder / str(number), whole.models) for number in numbers}

    def work(number: int) -> Fold:
        report = _FoldProgress(progress, f"Fold {number + 1} of {len(numbers)}")
        training = replace(whole.training, progress=report, memo=_Memo(folder / str(number)))
        missing = [name for name in whole.models if name not in results[number]]
        return replace(whole, held_out=folds == number, models=missing, training=training)

    progress("Cross-validating", 0, len(numbers))
    for done, (number, new) in enumerate(
        zip(numbers, map_batches(run_fold, map(work, numbers)), strict=True)
    ):
        for name, result in new.items():
            path = folder / str(number) / f"{name}.safetensors"
            save_arrays(path, {"predicted": result.predicted}, settings=plain(result.settings))
        results[number] = {name: (results[number] | new)[name] for name in whole.models}
        progress("Cross-validating", done + 1, len(numbers))
    return results


def _saved_results(folder: Path, names: Sequence[str]) -> dict[str, FoldResult]:
    return {
        name: FoldResult(saved.arrays["predicted"], saved.info["settings"])
        for name in names
        if (saved := load_arrays(folder / f"{name}.safetensors"))
    }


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
    folder: Path | None
    kept: dict[str, Arrays] = field(default_factory=dict)

    def __call__(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        if key not in self.kept:
            path = self.folder and self.folder / f"memo-{key}.safetensors"
            saved = path and load_arrays(path)
            self.kept[key] = saved.arrays if saved else compute()
            if path and not saved:
                save_arrays(path, self.kept[key])
        return self.kept[key]

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to a cluster's worker, it cannot reach the project's folder."""
        return _Memo, (None,)
