"""The store depends on what the remaining imports hold, and not on how they came and went."""

import collections
import itertools
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from db import database
from neat.errors import NeatError
from neat.workflows.annotating import answer_post
from neat.workflows.importing import import_files
from neat.workflows.importing_history import list_imports, undo_effect, undo_import
from neat.workflows.importing_preview import preview_import
from neat.workflows.imports import posts as staging
from neat.workflows.imports import unfinished
from neat.workflows.labels import current_answers
from neat.workflows.posts import find_post, load_posts, tagged_drugs
from neat.workflows.queue import QueueOptions, next_work
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.status import project_status
from neat.workflows.storage.post_index import post_index
from tests.export_support import mark
from tests.support import add_posts

LABELS = {"labels": {"adr": "adr"}}


@pytest.fixture
def load(project, tmp_path):
    names = {}

    def load(*contents, workflow=import_files, **options):
        paths = [tmp_path / names.setdefault(text, f"{len(names)}.csv") for text in contents]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content)
        return workflow(project, paths, **options)

    return load


def posts(project):
    return load_posts(project, post_index(project).reading_order)


def texts(project):
    return [post.text for post in posts(project)]


def counts(project):
    status = project_status(project)
    return status.posts, status.threads, status.members


def numbered(first, last):
    rows = (f"t,p{n},Post {n},Zinc,yes\n" for n in range(first, last))
    return "thread_id,id,text,drug,adr\n" + "".join(rows)


@pytest.mark.parametrize("later", [(2, 6), (2, 4)])
def test_a_row_stays_while_any_import_holds_it(project, load, later):
    load(numbered(0, 4), **LABELS)
    load(numbered(*later), **LABELS)
    answer_post(project, find_post(project, "p3").id, {"coping": "yes"})
    assert (undo_effect(project, 1).posts, undo_effect(project, 1).other_work) == (2, {})
    undo_import(project, 1)
    assert texts(project) == [f"Post {n}" for n in range(*later)]
    assert project_status(project).labels == len(range(*later)) + 1
    assert [list(names) for names in tagged_drugs(project).values()] == [["zinc"]]
    undo_import(project, 2, delete_work=True)
    assert counts(project) == (0, 0, 0)


def test_a_span_stays_while_any_import_holds_it(project, load):
    load("id,text\na,Bad rash\n")
    load("post_id,start,end,text,label\na,4,8,rash,ADR\n")
    load("post_id,start,end,text,label\na,4,8,rash,ADR\na,0,3,Bad,ADR\n")
    undo_import(project, 2)
    assert undo_effect(project, 1).other_work == {"spans": 2}


def test_another_forums_ids_stop_the_import(project, load):
    load("id,author,text\n1,amy,Lovely weather\n")
    other = "id,author,text,adr\n1,bob,Lovely weather for a rash,yes\n"
    with pytest.raises(NeatError, match="--source"):
        load(other, **LABELS)
    assert load(other, **LABELS, source="other").labels == 1


def test_a_new_label_on_an_edited_text_stops_the_import(project, load):
    load("id,author,text\n1,amy,I feel fine.\n")
    with pytest.raises(NeatError, match="labels may not fit"):
        load("id,author,text,adr\n1,amy,I feel fine. Edit: a rash.,yes\n", **LABELS)
    assert not current_answers(project)


OPENERS = "id,title,body,score\n1,Cough,From lisinopril.,35\n2,Week one,Nausea.,8\n"
COMMENTS = "id,thread_id,body,score\n1,2,With dinner.,1\n2,1,Mine stopped.,2\n3,1,Same here.,0\n"


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    "files", [(OPENERS, COMMENTS), (COMMENTS, OPENERS)], ids=["posts", "comments"]
)
def test_posts_and_comments_that_are_numbered_apart_all_arrive(project, load, files, together):
    preview = load(*files, workflow=preview_import).summary
    assert (preview.new_posts, preview.problem_rows) == (5, 0)
    for given in [files] if together else [files[:1], files[1:]]:
        load(*given)
    for again in (files, files[::-1], files[:1], files[1:]):
        assert load(*again).new_posts == 0
    threads = collections.defaultdict(list)
    for post in posts(project):
        threads[post.thread_id].append(post.thanks)
    assert sorted(threads.values()) == [[8, 1], [35, 2, 0]]


