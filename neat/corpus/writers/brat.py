"""A zipped brat collection: a folder for each annotator, with a .txt and an .ann for each post."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from neat.corpus.writers.annotated import LINK_LABEL, AnnotatedPost, Work


def write_brat(posts: Iterable[AnnotatedPost], path: Path, *, name_sources: bool = False) -> None:
    """A file is named after its post's id; with `name_sources`, after its source too."""
    labels: set[str] = set()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for post in posts:
            source = f"{_file_name(post.fields['source'])}+" if name_sources else ""
            for annotator, work in post.by_annotator().items():
                stem = f"{_file_name(annotator)}/{source}{_file_name(post.fields['post_id'])}"
                archive.writestr(f"{stem}.txt", post.text)
                archive.writestr(f"{stem}.ann", "".join(_lines(post.text, work)))
                labels.update(_type_name(span.label) for span in work.spans)
        archive.writestr("annotation.conf", _configuration(labels))


def _file_name(name: str) -> str:
    """Percent-encoded with "~" for "%", which brat's client would decode and then not find.

    Dots are encoded too, so that no id can name another folder or a hidden file.
    """
    encoded = quote(name, safe="").replace("~", "%7E").replace(".", "%2E")
    return re.sub("^hidden_", "hidden%5F", encoded).replace("%", "~")


def _type_name(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label)


def _lines(text: str, work: Work) -> Iterator[str]:
    numbers = {span.id: number for number, span in enumerate(work.spans, 1)}
    for span in work.spans:
        pieces = _pieces(text, span.start, span.end)
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        covered = " ".join(text[start:end] for start, end in pieces)
        yield f"T{numbers[span.id]}\t{_type_name(span.label)} {offsets}\t{covered}\n"
    for number, link in enumerate(work.links, 1):
        yield f"R{number}\t{LINK_LABEL} Arg1:T{numbers[link.from_id]} Arg2:T{numbers[link.to_id]}\n"


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """brat keeps a span on one line of its file, so it splits the span at each line end."""
    pieces = []
    for line in text[start:end].split("\n"):
        pieces.append((start, start + len(line)))
        start += len(line) + 1
    # Empty pieces at the edges stay, since they carry the span's true extent.
    return [p for n, p in enumerate(pieces) if p[0] < p[1] or n in (0, len(pieces) - 1)]


def _configuration(labels: set[str]) -> str:
    lines = [
        "[entities]",
        *sorted(labels),
        "[relations]",
        f"{LINK_LABEL}\tArg1:<ENTITY>, Arg2:<ENTITY>",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "[events]",
        "[attributes]",
    ]
    return "\n".join(lines) + "\n"
