"""Fine-tunes the shipped reader on a project's labelled posts, and tests whether that helps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress
from neat.relevance.evaluation.folds import thread_folds
from neat.text.mention_record import Reading
from neat.text.reader.examples import LabelledPost, examples_of
from neat.text.reader.first_stage import threshold_keeping
from neat.text.reader.model import Reader
from neat.text.reader.training import Schedule, train
from neat.text.reader.weights import Weights, packed, shipped_weights
from neat.text.span_scores import Span, SpanScores, exact_tally, overlap_tally, span_scores
from neat.workflows.project import Project
from neat.workflows.reading.readers import FAMILY, RESULT, current_weights, project_lexicon
from neat.workflows.storage.model_store import ModelStore, save_result
from neat.workflows.storage.post_index import post_index

FOLDS = 4
ENOUGH_TEST_POSTS = 30  # a fold costs a whole training, so none is added beyond this
EPOCHS = 4
LEARNING_RATE = 8e-5
TUNED, IN_USE = "tuned", "in use"

LabelledPosts = Mapping[int, LabelledPost]  # by post id


@dataclass(frozen=True)
class SpanEvaluation:
    """`models` holds a newly tuned reader and the one in use, by "overlap" and "exact" match."""

    posts: int  # tested, in threads that neither reader learned from
    spans: int
    folds: int
    models: dict[str, dict[str, SpanScores]]
    teacher: str | None = None  # the second reader that gave the spans, if people did not

    @property
    def tuned_is_better(self) -> bool:
        def merit(name: str) -> float:
            return sum(scores.f1.value for scores in self.models[name].values() if scores.f1)

        return merit(TUNED) > merit(IN_USE)


def evaluate_tuning(
    project: Project,
    labelled: LabelledPosts,
    seed: int,
    progress: Progress,
    teacher: str | None = None,
) -> SpanEvaluation:
    """Holds out a quarter of the threads at a time, and compares the side effects found in them."""
    lexicon, in_use = project_lexicon(project), current_weights(project)
    ids = np.array(list(labelled))
    threads = post_index(project).thread[ids]
    folds = _folds(list(labelled.values()), threads, seed)
    testable = ~np.isin(threads, in_use.card.get("threads", []))
    if not any(_spans(labelled[post_id].reading) for post_id in ids[testable].tolist()):
        raise NeatError(
            "The reader in use has learned from every thread with marked side effects, so a new "
            "one cannot be tested against it. Mark side effects in other threads, or remove it."
        )
    tested: list[LabelledPost] = []
    found: dict[str, list[Reading]] = {TUNED: [], IN_USE: []}
    used = 0
    for fold in np.unique(folds[testable]):
        held_out = [labelled[post_id] for post_id in ids[testable & (folds == fold)].tolist()]
        learned_from = {post_id: labelled[post_id] for post_id in ids[folds != fold].tolist()}
        readers = {TUNED: tuned_weights(project, learned_from, seed, progress), IN_USE: in_use}
        progress("Testing the reader", 0, 0)
        for name, weights in readers.items():
            found[name] += Reader(lexicon, weights, export=False).read([e.post for e in held_out])
        tested, used = tested + held_out, used + 1
        if len(tested) >= ENOUGH_TEST_POSTS:
            break
    marked = [_spans(each.reading) for each in tested]
    models = {
        name: _scores(list(map(_spans, readings)), marked) for name, readings in found.items()
    }
    evaluation = SpanEvaluation(len(tested), sum(map(len, marked)), used, models, teacher)
    save_result(project, RESULT, plain(evaluation))
    return evaluation


def tune_if_better(
    project: Project,
    labelled: LabelledPosts,
    seed: int,
    progress: Progress,
    teacher: str | None = None,
) -> SpanEvaluation:
    """If the test favours tuning, a reader tuned on all the posts replaces the one in use."""
    evaluation = evaluate_tuning(project, labelled, seed, progress, teacher)
    if evaluation.tuned_is_better:
        weights, store = (
            tuned_weights(project, labelled, seed, progress),
            ModelStore(project, FAMILY),
        )
        saved = store.save({**weights.card, "evaluation": plain(evaluation)}, weights.arrays or {})
        for version in set(store.versions()) - {saved.version}:
            store.delete(version)
    return evaluation


def tuned_weights(
    project: Project, labelled: LabelledPosts, seed: int, progress: Progress
) -> Weights:
    shipped = shipped_weights()
    windower = Reader(project_lexicon(project), shipped).windower
    examples = [
        e for each in labelled.values() for e in examples_of(each, windower, shipped.choices)
    ]
    tokens = EPOCHS * sum(len(example.ids) for example in examples)
    # Few labels still need some dozens of steps.
    schedule = Schedule(tokens, LEARNING_RATE, int(np.clip(tokens // 40, 64, 1024)), seed)
    network = shipped.network()
    train(network, shipped.choices, examples, schedule, progress=progress)
    reporting = [each.post for each in labelled.values() if _spans(each.reading)]
    first_stage = shipped.card["first_stage"]
    threshold = threshold_keeping(reporting, windower.lexicon, first_stage)
    card = {
        **shipped.card,
        "first_stage": first_stage | {"threshold": min(threshold, first_stage["threshold"])},
        "tuned_from": shipped.version,
        "posts": len(labelled),
        "threads": np.unique(post_index(project).thread[list(labelled)]).tolist(),
        "seed": seed,
    }
    return packed(network.learned(), shipped.naming(), shipped.encoder_folder(), card)


def _folds(labelled: Sequence[LabelledPost], threads: np.ndarray, seed: int) -> np.ndarray:
    has_spans = np.array([bool(_spans(each.reading)) for each in labelled], dtype=np.int64)
    texts = [each.post.text for each in labelled]
    folds = thread_folds(texts, threads, has_spans, count=FOLDS, seed=seed)
    if len(set(folds[has_spans == 1])) < 2:
        raise NeatError(
            "All marked side effects are in one thread, or in threads that repeat each other, so "
            "a tuned reader cannot be tested. Mark some in other threads."
        )
    return folds


def _spans(reading: Reading) -> list[Span]:
    return sorted(
        {(mention.start, mention.end) for mention in reading.mentions if mention.is_report}
    )


def _scores(found: list[list[Span]], marked: list[list[Span]]) -> dict[str, SpanScores]:
    return {
        "overlap": span_scores(list(map(overlap_tally, found, marked))),
        "exact": span_scores(list(map(exact_tally, found, marked))),
    }
