import csv
import re

import pytest
from markupsafe import escape
from python_calamine import CalamineWorkbook

from neat.cli.drug import TABLES as OFFERED_TABLES
from neat.errors import ForbiddenError, NeatError
from neat.evidence.table_rows import effect_rows
from neat.evidence.tables import TABLES
from neat.intervals import wilson
from neat.text.published_accuracy import MENTION_ACCURACY
from neat.workflows import drug_posts
from neat.workflows.annotating import answer_post
from neat.workflows.drug_evidence import compare_drugs, discussed_drugs, drug_evidence
from neat.workflows.drug_files import write_drug_tables, write_report, write_signals
from neat.workflows.evidence.counting import has_unapplied_spans, staleness
from neat.workflows.evidence.predictions import predicted_posts
from neat.workflows.project import Actor, Role
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.references import add_uploaded_reference
from neat.workflows.signals import find_signals, review_signal
from neat.workflows.spans import mark_span, remove_span
from neat.workflows.vocabulary_edits import map_word
from tests.evidence_support import small_forum
from tests.support import add_posts, neat_json, run_neat


@pytest.fixture
def forum(project):
    return small_forum(project)


def effects(project, drug="metformin"):
    return {row.effect: row for row in drug_evidence(project, drug).effects}


def test_members_count_once_and_only_for_what_they_experienced(forum):
    evidence = drug_evidence(forum, "Glucophage")
    assert (evidence.drug, evidence.discussing, evidence.reporting) == ("metformin", 10, 6)
    assert (evidence.posts, evidence.anonymous) == (11, 2)
    found = [(row.effect, row.members, row.share, row.weighted) for row in evidence.effects]
    takers = evidence.takers
    assert found == [
        ("tinnitus", 5, wilson(5, takers), None),
        ("nausea", 2, wilson(2, takers), None),
    ]
    periods = [(period.discussing, period.reporting) for period in evidence.over_time]
    assert periods == [(1, 1), (0, 0), (9, 6)]
    assert [(row.drug, row.discussing) for row in discussed_drugs(forum)] == [
        ("sertraline", 31),
        ("metformin", 10),
    ]


def test_the_comparison_with_other_drugs_needs_a_minimum(forum):
    assert effects(forum)["tinnitus"].disproportion.counts == (5, 1, 0, 31)
    assert effects(forum)["nausea"].disproportion is None
    nausea = drug_evidence(forum, "metformin", minimum=2).effects[1]
    assert nausea.disproportion.counts == (2, 4, 1, 30)


def test_listed_is_worded_by_what_the_reference_can_tell(forum):
    def listing(drug):
        evidence = drug_evidence(forum, drug)
        rows = effect_rows(evidence.effects)
        return [(e.listed, row["Reference"]) for e, row in zip(evidence.effects, rows, strict=True)]

    assert listing("metformin") == [(False, "Not in built-in table"), (True, "Listed")]
    add_uploaded_reference(forum, {"ours.csv": b"metformin,tinnitus\n"})
    assert listing("metformin") == [(True, "Listed"), (False, "Not listed")]
    assert {words for _, words in listing("sertraline")} <= {"Listed", "Not in built-in table"}


def test_the_posts_behind_a_number_mark_what_counted(forum):
    hits = drug_posts.read_backing(
        forum, drug_posts.posts_behind(forum, "metformin", effect="tinnitus")
    )
    assert [[text for text, marked in hit.snippet if marked] for hit in hits] == [["tinnitus"]] * 5


def test_peoples_labels_and_spans_win(forum):
    answer_post(forum, 4, {"adr": "no"})
    assert effects(forum)["tinnitus"].members == 4
    span = mark_span(forum, 4, 18, 26, "effect", text="tinnitus")
    assert has_unapplied_spans(forum)
    update_mentions(forum)
    assert not has_unapplied_spans(forum)
    assert (effects(forum)["tinnitus"].members, effects(forum)["tinnitus"].confirmed) == (5, 1)
    remove_span(forum, span)
    mark_span(forum, 11, 13, 18, "effect", text="cheap", concept="acne")
    update_mentions(forum)
    assert (effects(forum)["tinnitus"].members, effects(forum)["tinnitus"].confirmed) == (4, 0)


def test_new_posts_and_words_are_flagged_until_they_are_counted(forum):
    assert staleness(forum) is None
    add_posts(forum, {"post_id": "new", "author": "n", "text": "Metformin gave me the glorps."})
    assert "1 of 44 posts" in staleness(forum)
    update_mentions(forum)
    map_word(forum, "effect", "the glorps", "nausea")
    assert "vocabulary has changed" in staleness(forum)
    update_mentions(forum)
    assert (staleness(forum), effects(forum)["nausea"].members) == (None, 3)


def test_a_tagged_thread_discusses_its_drug(project):
    opener = {"thread_id": "t", "author": "a", "text": "Hello all", "drugs": ["Xanax", "???"]}
    add_posts(project, opener, {"thread_id": "t", "author": "b", "text": "Welcome"})
    update_mentions(project)
    evidence = drug_evidence(project, "alprazolam")
    assert (evidence.discussing, evidence.effects) == (2, [])


def test_two_drugs_side_by_side(forum):
    compared = compare_drugs(forum, "metformin", "Zoloft")
    counts = [(row.effect, row.members, row.other_members) for row in compared]
    assert counts == [("headache", 0, 30), ("tinnitus", 5, 0), ("nausea", 2, 1)]
    with pytest.raises(NeatError, match="are both metformin"):
        compare_drugs(forum, "metformin", "Glucophage")
    with pytest.raises(NeatError, match="No post discusses warfarin"):
        compare_drugs(forum, "metformin", "warfarin")


