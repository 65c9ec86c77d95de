"""The shipped reader. It is a model, so only plain cases are asserted one by one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neat.text.mention_record import UNCODED, PostInContext, Status
from neat.text.mentions import MentionFinder
from neat.text.reader.samples import sample_posts
from neat.text.reader.scoring import Judge
from neat.text.reader.weights import SHIPPED
from neat.text.vocabulary import Effect, WordEdit, load_vocabulary


@pytest.fixture(scope="module")
def finder():
    return MentionFinder(load_vocabulary())


def read(finder, text, **context):
    return finder.read([PostInContext(text, **context)])[0]


def reports(finder, text, **context):
    found = read(finder, text, **context).mentions
    return {(m.drug, m.concept) for m in found if m.is_report and m.drug}


def test_accuracy_on_posts_that_trained_nothing(finder):
    samples = sample_posts()
    found = finder.read(each.post for each in samples)
    pairs = [(reading, each.reading) for reading, each in zip(found, samples, strict=True)]
    scores = Judge(load_vocabulary()).scores(pairs)
    assert scores["reports"].recall.n >= 60
    assert scores["reports"].f1.value >= 0.6
    assert scores["clear reports"].precision.value >= 0.7  # of only 30, so each is 0.03
    assert scores["coping"].f1.value >= 0.5
    assert scores["takes"].f1.value >= 0.8


def test_the_weights_stay_small():
    assert SHIPPED.stat().st_size <= 25_000_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I put my dizziness down to the ramipril.", {("ramipril", "dizziness")}),
        (
            "Metformin gave me diarrhea, lisinopril gave me a cough.",
            {("metformin", "diarrhea"), ("lisinopril", "cough")},
        ),
        ("The tetanus shot gave me a fever.", {("tetanus vaccine", "fever")}),
        ("I started Zorblaxin last week and it gave me a rash.", {("zorblaxin", "rash")}),
        ("Lexapro so far\nheadache: no\nnausea: a bit", {("escitalopram", "nausea")}),
        (
            "Byetta meant nausea, Trulicity meant headaches.",
            {("exenatide", "nausea"), ("dulaglutide", "headache")},
        ),
        ("LDN sent me into a flare.", {("naltrexone", "worsening of the illness")}),
        ("Can Lipitor cause cramps?", set()),
        ("Sumatriptan really helps my migraines.", set()),
        ("> Metformin gave me nausea\nSorry to hear it", set()),
    ],
)
def test_finds_who_had_what_from_which_drug(finder, text, expected):
    assert reports(finder, text) == expected


@pytest.mark.parametrize(
    "context",
    [
        {"board": "Ozempic"},
        {"tagged_drugs": ("semaglutide",)},
        {"opening": "Side effects of Wegovy?", "by_opener": False},
    ],
)
def test_the_drug_may_stand_only_in_the_context(finder, context):
    text = "It gave me awful heartburn for a month."
    assert reports(finder, text, **context) == {("semaglutide", "heartburn")}
    assert reports(finder, text) == set()


def test_the_illness_is_no_side_effect(finder):
    review = {"tagged_drugs": ("mirtazapine",), "condition": "Insomnia"}
    text = "I had insomnia for years and this fixed it, but it gives me a dry mouth."
    assert reports(finder, text, **review) == {("mirtazapine", "dry mouth")}


def test_a_bare_list_opens_a_review_with_side_effects_unless_it_is_the_condition(finder):
    text = "Hip pain, stiffness.\nI saw two doctors and had an MRI, which showed nothing."
    review = {"tagged_drugs": ("atorvastatin",)}
    assert ("atorvastatin", "joint pain") in reports(finder, text, **review)
    assert reports(finder, text) == set()
    review = {"tagged_drugs": ("naproxen",), "condition": "Joint pain"}
    assert reports(finder, "Hip pain. It works well for me.", **review) == set()


def test_reads_the_rest_of_a_case(finder):
    text = "I took 50mg of Zoloft and had nausea on day two, so I stopped taking it."
    reading = read(finder, text)
    (report,) = (mention for mention in reading.mentions if mention.is_report)
    (exposure,) = reading.exposures
    assert "day two" in report.onset
    assert (exposure.drug, exposure.wording) == ("sertraline", "zoloft")
    assert (exposure.dose, exposure.stopped) == ("50mg", True)


def test_somebody_elses_effect_is_no_exposure(finder):
    reading = read(finder, "Lisinopril gave my husband a cough.")
    assert [m.whose for m in reading.mentions if m.is_report] == ["other"]
    assert not reading.exposures


def test_statuses_and_coping(finder):
    text = "Metforman gave me the runs, but no nausea. Taking it with food helped."
    found = {m.concept: m for m in finder.find([text])[0]}
    assert found["nausea"].status == Status.NEGATED
    assert found["take with food"][5:8] == ("metformin", "diarrhea", "helped")


def test_an_effect_that_fits_no_concept_stays_uncoded(finder):
    found = read(finder, "Lipitor gave me glorbing of the snargles.").mentions
    assert [m.concept for m in found if m.is_report] == [UNCODED]


def test_a_users_words_win():
    own = load_vocabulary().with_concepts(effects=[Effect("wibbles", phrases=("leg pain",))])
    edits = [WordEdit("effect", "headache", None), WordEdit("effect", "nausea", "vomiting")]
    finder = MentionFinder(own.with_edits(edits))
    found = reports(finder, "Lipitor gave me leg pain, terrible headaches and nausea.")
    assert found == {("atorvastatin", "wibbles"), ("atorvastatin", "vomiting")}


def test_the_end_of_a_long_post_is_read_with_the_drug_from_its_start(finder):
    filler = "We drove to the coast and stayed with friends for a while. " * 40
    text = f"I started Crestor in May. {filler}Anyway, the pills gave me terrible headaches."
    assert ("rosuvastatin", "headache") in reports(finder, text)


@pytest.mark.parametrize("text", ["!" * 60_000, "a" * 60_000, "", "\n> only a quote"])
def test_odd_texts_have_no_reports(finder, text):
    assert reports(finder, text) == set()


_PIECES = [
    "nausea",
    "Metformin",
    "gave me",
    "İ",
    "🙂",
    "can’t sleep",
    "legs",
    "ache",
    "[SEP]",
    ".5mg",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*_PIECES, *" ,.\n\t>-'@("]) | st.text(max_size=3), max_size=30))
def test_any_text_gives_ordered_mentions_that_fit_it(finder, pieces):
    text = " ".join(pieces)
    found = read(finder, text, board=text, opening=text[::-1], parent=text).mentions
    assert [m.start for m in found] == sorted(m.start for m in found)
    assert all(0 <= m.start < m.end <= len(text) and m.concept for m in found)
