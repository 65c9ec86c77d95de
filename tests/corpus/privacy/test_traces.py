import pytest

from neat.corpus.privacy.masking import masked
from neat.corpus.privacy.traces import OwnWords, is_slug_of

THEIRS = "> Somebody else wrote this sentence.\nMy feet *swelled* up badly last June. It passed."


def hide(text, thread="theirs"):
    own = OwnWords()
    own.add(THEIRS, "theirs")
    copies = [copy.extent for copy in own.copies(text, thread, names_them=False)]
    return masked(text, own.quotes(text, thread) + copies)


@pytest.mark.parametrize(
    "form", ["> {}\nMine too.", 'You wrote "{}" there.', "So “{}”?", "A '{}'."]
)
@pytest.mark.parametrize("quote", ["my feet swelled  up badly", "[...] My feet swelled up... etc"])
def test_quotes_of_their_words_are_hidden(form, quote):
    assert hide(form.format(quote)) == form.format("*" * len(quote))


def test_so_are_quotes_in_other_threads_and_after_posted_by():
    quote = "My feet swelled up badly last June"
    for form in ("> {}", "Quote: Originally Posted by x {} Mine too."):
        assert hide(form.format(quote), "other") == form.format("*" * len(quote))


@pytest.mark.parametrize(
    "text",
    ["> Somebody else wrote this sentence.", "> It passed.", "My feet swelled up badly last June."],
)
def test_other_peoples_words_stay(text):
    assert hide(text) == text


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("i_cant_sleep_since_the_new_dose_of_metf", True),
        ("cant-sleep-new-dose-metformin.4711", True),
        ("metformin", False),
        ("type-2-diabetes-forum", False),
    ],
)
def test_a_slug_is_told_from_the_rest_of_an_address(part, expected):
    assert is_slug_of(part, "I can't sleep since the new dose of metformin") == expected
