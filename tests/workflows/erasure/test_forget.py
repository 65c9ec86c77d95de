import csv
import sqlite3
import threading

import pytest

from db.evidence import add_review
from neat.errors import ForbiddenError, NeatError
from neat.workflows.analysis import analyze, is_analysed
from neat.workflows.annotating import answer_post
from neat.workflows.classifiers.embeddings import stored_vectors, vector_folder
from neat.workflows.erasure.forget import Forgotten, forget, is_unfinished
from neat.workflows.export_tables import export_posts
from neat.workflows.importing import import_files
from neat.workflows.importing_history import list_imports, undo_import
from neat.workflows.jobs.control import keep_result, list_jobs, tracked
from neat.workflows.labelling.notes import save_note
from neat.workflows.posts import find_post, load_members
from neat.workflows.scores import load_scores
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.status import project_status
from neat.workflows.storage.model_store import ModelStore, save_result
from tests.export_support import acting, files_holding, mark
from tests.support import add_posts

NAME = "Quokka_Fan77"
WORDS = "On metformin I had nausea, and zorblaxing with qwyjibos helped a lot."
# The search index keeps stems, and stores a word without the letters it shares with the one before.
TRACES = ("orblax", "wyjibo", "uokka", "xylopost")
FORUM = [
    {"post_id": "xylopost", "thread_id": "t1", "author": NAME, "text": WORDS},
    {"post_id": "b", "thread_id": "t1", "author": "kim", "text": f"> {WORDS}\nThanks {NAME}!"},
    {
        "post_id": "c",
        "thread_id": "t2",
        "author": "kim",
        "text": "Ginger helps, says @quokka_fan77",
    },
    {"post_id": "d", "thread_id": "t3", "author": NAME, "text": "More zorblaxing. " * 2000},
    {"post_id": "e", "thread_id": "t2", "author": "lee", "text": "No trouble on metformin."},
]


