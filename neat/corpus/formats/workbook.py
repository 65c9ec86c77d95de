"""Excel workbooks. Each visible sheet is a table."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import IO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from neat.corpus.files import InputFile, damaged, too_large
from neat.corpus.formats.header import (
    HEADER_SEARCH_ROWS,
    column_names,
    find_header,
    is_filler,
    numbered_header,
)
from neat.corpus.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS, unpacked_limit
from neat.corpus.log import NotPostsError, ReadLog
from neat.corpus.tables import BLOCK_ROWS, Block, InputTable, block_of_lists, cell_text
from neat.errors import NeatError

_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')


def workbook_tables(file: InputFile, wanted: Sequence[str]) -> list[InputTable]:
    with _reported(file), file.open_seekable() as stream:
        _check_size(file, stream)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
    sheets = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    return [
        InputTable(
            file,
            "Excel",
            partial(_blocks, file, workbook, sheet, wanted),
            unit="row",
            sheet=sheet if len(sheets) > 1 else "",
        )
        for sheet in sheets
    ]


@contextmanager
def _reported(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (NeatError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust reader is not an Exception
        raise damaged(file.name, error) from error


def _check_size(file: InputFile, stream: IO[bytes]) -> None:
    archive = zipfile.ZipFile(stream)
    if "xl/workbook.xml" not in archive.namelist():
        raise NotPostsError(f"{file.name} is no XLSX workbook. Unpack it, or save it as XLSX.")
    limit = min(MAX_WORKBOOK_BYTES, unpacked_limit(file.size))
    if sum(entry.file_size for entry in archive.infolist()) > limit:
        raise too_large(file.name, limit)
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and _area(archive, name) > MAX_WORKBOOK_CELLS:
            raise NeatError(
                f"{file.name} has a sheet that spans more than {MAX_WORKBOOK_CELLS:,} cells. "
                "Delete stray cells far from the data, or save it as CSV."
            )


def _area(archive: zipfile.ZipFile, sheet: str) -> int:
    """The reader makes room for every cell up to the farthest one, however empty the rest is."""
    letters, last_row, tail = {b"A"}, 0, b""
    with archive.open(sheet) as xml:
        while chunk := xml.read(2**20):
            if cells := _CELL.findall(tail + chunk):
                columns, rows = zip(*cells, strict=True)
                letters.update(columns)
                last_row = max(last_row, *map(int, set(rows)))
            tail = chunk[-16:]
    farthest = max(letters, key=lambda name: (len(name), name))
    return last_row * sum((letter - 64) * 26**n for n, letter in enumerate(reversed(farthest)))


def _blocks(
    file: InputFile, workbook: CalamineWorkbook, name: str, wanted: Sequence[str], log: ReadLog
) -> Iterator[Block]:
    with _reported(file):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        typed_rows = sheet.iter_rows() if sheet.start else iter(())
    rows = (list(map(cell_text, row)) for row in typed_rows)
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    position = find_header(top, wanted)
    if position is None:
        header, position = numbered_header(len(top[0])), -1
    else:
        header = top[position] if top else []
    names = column_names(header)
    numbered = enumerate(chain(top[position + 1 :], rows), position + 2)
    data = ((number, row) for number, row in numbered if not is_filler(row, header))
    while part := list(islice(data, BLOCK_ROWS)):
        file.position = file.size * part[-1][0] // (sheet.total_height + 1)
        yield block_of_lists(names, [number for number, _ in part], [row for _, row in part])
