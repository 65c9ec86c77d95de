import re
import subprocess
import sys
from pathlib import Path

import pytest

from neat.cli.base import TOPICS, app
from neat.cli.main import load_commands
from pages.widgets.links import SCREENS
from tests.support import add_posts, neat_json, run_neat

DOCS = Path(__file__).parents[2] / "docs"


def command_names(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix}{name} ")
        else:
            yield prefix + name


def test_every_command_is_documented():
    load_commands()
    documented = (DOCS / "commands.md").read_text(encoding="utf-8")
    names = command_names(app)
    assert [name for name in names if not re.search(rf"`{name}[ `]", documented)] == []


def test_the_help_lists_every_command_once():
    load_commands()
    assert sorted(" ".join(TOPICS.values()).split()) == sorted(app.commands)


def test_status_counts(project):
    add_posts(
        project, {"text": "a", "thread_id": "t", "author": "x"}, {"text": "", "thread_id": "t"}
    )
    status = neat_json(project.folder, "status")
    assert [status[name] for name in ("posts", "threads", "members", "labels")] == [2, 1, 1, 0]


def test_a_mistake_exits_with_a_message_and_creates_nothing(tmp_path):
    done = run_neat(tmp_path / "typo", "status", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "no project" in done.stderr
    assert not (tmp_path / "typo").exists()


def test_the_demo_never_mixes_with_a_real_forum(project):
    add_posts(project, "a real post")
    assert "real forum" in run_neat(project.folder, "demo", check=False).stderr


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "import neat.cli.main, neat.workflows.status; neat.cli.main.load_commands()",
            {"numpy", "pydantic", "alembic", "streamlit"},
        ),
        (
            "import neat.workflows.drug_evidence, neat.workflows.export_tables",
            {"scipy", "pandas", "tokenizers", "argon2"},
        ),
        (
            "import app, " + ", ".join(f"pages.{name}" for name in SCREENS),
            {"torch", "transformers", "spacy", "sklearn", "onnxruntime"},
        ),
    ],
    ids=["quick commands", "evidence and exports", "the web process"],
)
def test_heavy_libraries_stay_out(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert unwanted & set(loaded) == set()
