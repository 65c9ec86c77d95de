"""Kills an import, an analysis, a training run and a migration at random moments.

After each kill the project must open with every label, the last good model must serve, and a
rerun must finish the work.
"""

import csv
import math
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from db.migrate import MIGRATIONS, known_formats
from neat.corpus.demo.forum import write_demo_forum
from neat.workflows.analysis import is_analysed
from neat.workflows.discovery_results import discovery_status
from neat.workflows.importing import import_files
from neat.workflows.labels import current_answers, list_targets
from neat.workflows.project import Project, open_project
from neat.workflows.scores import load_scores
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.status import project_status
from tests.harness import NEAT

REBUILD_POSTS = """
    with op.batch_alter_table("posts", recreate="always") as posts:
        posts.add_column(sa.Column("language", sa.Text))
"""
MIGRATE = """
import sys
from pathlib import Path
from db.database import Database
from db.migrate import migrate
migrate(Database(Path(sys.argv[1]) / "neat.db", error=RuntimeError), Path(sys.argv[2]))
"""


def migrations_with(folder: Path, upgrade: str) -> Path:
    """A copy of the migrations with one more, whose upgrade() has this body."""
    copy = shutil.copytree(MIGRATIONS, folder / "migrations")
    (copy / "versions" / "9999_next.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\n"
        f"revision = '9999'\ndown_revision = {known_formats()[-1]!r}\ndef upgrade():{upgrade}"
    )
    return copy


@dataclass(frozen=True)
class Work:
    command: Callable[[Path], list[str]]
    prepare: Callable[[Project], object] = lambda project: None


def kinds_of_work(scratch: Path) -> dict[str, Work]:
    def neat(*arguments: object) -> Callable[[Path], list[str]]:
        return lambda folder: [NEAT, f"--project={folder}", *map(str, arguments)]

    many, few = scratch / "many.csv", scratch / "few.csv"
    write_demo_forum(many, posts=12_000, seed=1)
    write_demo_forum(few, posts=100, seed=2)
    migrations = str(migrations_with(scratch, REBUILD_POSTS))
    return {
        "import": Work(neat("import", many, "--source=more")),
        "analysis": Work(neat("analyze"), lambda p: import_files(p, [few], source="more")),
        "relevance training": Work(neat("train", "relevance")),
        "discovery training": Work(neat("train", "discovery")),
        "migration": Work(
            lambda folder: [sys.executable, "-c", MIGRATE, str(folder), migrations],
            lambda project: import_files(project, [many], source="more"),
        ),
    }


def add_labels(project: Project, scratch: Path) -> None:
    """A small second source whose posts all have an answer."""
    forum = scratch / "labelled.csv"
    with forum.open("w", newline="", encoding="utf-8") as file:
        rows = [(f"Day {n}: {'so dizzy on it' if n % 2 else 'all fine'}", n % 2) for n in range(20)]
        csv.writer(file).writerows([("text", "adr"), *rows])
    import_files(project, [forum], source="labelled", labels={"adr": "adr"})


def kill_repeatedly(template: Path, work: Work, scratch: Path, kills: int, seed: int = 0) -> None:
    """Raises AssertionError at the first harm. `template` is an analysed project."""
    prepared = open_project(shutil.copytree(template, scratch / "prepared"))
    add_labels(prepared, scratch)
    work.prepare(prepared)
    before, labels = _contents(prepared), current_answers(prepared)
    prepared.close()

    def fresh_copy() -> Path:
        shutil.rmtree(scratch / "victim", ignore_errors=True)
        return shutil.copytree(prepared.folder, scratch / "victim")

    folder = fresh_copy()
    seconds, after = _run(work.command(folder)), _check(folder, labels)
    rng = random.Random(seed)
    for _ in range(kills):
        # A run that ends before its moment was not killed, and does not count.
        while _run(work.command(fresh_copy()), kill_at := rng.uniform(0.2, 1) * seconds) < kill_at:
            pass
        assert _check(folder, labels)[:2] in (before[:2], after[:2]), "half the posts are visible"
        _run(work.command(folder))
        assert _check(folder, labels) == after, "the rerun gave another result"
    shutil.rmtree(prepared.folder)


def _run(command: list[str], kill_at: float = math.inf) -> float:
    """Run a command to its end, or kill it after that much processor time. Returns the time used.

    Unlike the clock, processor time finds the same moment on a busy machine.
    """
    used = 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            used = sum(process.cpu_times()[:2])
            if used >= kill_at:
                process.kill()
                return used
            time.sleep(0.01)
    assert process.returncode == 0, f"{command} failed"
    return used


def _contents(project: Project) -> tuple[int, int, int, bool]:
    """Posts, posts found by a word, posts found by a mention, and whether all is analysed."""
    by_word, by_mention = PostFilter("the"), PostFilter(effect="nausea")
    found = (len(select_posts(project, wanted)) for wanted in (by_word, by_mention))
    return project_status(project).posts, *found, is_analysed(project)


def _check(folder: Path, labels: list) -> tuple[int, int, int, bool]:
    _forget_test_migration(folder)
    project = open_project(folder)
    with project.store.write() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        connection.exec_driver_sql(
            "INSERT INTO post_search (post_search, rank) VALUES ('integrity-check', 1)"
        )
    assert current_answers(project) == labels, "a label was lost"
    for target in list_targets(project):
        assert np.isfinite(load_scores(project, target.id).values).any(), "no model serves"
    assert discovery_status(project).model, "the discovery model is gone"
    contents = _contents(project)
    project.close()
    return contents


def _forget_test_migration(folder: Path) -> None:
    """Undo the extra migration where it went through, since NEAT itself does not know it."""
    with closing(sqlite3.connect(folder / "neat.db")) as store, store:
        (version,) = store.execute("SELECT version_num FROM alembic_version").fetchone()
        columns = [column[1] for column in store.execute("PRAGMA table_info(posts)")]
        assert ("language" in columns) == (version == "9999"), "half a migration was kept"
        if version == "9999":
            store.execute("ALTER TABLE posts DROP COLUMN language")
            store.execute("UPDATE alembic_version SET version_num = ?", known_formats()[-1:])
