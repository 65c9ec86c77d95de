"""The models of Dirkson et al. (2020) on their misinformation set, in 10 folds by thread.

    python -m benchmarks.paper_relevance --data DIR [--bert short|paper] [--cache DIR]

The embedding models take a few minutes. DistilBERT adds about 25 minutes on one core with the
short setup, and many hours with the paper's. With --cache, a stopped run resumes.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.relevance_data import LabelledSet, advice, misinformation
from neat.progress import silent
from neat.relevance.classifier import ModelKind, Posts, Training
from neat.relevance.evaluation.cross_validation import MEASURES, FoldResult, ModelScores, compare
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.paper.dialogue_acts import ACTS, act_shares
from neat.relevance.paper.distilbert import BertSetup
from neat.relevance.paper.models import paper_models
from neat.relevance.paper.structure import clustering
from neat.relevance.paper.thread_features import positions, thread_order
from neat.text.encoders.sentence import load_encoder
from neat.workflows.storage.array_files import load_arrays, save_arrays

Arrays = dict[str, np.ndarray]

SETUPS = {"short": BertSetup(epochs=(1,), frozen_layers=3, words=64), "paper": BertSetup()}


def remembered(folder: Path, key: str, compute: Callable[[], Arrays]) -> Arrays:
    path = folder / f"{key}.safetensors"
    if saved := load_arrays(path):
        return saved.arrays
    arrays = compute()
    save_arrays(path, arrays)
    return arrays


def cross_validate(
    data: LabelledSet, kinds: Mapping[str, ModelKind], cache: Path, seed: int
) -> dict[str, ModelScores]:
    encoded = remembered(cache, "vectors", lambda: {"rows": load_encoder().encode(data.texts)})
    posts = Posts(data.texts, data.threads, encoded["rows"])
    folds = thread_folds(data.texts, data.threads, data.labels, seed=seed)
    results: dict[int, dict[str, FoldResult]] = {}
    for fold in np.unique(folds).tolist():
        learn, test = np.flatnonzero(folds != fold), posts.take(np.flatnonzero(folds == fold))
        memo = partial(remembered, cache / f"seed-{seed}-fold-{fold}")
        training = Training("misinformation", seed, silent, memo)
        results[fold] = {}
        for name, kind in kinds.items():
            model = kind.fit(posts.take(learn), data.labels[learn], training)
            predicted = model.scores(test) >= model.threshold
            results[fold][name] = FoldResult(predicted=predicted, settings=model.settings())
    return compare(data.labels, folds, results)


def print_models(scores: Mapping[str, ModelScores]) -> None:
    first = next(iter(scores))
    print(f"Mean ± SD over folds (Wilcoxon p against {first}): {', '.join(MEASURES)}")
    for name, found in scores.items():
        cells = [
            f"{np.mean(values):.3f} ± {np.std(values, ddof=1):.3f}"
            + (f" ({found.p_values[measure]:.3f})" if found.p_values else " " * 8)
            for measure, values in found.by_fold.items()
        ]
        chosen = Counter(f for fold in found.settings for f in fold.get("features", []))
        print(f"{name:18}", *cells, dict(chosen.most_common()) or "", sep="  ")
    print(f"Flagging every post: F1 {scores[first].pooled.baseline_f1:.3f}")


def print_structure(data: LabelledSet) -> None:
    order = thread_order(data.threads)
    found = clustering(data.labels[order], positions(data.threads[order]))
    print(f"Positive: {found.overall:.1%}; after a positive: {found.after_yes[0]:.1%}")
    print(f"Threads by share of positives: {found.threads}; by chance: {found.threads_by_chance}")


def print_advice_tag(data: LabelledSet) -> None:
    tagged = confusion(data.labels, act_shares(data.texts)[:, ACTS.index("advice")] > 0)
    print(
        f"Dialogue act 'advice' on {len(data.texts)} advice test sentences, "
        f"{data.labels.mean():.0%} of them advice: "
        f"precision {tagged.precision:.2f}, recall {tagged.recall:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--bert", choices=SETUPS, help="also run the DistilBERT models")
    parser.add_argument("--cache", type=Path, help="keeps embeddings and fine-tuned folds")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kinds = paper_models(SETUPS[options.bert or "paper"])
    chosen = {name: kind for name, kind in kinds.items() if options.bert or "bert" not in name}
    data = misinformation(options.data)
    print_structure(data)
    print_advice_tag(advice(options.data, "test"))
    with tempfile.TemporaryDirectory() as scratch:
        print_models(cross_validate(data, chosen, options.cache or Path(scratch), options.seed))


if __name__ == "__main__":
    main()
