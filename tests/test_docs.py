"""The docs' examples run, their commands exist and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from neat.cli.base import app
from neat.cli.main import load_commands
from neat.corpus.demo.forum import write_demo_forum
from neat.text.published_accuracy import DETAIL_ACCURACY, MEASURED_VERSION, MENTION_ACCURACY
from neat.text.reader.weights import shipped_weights
from tests.harness import NEAT

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("neat ")]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each([page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, analysed_folder, tmp_path, monkeypatch):
    shutil.copytree(analysed_folder, tmp_path / "my-study")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks(page, "python"):
        exec(compile(example, page.name, "exec"), names)


def test_the_tutorial_runs(tmp_path):
    forum = tmp_path / "forum.csv"
    write_demo_forum(forum, posts=200)
    # A demo this small has no diabetes board.
    forum.write_bytes(forum.read_bytes().replace(b"methotrexate", b"metformin"))
    for arguments in commands(ROOT / "docs" / "tutorial.md"):
        subprocess.run([NEAT, *arguments], cwd=tmp_path, check=True)
    assert "Metformin" in (tmp_path / "metformin.html").read_text("utf-8")
    scores = pq.read_table(tmp_path / "posts.parquet")["adr_score"]
    assert (len(scores), scores.null_count) == (200, 0)


@each([page for page in PAGES if commands(page)])
def test_commands_and_their_options_exist(page):
    load_commands()
    for arguments in commands(page):
        command = app
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        known = {name for option in command.params for name in option.opts + option.secondary_opts}
        assert {word for word in arguments if re.fullmatch(r"--?[a-z-]+", word)} <= known


@each(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings]
            assert anchor in slugs, target


def test_the_readers_figures_are_those_of_its_weights_and_of_the_manual():
    assert shipped_weights().version == MEASURED_VERSION
    manual = (ROOT / "docs" / "mentions.md").read_text("utf-8")
    for result in [*(row[-1] for row in MENTION_ACCURACY), *DETAIL_ACCURACY.values()]:
        assert result in manual
