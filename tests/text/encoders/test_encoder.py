import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.errors import NeatError
from neat.text.encoders.files import model_folder
from neat.text.encoders.sentence import load_encoder, unit_rows
from neat.text.encoders.torch_backend import TorchEncoder
from neat.text.encoders.windows import WINDOW_TOKENS, batches_by_length

TEXTS = ["My head is spinning", "I feel so dizzy", "The bus was late again", "", "🤢 ça va"]


def test_similar_meanings_lie_close():
    vectors = load_encoder().encode(TEXTS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors[1:] @ vectors[0]).argmax() == 0


def test_a_vector_does_not_depend_on_the_texts_beside_it():
    alone, among = load_encoder().encode(TEXTS[:1]), load_encoder().encode(TEXTS)
    assert alone[0] @ among[0] > 0.9999


def test_no_texts_give_no_rows():
    assert load_encoder().encode([]).shape == (0, load_encoder().dimensions)


def test_the_fast_path_agrees_with_transformers():
    encoder = load_encoder()
    windows = encoder.tokenizer.windows(TEXTS).tokens
    expected = unit_rows(TorchEncoder(encoder.folder, {}).encode(windows))
    found = encoder.features(TEXTS).reshape(expected.shape)
    assert (expected * found).sum(axis=-1).min() > 0.99


def test_the_end_of_a_long_post_counts():
    encoder, start = load_encoder(), "We went to the shops and then we went home. " * 55
    posts = encoder.encode([start + "The tablets made me vomit.", start + "The car broke down."])
    sick, car = encoder.encode(["nausea from medicine", "engine trouble"])
    assert (posts[0] - posts[1]) @ (sick - car) > 0


def test_windows_hold_every_token_once():
    tokenizer, text = load_encoder().tokenizer, " ".join(map(str, range(400)))
    windows, marks = tokenizer.windows(["", text]).tokens, len(tokenizer.windows([""]).tokens[0])
    assert max(map(len, windows)) <= WINDOW_TOKENS
    assert [token for w in windows for token in w[marks - 1 : -1]] == tokenizer.pieces([text])[0]


def test_word_vectors_relate_words():
    pain, ache, bicycle = load_encoder().word_vectors(["pain", "ache", "bicycle"])
    assert pain @ ache > pain @ bicycle + 0.1


@given(st.lists(st.integers(1, 50)))
def test_batches_cover_all_rows_within_the_budget(lengths):
    batches = list(batches_by_length(lengths, 64))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[row] for row in batch) <= 64 for batch in batches)


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(NeatError, match="lacks config"):
        model_folder(str(tmp_path))
    with pytest.raises(NeatError, match="could not be downloaded"):
        model_folder(str(tmp_path / "missing"))
