"""The files of a drug's evidence, from readings that the tests write themselves."""

import json
import re
from xml.etree import ElementTree

import pytest

from neat.evidence.tables import TABLES
from neat.text.mention_record import UNCODED
from neat.text.published_accuracy import DETAIL_ACCURACY
from neat.workflows.drug_evidence import drug_evidence, find_cohort
from neat.workflows.drug_files import write_drug_tables, write_figures, write_report
from neat.workflows.evidence import counting
from neat.workflows.evidence.cohorts import compared_cohorts
from neat.workflows.export_tables import export_cases, export_exposures, export_mentions
from tests.evidence_support import (
    HOSTILE,
    JANUARY,
    MARCH,
    add_read_posts,
    copes,
    report,
    small_study,
    takes,
)


@pytest.fixture
def study(project, monkeypatch):
    monkeypatch.setattr(counting, "is_behind", lambda project: False)  # keeps the given readings
    return small_study(project)


def rows_of(write, project, *arguments, **options):
    path = project.folder.parent / "rows.jsonl"
    write(project, *arguments, path, **options)
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def report_of(project, drug="semaglutide", **options):
    path = project.folder.parent / "report.html"
    write_report(project, drug, path, **options)
    return " ".join(path.read_text("utf-8").split())


def test_cases_and_exposures_are_what_the_evidence_counts(study):
    evidence, cases = drug_evidence(study, "semaglutide"), rows_of(export_cases, study)
    assert sorted(row["effect"] for row in cases) == sorted(
        row.effect for row in evidence.effects for _ in range(row.members)
    )
    wanted = {"effect": "nausea", "probability": 0.9, "confirmed": False, "passed": True}
    wanted |= {"dose": "0.5 mg; 1 mg", "onset": "2 to 7 days", "posts": 2, "post_id": "p1"}
    assert wanted.items() <= cases[0].items()
    exposures = rows_of(export_exposures, study)
    assert len({row["author"] for row in exposures}) == evidence.takers
    assert [(row["post_id"], row["brand"]) for row in exposures if row["stopped"]] == [
        ("p4", "Wegovy")
    ]
    mentions = rows_of(export_mentions, study, details=True)
    assert sum(row["counted"] for row in mentions) == sum(row.posts for row in evidence.effects)
    assert [row["counted"] for row in mentions if row["whose"] == "other"] == [False]


def test_a_table_follows_the_chosen_effect_and_cohort(study):
    def periods(drug, **options):
        rows = rows_of(write_drug_tables, study, drug, table="over-time", **options)
        return [(row["period"], row["takers"], row["reporting"]) for row in rows]

    assert periods("semaglutide") == [("2024-01", 2, 2), ("2024-03", 4, 3)]
    assert periods("semaglutide", effect="throwing up") == [("2024-01", 2, 0), ("2024-03", 4, 1)]
    assert periods(find_cohort(study, "semaglutide", brand="Wegovy")) == [("2024-03", 3, 2)]


def test_the_second_side_has_the_first_sides_filters_unless_it_has_its_own(study):
    def labels(*arguments):
        return [side.label for side in compared_cohorts(study, *arguments)]

    weight, diabetes = {"board": "weight"}, {"board": "diabetes"}
    assert labels("Ozempic", "Wegovy", weight) == [
        "Ozempic (board weight)",
        "Wegovy (board weight)",
    ]
    assert labels("semaglutide", "semaglutide", weight, diabetes)[1].endswith("(board diabetes)")
    assert labels("Ozempic", "Lipitor") == ["semaglutide", "atorvastatin"]


def test_without_quotes_no_file_holds_a_posts_words(study):
    own = [
        report("zebra stripes", onset="after the zebra came", wording="zebra"),
        report(UNCODED, wording="zebra hooves"),
        takes(dose="a zebra's dose", wording="zebrapic"),
        copes("ride a zebra", outcome="helped"),
        copes("ginger", "zebra stripes"),
    ]
    add_read_posts(study, *((name, {"text": "A zebra"}, *own) for name in "xyz"), prefix="z")
    tables = [rows_of(write_drug_tables, study, "semaglutide", table=name) for name in TABLES]
    exports = [rows_of(export, study) for export in (export_cases, export_exposures)]
    assert "zebra" not in repr([tables, exports, report_of(study)])
    assert "ride a zebra" in report_of(study, quotes=True)


def test_the_report_says_where_its_numbers_come_from_and_what_they_lack(study, monkeypatch):
    monkeypatch.setitem(DETAIL_ACCURACY, "dose", "9 of 10 right")
    monkeypatch.delitem(DETAIL_ACCURACY, "onset", raising=False)
    add_read_posts(study, ("x", {"board": HOSTILE}, takes()), prefix="x")
    add_read_posts(study, ("ann_lee7", {"board": "u_ann_lee7"}, takes()), prefix="y")
    html = report_of(study)
    for words in (
        *("12 posts", "3 do not say that they take it", "weight (4)"),
        *("off in both directions", "There is no comparator", "READUS-PV"),
        "dose: 9 of 10 right; onset: not measured",
    ):
        assert words in html
    assert "<h2>Over time" not in html and "<img" not in html and "ann_lee7" not in html


def test_the_report_does_not_reassure_with_what_the_model_failed_to_find(project):
    add_read_posts(project, *((f"a{n}", takes(outcome="helped")) for n in range(20)))
    html = report_of(project)
    assert "may be missing the opposite" in html and "no serious outcome, but it can miss" in html


def test_figures_stand_alone(project, tmp_path):
    ours = [
        (f"a{n}", {"created_at": (JANUARY, MARCH)[n % 2]}, report("nausea" if n < 15 else "gas"))
        for n in range(24)
    ]
    others = [(f"b{n}", report("nausea" if n < 3 else "gas", "metformin")) for n in range(30)]
    add_read_posts(project, *ours, *others)
    files = write_figures(project, "semaglutide", tmp_path / "figures")
    images = {file.stem: ElementTree.parse(file).getroot() for file in files}
    assert list(images) == ["flow", "shares", "ratios", "over-time"]
    assert {image.tag for image in images.values()} == {"{http://www.w3.org/2000/svg}svg"}
    assert "15.0 (3.5 to 64.0)" in images["ratios"].itertext()  # 15 x 27 / (9 x 3)
    assert len(re.findall("<svg", report_of(project))) == 4
