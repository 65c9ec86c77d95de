"""Counts from readings that the tests write themselves, so that none hangs on the reader."""

import random
from datetime import date

import pytest

from db.imports import renew_revision
from neat.errors import NeatError
from neat.intervals import wilson
from neat.text.mention_record import UNCODED, UNSPECIFIC, Status
from neat.workflows.annotating import answer_post
from neat.workflows.drug_evidence import (
    compare_drugs,
    drug_coping,
    drug_doses,
    drug_evidence,
    find_cohort,
)
from neat.workflows.drug_posts import Kind, posts_behind, within
from neat.workflows.erasure.post_removal import discard_derived, remove_posts
from neat.workflows.evidence import counting
from neat.workflows.posts import find_post
from neat.workflows.project import open_project
from neat.workflows.signals import drugs_without_comparator, find_signals, review_signal
from neat.workflows.study import retire_target
from neat.workflows.vocabulary_edits import map_word
from tests.evidence_support import (
    add_read_posts,
    copes,
    names,
    report,
    small_study,
    takes,
    write_reading,
)

SENTENCE = "It gave me nausea after three weeks, and I am posting this everywhere."


def members(project, drug="semaglutide"):
    return {row.effect: row.members for row in drug_evidence(project, drug).effects}


@pytest.fixture
def study(project):
    return small_study(project)


def test_shares_are_of_takers_and_other_reports_stand_apart(study):
    found = drug_evidence(study, "Rybelsus")
    assert (found.discussing, found.takers, found.reporting) == (7, 4, 3)
    nausea = found.effects[0]
    assert (nausea.effect, nausea.share, nausea.posts) == ("nausea", wilson(2, 4), 3)
    assert (nausea.clear, nausea.likely, nausea.possible) == (1, 1, 1)
    assert [row.effect for row in found.effects[-2:]] == [UNCODED, UNSPECIFIC]
    assert [tuple(vars(row).values()) for row in found.uncounted] == [
        ("nausea", 1, 1, 1, 0),
        ("fatigue", 0, 0, 0, 1),
    ]


def test_the_rest_of_the_case(study):
    found = drug_evidence(study, "semaglutide")
    course = {row.effect: (row.passed, row.stopped, row.serious) for row in found.effects[:3]}
    assert course == {"nausea": (1, 0, 0), "vomiting": (0, 1, 1), "headache": (0, 0, 0)}
    assert (found.stopped, found.serious) == (1, 1)
    doses = drug_doses(study, "semaglutide", "nausea")
    assert [(r.name, r.takers, r.reporting) for r in doses] == [("0.5 mg", 2, 1), ("1 mg", 1, 1)]
    assert [(row.effect, row.onset) for row in found.onsets] == [("nausea", "2 to 7 days")]
    assert [(row.members, row.share.n) for row in found.outcomes] == [(1, 2), (1, 2), (0, 2)]
    ginger = found.coping[0]
    assert (ginger.name, ginger.members, ginger.used, ginger.helped) == ("ginger", 2, 1, 1)


def test_a_stop_goes_with_the_drug_that_the_post_blames(project):
    stops = takes("metformin", stopped=True), takes("glipizide", stopped=True)
    add_read_posts(project, ("a", *stops, report(UNSPECIFIC, "metformin")), ("b", stops[0]))
    assert [drug_evidence(project, drug).stopped for drug in ("metformin", "glipizide")] == [2, 0]


