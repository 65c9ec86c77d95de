import subprocess
import sys

import pytest

from neat.corpus.demo.forum import write_demo_forum
from neat.workflows.analysis import is_analysed
from neat.workflows.jobs.resident import upkeep_failures
from neat.workflows.status import project_status
from tests.fault_support import add_labels, kill_repeatedly, kinds_of_work
from tests.harness import NEAT, Server
from tests.support import run_neat


@pytest.mark.parametrize(("kind", "kills"), [("import", 2), ("analysis", 1), ("migration", 2)])
def test_killed_work_does_no_harm(analysed_folder, tmp_path, kind, kills):
    kill_repeatedly(analysed_folder, kinds_of_work(tmp_path)[kind], tmp_path, kills)


def at_once(folder, *commands):
    started = [subprocess.Popen([NEAT, f"--project={folder}", *map(str, c)]) for c in commands]
    assert [process.wait() for process in started] == [0] * len(commands)


def test_two_first_imports_at_once_make_one_project(tmp_path):
    write_demo_forum(tmp_path / "forum.csv", posts=300)
    at_once(tmp_path / "new", *[("import", tmp_path / "forum.csv")] * 2)
    assert run_neat(tmp_path / "new", "status").stdout.startswith("300 posts")


def test_commands_at_once_beside_a_server(demo, tmp_path):
    write_demo_forum(tmp_path / "forum.csv", posts=50, seed=5)
    add_labels(demo, tmp_path)
    with Server(demo.folder):
        run_neat(demo.folder, "import", tmp_path / "forum.csv", "--source=more")
        at_once(demo.folder, ["analyze"], ["analyze"], ["backup", tmp_path / "backup.zip"])
    status = project_status(demo)
    assert (status.posts, status.labels) == (670, 20)
    assert is_analysed(demo) and not upkeep_failures(demo)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no request to terminate")
def test_a_server_that_is_asked_to_stop_ends_cleanly(project, capfd):
    with Server(project.folder) as server:
        assert server.stop() == 0
    assert "leaked" not in capfd.readouterr().err
