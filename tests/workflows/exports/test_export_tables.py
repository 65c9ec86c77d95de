import numpy as np
import pytest

from neat.corpus.privacy.masking import mask_text
from neat.corpus.writers.table import BATCH_ROWS
from neat.errors import ForbiddenError
from neat.workflows.export_labels import export_decisions, export_labels, export_links, export_spans
from neat.workflows.export_tables import export_members, export_mentions, export_posts
from neat.workflows.exports.rows import prepare_exports
from neat.workflows.importing import import_files
from neat.workflows.project import Role, open_project
from neat.workflows.scores import save_scores
from neat.workflows.selection import PostFilter
from tests.export_support import OPENER, TABLE_SUFFIXES, acting, add_worked_forum, exported
from tests.support import add_posts


@pytest.fixture
def worked(project):
    return add_worked_forum(project)


def test_posts_carry_the_sources_ids_and_unrounded_scores(worked, tmp_path):
    save_scores(worked, 1, np.array([0, 1 / 3, 0.25]), threshold=0.3, version=1, labels=0)
    opener, reply, empty = exported(export_posts, worked, tmp_path)
    assert opener.pop("author").endswith("-1")
    assert opener == {
        "source": "forum",
        "thread_id": "1e3",
        "post_id": "007",
        "parent_id": None,
        "created_at": "2023-11-14T22:13:20Z",
        "thanks": -3,
        "board": "Type 2; diet",
        "url": "https://forum.example/t/5558675309",
        "drugs": "metformin; ozempic",
        "condition": "Type 2",
        "rating": 7.5,
        "title_length": 10,
        "text": OPENER.replace("jo@example.org", "*" * 14),
        "adr_score": float(np.float32(1 / 3)),
        "adr_predicted": True,
        "coping_score": None,
        "coping_predicted": None,
    }
    assert (reply["adr_predicted"], reply["created_at"], reply["thanks"]) == (False, None, None)
    assert (empty["text"], empty["thanks"], empty["adr_predicted"]) == ("", 0, None)


def test_a_filter_narrows_the_posts_and_masks_can_be_left_off(worked, tmp_path):
    found = exported(export_posts, worked, tmp_path, wanted=PostFilter("cramps"), masked=False)
    assert [post["text"] for post in found] == [OPENER]


def test_any_stored_text_comes_out(project, tmp_path):
    texts = ["", '["json"]', "a\0b\x1b\\", "null"]
    add_posts(project, *texts)
    assert [post["text"] for post in exported(export_posts, project, tmp_path)] == texts


def test_batches_leave_no_post_out(project, tmp_path):
    add_posts(project, *(f"post {number}" for number in range(2001)))
    texts = [post["text"] for post in exported(export_posts, project, tmp_path)]
    assert texts == [f"post {number}" for number in range(2001)]


def test_only_standing_work_is_exported(worked, tmp_path):
    labels = [tuple(row.values()) for row in exported(export_labels, worked, tmp_path)]
    assert labels == [
        ("forum", "007", "ann", "adr", "yes"),
        ("forum", "007", "ben", "adr", "no"),
        ("forum", "NA", "ann", "adr", "unsure"),
        ("forum", "NA", "ann", "coping", "yes"),
    ]
    assert [
        (row["annotator"], row["text"]) for row in exported(export_spans, worked, tmp_path)
    ] == [
        ("ben", "*********** 👩‍⚕️"),
        ("ann", "metformin"),
        ("ann", "muscle cramps"),
        ("ben", "muscle cramps"),
        ("ann", "tonic\nwater"),
    ]
    links = exported(export_links, worked, tmp_path)
    assert [(row["from_post_id"], row["to_post_id"], row["to_text"]) for row in links] == [
        ("007", "007", "metformin"),
        ("NA", "007", "muscle cramps"),
    ]
    (decision,) = exported(export_decisions, worked, tmp_path)
    assert list(decision.values()) == ["forum", "007", "adr", "yes", "local", "Asked **********"]


