"""Time the commands, the Python calls and every screen on one forum.

    python -m benchmarks.scale FORUM.csv FOLDER [--copies N] [--only build commands calls screens]

`build` imports the forum into FOLDER and analyses it without embedding. The others reuse it.

Reading millions of posts takes hours. With --copies, the forum is repeated under new ids and
authors, and the network reads only one copy. All other work is done in full.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil
from playwright.sync_api import Page

from neat.cli.main import main as neat_main
from neat.text.mention_record import PostInContext
from neat.workflows.drug_evidence import drug_evidence
from neat.workflows.project import open_project
from neat.workflows.reading import find_mentions
from neat.workflows.search import search_posts
from neat.workflows.selection import PostFilter
from neat.workflows.storage.post_index import post_index
from pages.widgets.links import SCREENS
from tests.harness import NEAT, Server, chromium, wait_until_drawn

COPY_MARK = " Copy#"  # or the copies would count as one cross-posted text
SEARCHES = {
    "a drug's name": PostFilter("metformin"),
    "a common word": PostFilter("pain"),
    "the commonest word": PostFilter("the"),
    "a phrase": PostFilter('"side effects"'),
    "a word and three filters": PostFilter(
        "pain", effect="nausea", min_score=0.2, since=date(2018, 1, 1)
    ),
}
# Goes to an address as the browser's back button does, and resolves once it is drawn.
VISIT = """(path) => new Promise((resolve) => {
  const app = document.querySelector('[data-testid="stApp"]');
  const began = performance.now();
  const run = () => app.querySelector("[data-run]").dataset.run;
  const [earlier, running] = [run(), () => app.dataset.testScriptState !== "notRunning"];
  const poll = () => {
    const loading = document.querySelector('[data-testid="stSkeleton"]');
    const lacksPosts = /annotate|thread=/.test(path) && !document.querySelector(".post");
    const drawn = run() !== earlier && !running() && !loading && !lacksPosts;
    if (drawn) resolve(performance.now() - began);
    else requestAnimationFrame(poll);
  };
  history.pushState({}, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
  poll();
})"""


def report(name: str, seconds: float, note: str = "") -> None:
    shown = f"{seconds:8.1f} s " if seconds >= 10 else f"{seconds * 1000:8.0f} ms"
    print(f"{name:44}{shown}  {note}", flush=True)


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """After one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def megabytes(process: psutil.Process, *, children: bool) -> float:
    with suppress(psutil.Error):
        family = [process, *(process.children(recursive=True) if children else [])]
        return sum(member.memory_info().rss for member in family) / 2**20
    return 0


def time_long_command(folder: Path, *arguments: str, program: Sequence[str] = (NEAT,)) -> None:
    began, peak = time.perf_counter(), 0.0
    command = [*program, f"--project={folder}", *arguments]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, megabytes(run, children=True))
            with suppress(psutil.TimeoutExpired):
                run.wait(0.25)
    if run.returncode:
        raise SystemExit(f"neat {arguments[0]} failed")
    report(f"neat {arguments[0]}", time.perf_counter() - began, f"{peak:.0f} MB at most")


def build(forum: Path, folder: Path, copies: int) -> None:
    if copies == 1:
        time_long_command(folder, "import", str(forum))
        time_long_command(folder, "analyze", "--no-embed")
        return
    with tempfile.TemporaryDirectory() as scratch:
        time_long_command(folder, "import", str(_repeated(forum, copies, Path(scratch))))
    program = [sys.executable, "-c", "from benchmarks.scale import *; neat_reading_once()"]
    time_long_command(folder, "analyze", "--no-embed", program=program)


