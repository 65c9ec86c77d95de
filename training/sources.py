"""The real forums that the labels refer to. Their text is not ours to ship, only to read.

Each lies in a folder of its own name, inside one of the data folders. docs/reader.md says where
to get them.
"""

import csv
import html
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from neat.text.reader.context import ThreadPost


@dataclass
class Thread:
    posts: list[ThreadPost] = field(default_factory=list)
    drugs: str = ""  # the drugs column


Row = dict[str, str]


def read_forum(name: str, data_folders: Sequence[Path]) -> dict[str, Thread]:
    """The forum's threads by id. A post's text is its title, a blank line and its body."""
    folder = next((each / name for each in data_folders if (each / name).is_dir()), None)
    if folder is None:
        raise SystemExit(f"No data folder holds the forum {name!r}.")
    threads: dict[str, Thread] = defaultdict(Thread)
    for row in FORUMS[name](folder):
        thread = threads[row.get("thread_id") or row["post_id"]]
        thread.drugs = row.get("drugs", "")
        text = f"{row['title']}\n\n{row['text']}" if row.get("title") else row["text"]
        parent, author = row.get("parent_id") or None, row.get("author") or None
        about = row.get("board"), row.get("condition")
        thread.posts.append(ThreadPost(row["post_id"], parent, author, *about, text))
    return dict(threads)


def _rows(path: Path) -> Iterator[Row]:
    csv.field_size_limit(10**8)
    with path.open(encoding="utf-8", errors="replace") as file:
        yield from csv.DictReader(file)


def _posts(folder: Path) -> Iterator[Row]:
    return _rows(folder / "posts.csv")


def _ozempic(folder: Path) -> Iterator[Row]:
    """The files hold comments only, so a thread's title stands in for its opening post."""
    seen = set()
    for path in sorted(folder.rglob("output/*.json")):
        thread, title = path.stem[:19], path.stem[20:].replace("_", " ")
        yield {"thread_id": thread, "post_id": thread, "text": title}
        for comment in json.loads(path.read_bytes()):
            if comment["id"] not in seen:
                seen.add(comment["id"])
                yield {
                    "thread_id": thread,
                    "post_id": comment["id"],
                    "parent_id": comment["parent_id"][3:],
                    "author": comment["author"],
                    "text": html.unescape(comment["body"]),
                }


def _reviews(folder: Path) -> Iterator[Row]:
    for number, row in enumerate(_rows(folder / "webmd.csv"), 1):
        about = {"drugs": row["Drug"], "condition": row["Condition"]}
        yield {"post_id": f"v{number}", "text": row["Reviews"], **about}


def _supplements(folder: Path) -> Iterator[Row]:
    for number, row in enumerate(_rows(folder / "webmd.csv"), 1):
        text = row["comment"].replace(" ... Show Full Comment", "")
        yield {
            "post_id": str(number),
            "text": text,
            "drugs": row["name"],
            "condition": row["reason"],
        }


def _vaccine(folder: Path) -> Iterator[Row]:
    for row in _rows(folder / "vaccination_tweets.csv"):
        yield {"post_id": row["id"], "board": "Pfizer vaccine", "text": html.unescape(row["text"])}


def _breast_cancer(folder: Path) -> Iterator[Row]:
    for number, row in enumerate(_rows(folder / "data_reddit.csv"), 1):
        yield {"post_id": str(number), "board": "breastcancer", "text": html.unescape(row["text"])}


def _submissions(file: str, board: str, column: str) -> Callable[[Path], Iterator[Row]]:
    def read(folder: Path) -> Iterator[Row]:
        for row in {row["id"]: row for row in reversed(list(_rows(folder / file)))}.values():
            title, text = html.unescape(row["title"]), html.unescape(row[column])
            yield {"post_id": row["id"], "board": board, "title": title, "text": text}

    return read


FORUMS: dict[str, Callable[[Path], Iterator[Row]]] = {
    "healthboards": _posts,
    "reddit": _posts,
    "stackexchange": _posts,
    "webmd": _posts,
    "ozempic": _ozempic,
    "reviews": _reviews,
    "supplements": _supplements,
    "vaccine": _vaccine,
    "adhd": _submissions("ADHD.csv", "ADHD", "selftext"),
    "bipolar": _submissions("bipolar.csv", "bipolar", "text"),
    "schizophrenia": _submissions("schizophrenia.csv", "schizophrenia", "text"),
    "parkinsons": _submissions("parkinsons_submissions.csv", "Parkinsons", "body"),
    "breastcancer": _breast_cancer,
}
