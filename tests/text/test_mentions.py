import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.text.cue_rules import CueRules
from neat.text.lexicon.word_lists import word_lists
from neat.text.mentions import MentionFinder
from neat.text.vocabulary import Effect, WordEdit, load_vocabulary, word_key, words_of


@pytest.fixture(scope="module")
def finder():
    return MentionFinder(load_vocabulary())


def of_kind(finder, text, kind, opening=None, **topic):
    about = finder.topic(opening or "", **topic)
    return [m for m in finder.find([text], about)[0] if m.kind == kind]


def reports(finder, text, opening=None, **topic):
    found = of_kind(finder, text, "effect", opening, **topic)
    return {m.concept: m.drug for m in found if m.is_report}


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
        ("The pain came back", {"pain": "pain"}),
        ("I am tired of new tires, my gyno and the gas station", {}),
        ("See https://example.org/nausea", {}),
    ],
)
def test_finds_patients_own_words(finder, text, expected):
    assert {text[m.start : m.end]: m.concept for m in of_kind(finder, text, "effect")} == expected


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
def test_catches_misspelt_drugs_but_not_real_words(finder, word, drug):
    assert [m.concept for m in of_kind(finder, f"About {word} today", "drug")] == [drug] * bool(
        drug
    )


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("I had nausea, but it went away.", "experienced"),
        ("Bad cramps, headaches.", "experienced"),
        ("I never had headaches until this drug.", "experienced"),
        ("Sertraline made my anxiety worse.", "experienced"),
        ("No nausea, vomiting or diarrhea.", "negated"),
        ("I didnt get any headaches.", "negated"),
        ("I did not get the hart palps from Savella.", "negated"),
        ("Metformin never made me sick.", "negated"),
        ("I am worried about gaining weight on insulin.", "hypothetical"),
        ("Metformin can cause diarrhea.", "hypothetical"),
        ("Does Lipitor cause cramps?", "hypothetical"),
        ("Lipitor - cause cramps?", "hypothetical"),
        ("Metformin is well known for causing gas and I take it.", "hypothetical"),
        ("I take metformin for diabetes.", "condition"),
        ("Prior to starting insulin, I had neuropathy.", "condition"),
        ("On Zoloft now. My anxiety is the same.", "condition"),
        ("Adderall for my ADHD: side effects?", "condition"),
        ("I am coming off Effexor and have brain zaps.", "withdrawal"),
        ("Sumatriptan really helps my migraines.", "benefit"),
        ("I lost 20 pounds on Ozempic.", "benefit"),
        ("> Hello. Metformin gave me nausea\nSorry to hear it", "quoted"),
    ],
)
def test_tells_a_report_from_other_talk(finder, text, status):
    assert {m.status for m in of_kind(finder, text, "effect")} == {status}


def test_a_list_of_complaints_stays_whole_though_another_drug_treats_one(finder):
    text = "I hated the side effects of Norvasc. Back pain, dizzy, swollen ankles. I take HCTZ."
    assert list(reports(finder, text).values()) == ["amlodipine"] * 3


def test_negation_stops_at_a_turn(finder):
    assert list(reports(finder, "No nausea but I do get headaches.")) == ["headache"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Metformin gave me diarrhea but the cough is from lisinopril.",
            {"diarrhea": "metformin", "cough": "lisinopril"},
        ),
        ("I tried Lyrica. It made me dizzy.", {"dizziness": "pregabalin"}),
        ("They put me on metformin and it made me so sick.", {"nausea": "metformin"}),
        ("Since starting Lipitor my legs ache.", {"limb pain": "atorvastatin"}),
        ("Lexapro (escitalopram) gave me nausea.", {"nausea": "escitalopram"}),
        ("Metformin and Ozempic gave me nausea.", {"nausea": None}),
        ("I started Valtrex. The outbreak included a rash.", {"rash": None}),
        ("I hated the side effects of Norvasc. Back pain.", {"back pain": "amlodipine"}),
        ("I take metformin. I hit the door and my knee hurts.", {"joint pain": None}),
        ("I take Zantac. I tried aloe juice and it gave me gas.", {"gas": None}),
    ],
)
def test_attributes_only_on_evidence(finder, text, expected):
    assert reports(finder, text) == expected


@pytest.mark.parametrize(
    ("text", "drug"),
    [
        ("I can't tolerate Crestor. I get dizzy.", "rosuvastatin"),
        ("I started Crestor on Monday. I have been getting dizzy.", "rosuvastatin"),
        ("They doubled my Crestor and I'm dizzy. Is this normal?", "rosuvastatin"),
        ("Crestor side effects\n\nMy doctor is away. I keep getting dizzy.", "rosuvastatin"),
        ("So dizzy today. Could it be the Crestor?", "rosuvastatin"),
        ("Three days into taking Crestor I noticed dizziness.", "rosuvastatin"),
        ("I have dizziness, from Crestor", "rosuvastatin"),
        ("I switched from Crestor because I was dizzy.", "rosuvastatin"),
        ("I came off Crestor because I was getting dizzy.", "rosuvastatin"),
        ("I take Zantac, and started Crestor. Now I get dizzy.", "rosuvastatin"),
        ("I take Crestor. I get dizzy.", None),
        ("I started Crestor and Zantac. I get dizzy.", None),
        ("I started Crestor. I was dizzy before that. Any side effects?", None),
        ("I started Crestor. I get dizzy from the heat.", None),
        ("No side effects from Crestor. I get dizzy.", None),
        ("I can't tolerate Crestor. I had surgery and I get dizzy.", None),
    ],
)
def test_attributes_from_what_the_post_says_about_a_drug(finder, text, drug):
    assert reports(finder, text) == {"dizziness": drug}


