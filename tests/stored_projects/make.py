"""Saves a small project with every kind of stored row, which every later NEAT must open whole.

    python -m tests.stored_projects.make

Run it when a release brings a new format, and never change the file of a released one.
"""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from db.database import load_tables
from db.migrate import known_formats
from neat.corpus.log import ReadLog
from neat.corpus.records import Batch, DecisionRecord, LinkRecord, MemberRecord, SpanRecord
from neat.errors import NeatError
from neat.workflows import study
from neat.workflows.access.sign_in import sign_in
from neat.workflows.accounts import add_account, invite
from neat.workflows.annotating import answer_post
from neat.workflows.drug_check import next_member, save_answer, start_check
from neat.workflows.erasure.forget import forget
from neat.workflows.importing_store import store_batches
from neat.workflows.imports.known_posts import Origin
from neat.workflows.labelling.notes import save_note
from neat.workflows.project import open_project
from neat.workflows.queue import next_work
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.references import add_uploaded_reference
from neat.workflows.second_reader import Selection, connect_reader, read_posts, use_reader
from neat.workflows.signals import review_signal
from neat.workflows.vocabulary_edits import map_word
from tests.chat_support import MockChat, report
from tests.chat_support import answer as reply
from tests.export_support import OPENER, acting, add_worked_forum
from tests.support import add_posts

FOLDER = Path(__file__).parent
PASSWORD = "a long enough password"


def add_imports(project):
    add_worked_forum(project)
    add_posts(project, {"text": "Erased.", "author": "gone"}, "Brain zaps again.", source="other")
    add_posts(project, {"post_id": "-1", "thread_id": "None", "text": "", "thanks": 4})
    options = {"source": None, "annotator": None, "keep_names": False, "origin": Origin("members")}
    store_batches(project, [Batch(members=[MemberRecord("kim", 12)])], ReadLog(False), **options)
    forget(project, "gone")
    effect, drug = (
        SpanRecord(OPENER.index(words), OPENER.index(words) + len(words), label, "ann")
        for words, label in (("muscle cramps", "effect"), ("metformin", "drug"))
    )
    work = {"answers": [("adr", "yes", "ann")], "links": [LinkRecord(effect, drug)]}
    work["decisions"] = [DecisionRecord("adr", "yes", "local")]
    add_posts(project, {"post_id": "007", "thread_id": "1e3", "text": OPENER} | work)  # held twice


def add_study(project):
    study.add_target(project, "dose_change", guideline="Was a dose changed?")
    study.set_overlap(project, people=2)
    for answer in ("no", "skip", None, "yes"):
        answer_post(acting(project, "ben"), 2, {"dose_change": answer})
    study.retire_target(project, "dose_change")
    save_note(acting(project, "ann"), 1, "Or the illness?", flagged=True)
    next_work(acting(project, "ann"))


def add_knowledge(project):
    add_uploaded_reference(project, {"table.csv": b"drug,effect\nmetformin,nausea\n"})
    map_word(project, "effect", "wobbly head", "dizziness")
    update_mentions(project)
    review_signal(project, "metformin", "muscle cramps", "dismissed", "One report.")


def add_check(project):
    start_check(project, "metformin")
    member = next_member(project, "metformin").member
    save_answer(acting(project, "ann"), "metformin", member.id, takes=True, effects=["nausea"])


def add_second_reader(project):
    with MockChat(lambda post: reply(reports=[report("cramps", "muscle cramps")])) as chat:
        connect_reader(project, "mock", chat.settings())
        read_posts(project, "mock", Selection())
    use_reader(project, "mock")


def add_team(project):
    add_account(project, "ada", PASSWORD)
    invite(project, "ann")
    sign_in(project, "ada", PASSWORD)
    with suppress(NeatError):
        sign_in(project, "nobody", PASSWORD)


def statements(store: sqlite3.Connection) -> Iterator[str]:
    """The dump, with the search index rebuilt instead of spelled out in hexadecimal."""
    *lines, commit = store.iterdump()
    yield from (line for line in lines if not is_about_search(line))
    (create,) = store.execute("SELECT sql FROM sqlite_master WHERE name = 'post_search'").fetchone()
    yield from (f"{create};", "INSERT INTO post_search (post_search) VALUES ('rebuild');", commit)


def is_about_search(line):
    return "post_search" in line[:100] or "writable_schema" in line


def main():
    with tempfile.TemporaryDirectory() as folder:
        with closing(open_project(folder, create=True)) as project:
            for add in (
                add_imports,
                add_study,
                add_knowledge,
                add_check,
                add_second_reader,
                add_team,
            ):
                add(project)
        with closing(sqlite3.connect(project.store.path)) as store:
            for table in load_tables("db.schema").tables:
                if not store.execute(f"SELECT 1 FROM {table}").fetchone():
                    raise SystemExit(f"The table {table} is empty. Add a row to it here.")
            dump = "\n".join(statements(store)) + "\n"
    (FOLDER / f"format-{known_formats()[-1]}.sql").write_bytes(dump.encode())


if __name__ == "__main__":
    main()
