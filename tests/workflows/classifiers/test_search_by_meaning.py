import pytest

from neat.errors import NeatError
from neat.workflows.annotating import answer_post
from neat.workflows.selection import PostFilter
from neat.workflows.similar import search_by_meaning, similar_posts
from tests.relevance_support import TEXTS
from tests.support import add_posts


def test_search_by_meaning_needs_no_shared_word(pets):
    assert "bicycle" in TEXTS[search_by_meaning(pets, "bike", 3)[0] - 1]
    like = similar_posts(pets, 1, 5)
    assert len(like) == 5
    assert 1 not in like
    assert all(post % 2 for post in like)


def test_search_by_meaning_filters_before_it_takes_the_nearest(pets):
    far = search_by_meaning(pets, "bike", len(TEXTS))[-1]
    answer_post(pets, far, {"adr": "unsure"})
    only = PostFilter("ignored", label="unsettled")
    assert search_by_meaning(pets, "bike", 3, only=only) == [far]
    assert similar_posts(pets, 1 if far != 1 else 2, 3, only=only) == [far]


def test_search_by_meaning_says_when_it_cannot(project):
    add_posts(project, "Hello")
    with pytest.raises(NeatError, match="No post is embedded"):
        search_by_meaning(project, "greeting")
    with pytest.raises(NeatError, match="no post 7"):
        similar_posts(project, 7)
