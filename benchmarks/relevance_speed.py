"""Time the first ranking and a retraining, against TF-IDF with a linear SVM in scikit-learn.

    python -m benchmarks.relevance_speed FORUM.csv [--labels 2000]

Labels are a rule on the text, and all but 512 posts borrow another's vector: neither changes the
work, and embedding every post would take far longer than the measurement.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from neat.relevance.classifier import post_vectors
from neat.workflows.annotating import answer_post
from neat.workflows.classifiers.embeddings import store_vectors
from neat.workflows.classifiers.retraining import update_relevance
from neat.workflows.importing import import_files
from neat.workflows.posts import post_texts
from neat.workflows.project import Project, open_project
from neat.workflows.similar import search_by_meaning
from neat.workflows.storage.post_index import post_index

BASELINE_POSTS = 100_000


def timed(
    name: str, work: Callable[[], object], before: Callable[[], object] = int, repeats: int = 1
) -> float:
    walls, processors = [], []
    for _ in range(repeats):
        before()
        wall, processor = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        processors.append(time.process_time() - processor)
    wall, processor = statistics.median(walls), statistics.median(processors)
    print(f"{name}: {wall:.2f} s ({processor:.2f} s of processor)", flush=True)
    return wall


def scikit_learn_ranking(texts: list[str]) -> None:
    rows = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts)
    LinearSVC().fit(rows[:700], ["pain" in text for text in texts[:700]]).decision_function(rows)


def borrow_vectors(project: Project, post_ids: np.ndarray) -> None:
    rows = post_vectors(post_texts(project, post_ids[:512]))
    for part in np.array_split(post_ids, 1 + len(post_ids) // 20_000):
        store_vectors(project, part, rows[part % len(rows)])


def measure(project: Project, labels: int) -> None:
    post_ids = post_index(project).ids
    first = timed(
        f"First ranking of {len(post_ids):,} posts, two targets", lambda: update_relevance(project)
    )
    texts = post_texts(project, post_ids[:BASELINE_POSTS])
    baseline = timed(
        f"scikit-learn on {len(texts):,} posts, one target", lambda: scikit_learn_ranking(texts)
    )
    print(f"NEAT is {baseline / len(texts) / (first / len(post_ids)):.1f} times as fast per post")
    borrow_vectors(project, post_ids)
    waiting = iter(np.random.default_rng(0).permutation(post_ids).tolist())

    def label(*targets: str) -> None:
        text = post_texts(project, [post := next(waiting)])[0]
        answers = {"adr": "pain" in text or "feel" in text, "coping": "try" in text}
        answer_post(project, post, {target: answers[target] for target in targets})

    for _ in range(labels):
        label("adr", "coping")
    update_relevance(project)
    for targets in (["adr"], ["adr", "coping"]):
        name = f"Retrain on {labels:,} labels and rescore, {' and '.join(targets)}"
        timed(name, lambda: update_relevance(project), lambda t=targets: label(*t), repeats=5)
    timed("Nothing changed", lambda: update_relevance(project), repeats=3)
    timed("Search by meaning", lambda: search_by_meaning(project, "cannot sleep"), repeats=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path)
    parser.add_argument("--labels", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = open_project(folder, create=True)
        import_files(project, [options.forum])
        measure(project, options.labels)
        project.close()


if __name__ == "__main__":
    main()
