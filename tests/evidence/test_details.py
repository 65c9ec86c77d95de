import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.evidence.details import ONSETS, dose_labels, dose_of, onset_of
from neat.evidence.statements import brand_in, brands_of
from neat.text.vocabulary import load_vocabulary


@pytest.mark.parametrize(
    ("words", "dose"),
    [
        (".25mg", "0.25 mg"),
        ("0,5 MG", "0.5 mg"),
        ("0.50", "0.5"),
        ("1,000mg twice a day", "1000 mg"),
        ("2 x 500 mg", "500 mg"),
        ("2x500mg", "500 mg"),
        ("2k mg", "2000 mg"),
        ("2000 a day", "2000"),
        ("3 a day", None),
        ("1/2 a", None),
        ("1g", "1000 mg"),
        ("18 clicks", "18 clicks"),
        ("7kg", None),
        ("2 pills", None),
        ("my 3rd shot", None),
        ("the lowest dose", None),
        ("5551234567", None),
    ],
)
def test_doses(words, dose):
    assert dose_of(words) == dose


def test_short_forms_and_misspellings_are_no_brands_of_their_own():
    vocabulary = load_vocabulary()
    assert brands_of("semaglutide", vocabulary) == ["Ozempic", "Rybelsus", "Wegovy"]
    words = {"oz": "Ozempic", "Ozempic pen": "Ozempic", "weygovy": "Wegovy", "sema": None}
    assert {word: brand_in(word, "semaglutide", vocabulary) for word in words} == words


def test_a_bare_number_takes_the_commonest_unit_of_that_number():
    labels = dose_labels({"1": 9, "1 mg": 3, "1 ml": 1, "2": 1})
    assert labels == {"1": "1 mg", "1 mg": "1 mg", "1 ml": "1 ml", "2": "2"}


@pytest.mark.parametrize(
    ("words", "onset"),
    [
        ("within 30 minutes", "within a day"),
        ("the day after my shot", "within a day"),
        ("right away", "within a day"),
        ("48 hours later", "2 to 7 days"),
        ("on day 3", "2 to 7 days"),
        ("the first week", "2 to 7 days"),
        ("the first few weeks", "8 to 31 days"),
        ("week two", "8 to 31 days"),
        ("after 2-3 months", "1 to 6 months"),
        ("after fourteen days", "8 to 31 days"),
        ("after half a year", "1 to 6 months"),
        ("three days ago", "no clear time"),
        ("after a year", "later"),
        ("since going up to 1mg", "after a dose change"),
        ("when I first started", "at the start"),
        ("after my shot", "after a dose"),
        ("since Tuesday in Leeds", "no clear time"),
    ],
)
def test_onsets(words, onset):
    assert onset_of(words) == onset


@given(st.text() | st.text("0123456789., mgdayweks-²٣"))
def test_no_words_get_through(words):
    assert onset_of(words) in ONSETS
    assert re.fullmatch(r"([\d.e-]+( (mg|mcg|units|ml|clicks))?)?", dose_of(words) or "")
