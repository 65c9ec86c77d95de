"""The labelled sets on which the relevance classifiers are measured."""

import csv
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import cadec
from benchmarks.forums import forum_file
from neat.progress import silent
from neat.relevance.classifier import Posts, Training, post_vectors
from neat.relevance.evaluation.metrics import Accuracy, accuracy, confusion
from neat.relevance.kinds import fit_model
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers.retraining import read_and_rescore
from neat.workflows.importing import import_files
from neat.workflows.project import Project, open_project
from neat.workflows.reading.state import reader_chances

Encode = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class LabelledSet:
    texts: list[str]
    labels: np.ndarray
    threads: np.ndarray
    chances: np.ndarray | None = None

    def posts(self, encode: Encode) -> Posts:
        return Posts.from_features(self.texts, self.threads, encode(self.texts), self.chances)

    def followed_by(self, other: "LabelledSet") -> "LabelledSet":
        threads = np.append(self.threads, other.threads + self.threads.max() + 1)
        labels, chances = (
            np.append(self.labels, other.labels),
            np.append(self.chances, other.chances),
        )
        return LabelledSet(self.texts + other.texts, labels, threads, chances)


def cached_encoder(folder: Path | None) -> Encode:
    def encode(texts: Sequence[str]) -> np.ndarray:
        if folder is None:
            return post_vectors(texts)
        path = folder / f"{hashlib.sha256(repr((DEFAULT_ENCODER, texts)).encode()).hexdigest()}.npy"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            np.save(path, post_vectors(texts))
        return np.load(path)

    return encode


def train_and_test(
    model: str, target: str, train: LabelledSet, test: LabelledSet, encode: Encode
) -> Accuracy:
    fitted = fit_model(model, train.posts(encode), train.labels, Training(target, 0, silent))
    return accuracy(confusion(test.labels, fitted.scores(test.posts(encode)) >= fitted.threshold))


def misinformation(data: Path) -> LabelledSet:
    rows = _read_tsv(data / "misinformation" / "posts.tsv")
    return _labelled([(row["comment_text"], row["label"] == "1", row["thread_id"]) for row in rows])


def advice(data: Path, split: str) -> LabelledSet:
    """Sentences in the order of their threads. An ID is thread-reply-sentence."""
    rows = _read_tsv(data / "advice" / f"needadvice_{split}.tsv")
    rows.sort(key=lambda row: [part.zfill(9) for part in row["ID"].split("-")])
    return _labelled(
        [(row["Sentence"], row["DS_Label"] == "1", row["ID"].split("-")[0]) for row in rows]
    )


def cadec_lines(folder: Path, split: str) -> LabelledSet:
    """Each review is a thread of its lines, with its drug in the drugs column."""
    lines = cadec.read_lines(folder, split)
    rows = [
        {
            "text": line.text,
            "thread_id": line.post,
            "author": line.post,
            "drugs": line.post.rpartition(".")[0],
        }
        for line in lines
    ]
    with read_project(rows) as project:
        chances = reader_chances(project)[1:, 0]
    return replace(
        _labelled([(each.text, each.has_adr, each.post) for each in lines]), chances=chances
    )


def labelled_reports(data: Path, split: str) -> dict[str, list[tuple[dict, dict[str, bool]]]]:
    """The model-labelled posts of `reports` by forum: a row to import, and each target's answer."""
    from training.labels import DEVELOPMENT, split_of

    path = data / "reports" / ("test.jsonl" if split == "test" else "train.jsonl")
    answers = {
        (post["forum"], post["post_id"]): {
            "adr": any(not report.get("withdrawal") for report in post["reports"]),
            "coping": bool(post["coping"]),
        }
        for post in map(json.loads, path.read_text(encoding="utf-8").splitlines())
        if split == "test" or split_of(post["forum"], post["thread_id"]) == DEVELOPMENT
    }
    found = {}
    for forum in sorted({forum for forum, _ in answers}):
        with forum_file(data, forum).open(newline="", encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if (forum, row["post_id"]) in answers]
        found[forum] = [(row, answers[forum, row["post_id"]]) for row in rows]
    return found


@contextmanager
def read_project(rows: list[dict[str, str]]) -> Iterator[Project]:
    """A temporary project of these posts, read and scored. Post ids count the rows from 1."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "posts.jsonl"
        numbered = [{"post_id": str(number)} | row for number, row in enumerate(rows)]
        path.write_text("\n".join(map(json.dumps, numbered)), encoding="utf-8")
        project = open_project(Path(folder) / "project", create=True)
        import_files(project, [path])
        read_and_rescore(project)
        yield project
        project.close()


def _read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _labelled(rows: list[tuple[str, bool, str]]) -> LabelledSet:
    texts, labels, threads = zip(*rows, strict=True)
    return LabelledSet(
        list(texts), np.array(labels, dtype=np.int8), np.unique(threads, return_inverse=True)[1]
    )
