import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.discovery.evaluation.folds import by_drug, by_thread, shuffle_users, validation_split
from neat.discovery.highlights import Attended, WeightedSpan, highlights, pack, unpack
from neat.discovery.network.word_vectors import glove_vectors
from neat.discovery.threads import common_effects, posts_of
from neat.discovery.words import WordList, WordSplitter
from neat.errors import NeatError
from neat.text.mention_record import Mention, Status
from neat.text.references.table import Listing, Reference
from neat.text.vocabulary import load_vocabulary
from tests.discovery_support import BUILDER, LISTED, make_post, make_threads


def test_drug_names_and_their_misspellings_are_not_read():
    text = "Metformin and metfromin, then vitamin D: no appetite"
    words, _ = WordSplitter(["metformin"]).read(text, hidden=[(30, 39)])
    assert words == ["no", "appetite"]


@given(st.text())
def test_each_word_points_back_into_its_text(text):
    words, bounds = WordSplitter().read(text)
    assert [text[start:end].lower().replace("’", "'") for start, end in bounds] == words
    assert WordList.from_array(WordList(words).to_array()).words == words


def test_a_model_under_test_sees_each_phrase_once_and_no_drug_in_it():
    reports = [Mention(10, 14, "effect", "rash", drug=drug) for drug in LISTED]
    quoted = Mention(15, 20, "effect", "cough", Status.QUOTED)
    mentions = [Mention(0, 9, "drug", "alphazine"), *reports, quoted]
    post = BUILDER.post(1, 1, "alphazine rash cough", mentions)
    unseen = BUILDER.thread(1, [post], ["betamycin"]).unlabelled()
    assert unseen.posts[0].mentions == [Mention(10, 14, "effect", "rash")]
    assert unseen.drug_count == 2
    assert not any(drug in repr(unseen) for drug in LISTED)


def test_tagged_drugs_label_a_thread_that_names_none():
    assert BUILDER.thread(1, [make_post("hello")], ["gammaprol"]).effects == LISTED["gammaprol"]


def test_labels_keep_to_common_effects_where_frequencies_are_given():
    listings = [
        Listing(("metformin",), {"nausea": 0.2, "rash": 0.001, "cough": None}),
        Listing(("aspirin",), {"nausea": None}),
    ]
    reference = Reference("test", listings, load_vocabulary(), fingerprint="")
    assert common_effects(reference, "metformin") == {"nausea"}
    assert common_effects(reference, "aspirin") == {"nausea"}
    assert common_effects(reference, "aspirin", stated_only=True) == set()


def test_no_training_thread_names_the_held_out_drug():
    threads = [*make_threads(30), BUILDER.thread(99, [make_post("alphazine betamycin")])]
    tested = {thread.id: thread.drugs for thread in threads}
    folds = by_drug(threads, tested)
    assert {fold.name for fold in folds} == set(LISTED)
    for name, training, test in folds:
        assert len(training) + len(test) == len(threads)
        assert not any(name in thread.drugs for thread in training)
    with pytest.raises(NeatError, match="deltamab cannot be held out"):
        by_drug(threads, tested, ["deltamab"])


def test_thread_folds_are_eight_to_one_to_one():
    folds = by_thread(make_threads(100), seed=0)
    assert sorted(thread.id for fold in folds for thread in fold.test) == list(range(100))
    training, validation = validation_split(folds[0].training, 0, by_drug=False)
    assert (len(training), len(validation), len(folds[0].test)) == (80, 10, 10)


def test_shuffled_users_keep_their_number_of_posts():
    threads = make_threads()
    before, after = ([p.member for p in posts_of(t)] for t in (threads, shuffle_users(threads, 0)))
    assert before != after
    assert sorted(before) == sorted(after)


def test_neighbouring_strong_words_form_one_highlight():
    found = highlights(
        Attended(make_post("😀 dry mouth and hair loss").bounds, np.array([0.6, 0.9, 0.2, 0.7]))
    )
    assert found == [WeightedSpan(2, 11, 0.9), WeightedSpan(21, 25, 0.7)]
    assert unpack(pack(found)) == found


def test_glove_files_are_read_or_refused(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("rash 1 2\nunused 5 6\ncough 3 4\n")
    vectors = glove_vectors(path)(["cough", "missing", "rash"])
    assert vectors[[0, 2]].tolist() == [[3, 4], [1, 2]]
    assert vectors[1].any()
    path.write_text("cough is not a vector\n")
    with pytest.raises(NeatError, match="cannot be read as word vectors"):
        glove_vectors(path)(["cough"])