def test_spans_and_mentions_are_up_to_date_slices_of_the_exported_text(worked, tmp_path):
    add_posts(worked, "😩 Ring 555-867-5309. I have no nausea on metformin.", source="other")
    posts = exported(export_posts, worked, tmp_path)
    texts = {(post["source"], post["post_id"]): post["text"] for post in posts}
    mentions = exported(export_mentions, worked, tmp_path, details=True)
    for row in [*mentions, *exported(export_spans, worked, tmp_path)]:
        assert texts[row["source"], row["post_id"]][row["start"] : row["end"]] == row["text"]
    found = {(row["kind"], row["concept"], row["negated"]) for row in mentions}
    assert {("effect", "nausea", True), ("drug", "metformin", False)} <= found
    assert not any("example" in str(row["concept"]) for row in mentions)


def test_members_have_their_totals(worked, tmp_path):
    members = exported(export_members, worked, tmp_path)
    assert [list(member.values())[2:] for member in members] == [
        [1, -3, None, None, False, None, None],
        [2, 0, None, None, False, None, None],
    ]


@pytest.mark.parametrize("export", [export_labels, export_spans, export_links, export_decisions])
def test_annotators_cannot_see_each_others_work(worked, tmp_path, export):
    with pytest.raises(ForbiddenError):
        export(acting(worked, "ann"), tmp_path / "work.csv")
    assert not (tmp_path / "work.csv").exists()


def test_only_admins_export_without_masks(worked, tmp_path):
    assert export_posts(acting(worked, "vi", Role.VIEWER), tmp_path / "p.csv").rows == 3
    with pytest.raises(ForbiddenError):
        export_posts(acting(worked, "ann"), tmp_path / "p.csv", masked=False)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_exports_read_back_into_a_new_project(worked, tmp_path, suffix):
    texts = ["<b>not markup</b> &amp; [deleted]", " '=padded\t\n", "None", "[deleted]", "1,234"]
    add_posts(worked, {"post_id": "007", "text": "Same id", "author": "kim"}, *texts, source="b")
    exports = (export_posts, export_labels, export_spans)
    files = [export(worked, tmp_path / f"{export.__name__}{suffix}").files[0] for export in exports]
    copy = open_project(tmp_path / "copy", create=True)
    for file in files:
        import_files(copy, file)
    for export in exports:
        assert exported(export, copy, tmp_path) == exported(export, worked, tmp_path)
    assert exported(export_posts, copy, tmp_path, masked=False)[0]["text"] == mask_text(OPENER)
    assert not import_files(worked, files).changes_anything
    copy.close()


def test_a_later_export_masks_the_name_of_a_member_who_joined_since(project, tmp_path):
    add_posts(project, *["Thanks, Quiltbee84."] * BATCH_ROWS, "Write to jo@example.org")
    for _ in range(2):
        first, *_, last = exported(export_posts, project, tmp_path)
        assert (first["text"], last["text"]) == ("Thanks, Quiltbee84.", "Write to " + "*" * 14)
    add_posts(project, {"text": "Hello", "author": "quiltbee84", "post_id": "new"})
    assert exported(export_posts, project, tmp_path)[0]["text"] == "Thanks, **********."


def test_names_are_found_ahead_once_for_each_state_of_the_posts(project):
    def passes():
        steps = []
        prepare_exports(project, lambda *step: steps.append(step))
        return len(steps)

    add_posts(project, "Hello")
    assert (passes(), passes()) == (1, 0)
    add_posts(project, {"post_id": "later", "text": "Write to @jo84"})
    assert (passes(), passes()) == (1, 0)


def test_a_post_that_changed_since_an_export_is_looked_at_again(project, tmp_path):
    add_posts(project, {"text": "Hello", "board": "diet"})
    exported(export_posts, project, tmp_path)
    with project.store.write() as connection:
        connection.exec_driver_sql("UPDATE posts SET board = '@jo84'")
    assert exported(export_posts, project, tmp_path)[0]["board"] == "*****"
