from hypothesis import given
from hypothesis import strategies as st

from neat.text.snippets import SNIPPET_LENGTH, snippet, word_extents


def marked(text, *words):
    return [piece.text for piece in snippet(text, word_extents(text, words)) if piece.marked]


def test_other_endings_are_marked_but_not_other_words():
    assert marked("Headaches, a leg, legal legs", "headache", "leg") == ["Headaches", "leg", "legs"]
    assert marked("Dosing, doses, a dog, it dries", "dose", "dry") == ["Dosing", "doses", "dries"]


@given(st.text("ab \n", max_size=900), st.text("ab \n", max_size=900))
def test_the_snippet_is_a_short_excerpt_that_shows_the_match(before, after):
    text = f"{before} nausea {after}"
    shown = "".join(piece.text for piece in snippet(text, word_extents(text, ["nausea"])))
    assert marked(text, "nausea") == ["nausea"]
    assert shown.removeprefix("… ").removesuffix(" …") in text
    assert len(shown) <= SNIPPET_LENGTH + 4
