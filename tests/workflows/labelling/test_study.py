import json

import pytest
from click.testing import CliRunner

from neat.cli.annotation import app
from neat.corpus.records import AnswerRecord
from neat.errors import ForbiddenError, NeatError
from neat.workflows import study
from neat.workflows.accounts import recent_changes
from neat.workflows.labels import get_target, list_targets, training_labels
from tests.annotation_support import add_numbered_posts, answer_both, person
from tests.support import add_posts


def test_renaming_and_retiring_lose_nothing(project):
    add_numbered_posts(project, 1)
    answer_both(project, 1)
    study.rename_target(project, "adr", "harm", title="Harm")
    study.retire_target(project, "harm")
    assert [target.name for target in list_targets(project)] == ["coping"]
    restored = study.restore_target(project, "harm")
    assert restored == get_target(project, "harm") == get_target(project, "adr")
    assert study.guideline_of(restored).startswith("Does this post report a side effect")
    assert training_labels(project, restored.id).positive.tolist() == [True]
    actions = [event.action for event in recent_changes(project)]
    assert actions[:3] == ["restored a target", "retired a target", "edited a target"]


@pytest.mark.parametrize("name", ["", "two words", "=1+1", "../up", "x" * 41, "HARM", "adr"])
def test_unfit_and_taken_names_are_refused(project, name):
    study.rename_target(project, "adr", "harm")
    with pytest.raises(NeatError, match="name"):
        study.add_target(project, name, title="New")
    with pytest.raises(NeatError, match="name"):
        study.rename_target(project, "coping", name)


@pytest.mark.parametrize("refused", [{"new_name": "two words"}, {"title": "COPING?"}])
def test_a_refused_edit_changes_nothing(project, refused):
    before = get_target(project, "adr")
    with pytest.raises(NeatError):
        study.edit_target(project, "adr", guideline="Ours?", **refused)
    assert get_target(project, "adr") == before


def test_no_two_targets_share_a_title(project):
    with pytest.raises(NeatError, match="title 'Side effect' belongs to another"):
        study.add_target(project, "side_effect")
    add_posts(project, {"text": "x", "answers": [AnswerRecord("side_effect", "yes")]})
    assert get_target(project, "side_effect").title == "Side effect (side_effect)"


def test_the_last_target_cannot_be_retired(project):
    study.retire_target(project, "adr")
    with pytest.raises(NeatError, match="only target"):
        study.retire_target(project, "coping")


def test_an_empty_guideline_brings_back_the_built_in_one(project):
    built_in = study.guideline_of(get_target(project, "adr"))
    assert study.guideline_of(study.set_guideline(project, "adr", " Ours? ")) == "Ours?"
    assert study.guideline_of(study.set_guideline(project, "adr", "")) == built_in


@pytest.mark.parametrize("values", [{"people": 0}, {"people": 21}, {"double_share": 20}])
def test_impossible_overlaps_are_refused(project, values):
    with pytest.raises(NeatError):
        study.set_overlap(project, **values)


@pytest.mark.parametrize(
    "change",
    [
        lambda project: study.add_target(project, "mood"),
        lambda project: study.rename_target(project, "adr", "harm"),
        lambda project: study.retire_target(project, "adr"),
        lambda project: study.set_guideline(project, "adr", "Ours"),
        lambda project: study.set_span_guideline(project, "Ours"),
        lambda project: study.set_overlap(project, people=2),
    ],
)
def test_only_admins_change_the_study(project, change):
    with pytest.raises(ForbiddenError):
        change(person(project, "ann"))


def test_the_commands(project, tmp_path):
    def run(*arguments):
        done = CliRunner().invoke(app, [*arguments, "--json", "--project", str(project.folder)])
        return json.loads(done.stdout)

    (tmp_path / "mood.txt").write_text("Is the writer cheerful?\n", encoding="utf-8")
    run("target", "add", "mood")
    run("target", "guideline", "mood", str(tmp_path / "mood.txt"))
    renamed = run("target", "rename", "mood", "cheer")
    assert (renamed["name"], renamed["guideline"]) == ("cheer", "Is the writer cheerful?")
    assert run("target", "retire", "cheer")["retired"]
    assert run("overlap", "--twice", "0.2") == {
        "people": 1,
        "double_share": 0.2,
    }
