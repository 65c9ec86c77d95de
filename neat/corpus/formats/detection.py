"""Tell each file's format by its content, and put together the files that belong together."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from neat.corpus.files import InputFile
from neat.corpus.formats import chats, convokit, discourse, doccano, label_studio, stack_exchange
from neat.corpus.formats.brat import brat_collection
from neat.corpus.formats.delimited import delimited_table
from neat.corpus.formats.json_posts import json_table
from neat.corpus.formats.json_records import json_records, looks_like_json
from neat.corpus.formats.people_on_drugs import part_of_corpus, people_on_drugs_tables
from neat.corpus.log import NotPostsError, ReadLog
from neat.corpus.options import ReadOptions
from neat.corpus.tables import InputTable

_REPLY_FILE = re.compile(r"comment|repl(y|ies)|^rc_")
_MARKS_FILE = re.compile(r"labels|spans")
_CONVERT = "Save the posts as CSV, XLSX, Parquet or JSON."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as XLSX or CSV.",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first.",
    b"Rar!": "a RAR archive. Unpack it first.",
    b"%PDF": f"a PDF document. {_CONVERT}",
    b"SQLite format 3": f"a database. If it is a NEAT backup, use `neat restore`. {_CONVERT}",
}


@contextmanager
def passing_over(optional: bool, log: ReadLog) -> Iterator[None]:
    """A file without posts is an error only if it was asked for by name."""
    try:
        yield
    except NotPostsError as error:
        if not optional:
            raise
        log.note(f"Passed over: {error}")


def find_tables(files: Sequence[InputFile], options: ReadOptions, log: ReadLog) -> list[InputTable]:
    """Posts come before their comments, so that undated threads keep their order; labels last."""
    collection, files = brat_collection(files)
    tables = [collection] if collection else []
    texts = _TextFiles(files, options, log)
    for file in sorted(files, key=_reading_rank):
        if convokit.is_companion(file) and any(table.format == "ConvoKit" for table in tables):
            continue
        file.check_packing()
        with passing_over(not file.named, log):
            tables += _binary_tables(file, options) or texts.tables(file)
    if texts.corpus_parts:
        with passing_over(bool(tables), log):
            tables += people_on_drugs_tables(texts.corpus_parts, log)
    return tables


def _reading_rank(file: InputFile) -> tuple[bool, ...]:
    later = (pattern.search(file.base_name) for pattern in (_MARKS_FILE, _REPLY_FILE))
    return convokit.is_companion(file), *map(bool, later)


def _binary_tables(file: InputFile, options: ReadOptions) -> list[InputTable]:
    # These two readers are slow to load, so only files that need them pay for that.
    start = file.head(16)
    if start.startswith(b"PAR1"):
        from neat.corpus.formats.parquet import parquet_table

        return [parquet_table(file, options.columns_for(file.name).get("text"))]
    if start.startswith(b"PK\x03\x04"):
        from neat.corpus.formats.workbook import workbook_tables

        return workbook_tables(file, options.named_columns(file.name))
    for magic, what in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise NotPostsError(f"{file.name} is {what}")
    if not file.chosen_encoding and b"\0\0\0" in file.head(1024):
        raise NotPostsError(f"{file.name} is not a text file. Unpack it, or: {_CONVERT}")
    return []


class _TextFiles:
    """Tells the format of files that are text, and keeps those that are read together."""

    def __init__(self, files: Sequence[InputFile], options: ReadOptions, log: ReadLog) -> None:
        self._files, self._options, self._log = files, options, log
        self._pages, self._members = discourse.Pages(), doccano.Members()
        self.corpus_parts: list[tuple[str, InputFile]] = []

    def tables(self, file: InputFile) -> list[InputTable]:
        head = file.head_text()
        if not head.strip():
            raise NotPostsError(f"{file.name} is empty. Export it again.")
        if not file.encoding.startswith("utf") and not file.chosen_encoding:
            self._log.note(
                f"{file.name} was read as {file.encoding} text. Name another with --encoding NAME."
            )
        if looks_like_json(head):
            return [self._json_table(file)]
        if stack_exchange.looks_like_xml(head):
            return [stack_exchange.stack_exchange_table(file, self._files)]
        if part := part_of_corpus(file, head):
            self.corpus_parts.append((part, file))
            return []
        return [delimited_table(file, head, self._options.named_columns(file.name))]

    def _json_table(self, file: InputFile) -> InputTable:
        with closing(json_records(file, ReadLog(skip_problems=True))) as records:
            _, first = next(records, (0, {}))
        if discourse.is_discourse(first):
            return discourse.discourse_table(file, self._pages)
        if convokit.is_convokit(first):
            return convokit.convokit_table(file, self._files)
        if label_studio.is_label_studio(first):
            return label_studio.label_studio_table(file)
        if doccano.is_doccano(first):
            return doccano.doccano_table(file, self._members, self._options.annotator)
        text = self._options.columns_for(file.name).get("text")
        return chats.chat_table(file, first) or json_table(file, text)
