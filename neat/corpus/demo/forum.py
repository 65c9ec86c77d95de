"""Writes the demo forum. Everything in it is invented: never measure accuracy on it."""

import csv
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from neat.corpus.demo.conversation import Conversation
from neat.corpus.demo.members import DemoMember, make_members
from neat.corpus.demo.phrasebook import Phrasebook
from neat.corpus.demo.plots import PLOTS

COLUMNS = [
    "thread_id",
    "post_id",
    "parent_id",
    "author",
    "created_at",
    "thanks",
    "board",
    "title",
    "text",
]
FIRST_DAY = datetime(2023, 1, 9, 8, tzinfo=UTC)
SPAN = timedelta(days=730)
POSTS_PER_MEMBER = 8
POSTS_PER_THREAD = 6  # roughly; it only spreads the threads over the span


def write_demo_forum(path: str | Path, posts: int = 3000, seed: int = 0) -> None:
    """Write a synthetic forum of exactly `posts` posts as a CSV file that NEAT imports."""
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(islice(_rows(posts, seed), posts))


def demo_members(posts: int = 3000, seed: int = 0) -> list[DemoMember]:
    """The members of that forum, with what the file does not show, such as who is reliable."""
    return make_members(posts // POSTS_PER_MEMBER, random.Random(f"members {seed}"))


def _conversations(posts: int, seed: int) -> Iterator[Conversation]:
    members = demo_members(posts, seed)
    rng = random.Random(seed)
    book = Phrasebook(rng)
    start = FIRST_DAY
    while True:
        talk = Conversation(members, start, book, rng)
        rng.choices(list(PLOTS), list(PLOTS.values()))[0](talk)
        if talk.posts:
            yield talk
            start += SPAN * rng.expovariate(posts / POSTS_PER_THREAD)


def _rows(posts: int, seed: int) -> Iterator[list[object]]:
    written = 0
    for thread, talk in enumerate(_conversations(posts, seed), start=1):
        ids = {post: written + place for place, post in enumerate(talk.posts, start=1)}
        written += len(ids)
        for post, post_id in ids.items():
            yield [
                thread,
                post_id,
                ids[post.parent] if post.parent else "",
                post.author.handle,
                post.created_at.isoformat(timespec="seconds"),
                post.thanks,
                talk.board,
                "" if post.parent else talk.title,
                post.text,
            ]
