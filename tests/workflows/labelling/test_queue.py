from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from neat.annotation.overlap import Overlap
from neat.annotation.strategies import Strategy
from neat.errors import ForbiddenError
from neat.workflows.annotating import PostAnswers, answer_post, save_answers
from neat.workflows.labelling import open_posts
from neat.workflows.labelling.progress import labelling_state
from neat.workflows.labels import current_answers, training_labels
from neat.workflows.project import Role
from neat.workflows.queue import QueueOptions, next_work, task_for
from neat.workflows.selection import PostFilter
from neat.workflows.study import add_target, set_overlap
from tests.annotation_support import add_numbered_posts, answer_both, person, set_scores
from tests.support import add_posts

FIND = QueueOptions(Strategy.FIND)


def offered(project, options=None, **held):
    return [task.post_id for task in next_work(project, options, **held).tasks]


def work_through(project, options=None, *, limit=10**6, positive=()):
    """Answers two posts of each batch, so that the queue is rebuilt often."""
    done = []
    while len(done) < limit and (tasks := next_work(project, options).tasks):
        for task in tasks[:2]:
            answers = {1: "yes" if task.post_id in positive else "no", 2: "no"}
            save_answers(project, [PostAnswers(task.post_id, answers, 0, task.picked_by)])
            done.append(task)
    return done


def test_each_strategy_orders_by_the_current_scores(project):
    add_numbered_posts(project, 5)
    set_scores(project, [0.1, 0.9, 0.5, 0.7, 0.02])
    assert offered(project, FIND) == [2, 4, 3, 1, 5]
    assert offered(project)[0] == 3
    set_scores(project, [0.95, 0.9, 0.8, 0.7, 0.5])
    assert (offered(project, FIND)[0], offered(project)[0]) == (1, 5)


def test_answered_skipped_empty_and_showing_posts_are_not_offered(project):
    add_posts(project, "one", "two", "", "four", "five", "six")
    answer_both(project, 1, "no", "no")
    answer_both(project, 2, "skip", "skip")
    answer_post(project, 5, {"adr": "yes"})
    assert sorted(offered(project, showing=[4])) == [5, 6]
    assert sorted(offered(project, QueueOptions(targets=("adr",)))) == [4, 6]
    add_target(project, "mood")
    assert sorted(offered(project)) == [1, 2, 4, 5, 6]


def test_every_tenth_post_is_an_audit_without_scores_also_under_a_filter(project):
    add_numbered_posts(project, 200)
    set_scores(project, np.linspace(0, 1, 200))
    done = work_through(project, QueueOptions(only=PostFilter(query="even")), limit=40)
    audits = [task for task in done if task.picked_by == "audit"]
    assert [done.index(task) for task in audits] == [9, 19, 29, 39]
    assert all("scores" not in task.stretch.posts[0] for task in audits)
    others = [task for task in done if task not in audits]
    assert all(task.post_id % 2 == 0 and task.stretch.posts[0]["scores"] for task in others)
    assert {task.picked_by for task in others} == {"filter"}
    assert training_labels(project, 1).audit.sum() == 4
    assert "scores" not in task_for(project, audits[0].post_id).stretch.posts[0]


def test_random_posts_count_as_audits_only_without_a_filter(project):
    add_numbered_posts(project, 8)
    for query, expected in ("", "audit"), ("odd", "filter"):
        options = QueueOptions(Strategy.RANDOM, only=PostFilter(query=query))
        assert {task.picked_by for task in next_work(project, options).tasks} == {expected}


@pytest.mark.parametrize(("people", "share"), [(1, 0), (2, 0), (1, 0.3)])
def test_a_team_gives_each_post_exactly_the_people_it_needs(project, people, share):
    add_numbered_posts(project, 30)
    set_overlap(project, people=people, double_share=share)
    team = [person(project, name) for name in "abc"]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work_through, team))
    counts = Counter(each.post_id for each in current_answers(project, target_id=1))
    needed = Overlap(people, share).needed(np.arange(1, 31))
    assert [counts[post_id] for post_id in range(1, 31)] == needed.tolist()
    assert needed.mean() == pytest.approx(people + share, abs=0.05)


def test_the_second_annotator_gets_work_even_in_a_tiny_project(project):
    add_numbered_posts(project, 3)
    first, second = (offered(person(project, name)) for name in "ab")
    assert first and second and not {*first} & {*second}


def test_posts_waiting_for_another_opinion_come_first_and_blind(project):
    add_numbered_posts(project, 20)
    set_scores(project, [0.5] * 20)
    set_overlap(project, people=2)
    answer_both(person(project, "ann"), 17)
    task = next_work(person(project, "bob")).tasks[0]
    (card,) = task.stretch.posts
    assert (task.post_id, task.picked_by, card["own"].answers) == (17, "overlap", {})
    assert not {"labels", "scores"} & card.keys()


def test_reserved_posts_come_free_when_given_back_or_left_too_long(project, monkeypatch):
    add_numbered_posts(project, 1)
    ann, bob = person(project, "ann"), person(project, "bob")
    assert (offered(ann), offered(ann, showing=[1]), offered(bob)) == ([1], [], [])
    open_posts.give_back(ann)
    monkeypatch.setattr(open_posts, "CLAIM_SECONDS", 0)
    assert offered(bob) == offered(ann) == [1]


def test_a_whole_thread_goes_to_one_person(project):
    add_posts(project, *({"text": f"post {n}", "thread_id": f"t{n // 4}"} for n in range(8)))
    answer_both(project, 2)
    options = QueueOptions(whole_threads=True)
    tasks = [task for name in "ab" for task in next_work(person(project, name), options).tasks]
    assert sorted(task.todo for task in tasks) == [[1, 3, 4], [5, 6, 7, 8]]
    assert [len(task.stretch.posts) for task in tasks] == [4, 4]


def test_find_the_most_says_when_to_stop(project):
    def message(options=FIND):
        return labelling_state(project, options, midnight=0).stopping

    add_numbered_posts(project, 60)
    set_scores(project, np.linspace(1, 0, 60))
    work_through(project, FIND, limit=25, positive=set(range(1, 21)))
    assert "20 found so far" in message()
    assert "whole project" in message(QueueOptions(Strategy.FIND, only=PostFilter(query="odd")))
    work_through(project, FIND, limit=32)
    assert message().startswith("You can stop")
    assert message(QueueOptions()) is None


def test_viewers_get_no_work(project):
    with pytest.raises(ForbiddenError):
        next_work(person(project, "vic", Role.VIEWER))
