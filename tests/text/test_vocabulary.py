from collections import Counter

import pytest

from neat.errors import NeatError
from neat.text.vocabulary import WordEdit, load_vocabulary, word_key, words_of

BUILT_IN = load_vocabulary()


def test_built_in_drugs_are_described_in_the_effects_own_names():
    described = [drug for drug in BUILT_IN.drugs.values() if drug.side_effects]
    assert len(described) >= 300 and len(BUILT_IN.drugs) >= 1500
    for drug in described:
        assert drug.drug_class and drug.treats, drug.name
        assert set(drug.side_effects) <= set(BUILT_IN.effects), drug.name


def test_no_name_belongs_to_two_drugs():
    names = Counter(
        key
        for drug in BUILT_IN.drugs.values()
        for key in {word_key(word) for word in (drug.name, *words_of(drug))}
    )
    assert [key for key, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    ("name", "drug"),
    [
        ("OZEMPIC", "semaglutide"),
        ("paracetamol", "acetaminophen"),
        ("Metoprolol succinate ER", "metoprolol"),
        ("dimethyl fumarate", "dimethyl fumarate"),
        ("depo provera", "medroxyprogesterone"),
        ("Yasmin", "ethinyl estradiol-drospirenone"),
        ("potassium chloride", "potassium"),
        ("Lantus", "insulin"),
        ("LDN", "naltrexone"),
        ("tirz", "tirzepatide"),
        ("SSRI's", "ssri"),
        ("beta-blockers", "beta blocker"),
        ("anti depressants", "antidepressant"),
        ("co q 10", "coenzyme q10"),
        ("flu shot", "influenza vaccine"),
        ("glucose", None),
        ("", None),
    ],
)
def test_brands_and_salts_resolve_to_one_drug(name, drug):
    assert BUILT_IN.resolve_drug(name) == drug


def test_first_names_and_everyday_words_are_not_searched_for():
    searched = {word_key(word) for drug in BUILT_IN.drugs.values() for word in drug.synonyms}
    assert searched.isdisjoint({"yasmin", "heather", "sonata", "soma", "plan b", "armour"})


def test_a_word_is_searched_for_or_not_but_never_both():
    assert [d.name for d in BUILT_IN.drugs.values() if set(d.synonyms) & set(d.lookup_only)] == []


@pytest.mark.parametrize(
    ("cell", "drugs"),
    [
        ("Diazepam oral solution 5 mg/5 mL", ["diazepam"]),
        ("nifedipine tablet, extended release 24 hr", ["nifedipine"]),
        ("delayed release (enteric coated)", []),
        ("Hydrochlorothiazide / valsartan", ["valsartan-hydrochlorothiazide"]),
        ("norgestimate-ethinyl estradiol", ["ethinyl estradiol-norgestimate"]),
        ("acetaminophen and oxycodone", ["oxycodone"]),
        ("Junel Fe 1/20", ["ethinyl estradiol-norethindrone"]),
        ("docusate sodium capsule", ["docusate"]),
        ("iron 65mg", ["iron"]),
        ("Ozempic/Mounjaro", ["semaglutide", "tirzepatide"]),
        ("metformin + Jardiance; aspirin", ["metformin", "empagliflozin", "aspirin"]),
        ("Examplex (sertraline)", ["sertraline"]),
        ("Examplex HCl ER 20 mg tablets", ["examplex"]),
        ("EX-4033", ["ex-4033"]),
        ("Examplex vaccine", ["examplex vaccine"]),
        ("metformin / examplex", ["examplex-metformin"]),
        ("Examplex / Metformin", ["examplex-metformin"]),
        ("examplex-metformin", ["examplex-metformin"]),
        ("lexapro-solution", ["escitalopram"]),
        ("N/A", []),
    ],
)
def test_a_value_of_the_drugs_column_is_a_drug_in_any_form(cell, drugs):
    assert BUILT_IN.drugs_named_by(cell) == drugs


