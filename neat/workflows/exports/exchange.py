"""Export the annotated posts for Label Studio, doccano, brat and spaCy. For admins."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from neat.corpus.writers.annotated import AnnotatedPost
from neat.corpus.writers.brat import write_brat
from neat.corpus.writers.doccano import write_doccano
from neat.corpus.writers.label_studio import write_label_studio
from neat.progress import Progress, silent
from neat.workflows.exports.output_files import Exported, PathLike, named_file, output_file
from neat.workflows.exports.work import annotated_posts
from neat.workflows.posts import source_names
from neat.workflows.project import Project

Writer = Callable[[Iterable[AnnotatedPost], Path], None]


def export_label_studio(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """A .json file of tasks, with an annotation for each annotator."""
    return _export(project, named_file(path, ".json"), write_label_studio, masked, progress)


def export_doccano(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """A .jsonl file with a line for each post and annotator."""
    return _export(project, named_file(path, ".jsonl"), write_doccano, masked, progress)


def export_brat(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """A .zip file with a folder of spans and links for each annotator."""
    write = partial(write_brat, name_sources=len(source_names(project)) > 1)
    return _export(project, named_file(path, ".zip"), write, masked, progress)


def export_spacy(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """A .spacy file with the settled labels and the spans."""
    from neat.corpus.writers.docbin import write_docbin  # loads spaCy

    return _export(project, named_file(path, ".spacy"), write_docbin, masked, progress)


def _export(
    project: Project, path: Path, write: Writer, masked: bool, progress: Progress
) -> Exported:
    posts = annotated_posts(project, masked=masked, progress=progress)
    written = 0

    def counted() -> Iterator[AnnotatedPost]:
        nonlocal written
        for post in posts:
            written += 1
            yield post

    with output_file(path) as temporary:
        write(counted(), temporary)
    return Exported([path], written)
