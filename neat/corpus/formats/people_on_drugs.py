"""People on Drugs (Mukherjee et al. 2014): tab-separated files without headers or quoting."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial

from neat.corpus.files import BoundedLines, InputFile
from neat.corpus.formats.json_records import Row
from neat.corpus.log import NotPostsError, ReadLog
from neat.corpus.tables import LIST_SEPARATOR, Block, InputTable, blocks_of_dicts

_FORMAT = "People on Drugs"
_COUNT = r"(?:\d+|null)"
# The first that fits counts, because a line of the other files would also pass for a post.
_LINES = {
    "author-drug-docs": re.compile(r"([^\t]+)\t([^\t]+)\t\[([\d, ]*)\]\s*"),
    "author-details": re.compile(rf"([^\t]+)(?:\t[^\t]*){{4}}(?:\t{_COUNT}){{2}}\t({_COUNT})\s*"),
    "expert-drug-sideeffects": re.compile(r"[^\t]+\t[a-z ]+\t\[[^\t]*\](?:\t[^\t]*)?"),
    "author-doc-review": re.compile(r"(\d+)\t(\d+)\t(.*)", re.DOTALL),
}
_NAMED_REVIEW = re.compile(r"([\w-]*)\t([\w-]+)\t(.*)", re.DOTALL)


def part_of_corpus(file: InputFile, head: str) -> str | None:
    """Which of the corpus's files this is, if any."""
    if head.lower().startswith(("author\t", "author_id\t")) and "\ttext" in head[:100].lower():
        return None
    lines = [line for line in head[:100_000].split("\n")[:20] if line.strip()]
    lines = lines[:-1] if len(head) > 100_000 and len(lines) > 1 else lines
    for part, pattern in _LINES.items():
        if file.base_name.startswith(part) or (lines and all(map(pattern.fullmatch, lines))):
            return part
    return None


def people_on_drugs_tables(
    parts: Sequence[tuple[str, InputFile]], log: ReadLog
) -> list[InputTable]:
    def named(wanted: str) -> list[InputFile]:
        return [file for part, file in parts if part == wanted]

    for file in named("expert-drug-sideeffects"):
        log.note(f"{file.name} is a reference table. Load it with: neat reference add FILE")
    if not named("author-doc-review") and not named("author-details"):
        raise NotPostsError(
            f"{parts[0][1].name} holds no posts. Import it together with Author-Doc-Review.tsv."
        )
    return [
        InputTable(file, _FORMAT, partial(_posts, file, named("author-drug-docs")), fixed=True)
        for file in named("author-doc-review")
    ] + [
        InputTable(file, _FORMAT, partial(_members, file), fixed=True, holds_members=True)
        for file in named("author-details")
    ]


def _matches(
    file: InputFile, pattern: re.Pattern[str], layout: str, log: ReadLog
) -> Iterator[tuple[int, re.Match[str]]]:
    with file.open_text() as text:
        if "\n" in file.head_text():
            text.reconfigure(newline="\n")  # a lone carriage return is then part of a post
        lines = BoundedLines(file.name, text)
        for number, line in enumerate(lines, 1):
            lines.end_row()
            if not line.strip() or (number == 1 and line.lower().startswith("author")):
                continue
            if match := pattern.fullmatch(line.rstrip("\r\n")):
                yield number, match
            else:
                log.problem(f"{file.name}, line {number}", f"expected {layout}, separated by tabs")


def _thread_drugs(files: Sequence[InputFile], log: ReadLog) -> dict[str, str]:
    drugs: dict[str, str] = {}
    for file in files:
        layout = "an author, a drug and [thread ids]"
        for _, match in _matches(file, _LINES["author-drug-docs"], layout, log):
            for thread in match[3].replace(",", " ").split():
                names = {*drugs.get(thread, match[2]).split(LIST_SEPARATOR), match[2]}
                drugs[thread] = sys.intern(LIST_SEPARATOR.join(sorted(names)))
    return drugs


def _posts(file: InputFile, drug_files: Sequence[InputFile], log: ReadLog) -> Iterator[Block]:
    log.note(f"{file.name} has no header. It was read as {_FORMAT}: author, thread and text.")
    drugs = _thread_drugs(drug_files, log)

    def row(match: re.Match[str]) -> Row:
        author, thread, text = match[1], match[2], _unquoted(match[3].rstrip("\t"))
        return {"author": author, "thread_id": thread, "text": text, "drugs": drugs.get(thread)}

    matches = _matches(file, _NAMED_REVIEW, "an author, a thread id and the text", log)
    return blocks_of_dicts((number, row(match)) for number, match in matches)


def _unquoted(text: str) -> str:
    """A spreadsheet that saves the file again wraps such text in quotes and doubles its own."""
    inner = text[1:-1]
    if text[:1] == text[-1:] == '"' and '""' in inner and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"')
    return text


def _members(file: InputFile, log: ReadLog) -> Iterator[Block]:
    # Gender and location are left behind: nothing needs them, and they could identify people.
    pattern = re.compile(r"([^\t]+)(?:\t[^\t]*){6}\t([^\t]*)\s*")
    matches = _matches(file, pattern, "eight cells from the author to the thanks", log)
    return blocks_of_dicts((n, {"author": match[1], "thanks": match[2]}) for n, match in matches)
