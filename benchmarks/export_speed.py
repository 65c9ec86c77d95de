"""Time `neat export posts`, start-up included, against pandas writing the same rows as CSV.

    python -m benchmarks.export_speed FORUM.csv [--formats csv jsonl parquet xlsx] [--repeats 3]

The posts get random scores in place of an analysis: they cost the same to write. An analysis also
finds the posts that need masking. The first export of a project without one must do that itself.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from neat.progress import silent
from neat.workflows.exports.rows import prepare_exports
from neat.workflows.labels import list_targets
from neat.workflows.project import open_project
from neat.workflows.scores import save_scores
from neat.workflows.storage.post_index import post_index
from tests.harness import NEAT

BASELINE, FIRST = "pandas, CSV", "neat, first"
# What a researcher would write. It masks nothing, guards no formula and writes no dates as text.
PANDAS = """
import sqlite3, sys, numpy, pandas
store = sqlite3.connect(sys.argv[1])
with open(sys.argv[2], "w", encoding="utf-8", newline="") as file:
    for rows in pandas.read_sql("SELECT * FROM posts", store, chunksize=50_000):
        rows[["adr_score", "coping_score"]] = numpy.random.rand(len(rows), 2)
        rows.to_csv(file, index=False)
"""


def build_project(forum: Path, folder: Path) -> int:
    subprocess.run(
        [NEAT, "import", forum, "--project", folder], check=True, stdout=subprocess.DEVNULL
    )
    with closing(open_project(folder)) as project:
        index = post_index(project)
        for target in list_targets(project):
            scores = np.random.default_rng(target.id).random(len(index))
            save_scores(project, target.id, scores, threshold=0.5, version=1, labels=0)
        return len(index.ids)


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and the peak memory in MB."""
    started, processor, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    child = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while child.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, child.memory_info().rss)
        time.sleep(0.01)
    if child.returncode:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - started, sum(os.times()[2:4]) - processor, peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path)
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl", "parquet"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        print(f"{build_project(options.forum, folder):,} posts, median of {options.repeats}")
        commands = {BASELINE: [sys.executable, "-c", PANDAS, folder / "neat.db", folder / "o.csv"]}
        for suffix in options.formats:
            output = folder / f"o.{suffix}"
            commands[f"neat, {suffix}"] = [
                NEAT,
                "export",
                "posts",
                "--project",
                folder,
                "-o",
                output,
            ]
        commands[FIRST] = commands[f"neat, {options.formats[0]}"]
        with closing(open_project(folder)) as project:
            prepare_exports(project, silent)
        results = {}
        for name, command in commands.items():
            runs = []
            for _ in range(options.repeats):
                if name == FIRST:
                    (project.cache / "rows_to_mask.json").unlink()
                runs.append(measure(command))
                Path(command[-1]).unlink()
            wall, processor, peak = results[name] = [
                *map(statistics.median, zip(*runs, strict=True))
            ]
            ratio = results[BASELINE][0] / wall
            print(f"{name:14} {wall:6.2f} s  {processor:6.2f} s CPU  {peak:4.0f} MB  {ratio:4.1f}x")


if __name__ == "__main__":
    main()
