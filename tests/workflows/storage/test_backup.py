import errno
import json
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing

import numpy as np
import pytest

from neat.errors import ForbiddenError, NeatError
from neat.workflows.access.sign_in import for_visitor, sign_in
from neat.workflows.accounts import add_account
from neat.workflows.annotating import answer_post
from neat.workflows.backup import MANIFEST, backup_project
from neat.workflows.erasure.forget import forget
from neat.workflows.labels import current_answers
from neat.workflows.project import open_project
from neat.workflows.restore import restore_project
from neat.workflows.status import project_status
from neat.workflows.storage.model_store import ModelStore
from tests.export_support import acting, add_worked_forum, files_holding
from tests.support import add_posts


@pytest.fixture
def saved(project, tmp_path):
    return backup_project(add_worked_forum(project), tmp_path / "study.zip").file


def dump(folder, leaving_out=('"events"', "post_search")):
    with closing(sqlite3.connect(folder / "neat.db")) as connection:
        return [line for line in connection.iterdump() if not any(n in line for n in leaving_out)]


def rewritten(backup, **changes):
    with zipfile.ZipFile(backup) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return backup


def test_everything_that_cannot_be_recomputed_comes_back(project, tmp_path):
    add_worked_forum(project)
    ModelStore(project, "discovery").save({"seed": 3}, {"weights": np.arange(4)})
    (project.folder / "vocabulary").mkdir()
    (project.folder / "vocabulary" / "effects.toml").write_text('["zaps"]\n')
    backup_project(project, tmp_path / "study.zip")
    assert restore_project(tmp_path / "study.zip", tmp_path / "new").posts == 3
    assert dump(tmp_path / "new") == dump(project.folder)
    with closing(open_project(tmp_path / "new")) as restored:
        model = ModelStore(restored, "discovery").current()
        assert (model.card["seed"], model.arrays()["weights"].tolist()) == (3, [0, 1, 2, 3])
    assert (tmp_path / "new" / "vocabulary" / "effects.toml").read_text() == '["zaps"]\n'


