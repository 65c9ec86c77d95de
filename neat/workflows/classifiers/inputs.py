"""Gathers what the classifiers read from a project's stores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neat.progress import Progress, silent
from neat.relevance.classifier import Posts
from neat.relevance.evaluation.folds import thread_groups
from neat.relevance.fast import Examples, FastModel, Starter
from neat.relevance.features.context import NOBODY, thread_neighbours
from neat.relevance.linear import Features, RawScores
from neat.relevance.starter import starter_examples
from neat.workflows.classifiers.embeddings import (
    BLOCK,
    StoredVectors,
    stored_vectors,
    vector_folder,
)
from neat.workflows.classifiers.word_store import StoredWords, stored_words
from neat.workflows.labels import Target, TrainingLabels, list_targets, training_labels
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.storage.array_files import cached_arrays, save_arrays
from neat.workflows.storage.post_index import PostIndex, post_index


@dataclass(frozen=True)
class Corpus:
    """All posts as the fast model reads them. Use it under the relevance lock."""

    project: Project
    progress: Progress = silent

    @cached_property
    def index(self) -> PostIndex:
        return post_index(self.project)

    @cached_property
    def vectors(self) -> StoredVectors:
        return StoredVectors(vector_folder(self.project), len(self.index))

    @cached_property
    def words(self) -> StoredWords:
        return stored_words(self.project, self.index, self.progress)

    @property
    def neighbours(self) -> np.ndarray:
        """As `thread_neighbours` gives them, but by post id and among posts with text."""
        return self.project.memory.get("neighbours", self.index.revision, self._find_neighbours)

    def _find_neighbours(self) -> np.ndarray:
        order = readable_posts(self.index)
        rows = thread_neighbours(self.index.thread[order])
        by_id = np.full((len(self.index), 3), NOBODY, dtype=np.int32)
        by_id[order] = np.where(rows == NOBODY, NOBODY, order[rows])
        return by_id

    def with_fresh_vectors(self) -> "Corpus":
        fresh = Corpus(self.project, self.progress)
        vars(fresh)["index"] = self.index  # the same posts, even if an import has just ended
        return fresh

    def features(self, post_ids: np.ndarray, *, vectors: bool = True) -> Features:
        """The ids must be ascending."""
        rows = self.vectors.rows(post_ids) if vectors else np.zeros((len(post_ids), 0), np.float32)
        return Features(self.words.rows(post_ids), rows)

    def examples(self, labels: TrainingLabels, *, vectors: bool) -> Examples:
        ids, answers = labels.post_ids, labels.positive.astype(np.int8)
        around = self.neighbours[ids]
        needed = np.union1d(ids, around[around != NOBODY])
        threads = self.index.thread[ids]
        return Examples(
            self.features(needed, vectors=vectors),
            rows=np.searchsorted(needed, ids),
            labels=answers,
            groups=thread_groups(post_texts(self.project, ids), threads, answers),
            neighbours=np.where(around == NOBODY, NOBODY, np.searchsorted(needed, around)),
        )

    def logits(self, model: FastModel) -> np.ndarray:
        """Every post's log-odds by post id, NaN where there is no text to read."""
        linear, size = model.linear, len(self.index)
        projected = np.zeros((size + BLOCK, 1), dtype=np.float32)
        embedded = np.zeros(size + BLOCK, dtype=bool)
        if model.uses_vectors and self.vectors.width == len(linear.vector_weights):
            projected[:size, 0] = self.vectors.times(linear.vector_weights[:, 0])
            embedded[:size] = self.vectors.present
        parts = (
            linear.combine(words, *(each[first:][:BLOCK] for each in (projected, embedded)))
            for first, words in zip(range(0, size, BLOCK), self.words.blocks(), strict=True)
        )
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        raw = RawScores(*(np.concatenate(column)[:size] for column in columns))
        return np.where(self.index.has_text, model.logits(raw, self.neighbours), np.nan)


def readable_posts(index: PostIndex) -> np.ndarray:
    """The ids of the posts with text, thread by thread."""
    return index.reading_order[index.has_text[index.reading_order]]


def with_text(labels: TrainingLabels, index: PostIndex) -> TrainingLabels:
    usable = np.append(index.has_text, False).take(labels.post_ids, mode="clip")
    return TrainingLabels(labels.post_ids[usable], labels.positive[usable], labels.audit[usable])


def project_starter(project: Project, target: Target, *, vectors: bool) -> Starter | None:
    examples = starter_examples()
    if vectors and target.built_in:
        return examples.for_target(target.built_in, starter_vectors(project))
    return examples.for_target(target.built_in, np.zeros((len(examples.texts), 0), np.float32))


def starter_vectors(project: Project) -> np.ndarray:
    """Kept in the project, so that retraining need not load the encoder."""
    examples = starter_examples()
    path = vector_folder(project) / "starter.safetensors"
    saved = cached_arrays(project, path)
    if saved and saved.info["fingerprint"] == examples.fingerprint:
        return saved.arrays["vectors"]
    save_arrays(path, {"vectors": examples.vectors}, fingerprint=examples.fingerprint)
    return examples.vectors


def read_posts(project: Project, post_ids: np.ndarray) -> Posts:
    """For classifiers that take whole threads. The posts must be embedded."""
    texts, threads = post_texts(project, post_ids), post_index(project).thread[post_ids]
    return Posts.from_features(texts, threads, stored_vectors(project).rows(post_ids))


def most_useful_first(project: Project, post_ids: np.ndarray) -> np.ndarray:
    """Labelled posts, then the others by their highest score for any target."""
    priority = np.zeros(len(post_index(project)), dtype=np.float32)
    for target in list_targets(project):
        if scores := load_scores(project, target.id):
            priority = np.fmax(priority, scores.values[: len(priority)])
        labelled = training_labels(project, target.id).post_ids
        priority[labelled[labelled < len(priority)]] = 2
    return post_ids[np.argsort(-priority[post_ids], kind="stable")]
