"""A team's work, exported, taken through the real Label Studio and doccano, and imported again.

The tools' results are kept in `returned/`. `make test-tools` installs the tools and makes them
anew, which is needed whenever NEAT's export changes.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from neat.workflows.export_labels import export_decisions, export_labels, export_links, export_spans
from neat.workflows.exports.exchange import export_doccano, export_label_studio
from neat.workflows.exports.rows import POST_COLUMNS
from neat.workflows.importing import import_files
from neat.workflows.project import open_project
from tests.export_support import acting, add_worked_forum, exported, link_spans, mark

HERE = Path(__file__).parent
RETURNED = HERE / "returned"
TOOLS = {"doccano": (export_doccano, ".jsonl"), "label_studio": (export_label_studio, ".json")}
RESULTS = [
    "label_studio",
    *(f"doccano/{k}" for k in ("classification", "spans", "relations", "intents")),
]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    project = open_project(tmp_path_factory.mktemp("team"), create=True)
    add_worked_forum(project)
    nested = mark(project, "ann", "007", "cramps", "effect")
    link_spans(acting(project, "ann"), nested, mark(project, "ann", "007", "metformin", "drug"))
    yield project
    project.close()


def work(project, folder):
    """All but links between two posts, which neither tool can hold."""
    rows = exported(export_labels, project, folder)
    for table in (export_spans, export_links, export_decisions):
        rows += exported(table, project, folder, masked=False)
    return sorted(json.dumps(r) for r in rows if r.get("from_post_id") == r.get("to_post_id"))


def layout(file):
    """Without the values of the posts' own fields: pseudonyms differ in every project."""
    fields = "|".join(POST_COLUMNS.keys() - {"text"})
    return re.sub(rf'("(?:{fields})": ?)("[^"]*"|[^,]*)', r"\1", file.read_text(encoding="utf-8"))


def test_doccano_gets_nothing_that_it_is_known_to_refuse_or_garble(team, tmp_path):
    content = export_doccano(team, tmp_path / "work.jsonl").files[0].read_bytes()
    assert content.isascii() and b"null" not in content


@pytest.mark.parametrize("tool", TOOLS)
def test_the_tools_were_given_what_neat_exports_today(team, tmp_path, tool):
    export, suffix = TOOLS[tool]
    (file,) = export(team, tmp_path / f"{tool}{suffix}", masked=False).files
    if environments := os.environ.get("NEAT_TOOLS"):
        shutil.rmtree(RETURNED / tool, ignore_errors=True)
        python = Path(environments, tool, "bin", "python").absolute()
        subprocess.run([python, HERE / f"through_{tool}.py", file, RETURNED / tool], check=True)
        shutil.copyfile(file, RETURNED / file.name)
    assert layout(file) == layout(RETURNED / file.name), "Run `make test-tools`."


@pytest.mark.parametrize("result", RESULTS)
def test_all_work_comes_back_under_its_own_names_and_changes_nothing(
    team, project, tmp_path, result
):
    import_files(project, RETURNED / result)
    assert work(project, tmp_path) == work(team, tmp_path)
    assert not import_files(team, RETURNED / result).changes_anything


def test_doccano_showed_the_work_and_did_not_only_keep_it():
    def first_line(kind):
        return json.loads(
            (RETURNED / "doccano" / kind / "admin.jsonl").read_bytes().splitlines()[0]
        )

    assert first_line("classification")["label"] == ["adr"]
    assert [label for *_, label in first_line("spans")["label"]] == ["drug", "effect"]
    assert len(first_line("relations")["relations"]) == 1
    assert "😩" in first_line("intents")["text"]


def edited(tmp_path, result, member, **changes):
    lines = (RETURNED / result / f"{member}.jsonl").read_bytes().splitlines()
    records = [json.loads(lines[0]) | changes, *map(json.loads, lines[1:])]
    (tmp_path / f"{member}.jsonl").write_text("\n".join(map(json.dumps, records)))
    others = (file for file in (RETURNED / result).iterdir() if file.stem != member)
    return [tmp_path / f"{member}.jsonl", *others]


@pytest.mark.parametrize(
    ("member", "label", "answer"), [("carol", ["adr"], "yes"), ("admin", [], "no")]
)
def test_what_somebody_does_in_doccano_is_their_own(project, tmp_path, member, label, answer):
    import_files(project, edited(tmp_path, "doccano/classification", member, label=label))
    rows = exported(export_labels, project, tmp_path)
    answers = {r["annotator"]: r["answer"] for r in rows if r["post_id"] == "007"}
    assert answers == {"ann": "yes", "ben": "no", member: answer}


def test_a_member_who_agrees_with_every_label_is_not_taken_for_the_uploader(project, tmp_path):
    for member in ("admin", "abe"):
        shutil.copy(RETURNED / "doccano/classification/admin.jsonl", tmp_path / f"{member}.jsonl")
    import_files(project, sorted(tmp_path.glob("*.jsonl")))
    assert {row["annotator"] for row in exported(export_labels, project, tmp_path)} == {
        "ann",
        "ben",
        "abe",
    }


def test_a_span_that_somebody_adds_in_doccano_is_their_own(project, tmp_path):
    import_files(project, edited(tmp_path, "doccano/spans", "carol", label=[[0, 4, "drug"]]))
    rows = exported(export_spans, project, tmp_path)
    assert [row["text"] for row in rows if row["annotator"] == "carol"] == ["Week"]
