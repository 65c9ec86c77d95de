"""Accuracy of the post classifiers on public labelled sets.

    python -m benchmarks.relevance TASK... --data DIR [--cadec DIR] [--split dev] [--cache DIR]

Tasks: misinformation, cadec, cadec-labels, advice and forums. `--model tuned` fine-tunes, which
takes minutes. Choose settings with `--split dev`.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import relevance_data as sets
from neat.annotation.strategies import Strategy
from neat.progress import silent
from neat.relevance.classifier import Training
from neat.relevance.evaluation.cross_validation import FoldTask, compare, run_fold
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import Accuracy, accuracy, confusion
from neat.relevance.evaluation.replays import Replayer
from neat.workflows.labels import get_target
from neat.workflows.scores import load_scores

STOPS = (0, 50, 100, 200, 300, 400, 600, 800)


def show(name: str, found: Accuracy) -> None:
    precision = f"{found.precision.value:.3f}" if found.precision else "undefined"
    print(
        f"{name}: F1 {found.f1:.3f}, precision {precision}, recall {found.recall.value:.3f}; "
        f"always yes {found.baseline_f1:.3f}; {found.positives} yes of {found.posts}",
        flush=True,
    )


def misinformation(options: argparse.Namespace) -> None:
    data, means = sets.misinformation(options.data), []
    posts = data.posts(options.encode)
    for seed in range(3):
        folds = thread_folds(data.texts, data.threads, data.labels, seed=seed)
        training = Training("", seed, silent)
        results = {
            fold: run_fold(FoldTask(posts, data.labels, folds == fold, [options.model], training))
            for fold in range(10)
        }
        means.append(compare(data.labels, folds, results)[options.model].f1)
    print(f"misinformation: F1 {np.mean(means):.3f}, by seed {np.round(means, 3)}")


def cadec(options: argparse.Namespace) -> None:
    train, test = (sets.cadec_lines(options.cadec, split) for split in ("train", options.split))
    show("CADEC lines", sets.train_and_test(options.model, "adr", train, test, options.encode))


def advice(options: argparse.Namespace) -> None:
    train, test = (sets.advice(options.data, split) for split in ("train", options.split))
    show("advice", sets.train_and_test(options.model, "", train, test, options.encode))


def cadec_labels(options: argparse.Namespace) -> None:
    """The queue picks from the training split. Five seeds."""
    train, test = (sets.cadec_lines(options.cadec, split) for split in ("train", options.split))
    both = train.followed_by(test)
    pool = np.arange(len(train.texts))
    replayer = Replayer(both.posts(options.encode), both.labels, pool, "adr")
    print("CADEC lines, F1 after", *STOPS, "labels")
    for strategy in (Strategy.LEARN, Strategy.RANDOM):
        curves = [
            [point.f1 for point in replayer.curve(strategy, STOPS, seed)] for seed in range(5)
        ]
        print(strategy, np.mean(curves, axis=0).round(3), flush=True)


def forums(options: argparse.Namespace) -> None:
    """Model-labelled forum posts, scored in a new project that has no labels."""
    pairs: dict[str, list[tuple[bool, bool]]] = {"adr": [], "coping": []}
    for posts in sets.labelled_reports(options.data, options.split).values():
        with sets.read_project([row for row, _ in posts]) as project:
            for target, found in pairs.items():
                scores = load_scores(project, get_target(project, target).id)
                predicted = scores.values[1:] >= scores.threshold
                found += zip((answers[target] for _, answers in posts), predicted, strict=True)
    for target, found in pairs.items():
        show(target, accuracy(confusion(*np.array(found).T)))


def main() -> None:
    every = (misinformation, cadec, cadec_labels, advice, forums)
    tasks = {task.__name__.replace("_", "-"): task for task in every}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="+", choices=tasks)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cadec", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--cache", type=Path, help="a folder that keeps vectors between runs")
    options = parser.parse_args()
    options.encode = sets.cached_encoder(options.cache)
    for name in options.tasks:
        tasks[name](options)


if __name__ == "__main__":
    main()