def test_a_backup_is_one_moment_while_people_label(project, tmp_path):
    add_posts(project, *(f"post {number} " * 200 for number in range(500)))
    saved_posts, stop = [], threading.Event()

    def label():
        while not stop.is_set() and len(saved_posts) < 500:
            answer_post(project, len(saved_posts) + 1, {"adr": "yes", "coping": "no"})
            saved_posts.append(None)

    annotator = threading.Thread(target=label)
    annotator.start()
    acknowledged = []
    for number in range(3):
        acknowledged.append(len(saved_posts))
        backup_project(project, tmp_path / f"{number}.zip")
    stop.set()
    annotator.join()
    for number, at_least in enumerate(acknowledged):
        folder = restore_project(tmp_path / f"{number}.zip", tmp_path / str(number)).folder
        with closing(open_project(folder)) as restored:
            posts = [answer.post_id for answer in current_answers(restored)]
        assert posts == np.repeat(np.arange(len(posts) // 2) + 1, 2).tolist()
        assert len(posts) >= 2 * at_least


def test_only_an_older_backup_is_overwritten(project, saved, tmp_path):
    backup_project(project, saved.rename(tmp_path / "neat.db.zip"))
    (tmp_path / "posts.csv").write_text("mine")
    for path in (tmp_path / "posts.csv", project.store.path, project.folder / "neat.db-wal"):
        with pytest.raises(NeatError, match="Choose another name"):
            backup_project(project, path)
    with pytest.raises(ForbiddenError):
        backup_project(acting(project, "ann"), saved)


def test_a_project_is_replaced_only_when_asked_and_closed_and_is_kept(project, saved):
    add_posts(project, {"post_id": "later", "text": "after the backup"})
    with pytest.raises(NeatError, match=r"already holds a project.*--replace"):
        restore_project(saved, project.folder)
    with pytest.raises(NeatError, match="in use"):
        restore_project(saved, project.folder, replace=True)
    project.close()
    done = restore_project(saved, project.folder, replace=True)
    for folder, posts in ((project.folder, 3), (done.replaced, 4)):
        with closing(open_project(folder)) as opened:
            assert project_status(opened).posts == posts


def test_a_damaged_project_can_be_replaced(project, saved):
    project.close()
    project.store.path.write_bytes(b"not a database" * 1000)
    assert restore_project(saved, project.folder, replace=True).posts == 3


def test_forgotten_members_and_old_sign_ins_do_not_come_back(project, saved):
    add_account(project, "ada", "a long enough password")
    token = sign_in(project, "ada", "a long enough password")
    backup_project(project, saved)
    add_posts(project, {"post_id": "later", "text": "New", "answers": [("adr", "no", "ann")]})
    forget(project, "jo_anne84")
    project.close()
    done = restore_project(saved, project.folder, replace=True)
    assert (done.posts, done.forgotten_again) == (2, 1)
    assert files_holding(project.folder, "muscle cramps") == []
    with closing(open_project(project.folder)) as restored:
        assert for_visitor(restored, token) is None
        forget(restored, "kim")
    assert files_holding(project.folder, "tonic") == []
    with closing(open_project(done.replaced)) as set_aside:
        assert project_status(set_aside).labels == 1


def test_the_copy_from_before_an_upgrade_restores_too(project, tmp_path):
    add_worked_forum(project).store.copy_to(tmp_path / "before-upgrade-from-0001.db")
    assert restore_project(tmp_path / "before-upgrade-from-0001.db", tmp_path / "new").posts == 3


def test_a_store_is_restored_with_its_log(project, tmp_path):
    shutil.copytree(add_worked_forum(project).folder, tmp_path / "copied")
    assert restore_project(tmp_path / "copied" / "neat.db", tmp_path / "new").posts == 3


def cut_short(backup):
    backup.write_bytes(backup.read_bytes()[:-100])


def flip_bytes(backup):
    content = bytearray(backup.read_bytes())
    # A single flipped byte within a compressed run of zeros may unpack to the same zeros.
    middle = slice(len(content) // 2, len(content) // 2 + 64)
    content[middle] = bytes(byte ^ 0xFF for byte in content[middle])
    backup.write_bytes(content)


def damage_the_store(backup):
    with zipfile.ZipFile(backup) as archive:
        store = archive.read("neat.db")
    rewritten(backup, **{"neat.db": store[:20480] + bytes(len(store) - 20480)})


def upgrade_the_store(backup):
    with zipfile.ZipFile(backup) as archive:
        store = archive.extract("neat.db", backup.parent)
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    shutil.move(store, backup)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_short, "damaged"),
        (flip_bytes, "damaged"),
        (damage_the_store, "damaged"),
        (upgrade_the_store, "newer NEAT"),
        (lambda backup: backup.write_text("text,author\n"), "no backup"),
        (lambda backup: backup.unlink(), "There is no file"),
        (lambda backup: rewritten(backup, **{"neat.db": ""}), "damaged"),
        (lambda backup: rewritten(backup, **{MANIFEST: json.dumps({"layout": 2})}), "newer NEAT"),
        (lambda backup: rewritten(backup, **{"models/../../x": ""}), "no part of a backup"),
    ],
)
def test_a_bad_backup_is_explained_and_changes_nothing(project, saved, spoil, message):
    project.close()
    before = sorted(project.folder.rglob("*")), dump(project.folder)
    spoil(saved)
    with pytest.raises(NeatError, match=message):
        restore_project(saved, project.folder, replace=True)
    assert (sorted(project.folder.rglob("*")), dump(project.folder)) == before
    with pytest.raises(NeatError, match=message):
        restore_project(saved, project.folder / "new")
    assert not (project.folder / "new").exists()


def test_a_full_disk_is_explained(project, saved, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    earlier = saved.read_bytes()
    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(NeatError, match="the disk is full"):
        backup_project(project, saved)
    assert saved.read_bytes() == earlier
    with pytest.raises(NeatError, match="the disk is full"):
        restore_project(saved, tmp_path / "new")
    assert not (tmp_path / "new").exists()


KILLED_AT = """
import os, sys
from neat.workflows.backup import backup_project
from neat.workflows.project import open_project
from neat.workflows.restore import restore_project
folder, backup, work = sys.argv[1:]
if work == "backup":
    os.fsync = lambda file: os._exit(9)
    backup_project(open_project(folder), backup)
restore_project(backup, folder, progress=lambda step, *_: "Checking" in step and os._exit(9))
"""


def test_the_next_command_clears_away_a_killed_backup_or_restore(project, saved, tmp_path):
    def kill(*arguments):
        assert subprocess.run([sys.executable, "-c", KILLED_AT, *arguments]).returncode == 9

    project.close()
    kill(project.folder, tmp_path / "disk" / "new.zip", "backup")
    kill(tmp_path / "new", saved, "restore")
    assert len(list(tmp_path.glob("*/.neat-*/"))) == 3
    open_project(project.folder).close()
    with pytest.raises(NeatError, match="no project"):
        open_project(tmp_path / "new")
    assert list(tmp_path.glob("*/.neat-*")) == []
