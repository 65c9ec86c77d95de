"""What happens to a project's files when they are copied, damaged or read-only."""

import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from neat.errors import NeatError
from neat.workflows.annotating import answer_post
from neat.workflows.backup import backup_project
from neat.workflows.classifiers.embeddings import store_vectors, stored_vectors
from neat.workflows.erasure.forget import forget
from neat.workflows.export_tables import export_posts
from neat.workflows.exports.output_files import overwriting
from neat.workflows.jobs.control import list_jobs
from neat.workflows.project import open_project
from neat.workflows.reading.state import mention_state
from neat.workflows.restore import restore_project
from neat.workflows.scores import load_scores, save_scores
from neat.workflows.status import project_status
from tests.support import add_posts, run_neat, wait_for


def rows_in_the_file_alone(project, table):
    with closing(sqlite3.connect(f"{project.store.path.as_uri()}?immutable=1", uri=True)) as alone:
        return alone.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_the_file_alone_has_every_label_soon_after_it_is_saved(project):
    add_posts(project, "One")
    answer_post(project, 1, {"adr": "yes"})
    assert wait_for(lambda: rows_in_the_file_alone(project, "labels")) == 1


def test_a_command_leaves_its_work_in_the_file_and_a_persons_own_file_alone(project, tmp_path):
    raw = tmp_path / "posts.csv"
    raw.write_text("text\nMetformin gave me nausea.\n")
    run_neat(project.folder, "import", raw)  # while this process has the store open too
    assert rows_in_the_file_alone(project, "posts") == 1
    assert "--force" in run_neat(project.folder, "export", "posts", "-o", raw, check=False).stderr
    assert raw.read_text() == "text\nMetformin gave me nausea.\n"
    run_neat(project.folder, "export", "posts", "-o", raw, "--force")
    assert raw.read_text().startswith("source,")


def test_an_export_replaces_an_export_until_somebody_edits_it(project, tmp_path):
    add_posts(project, "One")
    path = tmp_path / "posts.csv"
    export_posts(project, path)
    export_posts(project, path)
    with path.open("a") as file:
        file.write("my notes")
    with pytest.raises(NeatError, match="exists"):
        export_posts(project, path)
    with overwriting():
        export_posts(project, path)
        with pytest.raises(NeatError, match="not a file to write to"):
            backup_project(project, project.store.path)
    assert "my notes" not in path.read_text()


@pytest.mark.parametrize("remains", ["neat.db-wal", "derived"])
@pytest.mark.parametrize("store", ["empty", "missing"])
def test_an_emptied_store_is_damage_and_not_a_new_project(project, tmp_path, store, remains):
    add_posts(project, "One")
    answer_post(project, 1, {"adr": "yes"})
    copy = shutil.copytree(project.folder, tmp_path / "copy")
    if remains == "derived":
        (copy / "neat.db-wal").unlink()
    else:
        shutil.rmtree(copy / "derived")
    (copy / "neat.db").write_bytes(b"") if store == "empty" else (copy / "neat.db").unlink()
    with pytest.raises(NeatError, match="there was a project"):
        open_project(copy, create=True)
    assert (copy / remains).exists()


def test_truncated_derived_files_start_afresh_and_do_not_stop_forgetting(project):
    add_posts(project, {"text": "One", "author": "kim"}, "Two")
    save_scores(project, 1, np.zeros(3), threshold=0.5, version=1, labels=0)
    store_vectors(project, np.array([1, 2]), np.ones((2, 4), dtype=np.float32))
    mention_state(project), list_jobs(project)
    project.close()
    for path in project.cache.rglob("*.*"):
        if "scales" not in path.name:
            os.truncate(path, path.stat().st_size // 2)
    with closing(open_project(project.folder)) as opened:
        assert load_scores(opened, 1) is None and not stored_vectors(opened).present.any()
        assert forget(opened, "kim").posts == 1
        assert project_status(opened).posts == 1


def test_a_read_only_project_is_read_and_backed_up_but_not_touched(project, tmp_path, monkeypatch):
    add_posts(project, "One")
    project.close()
    before = {path: path.stat().st_mtime_ns for path in project.folder.rglob("*")}
    access = os.access  # file modes do not bind root
    monkeypatch.setattr(os, "access", lambda p, mode: p != project.folder and access(p, mode))
    with closing(open_project(project.folder)) as opened:
        assert export_posts(opened, tmp_path / "posts.csv").rows == 1
        backup_project(opened, tmp_path / "study.zip")
        with pytest.raises(NeatError, match="read-only"):
            answer_post(opened, 1, {"adr": "yes"})
    assert not opened.folder.exists()
    assert {path: path.stat().st_mtime_ns for path in project.folder.rglob("*")} == before
    assert restore_project(tmp_path / "study.zip", tmp_path / "new").posts == 1


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(NeatError, match=r"SQLite 3\.35"):
        open_project(tmp_path / "new", create=True)
