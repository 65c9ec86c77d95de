"""What the built-in reader gains from a teacher, on the forum that it has not learned from.

The forum's model-made labels stand in for a large model's answers, and come in as a file.

python -m benchmarks.teaching --data DIR [--data DIR]
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from neat.text.reader.weights import shipped_weights
from tests.support import run_neat
from training.labels import DATA, SET_ASIDE
from training.sources import read_forum


def write_lines(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, action="append", required=True)
    threads = read_forum(SET_ASIDE, parser.parse_args().data)
    posts, readings = [], []
    for line in (DATA / "real" / f"{SET_ASIDE}.jsonl").read_text(encoding="utf-8").splitlines():
        labelled = json.loads(line)
        (post,) = threads[labelled["post_id"]].posts
        posts.append({"post_id": post.key, "board": post.board, "text": post.text})
        for mention in labelled.get("mentions", ()):
            quote = post.text[mention["start"] : mention["end"]]
            readings.append(mention | {"post_id": post.key, "text": quote, "onset": None})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"Reader {shipped_weights().version}")
        for command in (
            ["import", write_lines(folder / "posts.jsonl", posts)],
            ["reader", "import", write_lines(folder / "teacher.jsonl", readings), "--all-posts"],
            ["reader", "teach", "teacher", "--test-only"],
        ):
            print(run_neat(folder / "project", *command).stdout, flush=True)


if __name__ == "__main__":
    main()
