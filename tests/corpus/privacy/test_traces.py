import pytest

from neat.corpus.privacy.traces import hide_name, hide_quotes, name_among, quotable

OWN = quotable("> Somebody else wrote this sentence.\nMy feet *swelled* up badly. It passed.")


def hide(text, name, *, nearby=True):
    return hide_name(text, name, is_term=name == "Insulin", in_their_thread=nearby)


@pytest.mark.parametrize("quote", ["my feet swelled  up badly", "[...] My feet swelled up... etc"])
def test_quotes_of_their_words_are_hidden(quote):
    assert hide_quotes(f"> {quote}\nMine too.", OWN) == f"> {'*' * len(quote)}\nMine too."


@pytest.mark.parametrize(
    "text", ["> Somebody else wrote this sentence.", "> It passed.", "My feet swelled up badly."]
)
def test_other_peoples_words_stay(text):
    assert hide_quotes(text, OWN) == text


def test_a_first_name_is_hidden_only_where_it_means_them():
    assert hide("Sarah's idea, @sarah, Sarahs", "Sarah") == "*****'s idea, ******, Sarahs"
    assert hide("Sarah and u/Sarah", "Sarah", nearby=False) == "Sarah and *******"


def test_a_handle_is_hidden_everywhere():
    assert hide("as Jo_Anne84 said", "jo_anne84", nearby=False) == "as ********* said"


@pytest.mark.parametrize("name", ["500", "Insulin", "I"])
def test_a_name_that_is_a_dose_or_a_drug_stays(name):
    assert hide("I take Insulin 500", name) == "I take Insulin 500"


@pytest.mark.parametrize("name", ["Mary Ann", "dr.who-2"])
def test_a_name_is_found_by_its_test_alone(name):
    assert name_among(["Thanks, Mary Ann's tip worked.", "ask dr.who-2."], name.__eq__) == name
