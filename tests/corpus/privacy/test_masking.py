import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.corpus.privacy.masking import mask_text, mask_texts

CONTACTS = [
    "jane.o'neil+forum@mail.example.co.uk",
    "JANE_84@EXAMPLE.ORG",
    "józef@przykład.example",
    "jane @ gmail . com",
    "123-456-7890",
    "@jane_doe",
    "@Dr.Jane-84",
    "@84jane",
    "@nightowl",
    "u/jane-doe",
    "555-867-5309",
    "(555) 867-5309",
    "(555)867 5309",
    "555.867.5309",
    "1-800-555-0100",
    "+1 (555) 867-5309",
    "+15558675309",
    "5558675309",
    "+44 20 7946 0958",
    "+44 (0)20 7946 0958",
    "0044 20 7946 0958",
    "020 7946 0958",
    "(020) 7946 0958",
    "07700 900123",
    "06-12345678",
    "06 12 34 56 78",
    "06.12.34.56.78",
    "+31 6 12 34 56 78",
]
FINDINGS = [
    "500 mg twice, then 1000mg",
    "250 500 1000 mg",
    "I went 500-750-1000 in a month",
    "500-1000 a day",
    "B12 was 1100 (range 200-1100)",
    "readings of 120 135 140 128 119",
    "BP 120/80, 135/85 and 140/90",
    "TSH 0.015 0.020 4.500",
    "lenses +1.25 1.50 1.75 2.25",
    "viral load 1,250,000 or 1250000",
    "1000000000 cells",
    "on 2021-03-04 and 04.03.2021 and 03-04-2021 1200",
    "from 2019-2021, 12/03/2020 10:30",
    "at 0800 1200 1800",
    "03/2020 1200, 12/03/2020 1200",
    "day 1 250 500 1000",
    "sugars 120 135 1400",
    "10mg @ 8am, 5mg @8pm, 2 @500mg, one @bedtime",
    "10mg@night.Then nothing",
    "20 u/day and 0.5 u/hour, ALT 40 u/L",
    "you/they",
    "my number was 1250000 copies",
    "https://example.org/questions/5558675309?id=5558675309",
    "https://example.org/why-we-sleep-1793848564",
    "the list @ example.com",
]


@pytest.mark.parametrize("contact", CONTACTS)
def test_contact_details_become_stars(contact):
    text = f"😩 Try {contact}, or not."
    assert mask_texts([text]) == [f"😩 Try {'*' * len(contact)}, or not."]


@pytest.mark.parametrize("text", FINDINGS)
def test_doses_dates_and_lab_values_survive(text):
    assert mask_text(text) == text


@pytest.mark.parametrize("words", ["Call me on ", "Tel.", "tel:", "my number is ", "phone #"])
def test_a_short_number_is_hidden_once_it_is_announced(words):
    assert mask_text(f"{words}867-5309 tonight") == f"{words}******** tonight"


def test_numbers_in_a_row_are_all_hidden():
    assert mask_text("555-867-5309/555-867-5310, @a,@b") == f"{'*' * 12}/{'*' * 12}, **,**"


PIECES = st.sampled_from([*CONTACTS, *FINDINGS, *"😩é\n -.()+@0123456789", "call ", "u/"])


@given(st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=5))
def test_the_quick_way_agrees_and_only_stars_differ(texts):
    masked = mask_texts(texts)
    assert masked == list(map(mask_text, texts))
    for before, after in zip(texts, masked, strict=True):
        assert all(new in (old, "*") for old, new in zip(before, after, strict=True))
        assert after.count("\n") == before.count("\n")


@pytest.mark.parametrize("piece", ["a", "a.", "1 ", "a@", "@", "a-"])
def test_a_post_of_one_repeated_piece_does_not_hang(piece):
    text = piece * 50_000 + " @"
    assert len(mask_text(text)) == len(text)
