"""The labelled posts: real ones by id and offsets, and synthetic threads with their text.

A line of data/real/FORUM.jsonl is one post. A line of data/synthetic/*.jsonl is one thread.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import Exposure, Mention, PostInContext, Reading
from neat.text.reader.context import ThreadPost, scan_thread
from neat.text.reader.examples import LabelledPost
from training.sources import FORUMS, Thread, read_forum

DATA = Path(__file__).parent / "data"
SET_ASIDE = "breastcancer"  # trains and tunes nothing, to show how well the reader travels
SYNTHETIC = "synthetic"
TRAINING, DEVELOPMENT, UNSEEN = "training", "development", "unseen"
# One thread in this many is for development.
_DEVELOPMENT_ONE_IN = {"ozempic": 6, "reviews": 25, "supplements": 20, "vaccine": 20}


class Labelled(NamedTuple):
    forum: str
    thread_id: str
    post_id: str
    round: int  # of labelling; a stage of training uses the rounds up to its own
    item: LabelledPost

    @property
    def split(self) -> str:
        return split_of(self.forum, self.thread_id)


def split_of(forum: str, thread_id: str) -> str:
    if forum == SET_ASIDE:
        return UNSEEN
    if forum == SYNTHETIC:
        return TRAINING
    drawn = zlib.crc32(f"{forum}/{thread_id}".encode()) % _DEVELOPMENT_ONE_IN.get(forum, 9) == 0
    return DEVELOPMENT if drawn else TRAINING


def load_labelled(lexicon: Lexicon, data_folders: Sequence[Path]) -> list[Labelled]:
    labelled = list(_synthetic(lexicon))
    for forum in FORUMS:
        rows = {row["post_id"]: row for row in _lines(DATA / "real" / f"{forum}.jsonl")}
        for thread_id, thread in read_forum(forum, data_folders).items():
            if any(post.key in rows for post in thread.posts):
                labelled += (
                    _labelled(forum, thread_id, post.key, context, rows[post.key])
                    for post, context in zip(thread.posts, contexts(lexicon, thread), strict=True)
                    if post.key in rows
                )
    return labelled


def contexts(lexicon: Lexicon, thread: Thread) -> list[PostInContext]:
    tagged = lexicon.vocabulary.drugs_named_by(thread.drugs) if thread.drugs else []
    return [scanned.post for scanned in scan_thread(lexicon, thread.posts, tagged)]


def _synthetic(lexicon: Lexicon) -> Iterator[Labelled]:
    for path in sorted((DATA / SYNTHETIC).glob("*.jsonl")):
        for row in _lines(path):
            about = row.get("board"), row.get("condition")
            posts = [
                ThreadPost(str(number), post.get("parent"), post["member"], *about, post["text"])
                for number, post in enumerate(row["posts"], 1)
            ]
            read = contexts(lexicon, Thread(posts, row.get("drugs", "")))
            for number, (post, context) in enumerate(zip(row["posts"], read, strict=True), 1):
                key = f"{row['id']}-{number}"
                yield _labelled(SYNTHETIC, row["id"], key, context, {"round": row["round"], **post})


def _labelled(
    forum: str, thread_id: str, post_id: str, post: PostInContext, row: dict[str, Any]
) -> Labelled:
    def with_words(fields: dict[str, Any], name: str) -> dict[str, Any]:
        return fields | {name: post.text[slice(*fields[name])]} if name in fields else fields

    reading = Reading(
        [Mention(**with_words(each, "onset")) for each in row.get("mentions", ())],
        [Exposure(**with_words(each, "dose")) for each in row.get("exposures", ())],
    )
    # The first labels, of round 0, have no doses, onsets, courses or outcomes of treatment.
    item = LabelledPost(post, reading, detailed=row["round"] > 0)
    return Labelled(forum, thread_id, post_id, row["round"], item)


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())
