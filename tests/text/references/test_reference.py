import tomllib
import zipfile

import pytest

from neat.errors import NeatError
from neat.text.references.files import read_reference
from neat.text.references.names import TermMap, drugs_named
from neat.text.references.table import Listing, Reference, built_in_reference, new_drugs
from neat.text.vocabulary import BUILT_IN, load_vocabulary
from tests.reference_support import write_onsides, write_sider

VOCABULARY = load_vocabulary()


def read(path):
    name, listings = read_reference(path)
    return Reference(name, listings, VOCABULARY, fingerprint="")


def read_text(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read(tmp_path / name)


@pytest.mark.parametrize("part", ["", "meddra_all_se.tsv.gz", "drug_names.tsv"])
def test_sider_is_read_from_its_folder_or_any_file(tmp_path, part):
    sider = read(write_sider(tmp_path) / part)
    drugs = ["citalopram", "cyclosporine", "escitalopram", "examplazole", "levothyroxine"]
    assert (sider.name, sider.drugs) == ("SIDER", drugs)
    assert sider.effects_of("citalopram") == {"nausea"}
    assert "insomnia" in sider.effects_of("escitalopram")
    assert sider.effects_of("semaglutide") is None


def test_a_preferred_term_of_siders_counts_only_where_it_is_the_only_one(tmp_path):
    listed = read(write_sider(tmp_path)).effects_of("escitalopram")
    assert listed == {"insomnia", "slurred speech", "tinnitus"}


def test_common_leaves_out_only_what_is_known_to_be_rare(tmp_path):
    sider = read(write_sider(tmp_path))
    assert sider.effects_of("levothyroxine", common_only=True) == {"diarrhea", "tremor"}
    assert sider.effects_of("levothyroxine") == {"diarrhea", "tremor", "hair loss"}


def test_a_new_drug_brings_its_indications(tmp_path):
    (drug,) = new_drugs(read_reference(write_sider(tmp_path))[1], VOCABULARY)
    assert (drug.name, drug.treats) == ("examplazole", ("anxiety",))


def test_incomplete_sider_files_are_explained(tmp_path):
    effects = write_sider(tmp_path) / "meddra_all_se.tsv.gz"
    effects.write_bytes(effects.read_bytes()[:-20])
    with pytest.raises(NeatError, match="damaged or incomplete"):
        read(effects)
    (tmp_path / "drug_names.tsv").unlink()
    with pytest.raises(NeatError, match=r"drug_names\.tsv is not beside them"):
        read(effects)


def test_onsides_counts_only_single_ingredient_labels(tmp_path):
    archive = write_onsides(tmp_path / "release.zip")
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "unpacked")
    for path in (archive, tmp_path / "unpacked", tmp_path / "unpacked/csv/product_to_rxnorm.csv"):
        onsides = read(path)
        assert (onsides.name, onsides.drugs) == ("OnSIDES", ["semaglutide"])
        assert onsides.effects_of("semaglutide") == {"burping"}


def test_the_faulty_release_of_onsides_is_refused_under_any_name(tmp_path):
    with pytest.raises(NeatError, match=r"3\.0\.0"):
        read(write_onsides(tmp_path / "onsides-v3.0.0.zip"))
    with zipfile.ZipFile(write_onsides(tmp_path / "release.zip")) as opened:
        opened.extractall(tmp_path / "unpacked")
    with (tmp_path / "unpacked/csv/vocab_rxnorm_ingredient_to_product.csv").open("a") as table:
        table.writelines(f"\n{ingredient},21" for ingredient in range(1000))
    with pytest.raises(NeatError, match=r"3\.0\.0"):
        read(tmp_path / "unpacked")