@pytest.mark.parametrize("ids", ["id", "x"])
def test_corrected_columns_update_the_posts_and_can_be_taken_back(project, load, ids):
    rows = "".join(f"r{n},u{n % 2},k{n % 3},Lipitor,Liver,Week {n // 2}\n" for n in range(6))
    content = f"{ids},a,b,c,d,text\n{rows}"
    plain = {"post_id": "id" if ids == "id" else "", "author": "", "thread_id": "", "drugs": "d"}
    load(content, columns=plain)
    answer_post(project, 4, {"adr": "yes"})
    before = posts(project)
    corrected = plain | {"author": "a", "thread_id": "b", "drugs": "c"}
    expected = "0 new posts, 6 known posts, 6 updated posts"
    assert load(content, columns=corrected, workflow=preview_import).summary.describe() == expected
    assert load(content, columns=corrected).describe() == expected
    assert counts(project) == (6, 3, 2)
    assert {name for names in tagged_drugs(project).values() for name in names} == {"lipitor"}
    assert load(content, columns=corrected).import_id is None
    undo_import(project, 2)
    assert counts(project) == (6, 6, 0)
    assert [(p.id, p.key, p.text) for p in posts(project)] == [
        (p.id, p.key, p.text) for p in before
    ]
    assert {name for names in tagged_drugs(project).values() for name in names} == {"liver"}
    assert [answer.post_id for answer in current_answers(project)] == [4]


@pytest.mark.parametrize("post_id", ["id", ""])
def test_a_corrected_text_replaces_the_old_one_unless_that_is_labelled(project, load, post_id):
    content = "id,a,b\n1,Heading one,First story\n2,Heading two,Second story\n"
    load(content, columns={"text": "a", "post_id": post_id})
    load(content, columns={"text": "b", "post_id": post_id})
    assert texts(project) == ["First story", "Second story"]
    assert len(select_posts(project, PostFilter("story"))) == 2
    answer_post(project, posts(project)[0].id, {"adr": "yes"})
    with pytest.raises(NeatError, match="it has labels on the text"):
        load(content, columns={"text": "a", "post_id": post_id})


@pytest.mark.parametrize("prefix", ["Re: ", ""])
@pytest.mark.parametrize("dated", [True, False])
def test_a_repeated_title_stays_with_the_opening_post(project, load, prefix, dated):
    header = "thread_id,id,date,subject,text\n"
    rows = [
        f"t,p{n},{f'2024-01-0{n + 1}' * dated},{prefix * bool(n)}Nausea,Body {n}\n"
        for n in range(3)
    ]
    expected = ["Nausea\n\nBody 0", "Body 1", "Body 2"]
    for order in itertools.permutations(rows):
        done = load(header + "".join(order))
        assert texts(project) == expected
        undo_import(project, done.import_id)
    load(header + rows[2] + rows[1])
    alone = texts(project)
    assert alone == [f"{'> Re: ' * bool(prefix)}Nausea\n\nBody 1", "Body 2"]
    mark(project, "ann", "p1", "Body", "effect")
    opening = load(header + rows[0])
    assert texts(project) == expected
    with project.store.read() as connection:
        span = connection.exec_driver_sql('SELECT post_id, start, "end" FROM spans').one()
    assert tuple(span) == (find_post(project, "p1").id, 0, 4)
    undo_import(project, opening.import_id)
    assert texts(project) == alone


@pytest.mark.parametrize(
    "opening", ["t,t,,,Open", "t,zz,,Title,Open", "t,zz,,,Open"], ids=["id", "title", "parent"]
)
def test_an_undated_threads_opening_post_comes_first(project, load, opening):
    header, parent = "thread_id,id,parent_id,title,text\n", "zz" * opening.endswith("zz,,,Open")
    load(f"{header}t,y,{parent},,First reply\nt,x,{parent},,Second reply\n")
    load(f"{header}{opening}\n")
    assert [text[-4:] for text in texts(project)] == ["Open", "eply", "eply"]
    assert texts(project)[1] == "First reply"


def test_a_blank_post_gets_its_text_from_a_later_import(project, load):
    load("id,text\na,\nb,Other\n")
    load("id,text\na,Found again\n")
    assert texts(project) == ["Found again", "Other"]


def test_labelling_goes_on_during_an_undo_and_a_stopped_one_is_finished(project, load, monkeypatch):
    load(numbered(0, 1))
    load(numbered(1, 6))

    def between_steps():
        answer_post(project, 1, {"coping": "yes"})
        with pytest.raises(NeatError, match="no post number"):
            answer_post(project, 6, {"coping": "yes"})
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(unfinished, "STEP", 2)
        patch.setattr(unfinished, "let_others_write", between_steps)
        undo_import(project, 2)
    assert texts(project) == ["Post 0"] and counts(project)[0] == 1
    undo_import(project, 2)
    assert [past.id for past in list_imports(project)] == [1]
    assert len(current_answers(project)) == 1


