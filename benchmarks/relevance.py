"""Accuracy of the post classifiers on public labelled sets.

    python -m benchmarks.relevance TASK... --data DIR [--cadec DIR] [--split dev] [--cache DIR]

Tasks: misinformation, cadec, cadec-labels, advice and forums. `--model tuned` fine-tunes, which
takes minutes. Choose settings with `--split dev`, and never on `forums`.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from benchmarks import relevance_data as sets
from benchmarks.forums import FORUMS, read_forum
from neat.annotation.strategies import Strategy
from neat.progress import silent
from neat.relevance.classifier import UNLABELLED, Training
from neat.relevance.evaluation.cross_validation import Fold, compare, run_fold
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import Accuracy, accuracy, confusion, precision_recall_curve
from neat.relevance.evaluation.replays import Replayer
from neat.relevance.kinds import fit_model
from neat.relevance.starter import starter_examples

FORUM_LABELS = Path(__file__).parent / "data" / "forum_labels.csv"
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
            fold: run_fold(Fold(posts, data.labels, folds == fold, [options.model], training))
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
    starter = starter_examples().for_target("adr", starter_examples().vectors)
    pool = np.arange(len(train.texts))
    replayer = Replayer(both.posts(options.encode), both.labels, pool, starter)
    print("CADEC lines, F1 after", *STOPS, "labels")
    for strategy in (Strategy.LEARN, Strategy.RANDOM):
        curves = [
            [point.f1 for point in replayer.curve(strategy, STOPS, seed)] for seed in range(5)
        ]
        print(strategy, np.mean(curves, axis=0).round(3), flush=True)


def forums(options: argparse.Namespace) -> None:
    """The model-labelled posts, scored as in a new project: from the starter examples alone."""
    with FORUM_LABELS.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    texts = {(f, r["post_id"]): r["text"] for f in FORUMS for r in read_forum(options.data, f)}
    nothing = np.full(len(rows), UNLABELLED, dtype=np.int8)
    chosen = [texts[row["forum"], row["post_id"]] for row in rows]
    posts = sets.LabelledSet(chosen, nothing, np.arange(len(rows))).posts(options.encode)
    at_random = np.array([row["stratum"] == "random" for row in rows])
    for target in ("adr", "coping"):
        labels = np.array([{"yes": 1, "no": 0}.get(row[target], UNLABELLED) for row in rows])
        model = fit_model("fast", posts, nothing, Training(target, 0, silent))
        scores, known = model.scores(posts), labels >= 0
        for name, part in (("all", known), ("random stratum", known & at_random)):
            counts = confusion(labels[part], scores[part] >= model.threshold)
            show(f"{target}, {name}", accuracy(counts))
        average = precision_recall_curve(labels[known], scores[known]).average_precision
        print(f"{target}: average precision {average:.3f}, by chance {labels[known].mean():.3f}")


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
