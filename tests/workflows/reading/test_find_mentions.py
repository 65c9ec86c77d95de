import itertools
import time

import pytest

from db.derived.mentions import mentions
from db.labels import annotator_id
from db.schema.annotation import links, spans
from neat.errors import ForbiddenError, NeatError
from neat.workflows.posts import post_texts, text_batches
from neat.workflows.project import Actor, Role
from neat.workflows.reading import batches as mention_batches
from neat.workflows.reading import find_mentions
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.reading.state import mention_state
from neat.workflows.reading.tagger_state import current_tagger
from neat.workflows.train_spans import evaluate_spans, train_spans, use_vocabulary
from neat.workflows.vocabulary_edits import map_word
from tests.support import add_posts, neat_json


def stored(project, kind="effect", *columns):
    query = mentions.select().where(mentions.c.kind == kind).order_by("post_id", "start")
    with project.derived.read() as connection:
        rows = connection.execute(query).mappings().all()
    return [tuple(row[name] for name in columns or ("concept", "drug")) for row in rows]


def insert(project, table, **values):
    with project.store.write() as connection:
        row = table.insert().values(annotator_id=annotator_id(connection, "ann"), **values)
        return connection.execute(row).inserted_primary_key[0]


def mark(project, post_id, words, label="effect", **values):
    start = post_texts(project, [post_id])[0].index(words)
    bounds = {"start": start, "end": start + len(words)}
    return insert(project, spans, post_id=post_id, label=label, **bounds, **values)


@pytest.fixture
def read_posts(monkeypatch):
    """The ids of the posts whose mentions get computed, one post a batch."""
    ids = []

    def counting(batch, marks=None):
        ids.extend(post[0] for post in batch.posts)
        return mention_batches.find_batch(batch, marks)

    monkeypatch.setattr(find_mentions, "find_batch", counting)
    monkeypatch.setattr(mention_batches, "text_batches", lambda *a: text_batches(*a, size=1))
    return ids


def test_new_posts_cost_only_their_own_work_and_know_their_thread(project, read_posts):
    add_posts(project, "Anyone on metformin?")
    update_mentions(project)
    token = mention_state(project).token
    update_mentions(project)
    assert mention_state(project).token == token
    add_posts(project, {"post_id": "reply", "thread_id": "t1", "text": "It gave me nausea."})
    update_mentions(project)
    assert read_posts == [1, 2]
    assert stored(project) == [("nausea", "metformin")]
    assert mention_state(project).token != token


def test_a_stopped_rerun_shows_the_old_result_and_resumes(project, read_posts):
    add_posts(project, *["Metformin gave me nausea and wibbles."] * 3)
    update_mentions(project)
    before = stored(project)
    map_word(project, "effect", "wibbles", "tremor")

    def stop(_step, done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update_mentions(project, stop)
    assert stored(project) == before
    update_mentions(project)
    assert read_posts == [1, 2, 3] * 2
    assert stored(project) == [("nausea", "metformin"), ("tremor", "metformin")] * 3


def test_unknown_wordings_are_mapped_by_meaning(project):
    add_posts(project, "Sudafed caused my BP to rise.", "Metformin gave me my life back.")
    update_mentions(project)
    assert stored(project) == [("high blood pressure", "pseudoephedrine")]


def test_spans_and_rejections_win_and_redo_only_their_post(project, read_posts):
    add_posts(project, "Lipitor gave me gas. No headaches, ha.", "I have nausea.")
    update_mentions(project)
    mark(project, 1, "gas", origin="rejected")
    mark(project, 1, "headaches")
    update_mentions(project)
    assert read_posts == [1, 2, 1]
    corrected = [("headache", "experienced", True), ("nausea", "experienced", False)]
    assert stored(project, "effect", "concept", "status", "confirmed") == corrected
    map_word(project, "effect", "wibbles", "tremor")
    update_mentions(project)
    assert stored(project, "effect", "concept", "status", "confirmed") == corrected


def test_removing_a_span_brings_the_models_answer_back(project):
    add_posts(project, "Lipitor gave me gas.")
    mark(project, 1, "gas", concept="bloating")
    update_mentions(project)
    assert stored(project) == [("bloating", "atorvastatin")]
    with project.store.write() as connection:
        connection.execute(spans.update().values(removed_at=time.time()))
    update_mentions(project)
    assert stored(project) == [("gas", "atorvastatin")]


def test_links_across_posts_set_the_drug_and_the_effect(project):
    add_posts(project, "I take Zorblax.", "Lipitor gave me cramps.", "Hot baths are my answer.")
    drug, effect = mark(project, 1, "Zorblax", "drug"), mark(project, 2, "cramps")
    strategy = mark(project, 3, "Hot baths", "coping_helped")
    insert(project, links, from_span_id=effect, to_span_id=drug)
    insert(project, links, from_span_id=strategy, to_span_id=effect)
    update_mentions(project)
    assert stored(project) == [("muscle cramps", "zorblax")]
    assert stored(project, "coping", "concept", "drug", "effect", "outcome") == [
        ("apply heat", "zorblax", "muscle cramps", "helped")
    ]


def test_two_people_marking_the_same_words_make_one_mention(project):
    add_posts(project, "Lipitor gave me bad gas.")
    mark(project, 1, "bad gas")
    mark(project, 1, "gas")
    update_mentions(project)
    assert stored(project) == [("gas", "atorvastatin")]


def add_marked_posts(project, words):
    shapes = ("Day {}: Lipitor gave me {} again.", "Week {} and I have {} at night.")
    pairs = list(itertools.islice(itertools.cycle(itertools.product(shapes, words)), 32))
    texts = [shape.format(number, word) for number, (shape, word) in enumerate(pairs)]
    add_posts(project, *texts, "Lipitor gave me fizzy elbows again.")
    for post_id, (_, word) in enumerate(pairs, 1):
        mark(project, post_id, word)


def test_the_tagger_learns_the_teams_words_and_can_be_removed(project):
    add_marked_posts(project, ["fizzy elbows", "nausea"])
    training = train_spans(project)
    assert training.in_use
    assert training.evaluation.models["tagger"]["exact"].f1.value == 1
    assert training.evaluation.models["vocabulary"]["exact"].recall.value == 0.5
    columns = ("post_id", "start", "end", "drug", "confirmed")
    assert stored(project, "effect", *columns)[-1] == (33, 16, 28, "atorvastatin", False)
    use_vocabulary(project)
    assert stored(project, "effect", "post_id")[-1] == (32,)


def test_a_tagger_that_is_no_better_is_not_used(project):
    add_marked_posts(project, ["nausea", "headaches"])
    result = neat_json(project.folder, "train", "spans")
    assert (result["in_use"], result["evaluation"]["spans"]) == (False, 32)
    assert current_tagger(project) is None


def test_training_needs_enough_spans_and_the_right_role(project):
    add_posts(project, "I have nausea.")
    mark(project, 1, "nausea")
    with pytest.raises(NeatError, match=r"at least 30 posts.* in 1\."):
        evaluate_spans(project)
    with pytest.raises(ForbiddenError):
        train_spans(project.acting_as(Actor("guest", Role.ANNOTATOR)))
