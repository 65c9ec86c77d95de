"""Gathers what the classifiers read from a project's stores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neat.progress import Progress, silent
from neat.relevance.classifier import NOBODY, Posts, thread_neighbours
from neat.relevance.linear import Features, Linear, RawScores
from neat.text.mention_record import Status
from neat.workflows.classifiers.embeddings import BLOCK, StoredVectors, vector_folder
from neat.workflows.classifiers.word_store import StoredWords, stored_words
from neat.workflows.labels import Target, TrainingLabels, list_targets, training_labels
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.reading.readers import tuned_reader
from neat.workflows.reading.scanning import decode_reading, stored_rows
from neat.workflows.reading.state import reader_chances
from neat.workflows.scores import load_scores
from neat.workflows.storage.post_index import PostIndex, post_index

# The kind of mention behind each built-in target, in the order of the columns of `reader_chances`.
READER_KINDS: dict[str | None, str] = {"adr": "effect", "coping": "coping"}


@dataclass(frozen=True)
class StoredPosts:
    """A snapshot of all posts for one target's classifier, with post ids as rows.

    Word features are computed on first use, so `features` and `raw_scores` need the relevance lock.
    """

    project: Project
    target: Target
    progress: Progress = silent

    @cached_property
    def index(self) -> PostIndex:
        return post_index(self.project)

    @cached_property
    def vectors(self) -> StoredVectors:
        return StoredVectors(vector_folder(self.project), len(self.index))

    @cached_property
    def chances(self) -> np.ndarray:
        size = len(self.index)
        if self.target.built_in not in READER_KINDS:
            return np.full(size, np.nan, dtype=np.float32)
        column = list(READER_KINDS).index(self.target.built_in)
        chances = reader_chances(self.project)[:size, column].copy()
        if reader := tuned_reader(self.project):
            # It has learned these posts' answers, so its findings would flatter the accuracy.
            ids = (
                training_labels(self.project, self.target.id)
                .with_text(self.index.has_text)
                .post_ids
            )
            chances[ids[np.isin(self.threads[ids], reader.card["threads"])]] = np.nan
        return chances

    @property
    def threads(self) -> np.ndarray:
        return self.index.thread

    @property
    def neighbours(self) -> np.ndarray:
        """Among the posts with text."""
        return self.project.memory.get("neighbours", self.index.revision, self._find_neighbours)

    def texts(self, rows: np.ndarray) -> list[str]:
        return post_texts(self.project, rows)

    def features(self, rows: np.ndarray) -> Features:
        return Features(self._words.rows(rows), self.vectors.rows(rows))

    def raw_scores(self, linear: Linear) -> RawScores:
        size = len(self.index)
        projected = np.zeros((size + BLOCK, 1), dtype=np.float32)
        embedded = np.zeros(size + BLOCK, dtype=bool)
        if 0 < self.vectors.width == len(linear.vector_weights):
            projected[:size, 0] = self.vectors.times(linear.vector_weights[:, 0])
            embedded[:size] = self.vectors.present
        parts = (
            linear.combine(words, projected[first:][:BLOCK], embedded[first:][:BLOCK])
            for first, words in zip(range(0, size, BLOCK), self._words.blocks(), strict=True)
        )
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return RawScores(*(np.concatenate(column)[:size] for column in columns))

    def in_memory(self, rows: np.ndarray) -> Posts:
        """For classifiers that take whole threads. The posts must be embedded."""
        vectors = self.vectors.rows(rows)
        return Posts.from_features(
            self.texts(rows), self.threads[rows], vectors, self.chances[rows]
        )

    @cached_property
    def _words(self) -> StoredWords:
        return stored_words(self.project, self.index, self.progress)

    def _find_neighbours(self) -> np.ndarray:
        order = readable_posts(self.index)
        rows = thread_neighbours(self.index.thread[order])
        by_id = np.full((len(self.index), 3), NOBODY, dtype=np.int32)
        by_id[order] = np.where(rows == NOBODY, NOBODY, order[rows])
        return by_id


def readable_posts(index: PostIndex) -> np.ndarray:
    """The ids of the posts with text, thread by thread."""
    return index.reading_order[index.has_text[index.reading_order]]


def usable_labels(project: Project, target: Target) -> TrainingLabels:
    """The target's settled labels on posts that have text."""
    return training_labels(project, target.id).with_text(post_index(project).has_text)


def likeliest_finding(project: Project, target: Target, post_id: int) -> int | None:
    """Where the reader's likeliest report or coping in a post starts, if the target is about it."""
    kind, rows = READER_KINDS.get(target.built_in), stored_rows(project, [post_id])
    found = [
        (mention.probability, mention.start)
        for row in rows
        for mention in decode_reading(row.reading).mentions
        if mention.kind == kind and mention.probability and mention.status != Status.WITHDRAWAL
    ]
    return max(found)[1] if found else None


def most_useful_first(project: Project, post_ids: np.ndarray) -> np.ndarray:
    """Labelled posts, then the others by their highest score for any target."""
    priority = np.zeros(len(post_index(project)), dtype=np.float32)
    for target in list_targets(project):
        if scores := load_scores(project, target.id):
            priority = np.fmax(priority, scores.values[: len(priority)])
        labelled = training_labels(project, target.id).post_ids
        priority[labelled[labelled < len(priority)]] = 2
    return post_ids[np.argsort(-priority[post_ids], kind="stable")]
