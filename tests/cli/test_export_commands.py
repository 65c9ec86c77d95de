import json

from click.testing import CliRunner

from neat.cli.base import app
from neat.cli.main import load_commands
from neat.workflows.exports.downloads import KINDS
from tests.export_support import add_worked_forum, read_table
from tests.support import add_posts, neat_json, run_neat


def test_every_download_is_also_a_command(project, tmp_path):
    add_worked_forum(project)
    more = (
        {"post_id": t, "thread_id": t, "text": t, "answers": [("adr", "no", None)]} for t in "ab"
    )
    add_posts(project, *more)
    load_commands()
    rows = {}
    for kind in KINDS.keys() - {"backup"}:
        file = str(tmp_path / (kind + KINDS[kind].suffixes[0]))
        arguments = ["export", kind, "-o", file, "--json", "--project", str(project.folder)]
        rows[kind] = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)[
            "rows"
        ]
    tables = {
        "posts": 5,
        "mentions": 4,
        "cases": 2,
        "exposures": 4,
        "members": 2,
        "labels": 6,
        "spans": 5,
        "links": 2,
        "decisions": 1,
    }
    assert rows == tables | dict.fromkeys(["splits", "label-studio", "doccano", "brat", "spacy"], 4)


def test_a_search_is_exported_and_a_wrong_name_is_explained(project, tmp_path):
    add_worked_forum(project)
    done = run_neat(project.folder, "export", "posts", "-o", tmp_path / "p.csv", "--query", "tonic")
    assert done.stdout == "" and "Wrote 1 row to" in done.stderr
    assert [row["post_id"] for row in read_table(tmp_path / "p.csv")] == ["NA"]
    failed = run_neat(project.folder, "export", "posts", "-o", tmp_path / "p.pdf", check=False)
    assert failed.returncode == 1 and ".parquet" in failed.stderr


def test_back_up_forget_and_restore(project, tmp_path):
    add_worked_forum(project).close()
    run_neat(project.folder, "backup", tmp_path / "study.zip")
    assert neat_json(project.folder, "forget", "kim") == {
        "posts": 2,
        "labels": 2,
        "masked_posts": 0,
        "unreadable_copies": [],
    }
    refused = run_neat(project.folder, "restore", tmp_path / "study.zip", check=False)
    assert refused.returncode == 1 and "--replace" in refused.stderr
    assert neat_json(tmp_path / "new", "restore", tmp_path / "study.zip")["posts"] == 3