@pytest.mark.parametrize("stopped", [False, True])
def test_an_import_takes_turns_with_somebody_who_labels(project, load, monkeypatch, stopped):
    load(numbered(0, 1))
    next_work(project, QueueOptions())
    seen = []

    def in_the_pause():
        with closing(sqlite3.connect(project.store.path, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
            seen.append(other.execute("SELECT count(*) FROM posts").fetchone()[0])
        if stopped and len(seen) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(staging, "POSTS_WHILE_LABELLING", 2)
    monkeypatch.setattr(database, "let_others_write", in_the_pause)
    with suppress(KeyboardInterrupt):
        load(numbered(1, 7))
    assert seen == ([3, 5] if stopped else [3, 5, 7])
    assert len(select_posts(project, PostFilter("post"))) == (1 if stopped else 7)
    with project.store.write() as connection:
        connection.exec_driver_sql(
            "INSERT INTO post_search (post_search, rank) VALUES ('integrity-check', 1)"
        )


def test_an_import_that_fills_the_disk_gives_its_space_back(project, load, monkeypatch):
    def size():
        return sum(file.stat().st_size for file in project.folder.glob("neat.db*"))

    load(numbered(0, 1))
    before, usage = size(), shutil.disk_usage(project.folder)
    free = iter([10**9, 0])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=next(free)))
    with pytest.raises(NeatError, match="is full"):
        load("text\n" + "".join(f"word{n} {'more ' * 60}\n" for n in range(5001)))
    assert size() < before + 100_000


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (2, 0, 1)])
def test_replies_find_their_parents_thread_in_another_file(project, load, order):
    rows = ("a,,Open\nb,a,One\n", "c,b,Two\nd,c,Three\n", "e,d,Four\nf,e,Five\n")
    files = [f"id,parent_id,text\n{rows[number]}" for number in order]
    for file in files:
        load(file)
    assert counts(project) == (6, 1, 0) and texts(project)[0] == "Open"
    assert load(*files).describe() == "0 new posts, 6 known posts"


@pytest.mark.parametrize("together", [True, False])
def test_overlapping_exports_give_the_same_posts_together_as_apart(project, load, together):
    older = "id,author,board,thanks,text\na,Al,Sleep,1,Hello there\nb,Bo,Sleep,1,\n"
    newer = "id,author,thanks,text\na,Al,7,Hello there (edited)\nb,Bo,2,Now filled\n"
    for files in [(older, newer)] if together else [(older,), (newer,)]:
        load(*files)
    found = sorted((post.key, post.board, post.thanks, post.text) for post in posts(project))
    assert found == [("a", "Sleep", 7, "Hello there"), ("b", "Sleep", 2, "Now filled")]
    for batch in list_imports(project):
        undo_import(project, batch.id)
    assert counts(project) == (0, 0, 0)


def test_repeating_a_command_does_not_take_an_edit_for_a_correction(project, load):
    columns = {"text": "words"}
    load("id,words\n1,Sick all day\n", columns=columns)
    answer_post(project, 1, {"adr": "yes"})
    for _ in range(2):
        assert load("id,words\n1,Sick all day (edited)\n", columns=columns).differing_texts == 1
    assert texts(project) == ["Sick all day"]


def as_by_first_version(project, *stored):
    """It stored these texts under ids of its own making, and kept only the file's name."""
    records = [
        {"post_id": f"{n:016x}", "thread_id": f"{n:016x}", **p} for n, p in enumerate(stored)
    ]
    add_posts(project, *records, description="0.csv")
    with project.store.write() as connection:
        connection.exec_driver_sql(
            "UPDATE imports SET summary = json_remove(summary, '$.files', '$.options')"
        )


@pytest.mark.parametrize("ids", ["id", "x"])
def test_a_file_that_the_first_version_cleaned_less_is_known_again(project, load, ids):
    old = ["I didnâ€™t get cramps", "Kit wrote:\nRash &amp; cramps\n\nNot me, no cramps", "cramps"]
    as_by_first_version(project, *({"text": text} for text in old))
    answer_post(project, 1, {"adr": "no"})
    mark(project, "ann", f"{1:016x}", "cramps", "effect")
    rows = "".join(f'{n:016x},u{n},"{text}"\n' for n, text in enumerate(old))
    columns = {"post_id": "id" if ids == "id" else ""}
    summary = load(f"{ids},author,text\n{rows}", columns=columns)
    assert (summary.new_posts, summary.known_posts, summary.differing_texts) == (0, 3, 0)
    assert (texts(project), counts(project)) == (old, (3, 3, 3))
    assert [answer.post_id for answer in current_answers(project)] == [1]


def test_a_post_of_which_the_first_version_kept_only_the_title_gains_its_text(project, load):
    as_by_first_version(project, {"text": "Rash", "title_length": 4}, {"text": "Thanks"})
    answer_post(project, 1, {"adr": "yes"})
    load('title,text\nRash,It itches\n,"Another post\n\nThanks"\n')
    assert sorted(texts(project)) == ["Another post\n\nThanks", "Rash\n\nIt itches", "Thanks"]
    (answer,) = current_answers(project)
    assert load_posts(project, [answer.post_id])[0].text == "Rash\n\nIt itches"


def test_a_chat_message_that_the_first_version_misread_is_corrected(project, load):
    as_by_first_version(project, {"text": "['Got ', 'it']", "author": "Al", "created_at": 90})
    load(f"id,author,created_at,text\nx,u1,,Hi\n{0:016x},u2,1970-01-01T00:01:30,Got it\n")
    assert sorted(texts(project)) == ["Got it", "Hi"]