def test_people_on_drugs_rows_name_families_of_drugs(tmp_path):
    table = read_text(
        tmp_path,
        'alprazolam, xanax, alprazolam intensol\tMore Common\t[drowsiness, "odd]\tC1#\n'
        "alprazolam, xanax\tRare\t[nausea or vomiting]\tC2#\n"
        "examplazole, exampo\tLess Common\t[unusual tiredness]\t\n"
        "ibuprofen\tOverdose\t[]\t\n",
        "renamed.tsv",
    )
    assert (table.name, table.drugs) == ("People on Drugs", ["alprazolam", "examplazole"])
    assert table.effects_of("alprazolam") == {"drowsiness", "nausea", "vomiting"}
    assert table.effects_of("alprazolam", common_only=True) == {"drowsiness"}
    assert table.effects_of("examplazole", common_only=True) == {"fatigue"}


@pytest.mark.parametrize(
    "text",
    [
        "Glucophage,nausea\nmetformin hydrochloride,Diarrhoea\n",
        "\ufeffdrug,side_effect\r\nmetformin,nausea\r\n\r\nmetformin,diarrhea",
        "Adverse drug reaction;Drug name\nnausea;metformin\ndiarrhea;metformin\n",
        "drug_id\tdrug_name\tcui\tside_effect_name\n1\tmetformin\tC1\tnausea and diarrhea\n",
        'metformin,"nausea, diarrhea"\n',
        "drug,effect,frequency\nmetformin,nausea,5%\nmetformin,diarrhea,\nmetformin,rash,rare\n",
        "name,problem\nmetformin,nausea\nmetformin,diarrhea\n",
    ],
)
def test_plain_tables_in_their_usual_shapes(tmp_path, text):
    table = read_text(tmp_path, text)
    assert table.effects_of("metformin", common_only=True) == {"nausea", "diarrhea"}
    assert table.drugs == ["metformin"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no side effect"),
        ("drug,effect\n", "lists no side effect"),
        ("metformin,nausea\nmetformin\n", "line 2: a drug and a side effect"),
        ("metformin,nausea,diarrhea\n", "line 1: 'diarrhea' is not a frequency"),
        ("post_id,author,date,text\n1,a,2020,hello\n", "no columns named drug and effect"),
        ('metformin,"nausea\nmetformin,rash\n', "line 2"),
    ],
)
def test_a_faulty_table_names_its_fault(tmp_path, text, message):
    with pytest.raises(NeatError, match=message):
        read_text(tmp_path, text)


@pytest.mark.parametrize("name", ["sodium", "Glucose", "v", "CAS"])
def test_everyday_words_and_codes_are_not_drugs(name):
    assert drugs_named([name], VOCABULARY) == []


@pytest.mark.parametrize(
    ("term", "effects"),
    [
        ("Pain abdominal", ("abdominal pain",)),
        ("Oedema aggravated", ("swelling",)),
        ("Pulmonary hypertension", ("pulmonary hypertension",)),
        ("Menopause", ()),
        ("Acute", ()),
    ],
)
def test_terms_map_by_spelling_and_word_order_only(term, effects):
    assert TermMap(VOCABULARY).effects_named(term) == effects


def test_a_near_synonym_counts_as_listed_but_is_not_a_training_label():
    table = Reference(
        "", [Listing(("metformin",), {"Dyspepsia": None})], VOCABULARY, fingerprint=""
    )
    assert table.listed_as("metformin", "upset stomach") == "indigestion"
    assert table.effects_of("metformin") == {"indigestion"}
    assert table.is_listed("metformin", "tinnitus") is False
    assert table.is_listed("sertraline", "nausea") is None


def test_near_synonyms_are_effects_of_the_vocabulary():
    groups = tomllib.loads((BUILT_IN / "reference_names.toml").read_text("utf-8"))["near_synonyms"]
    assert set(groups).union(*groups.values()) <= set(VOCABULARY.effects)


def test_the_built_in_reference_covers_every_described_drug():
    reference = built_in_reference(VOCABULARY)
    assert reference.built_in
    for drug in VOCABULARY.drugs.values():
        listed = reference.effects_of(drug.name, common_only=True)
        assert listed == (set(drug.side_effects) or None)
