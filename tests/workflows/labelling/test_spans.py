import pytest

from neat.errors import ForbiddenError, NeatError
from neat.text.mention_record import UNCODED
from neat.workflows.agreement import span_agreement
from neat.workflows.labelling.changes import annotation_changes
from neat.workflows.labelling.thread_view import Purpose, post_card
from neat.workflows.project import Role
from neat.workflows.review import CaseKind, review_cases
from neat.workflows.spans import (
    change_span,
    concept_names,
    link_spans,
    mark_span,
    proposed_concepts,
    remove_span,
    unlink_spans,
)
from tests.annotation_support import answer_both, person
from tests.support import add_posts

TEXTS = {1: "👩‍👩‍👧 Zoloft gave me  muscle cramps", 2: "Try magnesium", 3: "Zoloft is fine"}


@pytest.fixture(autouse=True)
def posts(project):
    add_posts(project, TEXTS[1], {"text": TEXTS[2], "thread_id": "t1"}, TEXTS[3])


def mark(project, post_id, words, label, **options):
    start = TEXTS[post_id].index(words)
    return mark_span(project, post_id, start, start + len(words), label, text=words, **options)


def own(project, post_id, field):
    return post_card(project, post_id, Purpose.BLIND).get(field, [])


def links(project, post_id):
    return [(link["from_text"], link["to_text"]) for link in own(project, post_id, "links")]


def test_offsets_in_utf16_units_are_refused(project):
    start = len(TEXTS[1].split("Zoloft")[0].encode("utf-16-le")) // 2
    with pytest.raises(NeatError, match="code points"):
        mark_span(project, 1, start, start + 6, "drug", text="Zoloft")
    with pytest.raises(NeatError, match="code points"):
        mark_span(project, 2, 4, 99, "drug", text="magnesium")


def test_spans_overlap_and_marking_twice_adds_nothing(project):
    first = mark(project, 1, "muscle cramps", "effect")
    mark(project, 1, "cramps", "effect")
    assert mark(project, 1, "muscle cramps", "effect") == first
    assert len(own(project, 1, "spans")) == 2


def test_links_point_one_way_also_across_posts(project):
    drug, effect = mark(project, 1, "Zoloft", "drug"), mark(project, 1, "muscle cramps", "effect")
    coping = mark(project, 2, "magnesium", "coping_helped")
    for pair in (drug, effect), (effect, drug), (effect, coping):
        link_spans(project, *pair)
    assert links(project, 1) == [("muscle cramps", "Zoloft")]
    assert links(project, 2) == [("magnesium", "muscle cramps")]
    with pytest.raises(NeatError, match="Link a side effect to a drug"):
        link_spans(project, coping, drug)
    with pytest.raises(NeatError, match="different threads"):
        link_spans(project, effect, mark(project, 3, "Zoloft", "drug"))
    unlink_spans(project, drug, effect)
    assert (links(project, 1), len(links(project, 2))) == ([], 1)
    remove_span(project, effect)
    assert links(project, 2) == []
    assert [change.what for change in annotation_changes(project, post_id=2)] == [
        "Removed the link from “magnesium” to “muscle cramps”",
        "Linked “magnesium” to “muscle cramps”",
        "Marked “magnesium” as Helped",
    ]


def test_choosing_a_concept_keeps_the_links_and_can_be_repeated(project):
    drug, effect = mark(project, 1, "Zoloft", "drug"), mark(project, 1, "cramps", "effect")
    link_spans(project, effect, drug)
    changed = change_span(project, drug, "drug", "ZOLOFT")
    assert change_span(project, drug, "drug", "ZOLOFT") == changed
    assert [span["concept"] for span in own(project, 1, "spans")] == ["sertraline", None]
    assert links(project, 1) == [("cramps", "Zoloft")]
    with pytest.raises(NeatError, match="'zzz' is not a known side effect"):
        change_span(project, effect, "effect", "zzz")
    change_span(project, changed, "coping_helped")
    assert links(project, 1) == [("Zoloft", "cramps")]


def test_marking_a_dismissed_suggestion_replaces_the_dismissal(project):
    mark(project, 1, "cramps", "effect", origin="rejected")
    mark(project, 1, "cramps", "effect")
    assert [span["origin"] for span in own(project, 1, "spans")] == ["drawn"]


def test_a_suggestion_with_an_unknown_concept_can_be_accepted(project):
    mark(project, 1, "gave", "effect", concept="gave", origin="accepted")
    assert [span["concept"] for span in own(project, 1, "spans")] == [None]


def test_only_concepts_that_can_be_stored_are_proposed(project):
    assert proposed_concepts(project, "Zoloft") == {"drug": "sertraline"}
    assert proposed_concepts(project, "so queasy") == {"effect": "nausea"}
    assert proposed_concepts(project, "gave me") == {}
    assert proposed_concepts(project, "with food")["coping"] in concept_names(project)["coping"]


def test_a_span_can_be_left_uncoded_but_a_drug_cannot(project):
    span = mark(project, 1, "cramps", "effect", concept="muscle cramps")
    change_span(project, span, "effect", "Uncoded")
    assert [span["concept"] for span in own(project, 1, "spans")] == [UNCODED]
    with pytest.raises(NeatError, match="not a known drug"):
        mark(project, 1, "Zoloft", "drug", concept=UNCODED)


def test_nobody_changes_another_persons_spans(project):
    ann = person(project, "ann")
    span = mark(ann, 1, "cramps", "effect")
    remove_span(project, span)
    with pytest.raises(NeatError, match="You have no span"):
        change_span(project, span, "drug")
    with pytest.raises(ForbiddenError):
        mark(person(project, "vic", Role.VIEWER), 1, "cramps", "effect")
    assert (len(own(ann, 1, "spans")), own(project, 1, "spans")) == (1, [])


def test_span_agreement_counts_readers_who_mark_spans(project):
    ann, bob, labels_only = (person(project, name) for name in ("ann", "bob", "cy"))
    for each in ann, bob:
        mark(each, 1, "Zoloft", "drug")
    mark(ann, 1, "muscle cramps", "effect")
    mark(bob, 1, "cramps", "effect")
    mark(bob, 1, "gave", "effect", origin="rejected")
    mark(ann, 2, "magnesium", "coping_helped")
    mark(ann, 3, "Zoloft", "drug")
    answer_both(bob, 2)
    answer_both(labels_only, 3)
    found = {each.label: each for each in span_agreement(project)}
    together = found[None]
    assert (together.posts, together.spans) == (2, 5)
    assert (together.exact.value, together.overlapping.value) == (2 / 5, 4 / 5)
    assert (found["drug"].exact.value, found["effect"].exact.value) == (1, 0)
    assert review_cases(project, CaseKind.SPANS).post_ids == [1, 2]