@pytest.fixture
def forum(project, monkeypatch):
    """Some builds of SQLite overwrite what they delete. Most do not, so neither does this test."""
    connect = sqlite3.connect

    def leaving_deleted_bytes(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", leaving_deleted_bytes)
    project.store.close()
    add_posts(project, *FORUM)
    return project


def texts(project):
    return {key: find_post(project, key).text for key in "bce"}


@pytest.mark.parametrize("by", ["name", "pseudonym", "kept name"])
def test_no_byte_of_the_member_is_left(forum, by):
    if by == "kept name":
        with forum.store.write() as connection:
            connection.exec_driver_sql("UPDATE members SET name = ? WHERE id = 1", (NAME,))
    shown, post = load_members(forum, [1])[0].name, find_post(forum, "xylopost")
    answer_post(forum, post.id, {"adr": "yes"})
    answer_post(forum, find_post(forum, "b").id, {"adr": "no"})
    mark(forum, "ann", "xylopost", "zorblaxing", "coping_helped", concept="zorblaxing")
    save_note(forum, post.id, "What are qwyjibos?")
    with forum.store.write() as connection:
        signal = {"drug": "metformin", "effect": "nausea", "members": 1, "reviewer": "ann"}
        add_review(connection, **signal, verdict="dismissed", note=f'Only {NAME}: "{WORDS}"')
    forum.store.copy_to(forum.folder / "before-upgrade-from-0001.db")
    ModelStore(forum, "any").save({"words": ["zorblaxing"]}, {})
    save_result(forum, "evaluation", {"mistakes": [WORDS]})
    (forum.cache / "a-future-cache.bin").write_text(WORDS)
    with tracked(forum, "Import", "import"):
        keep_result(forum, list_jobs(forum)[0].id, WORDS)
    assert all(files_holding(forum.folder, trace) for trace in TRACES)

    done = forget(forum, NAME if by == "name" else shown, retrain=False)

    assert done == Forgotten(posts=2, labels=1, masked_posts=2)
    assert files_holding(forum.folder, *TRACES, shown) == []
    assert texts(forum) == {
        "b": f"> {'*' * len(WORDS)}\nThanks {'*' * len(NAME)}!",
        "c": f"Ginger helps, says *{'*' * len(NAME)}",
        "e": FORUM[4]["text"],
    }
    status = project_status(forum)
    assert (status.posts, status.threads, status.members, status.labels) == (3, 2, 2, 1)
    assert len(select_posts(forum, PostFilter("thanks"))) == 1
    with forum.store.write() as connection:
        connection.exec_driver_sql(
            "INSERT INTO post_search (post_search, rank) VALUES ('integrity-check', 1)"
        )


def test_an_analysed_project_forgets_and_works_on(demo):
    more = [FORUM[0] | {"post_id": f"x{n}", "thread_id": f"x{n}"} for n in range(5)]
    add_posts(demo, *FORUM[:2], *more, source="other")
    post = find_post(demo, "xylopost")
    answer_post(demo, post.id, {"adr": "yes", "coping": "yes"})
    mark(demo, "ann", "xylopost", "zorblaxing with qwyjibos", "effect")
    analyze(demo)
    vectors = stored_vectors(demo)
    codes, embedded = vectors._codes(0)[post.id].tobytes(), vectors.present.sum()
    assert files_holding(demo.cache, "zorblax") and files_holding(vector_folder(demo), codes)

    forget(demo, NAME)

    assert files_holding(demo.folder, *TRACES, codes) == []
    assert is_analysed(demo) and load_scores(demo, 1).labels == 0
    assert stored_vectors(demo).present.sum() == embedded - 6


def test_later_imports_leave_them_out_even_from_our_own_export(forum, tmp_path):
    export_posts(forum, tmp_path / "earlier.csv")
    forget(forum, NAME)
    with (tmp_path / "newer.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, FORUM[0])
        writer.writeheader()
        writer.writerows([*FORUM, FORUM[0] | {"post_id": "new"}, FORUM[4] | {"post_id": "f"}])
    assert import_files(forum, tmp_path / "newer.csv").new_posts == 1
    assert import_files(forum, tmp_path / "earlier.csv").new_posts == 0
    assert files_holding(forum.folder, *TRACES) == []
    assert forget(forum, NAME) == Forgotten()


def test_a_wrong_or_ambiguous_name_erases_nothing(forum):
    add_posts(forum, {"text": "Another Kim", "author": "kim"}, source="other")
    with pytest.raises(NeatError, match="no member 'Kim'"):
        forget(forum, "Kim")
    with pytest.raises(NeatError, match=r"Several members.* in forum, .* in other"):
        forget(forum, "kim")
    with pytest.raises(ForbiddenError):
        forget(acting(forum, "ann"), "lee")
    assert project_status(forum).posts == 6
    assert forget(forum, "kim", source="other").posts == 1


@pytest.mark.parametrize("stop_at", ["Erasing models", "Rewriting"])
def test_a_stopped_run_is_finished_by_the_next(forum, stop_at):
    def stop(step, done, total):
        if step.startswith(stop_at):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        forget(forum, NAME, progress=stop)
    assert is_unfinished(forum) and files_holding(forum.folder, *TRACES)
    forget(forum, NAME)
    assert not is_unfinished(forum) and files_holding(forum.folder, *TRACES) == []


def test_it_is_refused_beside_a_job(forum):
    with tracked(forum, "Fine-tuning", "tune"), pytest.raises(NeatError, match="Fine-tuning"):
        forget(forum, NAME)
    assert project_status(forum).posts == 5


def test_it_waits_for_a_retrain_that_has_read_their_posts(forum):
    training, waited_for = threading.Event(), threading.Event()

    def retrain():
        with forum.lock("relevance"):
            training.set()
            waited_for.wait(30)
            with forum.lock("mentions"):  # taken before "relevance" by forget, which must give way
                ModelStore(forum, "late").save({"words": ["zorblaxing"]}, {})

    worker = threading.Thread(target=retrain)
    worker.start()
    training.wait(30)
    forget(forum, NAME, retrain=False, progress=lambda *_: waited_for.set())
    worker.join()
    assert files_holding(forum.folder, *TRACES) == []


TITLE, STORY = "Zorblax made my hair fall", "I keep three purple qwyjibos in the far north"
LINK = "/r/x/comments/t1/zorblax_made_my_hair_fall/"
QUOTED = [
    ("thread_id", "id", "author", "title", "url", "text"),
    (LINK, "a", NAME, TITLE, LINK, f"Since May it falls. {STORY} of the country."),
    (LINK, "b", "kim", f"Re: {TITLE}", f"{LINK}b/", f'You wrote "{STORY}", so is it winter?'),
    (LINK, "c", "lee", TITLE, f"{LINK}c/", f"Originally Posted by {NAME}\n{STORY}\nMine too."),
    ("t2", "d", "kim", "Roundup", f"/members/{NAME}/1", f"> {STORY}\nSee https://x.example{LINK}"),
]


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def test_quotes_titles_and_addresses_stay_forgotten_however_they_come_again(project, tmp_path):
    whole = write(tmp_path / "all.csv", QUOTED)
    others = write(tmp_path / "others.csv", QUOTED[:1] + QUOTED[2:])
    import_files(project, whole)
    save_note(project, find_post(project, "d").id, f'Is "{STORY}" by {NAME}?')
    assert forget(project, NAME).masked_posts == 3
    assert files_holding(project.folder, *TRACES) == []
    kept = [find_post(project, key).text for key in "bcd"]
    assert kept[0].endswith('*", so is it winter?') and kept[1].endswith("\nMine too.")
    assert import_files(project, whole).describe() == "0 new posts, 3 known posts"
    for past in list_imports(project):
        undo_import(project, past.id, delete_work=True)
    for number, (file, columns) in enumerate([(others, {}), (whole, {}), (whole, {"author": ""})]):
        source = f"copy {number}" if number else None
        assert import_files(project, file, source=source, columns=columns).new_posts == 3
        assert [find_post(project, key, source=source or "forum").text for key in "bcd"] == kept
    later = ("t9", "e", "lee", "", "", f"> {STORY} of the country.\nAsk {NAME.lower()}")
    import_files(project, write(tmp_path / "later.csv", [QUOTED[0], later]))
    assert files_holding(project.folder, *TRACES) == []


def test_what_several_members_say_in_the_same_words_is_not_theirs(project):
    text = "Metformin gave me terrible nausea during the whole of the first two weeks on it."
    add_posts(project, *({"text": text, "author": f"m{n}", "thread_id": "t"} for n in range(4)))
    assert forget(project, "m0") == Forgotten(posts=1)
    assert add_posts(project, {"text": "Another m0", "author": "m0"}, source="other").new_posts == 1