def test_lows_are_put_down_to_insulin_but_not_to_any_drug(finder):
    assert reports(finder, "On Lantus. I had two lows.") == {"low blood sugar": "insulin"}
    assert reports(finder, "On Lipitor. I had two lows.") == {"low blood sugar": None}


def test_a_brief_reply_speaks_of_the_drug_that_its_thread_doubts(finder):
    reply, asked = "I had bad constipation.", "Jardiance side effects? I also take Lipitor."
    assert reports(finder, reply, asked) == {"constipation": "empagliflozin"}
    assert reports(finder, reply, "What does Jardiance cost?") == {"constipation": None}


def test_a_review_may_name_another_drug(finder):
    text = "Headaches. Zocor gave me gas."
    found = reports(finder, text, alone=True, tagged_drugs=["atorvastatin"])
    assert found == {"headache": "atorvastatin", "gas": "simvastatin"}


def test_a_reply_takes_the_drug_of_its_thread_unless_that_is_unclear(finder):
    reply = "It gave me vivid dreams too."
    assert reports(finder, reply, "Anyone on metoprolol?") == {"vivid dreams": "metoprolol"}
    assert reports(finder, reply, "Metoprolol or atenolol?") == {"vivid dreams": None}


def test_a_lone_post_filed_under_a_drug_is_a_review_of_it(finder):
    filed = {"tagged_drugs": ["atorvastatin"]}
    assert reports(finder, "Headaches.", alone=True, **filed) == {"headache": "atorvastatin"}
    assert reports(finder, "Headaches.", **filed) == {"headache": None}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Taking it with food helped a lot.", [("take with food", "helped")]),
        ("I take it with my dinner.", [("take with food", None)]),
        ("I tried psyllium but it didn't help.", [("fiber", "not_helped")]),
        ("Imodium worked for me.", [("take loperamide", "helped")]),
        ("The slow release might help.", [("switch to extended release", None)]),
        ("I exercise and cut carbs to keep my numbers down.", []),
        ("Slow release had the same problem.", [("switch to extended release", "not_helped")]),
        ("It went away when I took it at night.", [("take at night", "helped")]),
        ("It was worst when I was taking it at night.", []),
        ("I tried psyllium and it brought my numbers down.", []),
        ("I take glipizide with breakfast.", []),
    ],
)
def test_finds_what_helped_with_the_effect_of_the_thread(finder, reply, expected):
    found = of_kind(finder, reply, "coping", "Metformin gives me diarrhea.")
    assert [(m.concept, m.outcome) for m in found] == expected
    assert all((m.drug, m.effect) == ("metformin", "diarrhea") for m in found)


def test_a_strategy_is_for_the_nearest_effect(finder):
    text = "Ozempic gave me nausea and gas. Ginger helped the nausea. Tums fixed the gas."
    found = {m.concept: m.effect for m in of_kind(finder, text, "coping")}
    assert found == {"ginger": "nausea", "antacid": "gas"}


def test_a_remedy_without_a_side_effect_is_no_strategy(finder):
    assert of_kind(finder, "I take metformin. Ginger tea helped me relax.", "coping") == []


def test_a_users_words_win_over_the_built_in_ones():
    vocabulary = load_vocabulary().with_concepts(
        effects=[Effect("wibbles", phrases=("legs ache",))]
    )
    own = MentionFinder(vocabulary.with_edits([WordEdit("effect", "sore knees", None)]))
    assert reports(own, "My legs ache. I have sore knees.") == {"wibbles": None}


_PIECES = ["nausea", "Metformin", "gave me", "İ", "🙂", "can’t sleep", "legs", "ache", "no", "10mg"]


@given(st.lists(st.sampled_from([*_PIECES, *" ,.\n\t>-'@("]) | st.text(max_size=3), max_size=30))
def test_any_text_gives_ordered_mentions_that_fit_it(finder, pieces):
    text = " ".join(pieces)
    found = finder.find([text])[0]
    assert [m.start for m in found] == sorted(m.start for m in found)
    assert all(text[m.start].isalnum() and m.start < m.end <= len(text) for m in found)


def test_the_data_files_agree():
    effects = load_vocabulary().effects
    body = word_lists("body")["complaints"].values()
    used = {value for table in body for key, value in table.items() if key != "words" and value}
    assert len(effects) >= 340
    assert used | set(word_lists("cues")["illnesses"]) <= set(effects)
    owners = {}
    for name, effect in effects.items():
        for word in (name, *words_of(effect)):
            assert owners.setdefault(word_key(word), name) == name, word


def test_a_pattern_may_not_name_a_skipped_word():
    with pytest.raises(ValueError, match="very"):
        CueRules({"skipped": "very", "joiner": ","}, {"rule": ["very @"]})