def test_an_empty_project_has_empty_evidence(project, tmp_path):
    evidence = write_report(project, "warfarin", tmp_path / "empty.html", quotes=True)
    assert (evidence.discussing, evidence.effects, evidence.coping) == (0, [], [])
    assert discussed_drugs(project) == find_signals(project) == []
    with pytest.raises(NeatError, match="Did you mean metformin"):
        drug_evidence(project, "metforman")


def test_a_review_keeps_its_history_and_outlives_the_signal(forum, tmp_path):
    (signal,) = find_signals(forum)
    assert (signal.drug, signal.effect, signal.verdict) == ("metformin", "tinnitus", "open")
    with pytest.raises(NeatError, match="Add a note"):
        review_signal(forum, "metformin", "tinnitus", "dismissed", " ")
    with pytest.raises(NeatError, match="Nobody reports 'acne'"):
        review_signal(forum, "metformin", "acne", "confirmed", "Why not")
    with pytest.raises(ForbiddenError):
        review_signal(forum.acting_as(Actor("v", Role.VIEWER)), "metformin", "tinnitus", "open")
    review_signal(forum, "Glucophage", "tinnitus", "dismissed", "One thread")
    review_signal(forum, "metformin", "tinnitus", "confirmed", "=1+1")
    add_uploaded_reference(forum, {"ours.csv": b"metformin,tinnitus\nsertraline,headache\n"})
    (signal,) = find_signals(forum)
    assert (signal.verdict, signal.current, len(signal.reviews)) == ("confirmed", False, 2)
    write_signals(forum, tmp_path / "signals.csv")
    (row,) = csv.DictReader((tmp_path / "signals.csv").read_text().splitlines())
    assert (row["members"], row["note"]) == ("5", "'=1+1")


def test_the_report_is_self_contained_and_quotes_only_on_request(forum, tmp_path):
    review_signal(forum, "metformin", "tinnitus", "confirmed", "<script>note</script>")
    write_report(forum, "metformin", tmp_path / "plain.html")
    write_report(forum, "metformin", tmp_path / "quoted.html", quotes=True)
    plain, quoted = ((tmp_path / f"{name}.html").read_text("utf-8") for name in ("plain", "quoted"))
    for html in (plain, quoted):
        assert "43 posts" in html and "<svg" in html
        assert "&lt;script&gt;note" in html
        assert not re.search(r"<(script|img|link)|https?:|ann@example", html)
    assert all(escape(result) in plain for *_, result in MENTION_ACCURACY)
    assert "gave me" not in plain
    assert "<blockquote>Metformin gave me tinnitus.</blockquote>" in quoted
    with pytest.raises(NeatError, match=r"does not end in \.html"):
        write_report(forum, "metformin", tmp_path / "report.pdf")


def test_tables_as_csv_and_as_a_workbook(forum, tmp_path):
    write_drug_tables(forum, "metformin", tmp_path / "effects.csv")
    rows = list(csv.DictReader((tmp_path / "effects.csv").read_text().splitlines()))
    assert [(row["effect"], row["listed"], row["others_without"]) for row in rows] == [
        ("tinnitus", "false", "31"),
        ("nausea", "true", ""),
    ]
    write_report(forum, "metformin", tmp_path / "all.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "all.xlsx")
    assert book.sheet_names == list(TABLES) == list(OFFERED_TABLES)
    assert book.get_sheet_by_name("effects", load_merged_cells=False).to_python()[1][:3] == [
        "metformin",
        "tinnitus",
        5,
    ]


def test_the_commands(forum, tmp_path):
    found = neat_json(forum.folder, "drug", "Glucophage")["effects"]
    assert [(row["effect"], row["members"], row["listed"]) for row in found] == [
        ("tinnitus", 5, False),
        ("nausea", 2, True),
    ]
    printed = run_neat(forum.folder, "drug", "Glucophage").stdout
    assert "for all metformin" in printed.splitlines()[0] and "Not in built-in table" in printed
    sides = ("compare", "metformin", "metformin", "--until=2024-01-31", "--other-since=2024-02-01")
    assert "On metformin (from 2024-02-01)" in run_neat(forum.folder, *sides).stdout
    assert "no comparator for sertraline" in run_neat(forum.folder, "signals").stdout
    run_neat(forum.folder, "report", "metformin", "-o", tmp_path / "report.html")
    assert "tinnitus" in (tmp_path / "report.html").read_text("utf-8")
    failed = run_neat(forum.folder, "drug", "nosuchdrug", check=False)
    assert (failed.returncode, failed.stdout) == (1, "")


def test_the_command_finds_the_mentions_of_a_new_project_itself(project):
    add_posts(project, "Metformin gave me nausea.")
    assert "1 of 1 posts" in drug_evidence(project, "metformin").out_of_date
    found = neat_json(project.folder, "drug", "metformin")
    assert (found["effects"][0]["effect"], found["out_of_date"]) == ("nausea", None)


def test_credibility_and_predictions_stand_beside_the_plain_count(demo):
    evidence = drug_evidence(demo, discussed_drugs(demo)[0].drug)
    assert any(row.weighted != row.members for row in evidence.effects)
    assert all(row.weighted > 0 for row in evidence.effects)
    top = evidence.predicted[0]
    assert 0 < len(predicted_posts(demo, evidence.cohort, top.effect)) == top.threads <= top.out_of