def _repeated(forum: Path, copies: int, folder: Path) -> Path:
    with forum.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    with (folder / forum.name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        for copy in range(copies):
            writer.writerows(
                row
                | {key: f"{row[key]}x{copy}" for key in ("thread_id", "post_id", "author")}
                | {"text": f"{row['text']}{COPY_MARK}{copy}"}
                for row in rows
            )
    return folder / forum.name


def _unmarked(post: PostInContext) -> PostInContext:
    texts = {name: getattr(post, name) for name in ("text", "opening", "parent")}
    return post._replace(**{name: text.partition(COPY_MARK)[0] for name, text in texts.items()})


def neat_reading_once() -> None:
    """The neat command, with the network's answers remembered for equal posts."""
    read_batch, known = find_mentions.read_batch, {}

    def remembering(setup, posts):
        posts = {post_id: _unmarked(post) for post_id, post in posts.items()}
        new = {post: post_id for post_id, post in posts.items() if post not in known}
        readings = read_batch(setup, {post_id: post for post, post_id in new.items()})
        known.update((post, readings[post_id]) for post, post_id in new.items())
        return {post_id: known[post] for post_id, post in posts.items()}

    with patch.object(find_mentions, "read_batch", remembering):
        neat_main()


def commands(forum: Path, folder: Path) -> None:
    libraries = [sys.executable, "-c", "import click, numpy, sqlalchemy"]
    report("baseline: loading three libraries", median_seconds(partial(subprocess.run, libraries)))
    for arguments in "--help", "status", "search metformin", "drug metformin", "agreement":
        command = [NEAT, f"--project={folder}", *arguments.split()]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        report(f"neat {arguments}", median_seconds(run))
    with tempfile.TemporaryDirectory() as scratch:
        time_long_command(folder, "export", "posts", "-o", f"{scratch}/posts.csv")
        time_long_command(folder, "report", "metformin", "-o", f"{scratch}/report.html")
    time_long_command(folder, "analyze", "--no-embed")


def calls(forum: Path, folder: Path) -> None:
    project = open_project(folder)
    for name, wanted in SEARCHES.items():
        search = partial(search_posts, project, wanted)
        report(f"search: {name}", median_seconds(search), f"{search().total:,} posts")
    report("drug_evidence", median_seconds(partial(drug_evidence, project, "metformin")))


def screens(forum: Path, folder: Path) -> None:
    longest = post_index(open_project(folder)).thread_sizes.argmax()
    paths = [
        *(f"/{name}".replace("/home", "/") for name in SCREENS),
        *("/threads?query=pain", f"/threads?thread={longest}"),
        *("/drugs?drug=metformin", "/members?member=1"),
    ]
    with Server(folder) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(f"{server.url}/team")
        wait_until_drawn(page)
        web = psutil.Process(server.process.pid)
        _wait_until_idle(web)
        first, *warm = ([_visit(page, path) for path in paths] for _ in range(4))
        for path, cold, *times in zip(paths, first, *warm, strict=True):
            report(path, statistics.median(times), f"first visit {cold * 1000:.0f} ms")
        print(f"web process: {megabytes(web, children=False):.0f} MB")
        server.stop()


def _visit(page: Page, path: str) -> float:
    page.wait_for_timeout(400)
    return page.evaluate(VISIT, path) / 1000


def _wait_until_idle(web: psutil.Process) -> None:
    """Until the resident worker has loaded its models."""
    while any(child.cpu_percent(1) > 20 for child in web.children()):
        pass


def demo(forum: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, chromium() as browser:
        page, began = browser.new_page(), time.perf_counter()
        with Server(Path(scratch), command="demo") as server:
            page.goto(server.url)
            page.get_by_text("From a forum to a checked report").wait_for()
            report("neat demo to its first page", time.perf_counter() - began)
            page.get_by_text("✓ Done").nth(1).wait_for(timeout=0)
            report("neat demo to the end of its analysis", time.perf_counter() - began)


def main() -> None:
    parts = {part.__name__: part for part in (build, commands, calls, screens, demo)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    parts["build"] = partial(build, copies=arguments.copies)
    for name in arguments.only:
        # A shared machine's speed drifts. This shows whether two runs can be compared.
        report("baseline: sum(range(10**7))", median_seconds(lambda: sum(range(10**7))))
        parts[name](arguments.forum, arguments.folder)


if __name__ == "__main__":
    main()
