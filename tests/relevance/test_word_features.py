import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from neat.relevance.cues import mostly_experience, shares_experience
from neat.relevance.word_features import TEXTS_AT_ONCE, phrase_buckets, word_features


def buckets(text):
    return set(word_features([text]).indices.tolist())


def test_a_post_is_its_words_stems_and_pairs():
    assert buckets("bad cramps") == set(phrase_buckets(["bad", "cramps", "cramp", "bad cramps"]))


def test_case_apostrophes_and_punctuation_do_not_count():
    assert buckets("CAN’T—sleep…") == buckets("can't, sleep") == buckets("cant sleep")


def test_quoted_lines_do_not_count():
    assert buckets("> awful rash\nget well") == buckets("get well")


@given(st.lists(st.text(max_size=30), max_size=6))
def test_a_row_depends_on_its_own_text_only(texts):
    rows = word_features(texts)
    assert [set(rows[[n]].indices.tolist()) for n in range(len(texts))] == list(map(buckets, texts))


def test_rows_line_up_across_batches():
    rows = word_features(["filler"] * TEXTS_AT_ONCE + ["", "rash"])
    assert set(rows[[TEXTS_AT_ONCE + 1]].indices.tolist()) == buckets("rash")


def test_experience_is_told_from_opinion():
    words = word_features(["I've been sick", "It gave me a rash", "I think you should ask"])
    assert shares_experience(words).tolist() == [True, True, False]
    threads, personal = np.array([1] * 5 + [2] * 2), np.array([1, 1, 1, 1, 0, 1, 0])
    assert mostly_experience(threads, personal).tolist() == [True] * 5 + [False] * 2
