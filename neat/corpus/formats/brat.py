"""brat collections: a .txt file for each post, and its spans in an .ann file of the same name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from neat.corpus.files import InputFile, file_at
from neat.corpus.formats.json_records import Row
from neat.corpus.limits import MAX_POST_CHARACTERS, MAX_ROW_CHARACTERS
from neat.corpus.log import CellError, ReadLog, shown
from neat.corpus.marks import settled_span, span_label
from neat.corpus.records import LinkRecord, SpanRecord
from neat.corpus.tables import MARKS, Block, InputTable, RowMarks, blocks_of_dicts
from neat.corpus.writers.annotated import LINK_LABEL
from neat.errors import NeatError

_SPAN_LINE = re.compile(r"T\d+\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_RELATION_LINE = re.compile(r"R\d+\t\S+ \w+:(T\d+) \w+:(T\d+)")
_NO_POSTS = ("readme", "license", "licence")


class _Document(NamedTuple):
    text: InputFile
    annotations: InputFile | None

    @property
    def size(self) -> int:
        return self.text.size + (self.annotations.size if self.annotations else 0)


def _stem(file: InputFile) -> str:
    return PurePosixPath(file.name).stem


def brat_collection(files: Sequence[InputFile]) -> tuple[InputTable | None, list[InputFile]]:
    """The table of all brat documents among the files, and the files that are left."""
    documents = _documents(files)
    if not documents:
        return None, list(files)
    settings = [file for file in files if file.base_name.endswith(".conf")]
    used = {id(file) for file in settings}.union(id(f) for pair in documents for f in pair)
    name = documents[0].text.name.partition("/")[0] if len(documents) == 1 else "the brat files"
    whole = InputFile(name, sum(d.size for d in documents), documents[0].text.open_stored)
    from_neat = any(f"{LINK_LABEL}\tArg1".encode() in file.head() for file in settings)
    blocks = partial(_blocks, whole, documents, from_neat)
    table = InputTable(whole, "brat", blocks, unit="document", markup="plain", fixed=True)
    return table, [file for file in files if id(file) not in used]


def _documents(files: Sequence[InputFile]) -> list[_Document]:
    texts = [file for file in files if file.base_name.endswith(".txt")]
    by_stem: dict[str, list[InputFile]] = defaultdict(list)
    for text in texts:
        by_stem[_stem(text)].append(text)
    paired: dict[int, _Document] = {}
    for file in (file for file in files if file.base_name.endswith(".ann")):
        text = _text_of(file, by_stem[_stem(file)])
        other = paired.setdefault(id(text), _Document(text, file)).annotations
        if other and other is not file:
            raise NeatError(
                f"Both {other.name} and {file.name} annotate {text.name}. Import the folder "
                "of texts with one folder of annotations at a time."
            )
    folders = {document.text.folder for document in paired.values()}
    unmarked = [text for text in texts if id(text) not in paired and text.folder in folders]
    unmarked = [text for text in unmarked if not text.base_name.startswith(_NO_POSTS)]
    return [*paired.values(), *(_Document(text, None) for text in unmarked)]


def _text_of(annotations: InputFile, namesakes: list[InputFile]) -> InputFile:
    for text in namesakes:
        if text.folder == annotations.folder or len(namesakes) == 1:
            return text
    beside = annotations.path and annotations.path.with_suffix(".txt")
    if beside and beside.is_file():
        return file_at(beside)
    raise NeatError(
        f"{annotations.name} holds brat spans, but its {_stem(annotations)}.txt is missing. "
        "Import the folder of texts together with the folder of annotations."
    )


def _blocks(
    whole: InputFile, documents: list[_Document], from_neat: bool, log: ReadLog
) -> Iterator[Block]:
    # Where several folders hold the same posts, each folder is one annotator's work.
    by_folder = from_neat or len({_stem(text) for text, _ in documents}) < len(documents)

    def rows() -> Iterator[tuple[int, Row]]:
        whole.position = 0
        for number, document in enumerate(documents, 1):
            name = (document.annotations or document.text).name
            annotator = _decoded(PurePosixPath(name).parent.name) if by_folder else None
            try:
                yield number, _ids(document.text, from_neat) | _content(document, annotator, log)
            except CellError as error:
                log.problem(name, str(error))
            whole.position += document.size

    return blocks_of_dicts(rows())


def _ids(text: InputFile, from_neat: bool) -> Row:
    """NEAT's own export encodes ids, and puts "source+" first if there are several."""
    if not from_neat:
        return {"post_id": _stem(text)}
    source, _, post_id = _stem(text).rpartition("+")
    return {"source": _decoded(source), "post_id": _decoded(post_id)}


def _decoded(name: str) -> str:
    return unquote(re.sub("~(?=[0-9A-F]{2})", "%", name))


def _read(file: InputFile, limit: int) -> str:
    with file.open_text() as stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise CellError(f"{file.name} is longer than {limit:,} characters")
    return content


def _content(document: _Document, annotator: str | None, log: ReadLog) -> Row:
    text = _read(document.text, MAX_POST_CHARACTERS)
    lines = _read(document.annotations, MAX_ROW_CHARACTERS) if document.annotations else ""
    spans, relations = {}, []
    for line in map(str.lstrip, re.split(r"[\r\n]+", lines)):
        if relation := _RELATION_LINE.match(line):
            relations.append(relation.groups())
        elif line.startswith(("R", "E", "A", "M", "N", "*")):
            log.note("Of brat's annotations only spans and relations are imported.")
        elif line.startswith("T") or _SPAN_LINE.search(line):
            spans[line] = _span(text, line, annotator, log)
    by_id = {line.split()[0]: span for line, span in spans.items()}
    links = [LinkRecord(by_id[a], by_id[b]) for a, b in relations if a in by_id and b in by_id]
    return {"text": text, MARKS: RowMarks((), list(spans.values()), links)}


def _span(text: str, line: str, annotator: str | None, log: ReadLog) -> SpanRecord:
    match = _SPAN_LINE.fullmatch(line)
    if not match:
        raise CellError(f"{shown(line)} is not a brat span, such as 'T1<tab>ADR 0 6<tab>nausea'")
    pieces = [tuple(map(int, piece.split())) for piece in match[2].split(";")]
    covered = match[3] or None
    if len(pieces) > 1:
        log.note("A brat span in several pieces became one span, from its first word to its last.")
        if covered and not any(text[start:end] in covered for start, end in pieces):
            raise CellError(f"the span {shown(line)} does not fit the post's text")
        covered = None
    start, end = min(piece[0] for piece in pieces), max(piece[1] for piece in pieces)
    span = SpanRecord(start, end, span_label(match[1]), annotator, covered)
    settled_span(text, span)  # checked here, where the message can name the file
    return span
