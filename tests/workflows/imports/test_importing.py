import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from db.labelling import labels as label_queries
from db.schema import corpus
from neat.corpus.privacy.pseudonyms import author_key
from neat.corpus.tables import BLOCK_ROWS
from neat.errors import ForbiddenError, NeatError
from neat.workflows.importing import import_files
from neat.workflows.importing_history import list_imports, undo_effect, undo_import
from neat.workflows.importing_preview import preview_import
from neat.workflows.imports.uploads import Upload, delete_abandoned_uploads, import_upload
from neat.workflows.labels import current_answers, get_target, list_targets
from neat.workflows.posts import load_posts
from neat.workflows.project import Actor, Role
from neat.workflows.status import project_status
from neat.workflows.storage.post_index import post_index

FORUM = "thread_id,post_id,author,thanks,text,adr\nt,a,Marigold,1,Sick,yes\nt,b,Quentin,2,Rest,\n"
NEWER = FORUM.replace(",1,Sick", ",5,Sick (edited)") + "u,c,Marigold,0,Better,no\n"
LABELS = {"labels": {"adr": "adr"}}


@pytest.fixture
def load(project, tmp_path):
    def load(content, name="forum.csv", workflow=import_files, **options):
        (tmp_path / name).write_bytes(content.encode())
        return workflow(project, tmp_path / name, **options)

    return load


def query(project, statement):
    with project.store.read() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(statement)]


def contents(project):
    tables = "posts threads members labels spans targets thread_drugs imports published events"
    found = {table: query(project, f"SELECT * FROM {table}") for table in tables.split()}
    return found | {"search": query(project, "SELECT rowid FROM post_search('sick OR word')")}


def answer(project, post_id, value, target="adr", annotator="ann"):
    row = {"post_id": post_id, "target_id": get_target(project, target).id, "answer": value}
    with project.store.write() as connection:
        row["annotator_id"] = label_queries.annotator_id(connection, annotator)
        label_queries.add_labels(connection, [row])


def many_rows(count):
    return "id,thanks,author,text,x\n" + "".join(f"n{n},1,m{n},word,1\n" for n in range(count))


def test_a_repeated_import_changes_nothing(project, load):
    assert load(FORUM, **LABELS).describe() == "2 new posts, 1 label"
    before = contents(project)
    assert load(FORUM, **LABELS).describe() == "0 new posts, 2 known posts"
    assert contents(project) == before


def test_a_newer_export_adds_posts_and_thanks_but_keeps_text_and_labels(project, load):
    load(FORUM, **LABELS, annotator="ann")
    answer(project, 1, "no")
    summary = load(NEWER, **LABELS, annotator="ann")
    assert (summary.new_posts, summary.updated_thanks, summary.differing_ids) == (1, 1, ["a"])
    assert query(project, "SELECT text, thanks, member_id FROM posts") == [
        ("Sick", 5, 1),
        ("Rest", 2, 2),
        ("Better", 0, 1),
    ]
    assert [(a.post_id, a.answer) for a in current_answers(project)] == [(1, "no"), (3, "no")]


def test_a_failure_after_the_first_batch_changes_nothing(project, load):
    load(FORUM)
    before = contents(project)
    content = (
        many_rows(BLOCK_ROWS).replace("n0,1,m0,word", "a,9,Marigold,Sick") + "last,many,m,word,1\n"
    )
    with pytest.raises(NeatError, match=f"line {BLOCK_ROWS + 2}: in column 'thanks'"):
        load(content, labels={"hope": "x"})
    assert contents(project) == before


def test_a_killed_import_stays_invisible_and_a_rerun_finishes_it(project, load, tmp_path):
    (tmp_path / "big.csv").write_text(many_rows(BLOCK_ROWS + 1))
    script = (
        "import os, sys; from neat.workflows import importing, importing_store, project;"
        "importing_store._publish = lambda *_: os._exit(9);"
        "importing.import_files(project.open_project(sys.argv[1]), sys.argv[2],"
        " labels={'adr': 'x'})"
    )
    killed = subprocess.run([sys.executable, "-c", script, project.folder, tmp_path / "big.csv"])
    assert killed.returncode == 9
    assert query(project, "SELECT count(*) FROM posts") == [(BLOCK_ROWS + 1,)]
    assert (project_status(project).posts, project_status(project).labels) == (0, 0)
    assert import_files(project, tmp_path / "big.csv").new_posts == BLOCK_ROWS + 1
    assert not current_answers(project)


def test_ids_belong_to_a_source(project, load):
    load(FORUM)
    load(FORUM, source="other")
    status = project_status(project)
    assert (status.posts, status.threads, status.members) == (4, 2, 4)


