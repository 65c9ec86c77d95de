"""What the thread view shows: stretches of a thread, as a card for each post."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from db import posts as queries
from neat.annotation.outline import Outline
from neat.errors import NeatError
from neat.workflows.classifiers.explain import telling_sentence
from neat.workflows.discovery_results import cluster_names, member_results, post_attention
from neat.workflows.labelling.post_marks import Card, machine_marks, own_work, visible_work
from neat.workflows.posts import Post, load_posts
from neat.workflows.project import OWNER, Project
from neat.workflows.storage.post_index import PostIndex, post_index

STRETCH = 60


class Purpose(StrEnum):
    READ = "read"  # everything that the acting person may see
    LABEL = "label"  # their own work, and the models' suggestions
    BLIND = "blind"  # their own work only


@dataclass(frozen=True)
class Stretch:
    thread_id: int
    total: int  # posts in the whole thread
    posts: list[Card]

    def without_suggestions(self) -> "Stretch":
        kept = [{f: card[f] for f in card.keys() - {"mentions", "scores"}} for card in self.posts]
        return Stretch(self.thread_id, self.total, kept)


def thread_stretch(
    project: Project,
    thread_id: int,
    *,
    around: int | None = None,
    start: int = 0,
    count: int = STRETCH,
    purpose: Purpose = Purpose.READ,
) -> Stretch:
    """Up to STRETCH posts: around a post of the thread, or else from a position in it."""
    outline = _outline(project.acting_as(OWNER), post_index(project).revision, thread_id)
    count = min(count, STRETCH)
    if around is not None and around in outline.places:
        post_ids = outline.around(around, count)
    else:
        post_ids = outline.order[start : start + count]
    cards = post_cards(project, post_ids, purpose)
    return Stretch(thread_id, len(outline.order), list(cards.values()))


def post_in_context(project: Project, post_id: int) -> Stretch:
    return posts_in_context(project, [post_id], Purpose.READ)[post_id]


def posts_in_context(
    project: Project, post_ids: Sequence[int], purpose: Purpose, *, whole: bool = False
) -> dict[int, Stretch]:
    """Each post with those that explain it, or with as much of its thread as fits a stretch."""
    outlines = outlines_of(project, post_ids)
    shown = {
        post_id: outline.around(post_id, STRETCH) if whole else outline.with_context(post_id)
        for post_id, outline in outlines.items()
    }
    cards = post_cards(project, sorted({post for ids in shown.values() for post in ids}), purpose)
    threads = post_index(project).thread
    return {
        post_id: Stretch(
            int(threads[post_id]),
            len(outlines[post_id].order),
            [cards[i] for i in ids if i in cards],
        )
        for post_id, ids in shown.items()
    }


def sentence_behind(project: Project, target: str, post_id: int) -> tuple[int, int] | None:
    _thread_of(post_index(project), post_id)
    return telling_sentence(project, target, post_id)


def _thread_of(index: PostIndex, post_id: int) -> int:
    if not (0 < post_id < len(index) and index.thread[post_id]):
        raise NeatError(f"There is no post number {post_id}. It may have been removed.")
    return int(index.thread[post_id])


def outlines_of(project: Project, post_ids: Sequence[int]) -> dict[int, Outline]:
    """The outline of each post's thread."""
    index, owner = post_index(project), project.acting_as(OWNER)
    return {post: _outline(owner, index.revision, _thread_of(index, post)) for post in post_ids}


@lru_cache(maxsize=512)
def _outline(project: Project, _revision: str, thread_id: int) -> Outline:
    reading_order = post_index(project).thread_posts(thread_id).tolist()
    if not reading_order:
        raise NeatError(f"There is no thread number {thread_id}. It may have been removed.")
    with project.store.read() as connection:
        rows = queries.reply_keys(connection, thread_id)
    published = set(reading_order)
    by_key = {key: post_id for post_id, key, _ in rows if post_id in published}
    parents = {post_id: by_key[parent] for post_id, _, parent in rows if parent in by_key}
    return Outline(reading_order, parents)


def post_card(project: Project, post_id: int, purpose: Purpose) -> Card:
    return post_cards(project, [post_id], purpose)[post_id]


def post_cards(project: Project, post_ids: Sequence[int], purpose: Purpose) -> dict[int, Card]:
    """By post id, in the order given. A card leaves out whatever its post does not have."""
    outlines, posts = outlines_of(project, post_ids), load_posts(project, post_ids)
    cards = {post.id: _card(post, outlines[post.id]) for post in posts}
    if purpose == Purpose.READ:
        _add_reading_aids(project, posts, cards)
        visible_work(project, cards)
    else:
        own_work(project, cards)
    if purpose != Purpose.BLIND:
        machine_marks(project, cards, labelling=purpose == Purpose.LABEL)
    return cards


def _card(post: Post, outline: Outline) -> Card:
    return {
        "id": post.id,
        **outline.places[post.id]._asdict(),
        "author": post.author,
        "created_at": post.created_at,
        "title_length": post.title_length,
        "text": post.text,
    }


def _add_reading_aids(project: Project, posts: list[Post], cards: dict[int, Card]) -> None:
    """Only for reading: an author's standing should not sway a label."""
    results = member_results(project, {post.member_id or 0 for post in posts})
    clusters, attention = cluster_names(project), post_attention(project, cards)
    for post in posts:
        card = cards[post.id]
        card |= {"member": post.member_id, "thanks": post.thanks, "url": post.url}
        card["attention"] = attention.get(post.id, [])
        if result := results.get(post.member_id or 0):
            card |= {"credibility": result.credibility, "cluster": result.cluster}
            card["cluster_name"] = clusters.get(result.cluster or 0)
