"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from neat.corpus.files import InputFile, damaged, too_large
from neat.corpus.formats.json_posts import Flattener
from neat.corpus.formats.json_records import expanded
from neat.corpus.limits import unpacked_limit
from neat.corpus.log import ReadLog
from neat.corpus.tables import Block, InputTable, blocks_of_dicts, cell_text

_BATCH_ROWS = 1_000
_UNREADABLE = (pa.ArrowException, OSError, ValueError, OverflowError)


def parquet_table(file: InputFile, text_column: str | None) -> InputTable:
    return InputTable(file, "Parquet", partial(_blocks, file, text_column), unit="row")


def _blocks(file: InputFile, text_column: str | None, log: ReadLog) -> Iterator[Block]:
    try:
        for first, batch in _batches(file):
            if any(pa.types.is_nested(column.type) for column in batch.schema):
                records = enumerate(batch.to_pylist(), first)
                rows = expanded(records, Flattener(text_column).rows, f"{file.name}, row", log)
                yield from blocks_of_dicts(rows)
            else:
                numbers = range(first, first + len(batch))
                yield Block(batch.schema.names, numbers, partial(_cells, file, batch))
    except _UNREADABLE as error:
        raise damaged(file.name, error) from error


def _batches(file: InputFile) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Each batch, with the number of its first row."""
    limit, unpacked, done = unpacked_limit(file.size), 0, 0
    with file.open_seekable() as stream:
        parquet = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limit:
            raise too_large(file.name, limit)
        for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
            unpacked += batch.nbytes  # repeated values are stored once, so count them again
            if unpacked > limit:
                raise too_large(file.name, limit)
            yield done + 1, batch
            done += len(batch)
            file.position = file.size * done // max(done, parquet.metadata.num_rows)


def _cells(file: InputFile, batch: pa.RecordBatch, name: str) -> list[str]:
    column = batch.column(batch.schema.names.index(name))
    try:
        if pa.types.is_timestamp(column.type):  # Python's own times stop at microseconds
            column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
        return list(map(cell_text, column.to_pylist()))
    except _UNREADABLE as error:
        raise damaged(file.name, error) from error
