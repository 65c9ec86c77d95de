"""Stores what a trained model makes of the threads that are new or have changed."""

import numpy as np

from db import discovery as queries
from neat.discovery.highlights import highlights, pack
from neat.discovery.models import TrainedModel
from neat.discovery.threads import posts_of
from neat.progress import Progress
from neat.workflows.discovery.forum import Forum


def score_threads(forum: Forum, model: TrainedModel, version: int, progress: Progress) -> None:
    """Read the threads that are new, have changed, or were read by another model."""
    signatures, derived = forum.signatures(), forum.project.derived
    stale = _stale_threads(forum, signatures, version)
    emptied = stale[signatures[stale] == 0]
    with derived.write() as connection:
        their_posts = np.flatnonzero(np.isin(forum.index.thread, emptied))
        queries.replace_threads(connection, emptied.tolist(), their_posts.tolist(), (), ())
    wanted, done = stale[signatures[stale] > 0], 0
    for threads in forum.batches(wanted):
        progress("Predicting side effects", done, len(wanted))
        probabilities, attention = model.read(threads)
        counts = model.choose(probabilities).sum(axis=1).tolist()
        levels = np.rint(255 * probabilities).astype(np.uint8)
        results = [
            (t.id, int(signatures[t.id]), version, count, row.tobytes() if t.drugs else None)
            for t, count, row in zip(threads, counts, levels, strict=True)
        ]
        posts = [post.id for post in posts_of(threads)]
        found = zip(posts, map(highlights, attention), strict=False)
        marks = [(post, pack(spans)) for post, spans in found if spans]
        with derived.write() as connection:
            queries.replace_threads(connection, [t.id for t in threads], posts, results, marks)
        done += len(threads)


def _stale_threads(forum: Forum, signatures: np.ndarray, version: int) -> np.ndarray:
    stored = np.zeros_like(signatures)
    with forum.project.derived.read() as connection:
        for thread, signature, read_by in queries.thread_signatures(connection):
            if thread < len(stored):
                stored[thread] = signature if read_by == version else -1
    return np.flatnonzero(stored != signatures)
