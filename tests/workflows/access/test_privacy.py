import csv
import os
import shutil
import stat
import subprocess

import huggingface_hub.constants
import pytest

from neat.workflows.analysis import analyze
from neat.workflows.backup import backup_project
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.export_labels import export_labels
from neat.workflows.export_tables import export_members, export_posts
from neat.workflows.importing import import_files
from neat.workflows.posts import find_post
from neat.workflows.project import open_project
from neat.workflows.restore import restore_project
from tests.export_support import exported, files_holding
from tests.harness import NEAT
from tests.support import add_posts

AUTHOR = "Wilhelmina_Quokka"


@pytest.fixture
def forum_file(tmp_path):
    with (tmp_path / "forum.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("post_id", "author", "text"), ("new", AUTHOR, "Metformin made me dizzy.")]
        )
    return tmp_path / "forum.csv"


@pytest.fixture
def permissive_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.mark.parametrize("keep_names", [False, True])
def test_no_author_name_is_stored_or_exported_unless_asked(project, forum_file, keep_names):
    import_files(project, forum_file, keep_names=keep_names)
    export_posts(project, project.folder / "posts.csv")
    export_members(project, project.folder / "members.csv")
    holding = set(files_holding(project.folder, AUTHOR))
    assert holding >= {"posts.csv", "members.csv"} if keep_names else holding == set()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_project_files_are_for_their_owner_only(demo, forum_file, tmp_path, permissive_umask):
    new = open_project(tmp_path / "new", create=True)
    import_files(new, forum_file)
    analyze(new)
    backup = backup_project(demo, tmp_path / "study.zip").file
    folders = [demo.folder, new.folder, restore_project(backup, tmp_path / "restored").folder]
    paths = [backup, *folders[1:], *(path for folder in folders for path in folder.rglob("*"))]
    assert {"neat.db-wal", "derived.db", "current.json"} <= {path.name for path in paths}
    assert [path for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []
    new.close()


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_an_analysis_opens_no_connection_and_stores_no_device_id(project, forum_file, tmp_path):
    """Watched from outside, since native libraries do not use Python's sockets."""
    import_files(project, forum_file, source="other")
    home, calls = tmp_path / "home", tmp_path / "calls.txt"
    home.mkdir()
    settings = ("TELEMETRY", "OFFLINE", "XDG_", "DO_NOT_TRACK")
    environment = {k: v for k, v in os.environ.items() if not any(s in k for s in settings)}
    environment |= {"HOME": str(home), "HF_HOME": huggingface_hub.constants.HF_HOME}
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmmsg", "-o", calls]
    subprocess.run(
        [*watch, NEAT, f"--project={project.folder}", "analyze"], env=environment, check=True
    )
    assert stored_vectors(project).present[find_post(project, "new").id]
    assert "AF_INET" not in calls.read_text()
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_no_column_of_an_export_names_a_member_and_it_still_reads_back(project, tmp_path):
    address = f"https://forum.example/blog/{AUTHOR}/1"
    opening = {"post_id": address, "thread_id": address, "author": AUTHOR, "text": "Dizzy."}
    reply = {"thread_id": address, "parent_id": address, "author": "hope", "url": f"{address}#2"}
    reply |= {"board": f"{AUTHOR}'s diary", "text": f"I hope it passes, {AUTHOR.lower()}."}
    add_posts(project, opening | {"answers": [("adr", "yes", "ann")]}, reply)
    folder = tmp_path / "out"
    first, second = exported(export_posts, project, folder)
    assert exported(export_labels, project, folder)[0]["post_id"] == first["post_id"]
    assert files_holding(folder, "quokka") == []
    assert second["text"].startswith("I hope it passes, ***")
    assert first["post_id"] == second["parent_id"] == second["thread_id"]
    assert (
        import_files(project, sorted(folder.iterdir())).describe() == "0 new posts, 2 known posts"
    )
