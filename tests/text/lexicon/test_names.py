import pytest

from neat.text.lexicon.names import Lexicon
from neat.text.lexicon.word_lists import word_lists
from neat.text.vocabulary import load_vocabulary, word_key, words_of


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(load_vocabulary())


def of_kind(lexicon, text, kind):
    return [name for name in lexicon.names(text) if name.kind == kind]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My head is spinning", {"head is spinning": "dizziness"}),
        ("I can’t sleep", {"can’t sleep": "insomnia"}),
        ("I have trouble sleeping", {"trouble sleeping": "insomnia"}),
        ("I get BRAIN ZAPS", {"BRAIN ZAPS": "brain zaps"}),
        ("I have no appetite", {"no appetite": "loss of appetite"}),
        ("My hair has really been falling out", {"hair has really been falling out": "hair loss"}),
        ("I gained about 15lbs", {"gained about 15lbs": "weight gain"}),
        ("🙂 nausea/diarhea,gas", {"nausea": "nausea", "diarhea": "diarrhea", "gas": "gas"}),
        ("My calves still ache", {"calves still ache": "limb pain"}),
        ("muscle and joint pain", {"muscle": "muscle pain", "joint pain": "joint pain"}),
        (
            "pain in my left hip and neck",
            {"pain in my left hip": "joint pain", "neck": "neck pain"},
        ),
        ("muscle pain and weakness", {"muscle pain": "muscle pain", "weakness": "muscle weakness"}),
        ("cramps and bloating", {"cramps": "cramps", "bloating": "bloating"}),
        ("The nausea my medication gives me", {"nausea": "nausea"}),
        ("The pain came back", {"pain": "pain"}),
        ("I am tired of new tires, my gyno and the gas station", {}),
        ("See https://example.org/nausea", {}),
    ],
)
def test_finds_patients_own_words(lexicon, text, expected):
    assert {text[m.start : m.end]: m.concept for m in of_kind(lexicon, text, "effect")} == expected


@pytest.mark.parametrize(
    ("word", "drug"),
    [
        ("Glucophage's", "metformin"),
        ("metforman", "metformin"),
        ("zanax", "alprazolam"),
        ("synthorid", "levothyroxine"),
        ("ibuprophen", "ibuprofen"),
        *[
            (word, None)
            for word in ("ambient", "melanin", "prolly", "lyrical", "Heather", "Tricare")
        ],
    ],
)
def test_catches_misspelt_drugs_but_not_real_words(lexicon, word, drug):
    assert [m.concept for m in of_kind(lexicon, f"About {word} today", "drug")] == [drug] * bool(
        drug
    )


def test_the_data_files_agree():
    effects = load_vocabulary().effects
    body = word_lists("body")["complaints"].values()
    used = {value for table in body for key, value in table.items() if key != "words" and value}
    assert len(effects) >= 340
    assert used <= set(effects)
    owners = {}
    for name, effect in effects.items():
        for word in (name, *words_of(effect)):
            assert owners.setdefault(word_key(word), name) == name, word


@pytest.mark.parametrize(
    ("wording", "strategy"),
    [
        ("took the metformin at night", "take at night"),
        ("ginger tea", "ginger"),
        ("eat half, take the pill, eat the rest", None),
    ],
)
def test_names_a_strategy_only_by_its_known_words(lexicon, wording, strategy):
    assert lexicon.concept_in("coping", wording) == strategy
