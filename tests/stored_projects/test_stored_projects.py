import sqlite3
from contextlib import closing

import pytest

from db.database import load_tables
from db.migrate import known_formats
from neat.errors import NeatError
from neat.workflows.access.sign_in import sign_in
from neat.workflows.accounts import list_accounts
from neat.workflows.export_labels import export_decisions, export_labels, export_links, export_spans
from neat.workflows.export_tables import export_members, export_posts
from neat.workflows.importing_history import undo_import
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.posts import find_post
from neat.workflows.project import open_project
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.status import project_status
from tests.export_support import OPENER, REPLY, exported
from tests.stored_projects.make import FOLDER, PASSWORD
from tests.support import add_posts


def row_counts(path):
    with closing(sqlite3.connect(path)) as store:
        names = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'post_search_%'"
        )
        tables = [name for (name,) in store.execute(names)]
        return {
            name: store.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables
        }


@pytest.fixture(params=sorted(FOLDER.glob("format-*.sql")), ids=lambda dump: dump.stem)
def stored(request, tmp_path):
    """The project as that version left it, opened by this one, and its rows before that."""
    with closing(sqlite3.connect(tmp_path / "neat.db")) as store:
        store.executescript(request.param.read_text(encoding="utf-8"))
    before = row_counts(tmp_path / "neat.db")
    with closing(open_project(tmp_path)) as project:
        yield project, before


def test_the_current_format_has_a_stored_project():
    assert (FOLDER / f"format-{known_formats()[-1]}.sql").exists(), "See make.py"


def test_it_keeps_every_row_and_gains_every_column(stored):
    project, before = stored
    after = row_counts(project.store.path)
    before.pop("thanks_changes", None)  # they became holdings, which the last test undoes
    assert [name for name, count in before.items() if after.get(name, 0) < count] == []
    with project.store.read() as connection:
        for table in load_tables("db.schema").tables.values():
            connection.execute(table.select()).all()
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []


def test_its_contents_mean_what_they_meant(stored, tmp_path):
    project, _ = stored
    status = project_status(project)
    assert (status.posts, status.members, list(status.targets)) == (4, 2, ["adr", "coping"])
    assert exported(export_posts, project, tmp_path, masked=False)[0]["text"] == OPENER
    assert [member["thanks"] for member in exported(export_members, project, tmp_path)] == [-3, 12]
    answers = [row["answer"] for row in exported(export_labels, project, tmp_path)]
    assert answers == ["yes", "no", "unsure", "yes", "yes"]
    work = (export_spans, export_links, export_decisions)
    assert [len(exported(export, project, tmp_path)) for export in work] == [5, 2, 1]
    assert select_posts(project, PostFilter("cramp")).tolist() == [1]
    assert project_vocabulary(project).resolve_effect("wobbly head") == "dizziness"
    assert project_reference(project).effects_of("metformin") == {"nausea"}
    assert len(list_accounts(project)) == 2 and sign_in(project, "ada", PASSWORD)
    assert add_posts(project, {"text": "Back?", "author": "gone"}, source="other").new_posts == 0


def test_its_imports_can_be_taken_back(stored):
    project, _ = stored
    before = find_post(project, "-1")
    undo_import(project, 3)
    after = find_post(project, "-1")
    assert (before.thanks, after.thanks) == (4, 0)
    assert (after.id, after.thread_id, after.author) == (before.id, before.thread_id, before.author)


def test_importing_again_lets_exports_find_its_members_in_any_spelling(stored, tmp_path):
    project, _ = stored
    opener = {"post_id": "007", "thread_id": "1e3", "text": OPENER, "author": "jo_anne84"}
    add_posts(project, opener, {"post_id": "new", "text": "Ask JoAnne84"})
    assert exported(export_posts, project, tmp_path)[-1]["text"] == "Ask ********"


def test_a_corrected_author_does_not_delete_a_checks_answers(stored):
    project, before = stored
    if not before.get("check_answers"):
        pytest.skip("This format has no checks.")
    with pytest.raises(NeatError, match="people have checked its author"):
        posts = ({"post_id": "007", "text": OPENER}, {"post_id": "NA", "text": REPLY})
        add_posts(project, *(post | {"thread_id": "1e3", "author": "al"} for post in posts))
