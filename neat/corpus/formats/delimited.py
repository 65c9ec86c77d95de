"""CSV and TSV, with whatever separator and quoting they were saved with."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from neat.corpus.files import HEAD_CHARACTERS, BoundedLines, InputFile
from neat.corpus.formats.header import (
    HEADER_SEARCH_ROWS,
    column_names,
    find_header,
    header_score,
    is_filler,
    numbered_header,
)
from neat.corpus.limits import MAX_ROW_CHARACTERS
from neat.corpus.log import NotPostsError, ReadLog
from neat.corpus.tables import BLOCK_CHARACTERS, BLOCK_ROWS, Block, InputTable, block_of_lists

Dialect = dict[str, Any]

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_BARE_MARK = re.compile(r'\A(?:[^"]*[^"\t\r\n])"')  # the first stands inside a cell
_BARE_NAMES = re.compile(rf"\w*([{_SEPARATORS}])\w+(?:\1\w+)*")
_SNIFFED_CHARACTERS = 2**14
_BROKEN_QUOTES = (
    "a quotation mark is stray or never closed, up to line {}; a cell that holds quotation marks "
    'must be in quotes, with its own doubled ("")'
)
_MAY_HOLD_ROWS = (
    "a quoted cell holds further lines that look like rows, and they were read as its text. "
    "If they are rows, a quotation mark in this line is not closed."
)


def delimited_table(file: InputFile, head: str, wanted: Sequence[str]) -> InputTable:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    dialect, position = _find_dialect(head, wanted)
    blocks = partial(_blocks, file, dialect, position)
    name = "TSV" if dialect["delimiter"] == "\t" else "CSV"
    return InputTable(file, name, blocks, guarded=True)


def _sample(head: str, dialect: Dialect, count: int | None = None) -> list[list[str]]:
    """The first rows. One that breaks the dialect's rules is a row of one cell."""
    reader = csv.reader(io.StringIO(head, newline=""), strict=True, **dialect)
    rows: list[list[str]] = []
    while count is None or len(rows) < count:
        try:
            rows.append(next(reader))
        except StopIteration:
            break
        except csv.Error:
            rows.append(["?"])
    return rows


def _find_dialect(head: str, wanted: Sequence[str]) -> tuple[Dialect, int | None]:
    """The dialect and the header's position."""
    # A header alone shows the separator best: in posts, commas outnumber everything. The quoting
    # is not taken from it, since the first cell that needs quotes can come at any point.
    sample = head[:_SNIFFED_CHARACTERS].replace("\0", "")
    lines = re.split("[\r\n]+", sample)[:HEADER_SEARCH_ROWS]
    scores = [header_score(re.split(f"[{_SEPARATORS}]", line), wanted) for line in lines]
    header = lines[scores.index(max(scores))]
    is_header = max(scores) > 1 or (max(scores) and (header == lines[0] or header.isalnum()))
    plain: Dialect = {"delimiter": _separator(header if is_header else sample)}
    rows = _sample(head, plain | {"skipinitialspace": True}, HEADER_SEARCH_ROWS) or [[]]
    position = find_header(rows, wanted)
    as_typed = _sample(head, plain, (position or 0) + 1)[-1:]
    if len(rows[position or 0]) < 2:
        plain["delimiter"] = _NO_SEPARATOR
    elif all(cell.startswith(" ") for row in as_typed for cell in row[1:]):
        plain["skipinitialspace"] = True
    return _settle_quoting(head, plain, position or 0), position


def _separator(sample: str) -> str:
    if header := _BARE_NAMES.fullmatch(sample):
        return header[1]
    import clevercsv  # loads for as long as 10,000 posts take to import

    sniffed = clevercsv.Sniffer().sniff(sample, list(_SEPARATORS))
    return (sniffed and sniffed.delimiter) or _NO_SEPARATOR


def _settle_quoting(head: str, plain: Dialect, position: int) -> Dialect:
    """Standard quoting, unless it fails and another reads every row."""
    candidates = [plain]
    if '\\"' in head:
        candidates.append(plain | {"escapechar": "\\"})
    if plain["delimiter"] == "\t" and '"' not in head.split("\n")[0] and '"\t"' not in head:
        # Posts seldom hold tabs, so lines with all their tabs are rows, even between quotes.
        joins_rows = any("\t" in c and "\n" in c for row in _sample(head, plain) for c in row)
        # A program that quotes would have quoted the cells that hold quotation marks.
        is_bare = joins_rows or bool(_BARE_MARK.search(head))
        candidates.insert(0 if is_bare else len(candidates), plain | {"quoting": csv.QUOTE_NONE})
    if len(candidates) == 1:
        return plain
    for dialect in candidates:
        header, *rows = _sample(head, dialect)[position:] or [[]]
        whole_rows = rows[:-1] if len(head) == HEAD_CHARACTERS else rows
        if dialect.get("quoting"):
            whole_rows = [row for _, row in _rejoined(enumerate(whole_rows), len(header))][:-1]
        if all(len(row) == len(header) or not row for row in whole_rows):
            return dialect
    return plain