def test_rows_without_ids(load):
    assert load("text\nThanks\nThanks\n").new_posts == 2
    assert load("text\nThanks\nThanks\n").new_posts == 0
    assert load("text\nOther\nposts\n").new_posts == 2


def test_a_second_row_with_the_same_id_stops_the_import_or_lends_no_label(project, load):
    content = "id,text,adr\n1,First,no\n2,Other,\n1,First,\n1,Second,yes\n"
    with pytest.raises(NeatError, match="'1': its id belongs to another post"):
        load(content, **LABELS)
    expected = "2 new posts, 1 known post, 1 problem row"
    assert load(content, workflow=preview_import).summary.describe() == expected
    load(content, **LABELS, skip_problems=True)
    assert [a.answer for a in current_answers(project)] == ["no"]


@pytest.mark.parametrize("rows_between", [0, BLOCK_ROWS])
def test_contradicting_labels_of_one_annotator_are_reported(project, load, rows_between):
    between = "".join(f"n{n},word,\n" for n in range(rows_between))
    summary = load(f"id,text,adr\n1,Sick,yes\n{between}1,Sick,no\n", **LABELS)
    assert summary.conflicting_labels == 1
    assert "a later row contradicts: 1" in summary.notes[0]
    assert [a.answer for a in current_answers(project)] == ["no"]


def test_a_masked_copy_of_a_known_post_is_no_other_text(load):
    load("id,text\n1,Ask @jo\n")
    assert load("id,text\n1,Ask ***\n").notes == []


def test_a_post_on_a_reddit_profile_does_not_store_the_name(project, load):
    load(
        "id,author,subreddit,permalink,body\n"
        "a,Marigold,u_Marigold,/r/u_Marigold/comments/a/,Sick\n"
        "b,Quentin,u_Marigold,https://www.reddit.com/user/Marigold/comments/a/b/,Rest\n"
        "c,Quentin,diabetes,/r/diabetes/comments/c/,Tea\n"
    )
    assert query(project, "SELECT board, url FROM posts") == [
        (None, None),
        (None, None),
        ("diabetes", "/r/diabetes/comments/c/"),
    ]


def test_names_are_stored_only_on_request(project, load):
    load(FORUM)
    stored = b"".join(f.read_bytes() for f in project.folder.rglob("*") if f.is_file())
    assert b"Sick" in stored
    assert b"Marigold" not in stored
    load(FORUM, source="named", keep_names=True)
    assert ("Marigold",) in query(project, "SELECT name FROM members")


def test_forgotten_authors_stay_out(project, load):
    load("text\nHello\n")
    key = author_key("Marigold", project.setting("pseudonym_key"))
    with project.store.write() as connection:
        connection.execute(corpus.forgotten_members.insert().values(source_id=1, key=key))
    assert load(NEWER, **LABELS).forgotten_posts == 2
    assert query(project, "SELECT text FROM posts") == [("Hello",), ("Rest",)]


def test_labels_and_spans_can_come_without_their_posts(project, load):
    load(FORUM)
    assert load("post_id,x\nb,TRUE\n", labels={"Mentions Diet": "x"}).labels == 1
    assert list_targets(project)[-1].name == "mentions_diet"
    load("post_id,target,answer\na,Sleep-Loss,yes\nb,sleep-loss,no\n")
    assert [target.name for target in list_targets(project)][3:] == ["Sleep-Loss"]
    assert load("post_id,start,end,text,label\na,0,4,Sick,ADR\n").spans == 1
    with pytest.raises(NeatError, match="line 2: the span does not fit"):
        load("post_id,start,end,text,label\nb,0,4,Sick,ADR\n")
    with pytest.raises(NeatError, match="line 2: there is no post 'z'"):
        load("post_id,target,answer\nz,adr,yes\n")


def test_spans_made_on_a_body_move_behind_the_stored_title(project, load):
    load("id,title,text\na,Help,Bad rash\n")
    load('{"post_id": "a", "text": "Bad rash", "label": [[4, 8, "ADR"]]}', "ann.jsonl")
    assert query(project, "SELECT start, end FROM spans") == [(10, 14)]
    with pytest.raises(NeatError, match="belongs to another post"):
        load('{"post_id": "a", "text": "Odd itch", "label": [[4, 8, "ADR"]]}', "bo.jsonl")


def test_members_thanks_and_drug_tags_can_come_later_and_be_taken_back(project, load, tmp_path):
    load("12\t180\tSick\n", "Author-Doc-Review.tsv")
    (tmp_path / "Author-Details.tsv").write_text("12\tf\tLeeds\t5\tmember\t1\t4\t30\n")
    (tmp_path / "Author-Drug-Docs.tsv").write_text("12\txanax\t[180]\n")
    summary = import_files(project, tmp_path.glob("*.tsv"))
    found = "SELECT thanks, (SELECT name FROM thread_drugs) FROM members"
    assert query(project, found) == [(30, "xanax")]
    undo_import(project, summary.import_id)
    assert query(project, found) == [(None, None)]


