import pytest

from neat.text.lexicon.misspellings import Speller
from neat.text.vocabulary import load_vocabulary

SPELLER = Speller(
    word.lower()
    for drug in load_vocabulary().drugs.values()
    for word in (drug.name, *drug.synonyms)
    if word not in drug.lookup_only
)


@pytest.mark.parametrize(
    ("word", "name"),
    [("metforman", "metformin"), ("xanex", "xanax"), ("monjaro", "mounjaro"),
     ("vyvance", "vyvanse"), ("steriods", "steroids"), ("asprin", "aspirin")],
)  # fmt: skip
def test_a_misspelt_name_is_corrected(word, name):
    assert SPELLER.correct(word) == name


@pytest.mark.parametrize(
    "word", ["tricare", "routin", "diabete", "certian", "syndrom", "moring", "cancore", "melanin"]
)
def test_other_words_and_their_misspellings_do_not_become_drugs(word):
    assert SPELLER.correct(word) == word
