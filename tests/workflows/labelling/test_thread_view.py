import pytest

from neat.errors import NeatError
from neat.workflows.labelling.thread_view import (
    STRETCH,
    Purpose,
    post_card,
    post_cards,
    thread_stretch,
)
from neat.workflows.queue import QueueOptions, next_work
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.spans import mark_span
from neat.workflows.storage.post_index import post_index
from tests.annotation_support import person
from tests.support import add_posts


def test_a_long_thread_comes_in_stretches(project):
    add_posts(project, *({"text": f"reply {n}", "thread_id": "long"} for n in range(1000)))
    around = thread_stretch(project, 1, around=700)
    assert (around.total, len(around.posts)) == (1000, STRETCH)
    assert 700 in [card["id"] for card in around.posts]
    assert [card["position"] for card in thread_stretch(project, 1, start=998).posts] == [998, 999]


def test_replies_are_placed_under_their_parents(project):
    parents = [None, "p1", "p1", "p2", "deleted"]
    add_posts(project, *({"text": "x", "thread_id": "t", "parent_id": key} for key in parents))
    cards = thread_stretch(project, 1).posts
    assert [(card["id"], card["depth"]) for card in cards] == [
        (1, 0),
        (2, 1),
        (4, 2),
        (3, 1),
        (5, 0),
    ]


def test_unknown_threads_and_posts_are_explained(project):
    with pytest.raises(NeatError, match="no thread number 7"):
        thread_stretch(project, 7)
    with pytest.raises(NeatError, match="no post number 7"):
        post_card(project, 7, Purpose.READ)


def test_each_purpose_gets_only_its_own_aids(demo):
    def fields(purpose):
        cards = post_cards(demo, post_index(demo).ids[:150].tolist(), purpose).values()
        return {field for card in cards for field, value in card.items() if value}

    suggestions, standing = {"mentions", "scores"}, {"attention", "credibility", "thanks"}
    assert fields(Purpose.READ) >= suggestions | standing
    assert fields(Purpose.LABEL) & (suggestions | standing) == suggestions
    assert not fields(Purpose.BLIND) & (suggestions | standing)


def test_suggestions_do_not_give_away_a_colleagues_spans(demo):
    ann, bob = person(demo, "ann"), person(demo, "bob")
    post_id = int(select_posts(demo, PostFilter(reported=True))[0])
    mark_span(ann, post_id, 0, 1, "effect", text=post_card(demo, post_id, Purpose.READ)["text"][0])
    assert "mentions" in post_card(ann, post_id, Purpose.LABEL)
    assert not any("mentions" in post_card(bob, post_id, purpose) for purpose in Purpose)


def test_the_preselection_narrows_the_queue(demo):
    assert 0 < next_work(demo, QueueOptions(preselected=True)).left < next_work(demo).left
