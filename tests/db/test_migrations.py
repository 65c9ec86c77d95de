import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from db.database import load_tables
from db.migrate import known_formats, migrate, stored_format
from neat.corpus.records import AnswerRecord
from neat.errors import NeatError
from neat.workflows.project import open_project
from neat.workflows.status import project_status
from tests.fault_support import REBUILD_POSTS, migrations_with
from tests.support import add_posts


def test_the_migrations_build_the_schema_that_the_code_declares(project):
    def ours(name, kind, _):
        return kind != "table" or not name.startswith("post_search")

    with project.store.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": ours})
        assert compare_metadata(context, load_tables("db.schema")) == []


@pytest.fixture
def labelled(project):
    add_posts(project, {"text": "dizzy", "answers": [AnswerRecord("adr", "yes")]})
    return project


def test_an_upgrade_backs_up_first_and_keeps_labels_when_it_rebuilds_a_table(labelled, tmp_path):
    migrate(labelled.store, migrations_with(tmp_path, REBUILD_POSTS))
    assert stored_format(labelled.store) == "9999"
    assert project_status(labelled).labels == 1
    with labelled.store.read() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
    (backup,) = labelled.folder.glob("before-upgrade-*.db")
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT * FROM alembic_version").fetchall() == [(known_formats()[-1],)]
        assert old.execute("SELECT answer FROM labels").fetchall() == [("yes",)]


def test_a_failed_upgrade_changes_nothing(labelled, tmp_path):
    failing = REBUILD_POSTS + '    op.execute("DELETE FROM labels")\n    raise MemoryError\n'
    with pytest.raises(MemoryError):
        migrate(labelled.store, migrations_with(tmp_path, failing))
    assert stored_format(labelled.store) == known_formats()[-1]
    assert project_status(labelled).labels == 1


def test_a_project_from_a_newer_version_is_refused(labelled, tmp_path):
    migrate(labelled.store, migrations_with(tmp_path, REBUILD_POSTS))
    labelled.close()
    with pytest.raises(NeatError, match="newer NEAT"):
        open_project(labelled.folder)


def test_a_damaged_or_foreign_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "neat.db").write_bytes(b"not a database" * 100)
    with pytest.raises(NeatError, match=r"damaged.*neat restore"):
        open_project(tmp_path)
    assert (tmp_path / "neat.db").read_bytes() == b"not a database" * 100

    shutil.rmtree(tmp_path)
    tmp_path.mkdir()
    with closing(sqlite3.connect(tmp_path / "neat.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    with pytest.raises(NeatError, match="another program"):
        open_project(tmp_path)


def test_a_full_disk_is_named_and_the_transaction_is_undone(project):
    with pytest.raises(NeatError, match=r"disk .* is full"), project.store.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("INSERT INTO settings VALUES ('small', '1')")
        connection.exec_driver_sql("INSERT INTO settings VALUES ('large', zeroblob(999999))")
    assert project.setting("small") is None
