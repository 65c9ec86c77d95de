"""The quick pass over whole threads: each post's context, its known names, and its priority."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from db import mentions as queries
from neat.text.mention_record import PostInContext, Reading
from neat.text.reader.context import ThreadPost, named_reading, scan_thread
from neat.text.reader.first_stage import FirstStage
from neat.workflows.posts import load_posts, post_texts, tagged_drugs
from neat.workflows.project import Project
from neat.workflows.reading.readers import READING_VERSION, ReaderSetup, lexicon_for
from neat.workflows.storage.post_index import post_index

POSTS_A_BATCH = 2000


class StoredContext(NamedTuple):
    """A `PostInContext` with ids in place of other posts' texts, so it copies nobody's words."""

    opening_id: int
    parent_id: int
    by_opener: bool
    tagged_drugs: tuple[str, ...]
    own_drugs: tuple[str, ...]
    thread_drugs: tuple[str, ...]


class ReadingRow(NamedTuple):
    """A row of the readings table."""

    post_id: int
    context: bytes
    digest: int
    priority: float | None
    reading: bytes
    report_chance: float | None
    coping_chance: float | None


class ThreadToScan(NamedTuple):
    id: int
    post_ids: list[int]
    posts: list[ThreadPost]
    tags: list[str]


def stale_threads(project: Project, setup: ReaderSetup) -> dict[int, int]:
    """The threads that differ from when they were scanned, with their new signatures."""
    index = post_index(project)
    order, facts = index.reading_order, np.zeros(len(index), dtype=np.uint64)
    with project.store.read() as connection:
        for post_id, about in queries.context_facts(connection, len(index) - 1):
            facts[post_id] = zlib.crc32(about)
    places = np.arange(len(order)) - index.thread_starts[index.thread[order]]
    marks = facts[order]
    for part in (order, places, index.member[order]):
        marks = mixed(marks + part.astype(np.uint64))
    signatures = np.full(len(index.thread_sizes), zlib.crc32(setup.fingerprint.encode()), np.uint64)
    np.add.at(signatures, index.thread[order], marks)
    for thread, tags in tagged_drugs(project).items():
        signatures[thread : thread + 1] += zlib.crc32(repr(sorted(tags)).encode())
    current, stale = signatures.view(np.int64), index.thread_sizes > 0
    with project.derived.read() as connection:
        known = np.fromiter(queries.thread_signatures(connection), dtype=(np.int64, 2))
    known = known[known[:, 0] < len(current)]
    stale[known[:, 0]] &= current[known[:, 0]] != known[:, 1]
    return dict(zip(np.flatnonzero(stale).tolist(), current[stale].tolist(), strict=True))


def mixed(values: np.ndarray) -> np.ndarray:
    """A multiply and shift hash, after which a sum tells one set of values from another."""
    values = values * np.uint64(0x9E3779B97F4A7C15)
    return values ^ (values >> np.uint64(29))


def thread_batches(project: Project, thread_ids: list[int]) -> Iterator[list[ThreadToScan]]:
    index, tags = post_index(project), tagged_drugs(project)
    filled = np.cumsum(index.thread_sizes[thread_ids]) // POSTS_A_BATCH
    for threads in np.split(np.array(thread_ids), np.flatnonzero(np.diff(filled)) + 1):
        batch = {t: ThreadToScan(t, [], [], sorted(tags.get(t, ()))) for t in threads.tolist()}
        for post in load_posts(project, np.concatenate([index.thread_posts(t) for t in batch])):
            if thread := batch.get(post.thread_id):
                about = post.member_id, post.board, post.condition, post.text
                thread.post_ids.append(post.id)
                thread.posts.append(ThreadPost(post.key, post.parent_key, *about))
        yield [thread for thread in batch.values() if thread.posts]


def scan_batch(
    setup: ReaderSetup, threads: list[ThreadToScan]
) -> tuple[list[int], list[ReadingRow]]:
    """The threads' ids, and a row for each of their posts as if the network had not read it."""
    lexicon, first_stage = (
        lexicon_for(setup.vocabulary),
        FirstStage(setup.weights.card["first_stage"]),
    )
    drugs_named_by, rows = lru_cache(None)(setup.vocabulary.drugs_named_by), []
    basis = READING_VERSION, setup.weights.version, _treatments_digest(setup)
    for thread in threads:
        tagged = list(dict.fromkeys(drug for tag in thread.tags for drug in drugs_named_by(tag)))
        scanned = list(scan_thread(lexicon, thread.posts, tagged))
        seen = [_digest((each.post.text, each.names)) for each in scanned]
        for row, (post_id, each) in enumerate(zip(thread.post_ids, scanned, strict=True)):
            post, priority = each.post, first_stage.priority(each)
            opening_id = thread.post_ids[0] if row else 0
            parent_id = thread.post_ids[each.parent_row] if each.parent_row else 0
            drugs = post.tagged_drugs, post.own_drugs, post.thread_drugs
            context = StoredContext(opening_id, parent_id, post.by_opener, *drugs)
            inputs = seen[row], row and seen[0], each.parent_row and seen[each.parent_row]
            board = post.board, post.condition, each.board_names_drug
            digest = _digest((basis, inputs, board, context[2:], priority is None))
            named = named_reading(lexicon, each)
            chance = 0.0 if priority is None else None
            rows.append(
                ReadingRow(
                    post_id, encode(context), digest, priority, encode(named), chance, chance
                )
            )
    return [thread.id for thread in threads], rows


@lru_cache(maxsize=1)
def _treatments_digest(setup: ReaderSetup) -> int:
    """The network is told what drugs treat. Its other words show in a post's names."""
    return _digest(
        sorted((name, d.treats) for name, d in setup.vocabulary.drugs.items() if d.treats)
    )


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(encode(value), digest_size=8).digest(), signed=True)


encode = msgspec.msgpack.encode
decode_reading = msgspec.msgpack.Decoder(Reading).decode
decode_context = msgspec.msgpack.Decoder(StoredContext).decode


def stored_rows(project: Project, post_ids: Iterable[int]) -> list[ReadingRow]:
    with project.derived.read() as connection:
        return [ReadingRow(*row) for row in queries.reading_rows(connection, post_ids)]


def posts_in_context(project: Project, post_ids: Iterable[int]) -> dict[int, PostInContext]:
    """What any reader is shown of these posts. Those that no analysis has scanned are left out."""
    contexts = {row.post_id: decode_context(row.context) for row in stored_rows(project, post_ids)}
    others = list({post_id for context in contexts.values() for post_id in context[:2]})
    texts = dict(zip(others, post_texts(project, others), strict=True))
    return {
        post.id: PostInContext(
            post.text,
            post.board or "",
            post.condition or "",
            texts[contexts[post.id].opening_id],
            texts[contexts[post.id].parent_id],
            *contexts[post.id][2:],
        )
        for post in load_posts(project, contexts)
    }
