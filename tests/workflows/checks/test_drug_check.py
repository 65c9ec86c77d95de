import csv

import pytest

from neat.errors import ForbiddenError, NeatError
from neat.workflows.backup import backup_project
from neat.workflows.checks.desk import checked_posts
from neat.workflows.drug_check import (
    change_check,
    checks_needed,
    drug_check,
    load_answers,
    next_member,
    save_answer,
    start_check,
    update_check,
    write_sample,
)
from neat.workflows.drug_evidence import drug_evidence, find_cohort
from neat.workflows.drug_files import write_report
from neat.workflows.erasure.forget import forget
from neat.workflows.exports.cases import case_table
from neat.workflows.importing_history import list_imports, undo_import
from neat.workflows.posts import find_post
from neat.workflows.project import Role, open_project
from neat.workflows.restore import restore_project
from tests.check_support import DRUG, KINDS, add_members, answer, mark_as_read, person, truth
from tests.evidence_support import add_read_posts, names, report, takes, write_reading
from tests.support import neat_json, run_neat

TEN = ["right"] * 3 + ["wrong", "missed", "doubtful", "silent", "false taker", "asking", "asking"]


@pytest.fixture
def small(project):
    return add_members(project, TEN)


def shares(check):
    return {row.effect: row.corrected for row in check.effects}


def exactly(estimate):
    assert estimate.low == estimate.high
    return pytest.approx(estimate.value)


