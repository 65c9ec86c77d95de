import time

import numpy as np
import pytest

from db.schema.annotation import links, spans
from neat.text.mention_record import UNCODED
from neat.workflows.reading import find_mentions
from neat.workflows.reading.find_mentions import apply_spans, read_batch, update_mentions
from neat.workflows.reading.scanning import posts_in_context
from neat.workflows.reading.state import mention_state, reader_chances
from neat.workflows.vocabulary_edits import map_word
from tests.reading_support import insert, mark, stored
from tests.support import add_posts

CHAT = "Welcome to the forum! The weather has been lovely, so we all went for a walk by the river."


@pytest.fixture
def read_posts(monkeypatch):
    """The ids of the posts that the network reads, one post a batch."""
    ids = []

    def counting(setup, posts):
        ids.extend(posts)
        return read_batch(setup, posts)

    monkeypatch.setattr(find_mentions, "read_batch", counting)
    monkeypatch.setattr(find_mentions, "POSTS_A_BATCH", 1)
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


def test_a_reply_is_read_again_when_its_opening_post_arrives(project):
    add_posts(project, {"thread_id": "t", "text": "It gave me nausea.", "created_at": 20})
    update_mentions(project)
    assert stored(project) == [("nausea", None)]
    opening = {"post_id": "first", "thread_id": "t", "created_at": 10}
    add_posts(project, {**opening, "text": "Anyone on metformin?"})
    update_mentions(project)
    assert stored(project) == [("nausea", "metformin")]


def test_a_post_is_shown_its_thread_and_what_its_writer_named(project):
    rows = [("a", None, "Hello all."), ("b", "p1", "I take Lipitor."), ("b", "p2", "And more.")]
    thread = {"thread_id": "t", "board": "Heart", "drugs": ["Crestor 10 mg tablet"]}
    add_posts(project, *({**thread, "author": a, "parent_id": p, "text": t} for a, p, t in rows))
    update_mentions(project)
    post = posts_in_context(project, [3])[3]
    assert (post.board, post.opening, post.parent) == ("Heart", "Hello all.", "I take Lipitor.")
    assert (post.tagged_drugs, post.own_drugs) == (("rosuvastatin",), ("atorvastatin",))


def test_chat_is_skipped_and_the_likeliest_post_is_read_first(project, read_posts):
    add_posts(project, CHAT, "Is metformin cheap?", "I take metformin and it gives me nausea.")
    update_mentions(project)
    assert read_posts == [3, 2]
    assert reader_chances(project)[1:, 0].round().tolist() == [0, 0, 1]


def test_a_stopped_run_counts_what_it_read_and_resumes(project, read_posts):
    add_posts(project, *["Metformin gave me nausea."] * 3)

    def stop(step, done, _total):
        if (step, done) == (find_mentions.READING, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update_mentions(project, stop)
    assert sorted(stored(project, "effect", "status")) == [("experienced",)] * 2 + [("mentioned",)]
    assert mention_state(project).unread == np.isnan(reader_chances(project)[1:, 0]).sum() == 1
    update_mentions(project)
    assert sorted(read_posts) == [1, 2, 3]
    assert (stored(project), mention_state(project).unread) == ([("nausea", "metformin")] * 3, 0)


def test_a_new_word_redoes_only_the_posts_that_use_it(project, read_posts):
    add_posts(project, "Metformin gave me wibbles.", "Metformin gave me nausea.")
    update_mentions(project)
    map_word(project, "effect", "wibbles", "tremor")
    update_mentions(project)
    assert read_posts[2:] == [1]
    assert stored(project) == [("tremor", "metformin"), ("nausea", "metformin")]


def test_an_ignored_effect_is_no_longer_counted(project):
    add_posts(project, "Metformin gave me headaches.", "Metformin gave me a splitting headache.")
    update_mentions(project)
    map_word(project, "effect", "headache", None)
    update_mentions(project)
    assert stored(project) == []


def test_spans_and_rejections_win_without_a_second_reading(project, read_posts):
    add_posts(project, "Lipitor gave me gas. No headaches, ha.")
    update_mentions(project)
    mark(project, 1, "gas", origin="rejected")
    mark(project, 1, "headaches")
    apply_spans(project)
    corrected = [("headache", "experienced", "atorvastatin", True)]
    assert stored(project, "effect", "concept", "status", "drug", "confirmed") == corrected
    map_word(project, "effect", "wibbles", "tremor")
    update_mentions(project)
    assert stored(project, "effect", "concept", "status", "drug", "confirmed") == corrected
    assert read_posts == [1]


def test_a_span_is_never_filed_under_a_guessed_concept(project):
    add_posts(project, "On Ozempic I went all peculiar. I eat half, jab, eat the rest.")
    mark(project, 1, "went all peculiar")
    mark(project, 1, "eat half, jab, eat the rest", "coping_helped")
    update_mentions(project)
    assert stored(project) == stored(project, "coping") == [(UNCODED, "semaglutide")]


def test_a_rejected_drug_is_no_suspect(project):
    add_posts(project, "Lipitor gave me gas.")
    mark(project, 1, "Lipitor", "drug", origin="rejected")
    update_mentions(project)
    assert stored(project) == [("gas", None)]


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
    add_posts(
        project, "I take Zorblax.", "Lipitor gave me muscle cramps.", "A hot bath is my answer."
    )
    drug, effect = mark(project, 1, "Zorblax", "drug"), mark(project, 2, "muscle cramps")
    strategy = mark(project, 3, "hot bath", "coping_helped")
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
