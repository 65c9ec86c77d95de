"""Time `neat import`, start-up included, against bare SQLite with the same full-text index.

    python -m benchmarks.import_speed FORUM.csv [--repeats 3]

The file needs the columns thread_id, post_id, author, created_at, thanks and text.
"""

import argparse
import csv
import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from tests.harness import NEAT

COLUMNS = ("thread_id", "post_id", "author", "created_at", "thanks", "text")


class Timing(NamedTuple):
    wall: float
    processor: float


def bare_import(forum: Path, folder: Path) -> None:
    """One transaction, with no checks, no pseudonyms and no index but the full-text one."""
    with (
        forum.open(newline="", encoding="utf-8") as file,
        closing(sqlite3.connect(folder / "bare.db")) as database,
    ):
        rows = csv.reader(file)
        picked = itemgetter(*map(next(rows).index, COLUMNS))
        database.executescript(
            f"CREATE TABLE posts ({', '.join(COLUMNS)});"
            "CREATE VIRTUAL TABLE search USING fts5(text, content = 'posts',"
            " tokenize = 'porter unicode61 remove_diacritics 2');"
        )
        database.executemany("INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?)", map(picked, rows))
        database.execute("INSERT INTO search (search) VALUES ('rebuild')")
        database.commit()


def neat_import(forum: Path, folder: Path) -> None:
    command = [NEAT, "import", str(forum), "--project", str(folder / "project")]
    subprocess.run(command, check=True, capture_output=True)


def measure(forum: Path) -> dict[str, Timing]:
    steps = {"bare SQLite": bare_import, "neat import": neat_import, "repeated": neat_import}
    timings = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, step in steps.items():
            wall, processor = time.perf_counter(), sum(os.times()[:4])
            step(forum, Path(folder))
            timings[name] = Timing(time.perf_counter() - wall, sum(os.times()[:4]) - processor)
    return timings


def peak_megabytes() -> float:
    """Of the largest child process. macOS counts bytes, and Linux kilobytes."""
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forum", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    runs = [measure(arguments.forum) for _ in range(arguments.repeats)]
    medians = {
        name: Timing(*map(statistics.median, zip(*(run[name] for run in runs), strict=True)))
        for name in runs[0]
    }
    bare = medians["bare SQLite"]
    for name, (wall, processor) in medians.items():
        print(
            f"{name:12} {wall:7.2f} s ({wall / bare.wall:.2f} times bare), "
            f"processor {processor:7.2f} s ({processor / bare.processor:.2f} times bare)"
        )
    print(f"peak memory of neat import: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
