"""Decoding, on answers that the tests give in place of the network's."""

import numpy as np
import pytest

from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import UNCODED, PostInContext
from neat.text.reader.layout import Link, Tag
from neat.text.reader.model import Reader
from neat.text.reader.weights import shipped_weights
from neat.text.vocabulary import load_vocabulary


@pytest.fixture(scope="module")
def reader():
    return Reader(Lexicon(load_vocabulary()), shipped_weights())


def decoded(reader, text, *tagged):
    """The reports, if the network tags these words and points at every drug alike."""
    post = PostInContext(text)
    (window,) = reader.windower.windows(post)
    size = len(window.ids)
    answers = np.full((size, reader.decoder.choices.width), -9.0)
    links = np.zeros((len(Link), size, size))
    links[:, :, 0] = -9
    for words in tagged:
        start = text.index(words)
        tokens = window.tokens(start, start + len(words))
        answers[tokens, Tag.REPORT] = answers[tokens.start, Tag.BEGINS_REPORT] = 5
    found = reader.decoder.reading(post, [(window, (answers, links))]).mentions
    return [(text[m.start : m.end], m.concept, m.drug) for m in found if m.is_report]


@pytest.mark.parametrize(
    "text", ["Lipitor gave me gnarly back pain", "Lipitor gave me gnarly old back pain"]
)
def test_an_uncoded_part_of_a_phrase_is_no_report_of_its_own(reader, text):
    found = decoded(reader, text, "gnarly", "back pain")
    assert found == [("back pain", "back pain", "atorvastatin")]


@pytest.mark.parametrize("joiner", [", ", " and "])
def test_an_uncoded_item_of_a_list_stays(reader, joiner):
    found = decoded(reader, f"Lipitor gave me glorbing{joiner}back pain", "glorbing", "back pain")
    assert [concept for _, concept, _ in found] == [UNCODED, "back pain"]


@pytest.mark.parametrize("word", ["can't", "can’t"])
@pytest.mark.parametrize("tagged", ["t knit", "can"])
def test_a_span_never_cuts_a_contraction(reader, word, tagged):
    ((words, _, _),) = decoded(reader, f"On Lipitor I {word} knit", tagged)
    assert words.startswith(word)


@pytest.mark.parametrize(
    ("text", "drug"),
    [
        ("Zoloft gave me nausea so I switched to Prozac.", "sertraline"),
        ("I take Zoloft. I had nausea from Prozac.", "fluoxetine"),
        ("I take Prozac. I had nausea from Zoloft.", "sertraline"),
    ],
)
def test_the_wording_picks_the_suspect_where_the_network_cannot(reader, text, drug):
    assert decoded(reader, text, "nausea") == [("nausea", "nausea", drug)]