@pytest.mark.parametrize("filters", [{}, {"board": "weight"}, {"brand": "ozempic"}])
def test_every_number_has_its_posts(study, filters):
    cohort = find_cohort(study, "semaglutide", **filters)
    found = drug_evidence(study, cohort)
    backed = [
        (found.discussing, Kind.DISCUSSES),
        (found.takers, Kind.TAKES),
        (found.reporting, Kind.REPORTS_ANY),
        (found.stopped, Kind.STOPPED),
        *((row.members, Kind.REPORTS, row.effect) for row in found.effects),
        *((row.possible, Kind.POSSIBLE, row.effect) for row in found.effects),
        *((row.stopped, Kind.STOPPED_FOR, row.effect) for row in found.effects),
        *((row.unclear, Kind.UNCLEAR, row.effect) for row in found.uncounted),
        *((row.takers, Kind.DOSE, None, row.name) for row in found.doses),
        *((row.reporting, Kind.AT_DOSE, None, row.name) for row in found.doses),
        *((row.takers, Kind.BRAND, None, row.name) for row in found.split),
        *((row.members, Kind.ONSET, row.effect, row.onset) for row in found.onsets),
        *((row.members, Kind.OUTCOME, None, row.outcome) for row in found.outcomes),
        *((row.helped, Kind.HELPED, row.effect, row.name) for row in found.coping),
    ]
    for count, *what in backed:
        assert posts_behind(study, cohort, *what).members == count, what
    taking = posts_behind(study, cohort, Kind.TAKES)
    assert [within(study, taking, p).members for p in found.over_time] == [
        period.takers for period in found.over_time
    ]


def test_cohorts(study):
    def sizes(**filters):
        found = drug_evidence(study, find_cohort(study, "semaglutide", **filters))
        return found.takers, found.reporting

    assert sizes(board="Weight") == (4, 3)
    assert sizes(condition="diabetes") == sizes(until=date(2024, 1, 1)) == (2, 2)
    assert sizes(since=date(2024, 1, 2), brand="Ozempic") == (1, 1)
    split = drug_evidence(study, "semaglutide").split
    assert [(r.name, r.takers, r.reporting) for r in split] == [("Wegovy", 3, 2), ("Ozempic", 2, 2)]
    nausea = compare_drugs(study, "Ozempic", "Wegovy")[0]
    assert (nausea.share, nausea.other_share) == (wilson(2, 2), wilson(1, 3))
    for wrong in ({"brand": "Lipitor"}, {"board": "nowhere"}, {"source": "other"}):
        with pytest.raises(NeatError, match="is not a"):
            find_cohort(study, "semaglutide", **wrong)


def test_a_class_counts_a_member_of_two_of_its_drugs_once(project):
    add_read_posts(
        project,
        ("a", report("nausea", "sertraline"), report("nausea", "fluoxetine")),
        ("b", report("nausea", "ssri")),
        ("c", takes("fluoxetine", dose="20mg")),
        ("d", report("nausea", "metformin")),
    )
    found = drug_evidence(project, "SSRIs", minimum=1)
    assert (found.effects[0].share, found.effects[0].listed) == (wilson(2, 3), True)
    assert found.effects[0].disproportion.counts == (2, 0, 1, 0)
    assert (found.split[0].name, found.doses[0].name) == ("fluoxetine", "fluoxetine 20 mg")


def test_the_drugs_column_gives_the_brand(project):
    add_read_posts(project, ("a", {"drugs": ["Wegovy"]}, report("nausea")), ("b", names()))
    assert members(project, find_cohort(project, "semaglutide", brand="Wegovy")) == {"nausea": 1}


def test_a_text_posted_several_times_counts_once(project):
    def count(prefix, text, authors):
        effect = report({"a": "nausea", "b": "acne", "c": "rash", "d": "gas"}[prefix])
        posts = [(author, {"text": text}, effect) for author in authors]
        add_read_posts(project, *posts, prefix=prefix)
        return members(project)[effect.concept]

    assert count("a", SENTENCE, [None, None, "a", None]) == 1
    assert count("b", f"{SENTENCE} Yes.", "bcd") == 3  # members can share a sentence
    assert count("c", f"{SENTENCE} " * 3, "efg") == 1
    assert count("d", "Bad gas.", [None, None]) == 2


def test_peoples_labels_outlast_their_target(project):
    add_read_posts(project, *((name, report("nausea")) for name in "abc"))
    assert members(project) == {"nausea": 3}
    answer_post(project, 1, {"adr": "no"})
    assert members(project) == {"nausea": 2}
    retire_target(project, "adr")
    assert members(project) == {"nausea": 2}