def test_a_class_holds_its_drugs_and_its_narrower_classes():
    ssris = BUILT_IN.drugs_in_class("SSRIs")
    assert {"sertraline", "fluoxetine"} <= set(ssris) and "venlafaxine" not in ssris
    assert {"ssri", "venlafaxine", *ssris} <= set(BUILT_IN.drugs_in_class("antidepressant"))
    assert {"semaglutide", "tirzepatide"} <= set(BUILT_IN.drugs_in_class("GLP-1"))
    for drug in ("sertraline", "insulin", "heparin", "niacin", "examplex"):
        assert BUILT_IN.drugs_in_class(drug) == []


def test_edits_reach_the_drugs_column():
    edits = [WordEdit("drug", "examplex", "metformin"), WordEdit("drug", "see text", None)]
    edited = BUILT_IN.with_edits(edits)
    assert edited.drugs_named_by("Examplex 5 mg tablet") == ["metformin"]
    assert edited.drugs_named_by("See text") == []


def test_an_old_edit_follows_its_drug_into_the_one_that_it_became():
    edited = BUILT_IN.with_edits([WordEdit("drug", "Lanty", "insulin glargine")])
    assert edited.resolve_drug("Lanty") == edited.resolve_drug("insulin glargine") == "insulin"


def test_cramps_without_a_place_are_not_muscle_cramps():
    assert BUILT_IN.resolve_effect("cramping") == "cramps"
    assert BUILT_IN.resolve_effect("leg cramps") == "muscle cramps"


def test_a_users_files_add_concepts_and_move_words(tmp_path):
    (tmp_path / "drugs.toml").write_text(
        '["Examplamab"]\nsynonyms = ["Exampo"]\n["metformin"]\nsynonyms = ["Metfo"]\n'
    )
    (tmp_path / "effects.toml").write_text('["vertigo"]\nphrases = ["dizzy"]\n')
    extended = load_vocabulary(tmp_path)
    assert extended.resolve_drug("exampo") == "examplamab"
    assert extended.resolve_drug("Metfo") == extended.resolve_drug("Glucophage") == "metformin"
    assert extended.drugs["metformin"].drug_class == "biguanide"
    assert extended.resolve_effect("dizzy") == "vertigo"
    assert "dizzy" not in extended.effects["dizziness"].phrases
    assert extended.fingerprint != BUILT_IN.fingerprint
    assert BUILT_IN.resolve_effect("dizzy") == "dizziness"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('["x"\n', "is not TOML"),
        ('["abc"]\nbrands = ["A"]', '"brands" is not a field'),
        ('["abc"]\nsynonyms = "A"', "as a list"),
        ('["abc"]\ndrug_class = 3', "as one text"),
        ('abc = "A"', "in brackets"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "drugs.toml").write_text(content)
    with pytest.raises(NeatError, match=f"drugs.toml.*{message}"):
        load_vocabulary(tmp_path)


def test_the_latest_edit_of_a_word_wins():
    edits = [WordEdit("effect", "dizzy", None), WordEdit("effect", "Dizzy", "vertigo")]
    assert BUILT_IN.with_edits(edits[:1]).resolve_effect("dizzy") is None
    assert BUILT_IN.with_edits(edits).resolve_effect("dizzy") == "vertigo"
    assert BUILT_IN.with_edits(edits).ignored == []


def test_ignoring_a_concepts_name_keeps_its_other_words():
    edited = BUILT_IN.with_edits([WordEdit("effect", "gas", None)])
    assert edited.resolve_effect("flatulence") == "gas"
    assert edited.ignored == ["gas"]
    assert edited.fingerprint != BUILT_IN.fingerprint


def test_giving_a_concepts_name_to_another_merges_them():
    edits = [WordEdit("drug", "Predo", "prednisolone")]
    merged = BUILT_IN.with_edits([*edits, WordEdit("drug", "prednisolone", "prednisone")])
    assert "prednisolone" not in merged.drugs
    for name in ("Predo", "pred", "prednisolone"):
        assert merged.resolve_drug(name) == "prednisone"