def _blocks(
    file: InputFile, dialect: Dialect, position: int | None, log: ReadLog
) -> Iterator[Block]:
    if dialect.get("quoting") == csv.QUOTE_NONE:
        log.note(f"{file.name}: its cells are not quoted, so quotation marks were read as text.")
    with file.open_text() as text:
        lines = BoundedLines(file.name, text)
        rows = _numbered_rows(file.name, lines, dialect, position or 0, log)
        number, header = next(rows, (0, []))
        if position is None:
            rows, header = chain([(number, header)], rows), numbered_header(len(header))
        if dialect.get("quoting"):
            rows = _rejoined(rows, len(header))
        names = column_names(header)
        if not names:
            raise NotPostsError(f"{file.name} is empty. Export it again.")
        yield from _gather(file.name, rows, header, names, lines, log)


def _numbered_rows(
    name: str, lines: BoundedLines, dialect: Dialect, skip: int, log: ReadLog
) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows below it, each with the number of its first line."""
    source, separator = iter(lines), dialect["delimiter"]
    reader = csv.reader(source, strict=True, **dialect)
    first_line, lines_before, width = 1, 0, 0
    while True:
        try:
            for row in reader:
                if skip:
                    skip -= 1
                elif row:
                    width = width or len(row)
                    if len(lines.row) > 2 and _look_like_rows(lines.row[1:], separator, width):
                        log.note(f"{name}, line {first_line}: {_MAY_HOLD_ROWS}")
                    yield first_line, row
                    lines.end_row()  # not after empty lines, which could go on without end
                first_line = lines_before + reader.line_num + 1
            return
        except csv.Error:
            last_line = lines_before + reader.line_num
            if skip:
                skip -= 1
            else:
                log.problem(f"{name}, line {first_line}", _BROKEN_QUOTES.format(last_line))
            # An open quote swallows the rows below it. They get a second reading, and no third.
            swallowed = lines.row[first_line - last_line :] if last_line > first_line else []
            if swallowed and _look_like_rows(swallowed[:1], separator, width):
                reader = csv.reader(chain(swallowed, source), strict=True, **dialect)
                last_line = lines_before = last_line - len(swallowed)
            first_line = last_line + 1
            lines.end_row()


def _rejoined(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[tuple[int, list[str]]]:
    """Without quotes, a line break in a post leaves a short row that the next lines complete."""
    start, pending = 0, list[str]()
    for number, row in rows:
        if pending and len(pending) + len(row) - 1 <= width:
            number, row = start, [*pending[:-1], "\n".join(pending[-1:] + row[:1]), *row[1:]]
        elif pending:
            yield start, pending
        start, pending = number, row if 1 < len(row) < width else []
        if not pending:
            yield number, row
    if pending:
        yield start, pending


def _look_like_rows(lines: list[str], separator: str, width: int) -> bool:
    """Unlike the further lines of a post, these have enough cells and start with an id or name."""
    return width > 1 and all(
        line.count(separator) >= width - 1 and " " not in line[: line.index(separator) + 2]
        for line in lines
    )


def _gather(
    name: str,
    rows: Iterator[tuple[int, list[str]]],
    header: list[str],
    names: list[str],
    lines: BoundedLines,
    log: ReadLog,
) -> Iterator[Block]:
    width = len(names)
    # Only a row that starts in one of these ways needs the slower checks.
    suspect = {"", header[0].strip(), "\ufeff" + header[0], "Total", "TOTAL", "Totals", "```"}
    numbers: list[int] = []
    kept: list[list[str]] = []
    block_end = BLOCK_CHARACTERS
    for number, row in rows:
        if len(row) != width or row[0].strip() in suspect:
            if is_filler(row, header):
                continue
            if len(row) < width or any(map(str.strip, row[width:])):
                log.problem(f"{name}, line {number}", _width_cause(len(row), width))
                continue
        numbers.append(number)
        kept.append(row)
        if len(kept) == BLOCK_ROWS or lines.characters > block_end:
            yield block_of_lists(names, numbers, kept)
            numbers, kept, block_end = [], [], lines.characters + BLOCK_CHARACTERS
    yield block_of_lists(names, numbers, kept)


def _width_cause(cells: int, width: int) -> str:
    return (
        f"the row has {cells} cell{'s' * (cells > 1)} where the header has {width}; text that "
        "holds the separator or a line break must be in quotation marks"
    )
