import itertools

import pytest

from neat.errors import ForbiddenError, NeatError
from neat.text.span_scores import Tally, span_scores
from neat.workflows.project import Actor, Role
from neat.workflows.reading.readers import tuned_reader
from neat.workflows.reading.tuning import IN_USE, TUNED, SpanEvaluation
from neat.workflows.train_spans import evaluate_spans, train_spans, use_shipped_reader
from tests.reading_support import mark, stored
from tests.support import add_posts


def test_the_reader_learns_the_teams_words_and_can_be_put_back(project, monkeypatch):
    monkeypatch.setattr("neat.workflows.reading.tuning.ENOUGH_TEST_POSTS", 1)
    shapes = ("Day {} of Lipitor, more blue Tuesdays.", "Lipitor week {}: blue Tuesdays.")
    texts = [shape.format(day) for day, shape in zip(range(32), itertools.cycle(shapes))]
    add_posts(project, *texts, "Lipitor week 77: blue Tuesdays.")
    for post_id in range(1, 33):
        mark(project, post_id, "Tuesdays")
    training = train_spans(project)
    assert training.in_use
    assert training.evaluation.models[TUNED]["exact"].f1.value > 0.9
    columns = ("post_id", "start", "end", "drug", "confirmed")
    learned = (33, 22, 30, "atorvastatin", False)
    assert learned in stored(project, "effect", *columns)
    with pytest.raises(NeatError, match="cannot be tested against it"):
        evaluate_spans(project)
    use_shipped_reader(project)
    assert tuned_reader(project) is None
    assert learned not in stored(project, "effect", *columns)


def test_a_reader_that_is_no_better_does_not_win():
    same = dict.fromkeys(("overlap", "exact"), span_scores([Tally(2, 2, 3, 2)] * 5))
    assert not SpanEvaluation(5, 15, 1, {TUNED: same, IN_USE: same}).tuned_is_better


def test_training_needs_enough_spans_and_the_right_role(project):
    add_posts(project, "I have nausea.")
    mark(project, 1, "nausea")
    with pytest.raises(NeatError, match=r"at least 30 posts.* in 1\."):
        evaluate_spans(project)
    with pytest.raises(ForbiddenError):
        train_spans(project.acting_as(Actor("guest", Role.ANNOTATOR)))
