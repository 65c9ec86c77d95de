"""Time from a key press to the next post on screen, in Chromium, the commit included.

    python -m benchmarks.labelling FORUM.csv
    python -m benchmarks.labelling PROJECT_FOLDER     (adds labels to that project)
    python -m benchmarks.labelling PROJECT_FOLDER --during "train relevance --model tuned"

The classifier retrains after every answer meanwhile. The floor is what any tool must pay in the
same browser: from a key press, one request, one synced commit and one painted frame. It is timed
between the answers, so that both meet the same machine.
"""

import argparse
import random
import shlex
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import takewhile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from neat.workflows.importing import import_files
from neat.workflows.labels import list_targets
from neat.workflows.project import Project, open_project
from neat.workflows.scores import load_scores
from neat.workflows.status import project_status
from neat.workflows.storage.post_index import post_index
from tests.harness import NEAT, Server, chromium

BARE_KEY = "b"  # one that the screen does not use
REFUSED = 'document.querySelector(".notice button") !== null'

# A message posted from an animation frame arrives once that frame is painted.
PAINTED = """() => new Promise((resolve) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(performance.now());
  port2.postMessage(null);
}))"""
WATCH = f"""() => {{
  const focused = () => document.querySelector(".post[aria-current]")?.dataset.post;
  const counter = document.querySelector(".neat").appendChild(document.createElement("div"));
  counter.style = "position: absolute; right: 0";
  let [shown, pressedAt] = [focused(), 0];
  [window.ours, window.bare] = [[], []];
  const time = async (times, began) => times.push((await ({PAINTED})()) - began);
  addEventListener("keydown", async (event) => {{
    pressedAt = event.timeStamp;
    if (event.key !== "{BARE_KEY}") return;
    await (await fetch("/_stcore/health")).text();
    counter.textContent = bare.length;
    time(bare, event.timeStamp);
  }}, true);
  addEventListener("pointerdown", () => (pressedAt = 0), true);
  new MutationObserver(() => {{
    if (focused() === shown) return;
    shown = focused();
    if (pressedAt) time(ours, pressedAt);
  }}).observe(document.querySelector(".reading"), {{ childList: true, subtree: true }});
}}"""


def key_presses(
    page: Page, scratch: Path, posts: Iterable[int], pause: float
) -> tuple[np.ndarray, ...]:
    """The milliseconds of each answer, and those of the floor after it."""

    def press(key: str) -> None:
        time.sleep(pause * rng.uniform(0.5, 1.5))
        page.keyboard.press(key)

    page.evaluate(WATCH)
    rng, commits = random.Random(0), []
    with closing(sqlite3.connect(scratch / "floor.db", isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE answers (answer)")
        for _ in posts:
            done = len(commits)
            page.keyboard.press(rng.choice("ynn"))
            press(rng.choice("ynn"))
            page.wait_for_function(f"ours.length > {done} || {REFUSED}", polling=100)
            if page.evaluate(REFUSED):  # the command has removed this post
                page.get_by_role("button", name="Leave this post").click()
                page.wait_for_timeout(500)
                continue
            press(BARE_KEY)
            page.wait_for_function(f"bare.length > {done}", polling=100)
            began = time.perf_counter()
            connection.execute("INSERT INTO answers VALUES ('yes')")
            commits.append((time.perf_counter() - began) * 1000)
    return np.array(page.evaluate("ours")), np.add(page.evaluate("bare"), commits)


def wait_for_scores(project: Project) -> None:
    while not all(load_scores(project, target.id) for target in list_targets(project)):
        time.sleep(0.5)


@contextmanager
def running(project: Project, command: str | None, posts: int) -> Iterator[Iterable[int]]:
    """Yields the numbers of the answers to give, which end early if the command does."""
    if command is None:
        yield range(posts)
        return
    with subprocess.Popen([NEAT, f"--project={project.folder}", *shlex.split(command)]) as process:
        yield takewhile(lambda _: process.poll() is None, range(posts))
        if process.poll():
            raise SystemExit(f"neat {command} failed")
        process.terminate()


def measure(project: Project, scratch: Path, posts: int, pause: float, during: str | None) -> None:
    labels_before = project_status(project).labels
    with Server(project.folder) as server, chromium() as browser:
        wait_for_scores(project)
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/annotate")
        page.locator(".workbench[data-ready]").wait_for()
        with running(project, during, posts) as numbers:
            ours, bare = key_presses(page, scratch, numbers, pause)
        server.stop()
    saved = project_status(project).labels - labels_before
    print(f"{len(post_index(project).ids):,} posts; {len(ours)} answered, {saved} labels stored")
    (median, p95), (bare_median, bare_p95) = (np.percentile(t, [50, 95]) for t in (ours, bare))
    print(f"key to next post  median {median:5.1f} ms  p95 {p95:5.1f} ms  most {ours.max():.0f} ms")
    print(f"floor             median {bare_median:5.1f} ms  p95 {bare_p95:5.1f} ms")
    print(f"{median / bare_median:.1f} times the floor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path, help="a file to import, or a project folder")
    parser.add_argument("--posts", type=int, default=120, help="how many to answer")
    parser.add_argument("--pause", type=float, default=0.3, help="seconds of reading per post")
    parser.add_argument("--during", metavar="COMMAND", help="a neat command to run meanwhile")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.forum.is_dir():
            project = open_project(arguments.forum)
        else:
            project = open_project(Path(scratch, "project"), create=True)
            import_files(project, [arguments.forum])
        measure(project, Path(scratch), arguments.posts, arguments.pause, arguments.during)
        project.close()


if __name__ == "__main__":
    main()
