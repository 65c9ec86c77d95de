from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from neat.errors import ForbiddenError, NeatError
from neat.workflows.accounts import add_account
from neat.workflows.annotating import PostAnswers, answer_post, save_answers
from neat.workflows.labelling.answer_table import ANSWERS, SKIP, answer_table
from neat.workflows.labelling.changes import annotation_changes
from neat.workflows.labelling.notes import save_note
from neat.workflows.labelling.progress import labelling_state, own_history
from neat.workflows.labels import current_answers, training_labels
from neat.workflows.project import Role
from neat.workflows.queue import QueueOptions
from neat.workflows.study import retire_target
from tests.annotation_support import add_numbered_posts, answer_both, person


@pytest.fixture(autouse=True)
def posts(project):
    add_numbered_posts(project, 4)


def standing(project):
    return [(each.post_id, each.target_id, each.answer) for each in current_answers(project)]


def test_no_is_a_label_while_unsure_skipped_and_unseen_are_not(project):
    for post_id, answer in enumerate([False, "unsure", "skip"], 1):
        answer_post(project, post_id, {"adr": answer})
    labels = training_labels(project, 1)
    assert (labels.post_ids.tolist(), labels.positive.tolist()) == ([1], [False])


def test_a_repeated_request_saves_once_even_after_a_later_change(project):
    first = [PostAnswers(1, {1: "yes"}, seen=0)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: save_answers(project, first, "one"), range(4)))
    assert not any(reply.stale for reply in replies)
    assert len(annotation_changes(project)) == 1
    answer_post(project, 1, {"adr": "no"})
    assert not save_answers(project, first, "one").stale
    assert standing(project) == [(1, 1, "no")]


def test_a_stale_tab_is_told_and_saves_nothing(project):
    save_answers(project, [PostAnswers(1, {1: "yes"}, seen=0)])
    late = save_answers(project, [PostAnswers(2, {1: "no"}, 0), PostAnswers(1, {1: "no"}, 0)])
    assert late.stale and late.own[1].answers == {1: "yes"}
    assert standing(project) == [(1, 1, "yes")]
    assert not save_answers(project, [PostAnswers(1, {1: "no"}, late.own[1].version)]).stale


def test_a_colleagues_answer_does_not_make_a_tab_stale(project):
    answer_both(person(project, "ann"), 1)
    assert not save_answers(project, [PostAnswers(1, {1: "no"}, seen=0)]).stale


def test_an_edited_audit_answer_stays_one_and_others_never_become_one(project):
    save_answers(project, [PostAnswers(1, {1: "yes"}, picked_by="audit")])
    save_answers(project, [PostAnswers(2, {1: "yes"}, picked_by="random")])
    save_answers(project, [PostAnswers(1, {1: "no"}), PostAnswers(2, {1: "no"}, picked_by="audit")])
    assert training_labels(project, 1).audit.tolist() == [True, False]


def test_every_change_keeps_who_and_what(project):
    ann = person(project, "ann")
    for answer in ("yes", "no", None):
        answer_post(ann, 1, {"adr": answer})
    save_note(ann, 1, "hard one", flagged=True)
    assert standing(project) == []
    assert [(change.who, change.post, change.what) for change in annotation_changes(project)] == [
        ("ann", "p1", "Flagged the post: hard one"),
        ("ann", "p1", "Took back no to “Side effect”"),
        ("ann", "p1", "Changed “Side effect” from yes to no"),
        ("ann", "p1", "Answered yes to “Side effect”"),
    ]
    assert annotation_changes(project, person="bob") == annotation_changes(project, post_id=2) == []


@pytest.mark.parametrize(
    ("post_id", "answers", "message"),
    [
        (99, {"adr": "yes"}, "no post number 99"),
        (1, {"adr": "maybe"}, "'maybe' is not an answer"),
        (1, {"adr": "yes", "coping": "no"}, "retired"),
        (1, {"mood": "yes"}, "no target 'mood'"),
    ],
)
def test_bad_answers_save_nothing(project, post_id, answers, message):
    retire_target(project, "coping")
    with pytest.raises(NeatError, match=message):
        answer_post(project, post_id, answers)
    assert standing(project) == []


def test_viewers_cannot_answer(project):
    with pytest.raises(ForbiddenError):
        answer_both(person(project, "vic", Role.VIEWER), 1)


def test_a_note_from_a_stale_tab_is_refused(project):
    note = save_note(project, 1, "first", seen=0)
    assert save_note(project, 1, "first", seen=0) == note
    with pytest.raises(NeatError, match="another tab, to 'first'"):
        save_note(project, 1, "second", seen=0)


def test_progress_and_history_are_ones_own(project):
    answer_both(person(project, "ann"), 4)
    for post_id, seconds in (1, 4.0), (2, 6.0):
        save_answers(project, [PostAnswers(post_id, {1: "no", 2: "no"}, seconds=seconds)])
    answer_both(project, 3, "skip", "skip")
    answer_post(project, 1, {"adr": "yes"})
    state = labelling_state(project, QueueOptions(), midnight=0)
    assert (state.answered, state.today, state.skipped, state.team_answered) == (2, 2, 1, 3)
    assert state.seconds_a_post == 6
    assert [entry.post_id for entry in own_history(project)] == [1, 3, 2]
    assert [entry.answers for entry in own_history(project, answer="yes")] == [{1: "yes", 2: "no"}]


def test_the_history_is_searched_and_tells_what_an_answer_was_before(project):
    answer_both(person(project, "ann"), 2, "unsure")
    for post_id, answer in [(1, "skip"), (1, "no"), (2, "yes"), (4, "yes"), (4, None), (4, "no")]:
        answer_post(project, post_id, {"adr": answer})
    found = [(entry.post_id, entry.earlier) for entry in own_history(project)]
    assert found == [(4, {1: "yes"}), (2, {}), (1, {})]
    assert [entry.post_id for entry in own_history(project, changed=True)] == [4]
    assert [entry.post_id for entry in own_history(project, query="even", answer="yes")] == [2]


def test_the_first_account_takes_over_the_progress_made_alone(project):
    answer_both(project, 1)
    assert len(own_history(project)) == 1
    add_account(project, "ann", "long enough")
    assert len(own_history(person(project, "ann"))) == 1


steps = st.tuples(st.sampled_from("ab"), st.integers(1, 3), st.sampled_from(ANSWERS), st.booleans())


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, max_size=8))
def test_the_cached_table_follows_the_store(project, changes):
    for name, post_id, answer, look in changes:
        answer_post(person(project, name), post_id, {"adr": answer})
        if look:
            answer_table(project)
    rows = answer_table(project).rows
    cached = [(row["id"], ANSWERS[row["answer"]]) for row in rows[rows["answer"] != SKIP]]
    assert cached == [(each.id, each.answer) for each in current_answers(project)]
