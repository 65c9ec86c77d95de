import re

import pytest

from neat.corpus.privacy.masking import mask_texts
from neat.corpus.privacy.names import HashedName, Names
from neat.corpus.privacy.pseudonyms import author_key, spelling_of

SECRET = "5e" * 16
MEMBERS = ("Jo_Anne84", "sunnyfern", "Hope", "tired", "Mary Ann", "Ozempic", "HbA1c", "500", "dave")


def hide(text, near, spelled):
    """Members from format 0001 are not `spelled`: only their exact name's hash is known."""
    hashed = [
        HashedName(
            1, author_key(name, SECRET), *(spelling_of(name, SECRET) if spelled else (None, None))
        )
        for name in (*MEMBERS, "_Zoë84_", "Иван_77")
    ]
    names = Names(SECRET, hashed, lambda word: word.lower() == "ozempic")
    return names.hide(mask_texts([text])[0], lambda _: near)


def check(marked, near=False, spelled=True):
    """What must be hidden stands in braces."""
    expected = re.sub(r"\{(.*?)\}", lambda name: "*" * len(name[1]), marked)
    assert hide(re.sub("[{}]", "", marked), near, spelled) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "As {jo_anne84}’s post and {Jo\\_Anne84}😀 and {JoAnne84}, said",
        "{sunnyfern}'s diary, and {Mary Ann}'s tip",
        "https://x.example/t/thanks_u{jo_anne84}_for_all/ or /blog/{sunnyfern}/1",
        "See https://x.example/user/{stranger}/ and {U/stranger} and {u/a\\_b}.",
        "[her](/members/12-{stranger}) or https://x.example/?username={stranger}&a=1",
        "É {_Zoë84_}, ask {Иван_77}",
        "Originally Posted by {Hope}",
    ],
)
def test_a_handle_is_hidden_everywhere(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked", ["Thanks {Hope}!", "{dave}, try it.", "I think {Hope} knows.", "Bye\n- {Dave}"]
)
def test_a_common_word_is_hidden_where_it_addresses_somebody_in_the_thread(marked):
    check(marked, near=True)
    check(re.sub("[{}]", "", marked))


@pytest.mark.parametrize(
    "text",
    [
        "Hope this helps. I hope so, I am so tired. Tired of it.",
        "On Ozempic 500 mg my HbA1c fell, ALT 40 U/L, 20 U/day.",
        "Ask the doctors/members/staff. Sorry, tired today.",
    ],
)
def test_ordinary_words_that_are_handles_stay(text):
    check(text, near=True)


def test_members_from_the_first_format_are_found_as_they_spell_their_name():
    check("{Jo\\_Anne84}’s and {Mary Ann}'s, /x/hi_u{sunnyfern}/ {_Zoë84_}. I hope.", spelled=False)
