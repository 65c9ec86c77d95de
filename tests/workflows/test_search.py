from datetime import date

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from neat.corpus.records import AnswerRecord, PostRecord
from neat.errors import NeatError
from neat.text.search_query import search_hint
from neat.workflows.importing_store import store_posts
from neat.workflows.posts import load_members, load_posts
from neat.workflows.project import Actor, Role
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.scores import save_scores
from neat.workflows.search import search_posts
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.status import project_status
from neat.workflows.storage.post_index import post_index
from tests.support import add_posts, neat_json

NEW_YEAR = 1_704_067_200  # 2024-01-01 00:00 UTC


@pytest.fixture
def forum(project):
    add_posts(
        project,
        {"text": "Headaches on Lipitor", "thread_id": "a", "author": "x", "created_at": NEW_YEAR},
        {
            "text": "No headache, but pain",
            "thread_id": "a",
            "author": "y",
            "created_at": NEW_YEAR - 1,
        },
        {"text": "Pain in a muscle, café au lait", "author": "x", "thanks": 3},
        {"text": "muscle pain, muscle pain", "thanks": -1},
        "",
    )
    return project


def found(project, *query, **conditions):
    return select_posts(project, PostFilter(*query, **conditions)).tolist()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [1, 2, 3, 4, 5]),
        ("HEADACHE", [1, 2]),
        ("muscle pain", [3, 4]),
        ('"muscle pain"', [4]),
        ("“muscle pain”", [4]),
        ("lipitor OR cafe", [1, 3]),
        ("lipitor or cafe", [1, 3]),
        ("muscle and pain", [3, 4]),
        ("pain -muscle", [2]),
        ("pain NOT muscle", [2]),
        ("pain AND NOT cafe or headache", [4]),
        ("pain not muscle", []),
        ('"lipitor or cafe"', []),
        ("lipi*", [1]),
        ('muscle" NEAR(', []),
        ("???", []),
    ],
)
def test_queries(forum, query, expected):
    assert found(forum, query) == expected


def test_a_hint_says_how_operators_were_understood():
    assert search_hint("muscle pain") is None
    assert search_hint("sick or ill week NOT flu") == (
        'Posts with either "sick" or "ill", and "week", but without "flu".'
    )
    assert "write NOT" in search_hint("pain not muscle")
    assert "at least one word" in search_hint("NOT pain")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*'"*-():^{}+_\0', "OR", "NOT", "AND", "pain", " "]) | st.text(max_size=3),
        max_size=12,
    )
)
def test_no_query_is_a_syntax_error(forum, parts):
    assert set(found(forum, "".join(parts))) <= {1, 2, 3, 4, 5}


def test_dates_include_their_last_day_and_leave_out_undated_posts(forum):
    assert found(forum, since=date(2024, 1, 1)) == [1]
    assert found(forum, until=date(2023, 12, 31)) == [2]
    assert found(forum, until=date(2024, 1, 1)) == [1, 2]


def test_members_sum_the_thanks_that_are_known(forum):
    x, y = load_members(forum)
    assert (x.posts, x.thanks, y.posts, y.thanks) == (2, 3, 1, None)
    assert found(forum, member=x.id) == [1, 3]


def test_a_thread_reads_in_date_order(forum):
    assert post_index(forum).thread_posts(1).tolist() == [2, 1]


def test_orders(forum):
    def ordered(order, query="", **options):
        return [hit.post.id for hit in search_posts(forum, query, order=order, **options).hits]

    save_scores(forum, 1, np.array([0, 0.2, 0.9, np.nan, 0.5]), threshold=0.5, version=1, labels=0)
    assert ordered("score") == [2, 4, 1, 3, 5]
    assert ordered("score", by_thread=True) == [2, 4, 3, 5]
    assert ordered("oldest")[:2] == [2, 1]
    assert ordered("thanks")[:2] == [3, 4]
    assert ordered("match", "muscle") == [4, 3]
    assert found(forum, min_score=0.5) == [2, 4]


def test_pages_of_tied_posts_neither_overlap_nor_skip(project):
    add_posts(project, *["same"] * 25)
    pages = [search_posts(project, "same", offset=start, limit=7) for start in range(0, 28, 7)]
    assert [hit.post.id for page in pages for hit in page.hits] == list(range(1, 26))
    assert {page.total for page in pages} == {25}


def test_annotators_filter_by_their_own_labels_only(project):
    def answers(**given):
        return {"text": "x", "answers": [AnswerRecord("adr", a, name) for name, a in given.items()]}

    add_posts(project, answers(ana="yes"), answers(ana="no", ben="yes"), answers())
    assert [found(project, label=label) for label in ("yes", "unsettled", "unlabelled")] == [
        [1],
        [2],
        [3],
    ]
    ben = project.acting_as(Actor("ben", Role.ANNOTATOR))
    assert [found(ben, label=label) for label in ("yes", "no", "unlabelled")] == [[2], [], [1, 3]]


def test_an_unfinished_import_is_invisible_and_a_failed_one_leaves_nothing(forum):
    before = project_status(forum)

    def records():
        for number in range(12_000):
            answers = [AnswerRecord("fresh", "yes")]
            yield PostRecord(f"n{number}", "new", "pain", author="z", answers=answers)
        assert (project_status(forum), found(forum, "pain")) == (before, [2, 3, 4])
        assert load_posts(forum, [6]) == []
        raise NeatError("bad row")

    with pytest.raises(NeatError, match="bad row"):
        store_posts(forum, records())
    add_posts(forum, {"post_id": "later", "text": "itch"})
    assert (found(forum, "pain"), found(forum, "itch")) == ([2, 3, 4], [6])


def test_the_command(forum):
    result = neat_json(forum.folder, "search", "muscle", "--limit", "1", "--order", "thanks")
    assert (result["total"], [post["post_id"] for post in result["posts"]]) == (2, ["p3"])


def test_mention_filters_know_brands_and_tell_reports_from_other_mentions(project):
    add_posts(
        project, "Lipitor gave me gas.", "No gas on atorvastatin.", "It gave me a rash.", "Hi"
    )
    update_mentions(project)
    assert found(project, drug="Lipitor", effect="gas") == [1, 2]
    assert found(project, drug="Lipitor", reported=True) == [1]
    assert found(project, reported=True) == [1, 3]
