"""The labelled sets on which the relevance classifiers are measured."""

import csv
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import cadec
from neat.progress import silent
from neat.relevance.classifier import Posts, Training
from neat.relevance.evaluation.metrics import Accuracy, accuracy, confusion
from neat.relevance.features.post_vectors import post_vectors
from neat.relevance.kinds import fit_model
from neat.text.encoders.sentence import DEFAULT_ENCODER

Encode = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class LabelledSet:
    texts: list[str]
    labels: np.ndarray
    threads: np.ndarray

    def posts(self, encode: Encode) -> Posts:
        return Posts.from_features(self.texts, self.threads, encode(self.texts))

    def followed_by(self, other: "LabelledSet") -> "LabelledSet":
        threads = np.append(self.threads, other.threads + self.threads.max() + 1)
        return LabelledSet(self.texts + other.texts, np.append(self.labels, other.labels), threads)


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
    lines = cadec.read_lines(folder, split)
    return _labelled([(line.text, line.has_adr, line.post) for line in lines])


def _read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _labelled(rows: list[tuple[str, bool, str]]) -> LabelledSet:
    texts, labels, threads = zip(*rows, strict=True)
    return LabelledSet(
        list(texts), np.array(labels, dtype=np.int8), np.unique(threads, return_inverse=True)[1]
    )
