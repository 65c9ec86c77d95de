"""Export the settled labels as training, development and test files. For admins."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from neat.corpus.writers.annotated import AnnotatedPost
from neat.corpus.writers.table import Table
from neat.corpus.writers.table_files import WRITERS, table_writer
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.relevance.evaluation.folds import assign_folds, thread_groups
from neat.workflows.exports.output_files import Exported, PathLike, named_file, output_file
from neat.workflows.exports.rows import POST_COLUMNS
from neat.workflows.exports.work import annotated_posts
from neat.workflows.labels import list_targets
from neat.workflows.project import Project

PARTS = ("train", "dev", "test")
_PART_OF_FOLD = np.array([0, 1, 2, 0, 0, 0, 0, 0, 0, 0])  # the first three folds fill first


def export_splits(
    project: Project,
    path: PathLike,
    *,
    seed: int = 0,
    masked: bool = True,
    progress: Progress = silent,
) -> Exported:
    """For "data.csv", writes data-train.csv, data-dev.csv and data-test.csv: 80, 10 and 10%.

    A thread lies in one file, and so does a repeated text. The format is a table or .spacy.
    """
    base = named_file(path, *WRITERS, ".spacy")
    posts = [p for p in annotated_posts(project, masked=masked, progress=progress) if p.settled]
    in_use = {target for post in posts for target in post.settled}
    targets = [t.name for t in list_targets(project, retired=True) if t.name in in_use]
    parts = _assign_parts(posts, seed)
    files = [base.with_stem(f"{base.stem}-{part}") for part in PARTS]
    # All three are replaced together, since files of two splits must never be mixed.
    with ExitStack() as outputs:
        for number, file in enumerate(files):
            chosen = [posts[row] for row in np.flatnonzero(parts == number)]
            _write(chosen, targets, outputs.enter_context(output_file(file)))
    return Exported(files, len(posts))


def _assign_parts(posts: list[AnnotatedPost], seed: int) -> np.ndarray:
    numbers: dict[tuple[str, str], int] = {}
    keys = ((post.fields["source"], post.fields["thread_id"]) for post in posts)
    threads = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)
    positive = np.array([any(post.settled.values()) for post in posts], dtype=int)
    groups = thread_groups([post.text for post in posts], threads, positive) if posts else threads
    if (count := len(np.unique(groups))) < len(PARTS):
        raise NeatError(
            f"Three files need settled labels in three threads with different texts, and the "
            f"project has {count}. Label posts in more threads."
        )
    return _PART_OF_FOLD[assign_folds(groups, positive, min(count, len(_PART_OF_FOLD)), seed)]


def _write(posts: list[AnnotatedPost], targets: list[str], path: Path) -> None:
    if path.suffix.lower() == ".spacy":
        from neat.corpus.writers.docbin import write_docbin  # loads spaCy

        return write_docbin(posts, path)
    columns = POST_COLUMNS | {f"{target}_label": bool for target in targets}
    rows = [(*post.fields.values(), *map(post.settled.get, targets)) for post in posts]
    return table_writer(path)(Table.of_rows(columns, rows), path)
