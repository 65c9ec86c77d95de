"""Made-up rows in the layouts of the public reference tables, and made-up unknown words."""

import gzip
import zipfile

from db.derived.mentions import mentions
from neat.text.mention_record import UNCODED
from neat.workflows.storage.post_index import post_index


def _lines(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


def write_sider(folder):
    names = {
        "CID100000001": "thyroxine",
        "CID100000002": "sodium",
        "CID100000003": "examplazole",
        "CID100000004": "citalopram",
        "CID100000005": "magnesium",
        "CID100002909": "v",
    }
    effects = [
        ("CID100000001", "CID000000001", "Diarrhoea"),
        ("CID100000001", "CID000000001", "Alopecia"),
        ("CID100000001", "CID000000001", "Tremor"),
        ("CID100000001", "CID000000001", "ST segment depression"),
        ("CID100000002", "CID000000002", "Nausea"),
        ("CID100000003", "CID000000003", "Headache"),
        ("CID100000003", "CID000000003", "Purple elbows"),
        ("CID100000004", "CID000000004", "Nausea"),
        ("CID100000004", "CID000146570", "Insomnia"),
        ("CID100000005", "CID000000005", "Tremor"),
        ("CID100002909", "CID000002909", "Tremor"),
    ]
    links = [
        ("C2", "LLT", "C2", "Dysarthria"),
        ("C2", "PT", "C2", "Dysarthria"),
        ("C2", "PT", "C3", "Osteoarthritis"),
        ("C4", "LLT", "C4", "Buzzing of an odd kind"),
        ("C4", "PT", "C5", "Tinnitus"),
    ]
    frequencies = [
        ("", "0.5%", "0.005", "Diarrhoea"),
        ("", "4%", "0.04", "Diarrhoea"),
        ("", "rare", "0", "Alopecia"),
        ("placebo", "9%", "0.09", "Alopecia"),
    ]
    files = {
        "meddra_all_se": [
            *((flat, stereo, "C1", "PT", "C1", term) for flat, stereo, term in effects),
            *(("CID100000004", "CID000146570", *link) for link in links),
        ],
        "meddra_freq": [
            ("CID100000001", "CID000000001", "C1", arm, words, low, low, "PT", "C1", term)
            for arm, words, low, term in frequencies
        ],
        "meddra_all_indications": [
            ("CID100000003", "C1", method, term, "PT", "C1", term)
            for method, term in (("NLP_indication", "Anxiety"), ("text_mention", "Rash"))
        ],
    }
    folder.mkdir(exist_ok=True)
    (folder / "drug_names.tsv").write_text(_lines(names.items(), "\t"))
    for name, rows in files.items():
        (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(_lines(rows, "\t").encode()))
    return folder


def write_unknown_words(project, words):
    """Mentions as the reader writes them: (kind, wording, status), each in a post of its own."""
    rows = [
        {"post_id": post, "kind": kind, "wording": wording, "status": status}
        | {"concept": wording if kind == "drug" else UNCODED, "start": 0, "end": 1}
        for post, (kind, wording, status) in zip(
            post_index(project).ids.tolist(), words, strict=False
        )
    ]
    with project.derived.write() as connection:
        connection.execute(mentions.insert().values(confirmed=False), rows)


def write_meddra(folder):
    """A release of three preferred terms, with invented codes and classes."""
    lowest = [
        ("90000001", "Nausea", "90000001", "Y"),
        ("90000002", "Somnolence", "90000002", "Y"),
        ("90000003", "Tinnitus", "90000003", "Y"),
        ("90000004", "Purple elbows", "90000003", "Y"),
        ("90000005", "Headache", "90000001", "N"),
        ("90000006", "M\u00e9ni\u00e8re's buzz", "90000003", "Y"),
    ]
    paths = [
        ("90000001", "Nausea", "Gut troubles", "Y"),
        ("90000002", "Somnolence", "Nerve troubles", "Y"),
        ("90000002", "Somnolence", "Mind troubles", "N"),
        ("90000003", "Tinnitus", "Ear troubles", "Y"),
    ]
    files = {
        "llt": [(*row[:3], *[""] * 6, row[3], "", "") for row in lowest],
        "mdhier": [
            (code, "1", "2", "3", name, "High", "Group", soc, "Soc", "", "3", primary, "")
            for code, name, soc, primary in paths
        ],
        "meddra_release": [("99.1", "English", "", "", "", "")],
    }
    (folder / "MedAscii").mkdir(parents=True)
    for name, rows in files.items():
        (folder / "MedAscii" / f"{name}.asc").write_text(
            _lines(rows, "$"), "cp1252", newline="\r\n"
        )
    return folder


def write_onsides(path):
    """Label 1 is semaglutide's, and label 2 is that of a combination with metformin."""
    tables = {
        "vocab_rxnorm_ingredient": [
            ("rxnorm_id", "rxnorm_name", "rxnorm_term_type"),
            ("10", "semaglutide", "Ingredient"),
            ("11", "metformin", "Ingredient"),
        ],
        "vocab_rxnorm_ingredient_to_product": [
            ("ingredient_id", "product_id"),
            *(("10", "20"), ("10", "21"), ("11", "21")),
        ],
        "product_to_rxnorm": [("label_id", "rxnorm_product_id"), ("1", "20"), ("2", "21")],
        "vocab_meddra_adverse_effect": [
            ("meddra_id", "meddra_name", "meddra_term_type"),
            *(("30", "Eructation", "PT"), ("31", "Rash", "PT")),
        ],
        "product_adverse_effect": [
            ("product_label_id", "effect_id", "label_section", "effect_meddra_id"),
            *(("1", "1", "AR", "30"), ("2", "2", "AR", "31"), ("1", "3", "AR", "")),
        ],
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, rows in tables.items():
            archive.writestr(f"csv/{name}.csv", _lines(rows, ","))
    return path
