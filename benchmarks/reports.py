"""Reports, coping and exposures on the test threads, from import to export, as users get them.

python -m benchmarks.reports --data DIR --scorer score_reports.py
"""

import argparse
import csv
import json
import runpy
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.forums import FORUMS, forum_file
from neat.text.mention_record import CLEAR
from neat.text.reader.scoring import describe
from neat.text.span_scores import Tally, span_scores
from tests.support import run_neat

Rows = list[dict[str, Any]]


def exports(data: Path, labels: Rows, folder: Path) -> list[Rows]:
    """The posts, mentions and exposures of a project that holds the labelled threads, whole."""
    threads, project = {(row["forum"], row["thread_id"]) for row in labels}, folder / "project"
    for forum in FORUMS:
        with forum_file(data, forum).open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        with (folder / "posts.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *(r for r in rows if (forum, r[0]) in threads)])
        run_neat(project, "import", folder / "posts.csv", "--source", forum)
    run_neat(project, "analyze")
    tables = []
    for name, *options in (["posts", "--no-mask"], ["mentions", "--details"], ["exposures"]):
        run_neat(project, "export", name, *options, "-o", folder / f"{name}.jsonl")
        tables.append(lines(folder / f"{name}.jsonl"))
    return tables


def lines(path: Path) -> Rows:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def tally(figures: dict[str, float]) -> Tally:
    found, labelled = int(figures["found"]), int(figures["labelled"])
    return Tally(
        found, round(figures["precision"] * found), labelled, round(figures["recall"] * labelled)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scorer", type=Path, required=True)
    options = parser.parse_args()
    score, labels = (
        runpy.run_path(options.scorer)["score"],
        lines(options.data / "reports/test.jsonl"),
    )
    with tempfile.TemporaryDirectory() as folder:
        posts, mentions, exposures = exports(options.data, labels, Path(folder))
    clear = [mention for mention in mentions if (mention["probability"] or 0) >= CLEAR]
    by_thread, by_id = defaultdict(list), {post["post_id"]: post for post in posts}
    for row in labels:
        by_thread[row["forum"], row["thread_id"]].append(row)
    tallies = defaultdict(list)
    for rows in by_thread.values():
        for name, figures in score(rows, posts, mentions, exposures).items():
            tallies[name].append(tally(figures))
        tallies["clear reports"].append(tally(score(rows, posts, clear)["reports"]))
        truths = {
            "adr": [any(not each.get("withdrawal") for each in row["reports"]) for row in rows],
            "coping": [bool(row["coping"]) for row in rows],
        }
        for target, truth in truths.items():
            said = [by_id[row["post_id"]][f"{target}_predicted"] for row in rows]
            both = sum(one and other for one, other in zip(said, truth, strict=True))
            tallies[f"{target} posts"].append(Tally(sum(said), both, sum(truth), both))
    print(f"{len(labels)} posts in {len(by_thread)} threads; F1's interval resamples threads")
    for name, rows in tallies.items():
        print(describe(name, span_scores(rows)))


if __name__ == "__main__":
    main()
