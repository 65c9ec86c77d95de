"""Time from a key press to the next post on screen, in Chromium, the commit included.

    python -m benchmarks.labelling FORUM.csv
    python -m benchmarks.labelling PROJECT_FOLDER     (adds labels to that project)
    python -m benchmarks.labelling PROJECT_FOLDER --during "train relevance --model tuned"

The classifier retrains after every answer meanwhile. The floor is what any tool must pay in the
same browser: one request, one synced commit and one painted frame.
"""

import argparse
import random
import shlex
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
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

POTATO_MS = 169  # the median of version 2.12 at 100,000 posts on two cores, from another run

# A message posted from an animation frame arrives once that frame is painted.
PAINTED = """() => new Promise((resolve) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(performance.now());
  port2.postMessage(null);
}))"""
WATCH = f"""() => {{
  const focused = () => document.querySelector(".post[aria-current]")?.dataset.post;
  let [shown, pressedAt] = [focused(), 0];
  window.times = [];
  addEventListener("keydown", (event) => (pressedAt = event.timeStamp), true);
  new MutationObserver(async () => {{
    if (focused() === shown) return;
    shown = focused();
    const began = pressedAt;
    times.push((await ({PAINTED})()) - began);
  }}).observe(document.querySelector(".thread"), {{ childList: true }});
}}"""
ROUND_TRIP = f"""async () => {{
  const began = performance.now();
  await fetch("/_stcore/health");
  return (await ({PAINTED})()) - began;
}}"""


def key_to_next_post(page: Page, posts: int, pause: float) -> list[float]:
    page.evaluate(WATCH)
    rng = random.Random(0)
    for done in range(posts):
        page.keyboard.press(rng.choice("ynn"))
        time.sleep(pause * rng.uniform(0.5, 1.5))
        page.keyboard.press(rng.choice("ynn"))
        page.wait_for_function(f"times.length > {done}", polling=100)
    return page.evaluate("times")


def floor(page: Page, folder: Path, rounds: int = 40) -> list[float]:
    times = []
    with closing(sqlite3.connect(folder / "floor.db", isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE answers (answer)")
        for _ in range(rounds):
            began = time.perf_counter()
            connection.execute("INSERT INTO answers VALUES ('yes')")
            times.append((time.perf_counter() - began) * 1000 + page.evaluate(ROUND_TRIP))
    return times


def wait_for_scores(project: Project) -> None:
    while not all(load_scores(project, target.id) for target in list_targets(project)):
        time.sleep(0.5)


@contextmanager
def running(project: Project, command: str | None) -> Iterator[None]:
    if command is None:
        yield
        return
    with subprocess.Popen([NEAT, f"--project={project.folder}", *shlex.split(command)]) as process:
        time.sleep(5)
        yield
        print(f"neat {command}:", "ran throughout" if process.poll() is None else "ended early")
        process.terminate()


def measure(project: Project, scratch: Path, posts: int, pause: float, during: str | None) -> None:
    labels_before = project_status(project).labels
    with Server(project.folder) as server, chromium() as browser:
        wait_for_scores(project)
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/annotate")
        page.locator(".workbench[data-ready]").wait_for()
        bare = floor(page, scratch)
        with running(project, during):
            ours = key_to_next_post(page, posts, pause)
    saved = project_status(project).labels - labels_before
    print(f"{len(post_index(project).ids):,} posts; {len(ours)} answered, {saved} labels stored")
    (median, p95), (bare_median, bare_p95) = (np.percentile(t, [50, 95]) for t in (ours, bare))
    print(f"key to next post  median {median:5.1f} ms  p95 {p95:5.1f} ms  (targets 40 and 80)")
    print(f"floor             median {bare_median:5.1f} ms  p95 {bare_p95:5.1f} ms")
    print(f"{median / bare_median:.1f} times the floor")
    print(f"Potato takes {POTATO_MS / median:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path, help="a file to import, or a project folder")
    parser.add_argument("--posts", type=int, default=120, help="how many to answer")
    parser.add_argument("--pause", type=float, default=0.3, help="seconds of reading per post")
    parser.add_argument("--during", metavar="COMMAND", help="a neat command to run meanwhile")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if arguments.forum.is_dir():
            project = open_project(arguments.forum)
        else:
            project = open_project(Path(scratch, "project"), create=True)
            import_files(project, [arguments.forum])
        measure(project, Path(scratch), arguments.posts, arguments.pause, arguments.during)
        project.close()


if __name__ == "__main__":
    main()
