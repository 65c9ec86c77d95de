import json

import numpy as np
import pytest

from neat.errors import ForbiddenError, NeatError
from neat.plain_data import plain
from neat.workflows.agreement import target_agreement
from neat.workflows.annotating import answer_post
from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.labelling.blinding import may_see
from neat.workflows.labelling.changes import annotation_changes
from neat.workflows.labelling.notes import close_flags, reopen_flags, save_note
from neat.workflows.labelling.thread_view import Purpose, post_card
from neat.workflows.labels import current_answers, training_labels
from neat.workflows.project import Role
from neat.workflows.review import CaseKind, Cases, decide, review_cases
from neat.workflows.spans import mark_span
from neat.workflows.study import set_overlap
from tests.annotation_support import add_numbered_posts, answer_both, person, set_scores
from tests.support import neat_json

ANSWERS = {1: "yes yes no", 2: "yes no", 3: "unsure unsure", 4: "no no", 5: "yes unsure", 6: "yes"}


@pytest.fixture(autouse=True)
def answered(project):
    add_numbered_posts(project, 7)
    for post_id, answers in ANSWERS.items():
        for name, answer in zip(("ann", "bob", "cy"), answers.split(), strict=False):
            answer_post(person(project, name), post_id, {"adr": answer})


def settled(project):
    labels = training_labels(project, 1)
    return dict(zip(labels.post_ids.tolist(), labels.positive.tolist(), strict=True))


def test_a_decision_wins_then_a_majority_and_the_answers_stay(project):
    assert settled(project) == {1: True, 4: False, 5: True, 6: True}
    before = current_answers(project), target_agreement(project, "adr")
    for post_id, answer in (1, "no"), (2, "yes"), (5, "unsure"):
        decide(project, post_id, "adr", answer, note="agreed in the meeting")
    assert settled(project) == {1: False, 2: True, 4: False, 6: True}
    assert (current_answers(project), target_agreement(project, "adr")) == before
    decide(project, 1, "adr", None)
    assert settled(project)[1] is True


def test_cases_move_from_open_to_decided(project):
    assert review_cases(project).post_ids == [1, 2, 5]
    assert review_cases(project, CaseKind.UNSURE).post_ids == [3]
    decide(project, 2, "adr", "yes")
    assert review_cases(project).post_ids == [1, 5]
    assert review_cases(project, CaseKind.DECIDED).post_ids == [2]


def test_deciding_the_same_again_keeps_the_reason(project):
    decide(project, 2, "adr", "yes", note="names the drug")
    decide(project, 2, "adr", "yes")
    decide(project, 2, "adr", "no")
    assert [change.what for change in annotation_changes(project, limit=2)] == [
        "Changed the decision on “Side effect” from yes to no",
        "Decided yes on “Side effect”. Reason: names the drug",
    ]


def test_only_admins_decide_and_not_over_each_others_heads(project):
    with pytest.raises(ForbiddenError):
        decide(person(project, "ann"), 2, "adr", "yes")
    decide(project, 2, "adr", "yes", seen=0)
    with pytest.raises(NeatError, match="changed meanwhile"):
        decide(person(project, "boss", Role.ADMIN), 2, "adr", "no", seen=0)


def test_a_closed_flag_keeps_its_note_and_can_be_raised_again(project):
    ann = person(project, "ann")
    save_note(ann, 6, "withdrawal?", flagged=True)
    assert review_cases(project, CaseKind.FLAGGED).post_ids == [6]
    reopen_flags(project, 6, close_flags(project, 6))
    assert review_cases(project, CaseKind.FLAGGED).post_ids == [6]
    close_flags(project, 6)
    assert review_cases(project, CaseKind.FLAGGED).post_ids == []
    assert post_card(project, 6, Purpose.READ)["notes"][0]["text"] == "withdrawal?"
    save_note(ann, 6, "withdrawal?", flagged=True)
    assert review_cases(project, CaseKind.FLAGGED).post_ids == [6]


def test_nothing_of_a_colleagues_work_shows_before_ones_own_answer(project):
    def shown(purpose):
        return json.dumps(plain(post_card(dee, 6, purpose)))

    ann, dee = person(project, "ann"), person(project, "dee")
    set_scores(project, [0.875] * 7)
    mark_span(ann, 6, 0, 4, "effect", text="post")
    save_note(ann, 6, "secret", flagged=True)
    decide(project, 6, "adr", "yes")
    answer_both(dee, 6, "skip", "skip")
    traces = ('"ann"', '"yes"', "secret", "0.875", "spans")
    assert not any(trace in shown(purpose) for purpose in Purpose for trace in traces)
    assert review_cases(dee) == Cases([], concealed=3)
    assert review_cases(dee, CaseKind.FLAGGED) == Cases([], concealed=1)
    answer_both(dee, 6, "no")
    assert all(trace in shown(Purpose.READ) for trace in traces)
    assert '"ann"' not in shown(Purpose.LABEL)
    assert review_cases(dee) == Cases([], concealed=3)


def concealed_posts(project, target_id):
    answered = np.unique(answer_table(project).pairs(target_id)[0])
    return answered[~may_see(project, answered, target_id)]


def test_admins_are_blind_only_while_a_post_waits_and_viewers_never(project):
    assert concealed_posts(project, 1).tolist() == []
    set_overlap(project, people=2)
    assert concealed_posts(project, 1).tolist() == [6]
    assert "hidden" in annotation_changes(project, post_id=6)[0].what
    assert concealed_posts(person(project, "bob"), 1).tolist() == [6]
    assert concealed_posts(person(project, "vic", Role.VIEWER), 1).tolist() == []


def test_answering_one_question_does_not_reveal_another(project):
    dee = person(project, "dee")
    answer_post(dee, 4, {"coping": "no"})
    adr, coping = post_card(dee, 4, Purpose.READ)["labels"]
    assert "answers" not in adr and coping["answers"] == {"dee": "no"}


def test_the_agreement_command_leaves_unsure_out_unless_asked(project):
    found = neat_json(project.folder, "agreement")
    assert (found["adr"]["posts"], found["adr"]["raw"]) == (3, pytest.approx(1 / 3))
    assert found["adr"]["krippendorff_alpha"] == pytest.approx(0)
    assert found["adr"]["cohen_kappa"] == pytest.approx((3 * 0.4 + 0 + 0) / 5)
    undefined = {"posts": 0, "cohen_kappa": None, "krippendorff_alpha": None}
    assert found["coping"].items() >= undefined.items()
    assert target_agreement(project, "adr", count_unsure=True).posts == 5


def test_agreement_counts_answers_as_they_were_given_blind(project):
    steps = [
        (2, "bob", "yes"),  # gives in
        (1, "cy", None), (1, "cy", "yes"),  # gives in after an undo
        (7, "ann", "no"), (7, "ann", "yes"), (7, "bob", "yes"),  # a slip, corrected unseen
    ]  # fmt: skip
    for post_id, name, answer in steps:
        answer_post(person(project, name), post_id, {"adr": answer})
    blind, now = (target_agreement(project, "adr", blind=each) for each in (True, False))
    assert (blind.posts, blind.raw.value, now.posts, now.raw.value) == (4, 0.5, 4, 1)
