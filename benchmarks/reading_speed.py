"""Time the reading of a forum against the same network in plain transformers on every post.

python -m benchmarks.reading_speed FORUM.csv
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from neat.text.reader.model import Reader
from neat.text.reader.weights import shipped_weights
from neat.workflows.importing import import_files
from neat.workflows.project import Project, open_project
from neat.workflows.reading.find_mentions import READING, update_mentions
from neat.workflows.reading.readers import project_lexicon
from neat.workflows.reading.scanning import posts_in_context
from neat.workflows.storage.post_index import post_index

SAMPLE, PLAIN_BATCH = 256, 16


def plain_posts_per_second(project: Project) -> float:
    """Float32 batches, padded to their longest window, of a random sample. Nothing is decoded."""
    import torch

    from neat.text.reader.network import padded

    ids = np.random.default_rng(0).permutation(post_index(project).ids)[:SAMPLE]
    windower = Reader(project_lexicon(project), shipped_weights()).windower
    windows = [
        w for post in posts_in_context(project, ids).values() for w in windower.windows(post)
    ]
    network, start = shipped_weights().network(), time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(windows), PLAIN_BATCH):
            batch = windows[first : first + PLAIN_BATCH]
            mask = padded(np.ones(len(window.ids), dtype=np.int64) for window in batch)
            network(padded(w.ids for w in batch), padded(w.hints for w in batch).float(), mask)
    return len(ids) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        project = open_project(folder, create=True)
        import_files(project, [parser.parse_args().forum])
        first_batch: list[tuple[float, int]] = []

        def progress(step: str, done: int, total: int) -> None:
            if step == READING and done and not first_batch:
                first_batch.append((time.perf_counter() - start, total))

        start = time.perf_counter()
        update_mentions(project, progress)
        seconds, posts = time.perf_counter() - start, len(post_index(project).ids)
        ((first_counts, chosen),), plain = first_batch, plain_posts_per_second(project)
        project.close()
    print(f"{posts:,} posts, of which the network read {chosen:,} ({chosen / posts:.0%})")
    print(f"first counts after {first_counts:.1f} s, all after {seconds:.1f} s")
    ours = posts / seconds
    print(f"{ours:.0f} posts/s; plain transformers {plain:.1f}; ratio {ours / plain:.1f}")


if __name__ == "__main__":
    main()
