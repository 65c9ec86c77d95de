"""Files that a person asked for: whole or not at all, and for their owner only."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neat.corpus.writers.table import Columns, Table
from neat.corpus.writers.table_files import check_suffix, table_writer
from neat.errors import NeatError
from neat.workflows.storage.array_files import replacing

PathLike = str | os.PathLike[str]


class Exported(NamedTuple):
    files: list[Path]
    rows: int  # or posts, in the formats of other tools


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "Free some space" if full else "Check the name and the folder's permissions"
        cause = "the disk is full" if full else (error.strerror or str(error)).lower()
        raise NeatError(f"{path} was not written: {cause}. {remedy} and try again.") from error


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """Yield the file to write. It takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise NeatError(f"{path} is a folder. Name a file in it.")
    with explaining_write_errors(path), replacing(path) as temporary:
        yield temporary


def save_table(table: Table, path: PathLike) -> Exported:
    """Write .csv, .jsonl, .xlsx or .parquet, as the name says."""
    target = Path(path).expanduser()
    write = table_writer(target)
    sizes = []

    def counted() -> Iterator[Columns]:
        for batch in table.batches:
            sizes.append(len(batch[0]))
            yield batch

    with output_file(target) as temporary:
        write(replace(table, batches=counted()), temporary)
    return Exported([target], sum(sizes))


def named_file(path: PathLike, *suffixes: str) -> Path:
    """The path, if it ends in one of the suffixes that its format has."""
    target = Path(path).expanduser()
    check_suffix(target, suffixes)
    return target