def test_the_preview_counts_without_changing_anything(project, load):
    load(FORUM)
    before = contents(project)
    preview = load(NEWER + "u,d,Quentin,many,Bad,\n", workflow=preview_import)
    found = preview.summary
    assert (found.new_posts, found.known_posts, found.problem_rows) == (1, 2, 1)
    assert [[post.post_id for post in thread] for thread in preview.threads] == [["a", "b"], ["c"]]
    assert contents(project) == before


def test_the_preview_keeps_the_columns_when_it_has_a_question(load):
    preview = load("body,content,user\na,b,c\n", workflow=preview_import)
    assert "could be the text" in preview.obstacle
    assert preview.summary.files[0].columns == ["body", "content", "user"]
    assert preview.summary.files[0].mapping == {"text": "body", "author": "user"}


def test_an_import_can_be_taken_back(project, load):
    load(FORUM)
    before = contents(project)
    summary = load(NEWER.replace(" (edited)", ""), labels={"hope": "adr"})
    assert undo_import(project, summary.import_id).posts == 1
    after = contents(project)
    assert {table for table in before if before[table] != after[table]} == {"published", "events"}
    assert [past.id for past in list_imports(project)] == [1]
    load(NEWER)
    assert post_index(project).ids.tolist() == [1, 2, 4]


@pytest.mark.parametrize(("order", "thanks"), [((2, 3), [9, 1]), ((3, 2), [5, 1])])
def test_thanks_come_back_whatever_the_order_of_undoing(project, load, order, thanks):
    for count in (1, 5, 9):
        load(f"id,thanks,text\na,{count},Sick\nb,{count + 1},Rest\n")
    for import_id, expected in zip(order, thanks, strict=True):
        undo_import(project, import_id)
        assert query(project, "SELECT thanks FROM posts") == [(expected,), (expected + 1,)]


def test_undoing_never_silently_deletes_peoples_labels(project, load):
    load(FORUM, **LABELS)
    assert not undo_effect(project, 1).other_work
    answer(project, 2, "yes")
    with pytest.raises(NeatError, match="work done since: 1 label"):
        undo_import(project, 1)
    assert project_status(project).labels == 2
    undo_import(project, 1, delete_work=True)
    assert project_status(project).posts == project_status(project).members == 0


def test_a_target_that_people_have_used_outlives_its_import(project, load):
    load(FORUM)
    load(FORUM, labels={"hope": "adr"})
    answer(project, 2, "yes", target="hope")
    undo_import(project, 2)
    assert [(a.post_id, a.annotator) for a in current_answers(project)] == [(2, "ann")]


def test_only_admins_import_and_undo(project, tmp_path):
    annotator = project.acting_as(Actor("ann", Role.ANNOTATOR))
    for workflow, argument in (
        (import_files, tmp_path),
        (preview_import, tmp_path),
        (undo_import, 1),
        (Upload, []),
    ):
        with pytest.raises(ForbiddenError):
            workflow(annotator, argument)


def test_uploads_stay_in_their_folder_and_are_deleted(project):
    upload = Upload(project, [("../../forum.csv", FORUM.encode()), ("C:\\forum.csv", b"text\nHi")])
    assert {path.parent for path in upload.paths} == {upload.folder}
    names = [path.name for path in upload.paths]
    assert import_upload(project, str(upload.folder), names, lambda *_: None).new_posts == 3
    assert not upload.folder.exists()
    abandoned = Upload(project, []).folder
    assert not abandoned.exists()


def test_what_a_killed_server_left_of_an_upload_is_deleted(project, tmp_path):
    def left_by_a_killed_process(folder):
        script = (
            "import os, sys; from neat.workflows import project; "
            "from neat.workflows.imports import uploads; "
            "kept = uploads.Upload(project.open_project(sys.argv[1], create=True), [('a', b'')]); "
            "print(kept.folder, flush=True); os._exit(1)"
        )
        run = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
        return Path(run.stdout.strip())

    own, of_another_project = map(left_by_a_killed_process, (project.folder, tmp_path / "other"))
    assert (own / "a").exists()
    delete_abandoned_uploads(project)
    assert not own.exists()
    shutil.rmtree(of_another_project)  # fails if it is gone


def test_a_review_keeps_its_condition_and_rating(project, tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("id,drugName,condition,review,rating\n1,Zinc,Acne,Fine.,8/10\n2,Zinc,,Bad.,\n")
    import_files(project, [path])
    found = [(post.condition, post.rating) for post in load_posts(project, [1, 2])]
    assert found == [("Acne", 8.0), (None, None)]
