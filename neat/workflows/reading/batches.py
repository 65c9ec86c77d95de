"""Posts packed with all that finding their mentions needs, so that any worker can do it."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import neat.text
from neat.text.mention_pipeline import MentionPipeline, Recipe
from neat.text.mention_record import Marks
from neat.text.passage import Topic
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.posts import post_texts, tagged_drugs, text_batches
from neat.workflows.project import Project
from neat.workflows.reading.tagger_state import current_tagger
from neat.workflows.storage.post_index import post_index

# Raise it with any change to the code that finds mentions. Data files speak for themselves.
FINDER_VERSION = 3

Row = tuple[Any, ...]


class Batch(NamedTuple):
    recipe: Recipe
    posts: list[tuple[int, int, str]]  # id, thread and text
    threads: dict[int, tuple[str, list[str], bool]]  # first post, tagged drugs, and has no replies


def project_recipe(project: Project, *, with_tagger: bool = True) -> Recipe:
    vocabulary = project_vocabulary(project)
    model = current_tagger(project) if with_tagger else None
    parts = FINDER_VERSION, _data_digest(), vocabulary.fingerprint, model and model.card
    fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
    return Recipe(fingerprint, vocabulary, model.arrays() if model else {})


def batches_of(project: Project, recipe: Recipe, post_ids: np.ndarray) -> Iterator[Batch]:
    index, tags = post_index(project), tagged_drugs(project)
    for ids, texts in text_batches(project, post_ids):
        of_posts = index.thread[ids]
        threads = np.unique(of_posts[of_posts > 0])
        first_posts = post_texts(project, index.reading_order[index.thread_starts[threads]])
        about = {
            thread: (text, tags.get(thread, []), bool(index.thread_sizes[thread] == 1))
            for thread, text in zip(threads.tolist(), first_posts, strict=True)
        }
        yield Batch(recipe, list(zip(ids.tolist(), of_posts.tolist(), texts, strict=True)), about)


def find_batch(
    batch: Batch, marks: Mapping[int, Marks | None] | None = None
) -> tuple[int, list[Row]]:
    """The batch's last post id, and its rows for the mentions table."""
    pipeline, topics = pipeline_for(batch.recipe), topics_of(batch)
    rows = [
        (post_id, *mention)
        for post_id, thread, text in batch.posts
        if thread  # a post that was removed meanwhile has none
        for mention in pipeline.mentions(text, topics[thread], marks[post_id] if marks else None)
    ]
    return batch.posts[-1][0], rows


def topics_of(batch: Batch) -> dict[int, Topic]:
    finder, resolve = pipeline_for(batch.recipe).finder, batch.recipe.vocabulary.drugs_named_by
    return {
        thread: finder.topic(text, [d for tag in tags for d in resolve(tag)], alone=alone)
        for thread, (text, tags, alone) in batch.threads.items()
    }


@lru_cache(maxsize=2)
def pipeline_for(recipe: Recipe) -> MentionPipeline:
    return MentionPipeline(recipe)


@cache
def _data_digest() -> str:
    files = sorted((Path(neat.text.__file__).parent / "data").glob("*.toml"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
