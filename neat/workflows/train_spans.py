"""Training the span tagger on the team's side-effect spans, and measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.relevance.evaluation.folds import thread_folds
from neat.text.span_scores import Span, SpanScores, exact_tally, overlap_tally, span_scores
from neat.text.span_tagger import SETTINGS, SpanTagger, Words, tagger_input, train_tagger
from neat.workflows.labels import get_target, training_labels
from neat.workflows.project import Project, Role
from neat.workflows.reading.batches import batches_of, pipeline_for, project_recipe, topics_of
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.tagger_state import FAMILY, FEWEST_POSTS, RESULT, remove_tagger
from neat.workflows.storage.model_store import ModelStore, save_result

FOLDS = 4


@dataclass(frozen=True)
class SpanEvaluation:
    """`models` holds "tagger" and "vocabulary", each scored by "overlap" and "exact" match."""

    posts: int
    spans: int
    folds: int
    models: dict[str, dict[str, SpanScores]]

    @property
    def tagger_is_better(self) -> bool:
        tagger, vocabulary = (self.models[name]["overlap"].f1 for name in ("tagger", "vocabulary"))
        return tagger is not None and vocabulary is not None and tagger.value > vocabulary.value


@dataclass(frozen=True)
class SpanTraining:
    in_use: bool
    evaluation: SpanEvaluation | None = None


class _Example(NamedTuple):
    thread: int
    text: str
    sentences: list[Words]
    marked: list[Span]
    by_vocabulary: list[Span]


def evaluate_spans(
    project: Project, *, seed: int = 0, progress: Progress = silent
) -> SpanEvaluation:
    """The tagger beside the vocabulary, on threads that the tagger was not trained on."""
    project.require(Role.ANNOTATOR)
    return _evaluate(project, _examples(project, progress), seed, progress)


def train_spans(project: Project, *, seed: int = 0, progress: Progress = silent) -> SpanTraining:
    """Train a tagger and find all mentions again with it, unless the vocabulary does better."""
    project.require(Role.ADMIN)
    examples = _examples(project, progress)
    evaluation = _evaluate(project, examples, seed, progress)
    if evaluation.tagger_is_better:
        progress("Training the span tagger", 0, 0)
        card = {"seed": seed, "settings": SETTINGS, "evaluation": plain(evaluation)}
        ModelStore(project, FAMILY).save(card, _trained(examples))
    else:
        remove_tagger(project)
    update_mentions(project, progress)
    return SpanTraining(evaluation.tagger_is_better, evaluation)


def use_vocabulary(project: Project, *, progress: Progress = silent) -> SpanTraining:
    """Delete the tagger and find all mentions again without it."""
    remove_tagger(project)
    update_mentions(project, progress)
    return SpanTraining(in_use=False)


def _examples(project: Project, progress: Progress) -> list[_Example]:
    marked = _marked_posts(project)
    recipe = project_recipe(project, with_tagger=False)
    finder, examples = pipeline_for(recipe).finder, list[_Example]()
    for batch in batches_of(project, recipe, np.array(sorted(marked), dtype=np.int64)):
        progress("Reading marked posts", len(examples), len(marked))
        topics = topics_of(batch)
        for post_id, thread, text in batch.posts:
            passage = finder.read(text, topics[thread])
            found = finder.mentions(passage)
            reports = [(m.start, m.end) for m in found if m.is_report]
            sentences = tagger_input(finder, passage, found)
            examples.append(_Example(thread, text, sentences, marked[post_id], reports))
    return examples


def _marked_posts(project: Project) -> dict[int, list[Span]]:
    """Posts with a side-effect span count as fully marked, and those labelled "no" as empty."""
    marked = TeamSpans(project).effect_spans()
    if len(marked) < FEWEST_POSTS:
        raise NeatError(
            f"The span tagger needs side effects marked in at least {FEWEST_POSTS} posts, and this "
            f"project has them in {len(marked)}. Mark more on the Annotate screen, or import them."
        )
    labels = training_labels(project, get_target(project, "adr").id)
    without = labels.post_ids[~labels.positive].tolist()
    return {post_id: [] for post_id in without} | marked


def _evaluate(
    project: Project, examples: list[_Example], seed: int, progress: Progress
) -> SpanEvaluation:
    folds = _folds(examples, seed)
    tagged: list[list[Span]] = [[] for _ in examples]
    for fold in np.unique(folds).tolist():
        progress("Testing the span tagger", fold, FOLDS)
        tagger = SpanTagger(_trained([examples[row] for row in np.flatnonzero(folds != fold)]))
        for row in np.flatnonzero(folds == fold):
            tagged[row] = tagger.spans(examples[row].sentences)
    marked = [example.marked for example in examples]
    found = {"tagger": tagged, "vocabulary": [example.by_vocabulary for example in examples]}
    models = {name: _scores(spans, marked) for name, spans in found.items()}
    evaluation = SpanEvaluation(len(examples), sum(map(len, marked)), len(set(folds)), models)
    save_result(project, RESULT, plain(evaluation))
    return evaluation


def _folds(examples: list[_Example], seed: int) -> np.ndarray:
    threads = np.array([example.thread for example in examples])
    has_spans = np.array([bool(example.marked) for example in examples], dtype=np.int64)
    texts = [example.text for example in examples]
    folds = thread_folds(texts, threads, has_spans, count=FOLDS, seed=seed)
    if len(set(folds[has_spans == 1])) < 2:
        raise NeatError(
            "All marked side effects are in one thread, or in threads that repeat each other, so "
            "the span tagger cannot be tested. Mark some in other threads."
        )
    return folds


def _trained(examples: Sequence[_Example]) -> dict[str, np.ndarray]:
    return train_tagger((example.sentences, example.marked) for example in examples)


def _scores(found: list[list[Span]], marked: list[list[Span]]) -> dict[str, SpanScores]:
    return {
        "overlap": span_scores(list(map(overlap_tally, found, marked))),
        "exact": span_scores(list(map(exact_tally, found, marked))),
    }
