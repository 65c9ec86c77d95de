"""CNN-NEAT's training speed, against the same network run as the paper's authors run it.

    python -m benchmarks.discovery --data DIR

They pad every post to 200 words and pass one thread at a time, with an Adam step every 16.
The threads are real. Their labels are drawn at random, which costs the same to train on.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.forums import FORUMS, read_forum
from neat.discovery.network.batches import TRAINING_WORDS, WordBatch
from neat.discovery.network.model import untrained_model
from neat.discovery.network.training import Trainer
from neat.discovery.settings import Settings
from neat.discovery.threads import LABELS, NOBODY, Thread, ThreadBuilder, posts_of
from neat.discovery.variants import NETWORKS

EFFECTS = [f"effect {number}" for number in range(LABELS)]
THREADS_PER_FORUM = 200


def sample_threads(data: Path, rng: np.random.Generator) -> list[Thread]:
    labels = [frozenset(rng.choice(EFFECTS, 74, replace=False)) for _ in range(50)]
    builder, members, threads = ThreadBuilder([], lambda _: None), {}, []
    for forum in FORUMS:
        rows = defaultdict(list)
        for row in read_forum(data, forum):
            rows[row["thread_id"]].append(row)
        for key in rng.choice(list(rows), THREADS_PER_FORUM, replace=False):
            posts = []
            for row in rows[key]:
                member = members.setdefault((forum, row["author"]), len(members))
                posts.append(builder.post(0, member if row["author"] else NOBODY, row["text"], []))
            threads.append(Thread(len(threads), posts, effects=labels[rng.integers(len(labels))]))
    return threads


def padded(thread: Thread) -> Thread:
    filler = [""] * TRAINING_WORDS
    return replace(thread, posts=[replace(p, words=p.words + filler) for p in thread.posts])


def one_thread_a_step(trainer: Trainer, batches: list[WordBatch]) -> None:
    trainer.network.train()
    for number, batch in enumerate(batches, start=1):
        trainer.loss(batch).backward()
        if number % trainer.settings.threads_per_step == 0:
            trainer.penalty().backward()
            trainer.optimizer.step()
            trainer.optimizer.zero_grad()


def seconds(epoch: Callable[[], None]) -> tuple[float, float]:
    """Wall and processor time of an epoch, after one that warms up."""
    epoch()
    wall, processor = time.perf_counter(), time.process_time()
    epoch()
    return time.perf_counter() - wall, time.process_time() - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    threads = sample_threads(parser.parse_args().data, np.random.default_rng(0))
    settings = Settings()
    model = untrained_model(NETWORKS["cnn-neat"], threads, EFFECTS, settings)
    trainer, packed = model.trainer(settings), model.training_batches(threads, settings)
    singly = model.training_batches(list(map(padded, threads)), Settings(threads_per_step=1))
    ours = seconds(lambda: trainer.run_epoch(packed))
    theirs = seconds(lambda: one_thread_a_step(trainer, singly))
    posts, words = len(posts_of(threads)), sum(thread.length for thread in threads)
    print(f"{len(threads)} threads, {posts:,} posts, {words / posts:.0f} words a post")
    for clock, fast, slow in zip(("wall", "processor"), ours, theirs, strict=True):
        print(
            f"{clock} time: {len(threads) / fast:,.0f} threads/s, padded one at a time "
            f"{len(threads) / slow:,.0f} threads/s, {slow / fast:.1f} times as fast"
        )


if __name__ == "__main__":
    main()