def test_checking_everything_gives_the_true_figures_everywhere(small, tmp_path):
    assert drug_check(small, DRUG) is None
    before = drug_evidence(small, DRUG)
    assert (start_check(small, "Ozempic").size, len(answer(small))) == (10, 10)
    evidence = drug_evidence(small, DRUG)
    check, (nausea,) = evidence.check, evidence.effects
    assert {name: exactly(share) for name, share in shares(check).items()} == {
        "nausea": 3 / 7,
        "headache": 1 / 7,
        "vomiting": 1 / 7,
    }
    assert list(map(exactly, check.overall)) == [7, 5 / 7, 3 / 4, 3 / 5, 7 / 8, 1]
    assert (nausea.share, exactly(nausea.corrected)) == (before.effects[0].share, 3 / 7)
    assert checked_posts(small, DRUG, "nausea", True, False).post_ids.tolist() == [4]
    assert drug_evidence(small, find_cohort(small, DRUG, brand="Wegovy")).check is None

    cases = case_table(small, lambda *_: None)
    rows = [dict(zip(cases.columns, row, strict=True)) for row in cases.rows()]
    assert [(r["confirmed"], r["rejected"]) for r in rows] == [(True, False)] * 3 + [(False, True)]

    write_report(small, DRUG, tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "of 7 takers, 71% report" in html
    assert "All were read" in html


def test_a_check_that_finds_no_taker_does_not_vouch_for_the_models_shares(project, tmp_path):
    start_check(add_members(project, ["right"]), DRUG)
    save_answer(project, DRUG, next_member(project, DRUG).member.id, takes=False)
    write_report(project, DRUG, tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "found no taker" in html and "Corrected shares come from" not in html


def test_members_whom_the_reader_overlooked_can_be_drawn(project):
    def post(thread, text, **fields):
        return {"thread_id": thread, "text": text, **fields}

    add_read_posts(
        project,
        ("a", post("about", "Asking"), names()),
        ("b", post("about", "Take it: nausea")),
        ("c", post("other", "Diets?")),
        ("d", post("other", "Asking"), names()),
        ("d", post("other", "Take it: headache")),
        ("e", post("other", "Take it:", parent_id="p4")),
        ("f", post("other", "Bread", parent_id="p3")),
        (None, post("review", "Take it: nausea"), takes(), report("nausea")),
    )
    assert start_check(mark_as_read(project), DRUG).members == 5
    answer(project)
    overall = drug_check(project, DRUG).overall
    assert (exactly(overall.taker_recall), exactly(overall.recall)) == (1 / 4, 1 / 3)


def test_a_save_is_idempotent_and_a_stale_tab_is_told(small):
    start_check(small, DRUG)
    member = next_member(small, DRUG).member.id
    first = {"takes": True, "effects": ["Throwing up"], "replaces": 0, "request": "one"}
    assert save_answer(small, DRUG, member, **first).previous == member
    shown = next_member(small, DRUG, member_id=member).member
    assert shown.answer == (True, {"vomiting"})
    with pytest.raises(NeatError, match="another tab"):
        save_answer(small, DRUG, member, takes=False, replaces=0)
    save_answer(small, DRUG, member, takes=False, replaces=shown.answer_id)
    assert save_answer(small, DRUG, member, **first).done == 1
    assert next_member(small, DRUG, member_id=member).member.answer == (False, set())
    for given, cause in ((False, "Only a member who takes"), (True, "not a side effect")):
        with pytest.raises(NeatError, match=cause):
            save_answer(
                small, DRUG, member, takes=given, effects=["blue wobbles" * given or "rash"]
            )
    with pytest.raises(ForbiddenError):
        save_answer(person(small, "vi", Role.VIEWER), DRUG, member, takes=True)
    with pytest.raises(NeatError, match="already has a check"):
        start_check(small, DRUG)
    # A colleague starts from the other end.
    assert next_member(person(small, "bo"), DRUG).member.id != next_member(small, DRUG).member.id


def test_two_people_work_blind_and_an_admin_settles(small):
    start_check(small, DRUG, people=2)
    ann, bo = person(small, "ann"), person(small, "bo")
    first = answer(ann)[0]
    shown = next_member(bo, DRUG).member
    assert (shown.id, shown.answer, shown.answers) == (first, None, {})
    with pytest.raises(NeatError, match="nothing to settle"):  # an admin could be the second
        next_member(small, DRUG, member_id=first, ruling=True)
    save_answer(bo, DRUG, first, takes=True, effects=["rash"])
    answer(bo)
    check = drug_check(small, DRUG)
    assert (check.settled, check.disputed, check.checked, check.overall) == (9, 1, 0, None)
    assert next_member(person(small, "cy"), DRUG).member is None
    with pytest.raises(ForbiddenError):
        next_member(bo, DRUG, ruling=True)
    assert set(next_member(small, DRUG, ruling=True).member.answers) == {"ann", "bo"}
    assert answer(small, ruling=True) == [first]
    check = drug_check(small, DRUG)
    assert (check.checked, check.agreement.everything.value) == (10, 0.9)
    assert exactly(shares(check)["nausea"]) == 3 / 7


def test_a_check_outlasts_corrections_a_new_reader_and_new_posts(project):
    add_members(project, TEN * 8)
    start_check(project, DRUG, size=32)
    answered = answer(project)
    before = drug_check(project, DRUG)
    assert checks_needed(project, DRUG, "nausea", 0.9) == 0
    assert (
        0
        < checks_needed(project, DRUG, "nausea", 0.06)
        <= checks_needed(project, DRUG, "nausea", 0)
    )

    # A reader that has learnt from the sample must not make the sample look better.
    for wrong in range(4, 80, 10):
        write_reading(project, find_post(project, f"p{wrong}").id, takes())
    after = drug_check(mark_as_read(project, "another reader"), DRUG)
    assert (after.reader_changed, after.outdated) == (True, None)
    assert (after.overall, after.effects) == (before.overall, before.effects)

    add_read_posts(project, ("z", names("metformin")), prefix="other")
    assert "not yet read" in drug_check(project, DRUG).outdated
    with pytest.raises(NeatError, match="caught up"):
        update_check(project, DRUG)
    assert drug_check(mark_as_read(project), DRUG).outdated is None

    add_members(project, TEN * 2, prefix="q")
    evidence = drug_evidence(project, DRUG)
    assert "20 members have" in evidence.check.outdated
    assert evidence.effects[0].corrected is None
    updated = update_check(project, DRUG)
    assert (updated.outdated, updated.members, updated.settled) == (None, 100, 32)
    assert not set(answer(project)) & set(answered)
    assert drug_check(project, DRUG).checked == updated.size > 32

    with pytest.raises(NeatError, match="has been used"):
        start_check(project, DRUG, seed=0, again=True)
    anew = start_check(project, DRUG, again=True)
    assert (anew.number, anew.seed, anew.size, anew.settled) == (2, 1, 100, updated.size)


def test_undo_forget_and_backup_cover_the_answers(small, tmp_path):
    start_check(small, DRUG)
    answer(small)
    before = drug_check(small, DRUG)
    add_read_posts(small, ("p1", {"text": "Take it: rash"}, takes()), prefix="later")
    assert update_check(mark_as_read(small), DRUG).settled == 9
    answer(small)
    assert "rash" in shares(drug_check(small, DRUG))

    later = list_imports(small)[0].id
    with pytest.raises(NeatError, match="1 checked member"):
        undo_import(small, later)
    undo_import(small, later, delete_work=True)
    assert "1 member has" in drug_check(small, DRUG).outdated
    assert update_check(mark_as_read(small), DRUG).effects == before.effects

    forget(small, "p2", retrain=False)
    check = drug_check(small, DRUG)
    assert (check.outdated, check.checked, exactly(shares(check)["nausea"])) == (None, 9, 2 / 6)

    backup_project(small, tmp_path / "study.zip")
    restore_project(tmp_path / "study.zip", tmp_path / "restored")
    assert drug_check(open_project(tmp_path / "restored"), DRUG).effects == check.effects


def fill_in(path, change=lambda row: None):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        own = [r for r in rows if r["member"] == row["member"]]
        true = truth(r["text"] for r in own if r["about"] == "their post")
        if row["question"] == "other effects":
            row["answer"] = "; ".join(set(true["effects"]) - {r["question"] for r in own})
        elif row["question"]:
            says = (
                true["takes"] if row["question"] == "takes" else row["question"] in true["effects"]
            )
            row["answer"] = "Yes" if says else "n"
        change(row)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_a_sample_goes_through_a_spreadsheet(small, tmp_path):
    start_check(small, DRUG)
    book, good, bad = (tmp_path / name for name in ("sample.xlsx", "good.csv", "bad.csv"))
    assert [write_sample(small, DRUG, path) for path in (book, good, bad)] == [10] * 3
    assert "ann@example.com" not in good.read_text("utf-8")
    assert load_answers(small, DRUG, book).blank == 10

    fill_in(bad, lambda row: row["question"] == "vomiting" and row.update(answer=""))
    with pytest.raises(NeatError, match=r"line \d+: the answer for 'vomiting' is blank"):
        load_answers(small, DRUG, bad)
    assert drug_check(small, DRUG).settled == 0

    fill_in(good)
    assert load_answers(small, DRUG, good).saved == 10
    assert exactly(shares(drug_check(small, DRUG))["headache"]) == 1 / 7
    save_answer(small, DRUG, next_member(small, DRUG).previous, takes=True, effects=["rash"])
    assert load_answers(small, DRUG, good).known == 10
    assert "rash" in shares(drug_check(small, DRUG))

    change_check(small, DRUG, people=2)
    load_answers(small, DRUG, good, annotator="bo")
    rulings = tmp_path / "rulings.csv"
    assert write_sample(small, DRUG, rulings, ruling=True) == 1
    fill_in(rulings)
    load_answers(small, DRUG, rulings, ruling=True)
    assert drug_check(small, DRUG).is_complete

    start_check(small, DRUG, again=True)
    with pytest.raises(NeatError, match="no member of the current check"):
        load_answers(small, DRUG, good)


def test_the_command(project, tmp_path):
    add_read_posts(project, *((k, {"text": v[0]}, *v[1:]) for k, v in KINDS.items()), analysed=True)
    sample = tmp_path / "sample.csv"
    assert neat_json(project.folder, "check", DRUG, "--start", "--sample", sample)["size"] == 7
    fill_in(sample)
    printed = run_neat(project.folder, "check", DRUG, "--answers", sample, "--width", "5").stdout
    assert "Precision" in printed
    assert "already no wider than 5 points" in printed