def test_counts_after_any_changes_equal_those_of_a_fresh_count(project, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "_BATCH", 4)
    chance = random.Random(0)

    def reading():
        pool = [takes(stopped=True), names(wording="Ozempic"), report("nausea"), report("gas")]
        return chance.sample(pool, chance.randrange(3))

    posts = {}
    for step in range(40):
        key, action = chance.choice([*posts] or [None]), chance.random()
        if action < 0.55 or key is None:
            fields = {"post_id": f"k{step}", "thread_id": f"t{step % 9}", "created_at": 99 - step}
            fields["text"] = chance.choice(["Short", SENTENCE, f"{SENTENCE} " * 3])
            posts[f"k{step}"] = (chance.choice([None, None, *"abcd"]), fields, *reading())
            add_read_posts(project, posts[f"k{step}"])
        elif action < 0.8:
            posts[key] = (*posts[key][:2], *reading())
            write_reading(project, find_post(project, key).id, *posts[key][2:])
        else:
            gone = [find_post(project, posts.pop(key)[1]["post_id"]).id]
            with project.store.write() as connection:
                remove_posts(connection, gone)
                renew_revision(connection)
            discard_derived(project)
        patched = drug_evidence(project, "semaglutide")
    fresh = open_project(tmp_path / "fresh", create=True)
    add_read_posts(fresh, *reversed(posts.values()))
    assert patched.effects and drug_evidence(fresh, "semaglutide") == patched
    fresh.close()


def test_a_view_leaves_many_changes_to_the_analysis(project, monkeypatch):
    monkeypatch.setattr(counting, "MOST_FOR_A_VIEW", 2)
    add_read_posts(project, *((name, report("nausea")) for name in "abc"))
    assert members(project) == {}
    counting.update_counts(project)
    assert members(project) == {"nausea": 3}


def test_strategies_in_a_posts_own_words_are_withheld_without_quotes(project):
    add_read_posts(
        project,
        ("a", copes("hum a sea shanty", outcome="helped")),
        ("b", copes("humming sea shanties", outcome="helped"), copes("hum a sea shanty", None)),
        ("c", copes(UNCODED, outcome="not_helped"), copes("ginger", status=Status.POSSIBLE)),
    )
    named = [(row.effect, row.name) for row in drug_coping(project, "semaglutide")]
    assert ("nausea", "hum a sea shanty") in named
    pooled, unstated = drug_coping(project, "semaglutide", quotes=False)
    assert (pooled.name, pooled.helped_share) == ("something else", wilson(2, 3))
    assert "shant" not in repr([pooled, unstated])


def test_without_a_comparator_what_is_unlisted_or_serious_is_still_listed(project):
    effects = [report(effect) for effect in ("nausea", "tinnitus", UNCODED, UNSPECIFIC)]
    serious = [report(effect, serious=True) for effect in ("vomiting", UNCODED)]
    add_read_posts(project, *((name, *effects) for name in "abc"), ("d", *serious))
    assert drugs_without_comparator(project) == ["semaglutide"]
    assert [(signal.effect, signal.reasons) for signal in find_signals(project)] == [
        ("tinnitus", ["unlisted, no comparator"]),
        ("vomiting", ["serious"]),
    ]


def test_a_review_follows_its_pair_when_drugs_are_merged(project):
    add_read_posts(project, *((name, report("tinnitus", "liraglutide")) for name in "abc"))
    review_signal(project, "liraglutide", "tinnitus", "dismissed", "One thread")
    map_word(project, "drug", "liraglutide", "semaglutide")
    for post_id in (1, 2, 3):
        write_reading(project, post_id, report("tinnitus"))
    (signal,) = find_signals(project)
    assert (signal.drug, signal.verdict, signal.current) == ("semaglutide", "dismissed", True)
