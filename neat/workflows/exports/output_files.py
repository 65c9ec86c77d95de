"""Files that a person asked for: whole or not at all, private, and never over their own files."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neat.corpus.writers.table import Columns, Table
from neat.corpus.writers.table_files import check_suffix, table_writer
from neat.errors import NeatError
from neat.workflows.project import STORE_FILES, private_folder
from neat.workflows.storage.scratch import scratch_folder

PathLike = str | os.PathLike[str]

# NEAT's files are dated to this many nanoseconds past a second. Saving one in any other program
# dates it anew, so the mark is on exactly those files that hold nothing of a person's own.
_MARK = 271_828_100
_overwriting = ContextVar("overwriting", default=False)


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
def overwriting(allowed: bool = True) -> Iterator[None]:
    """Within the block, output may replace files that NEAT did not write."""
    before = _overwriting.set(allowed)
    try:
        yield
    finally:
        _overwriting.reset(before)


@contextmanager
def output_file(path: Path, *, is_earlier: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """Yield the file to write. It takes the place of `path` only if the block succeeds.

    It replaces only NEAT's own unchanged output. A kind of file that must not be replaced by other
    kinds gives `is_earlier`, which recognises it by its content, and gets no mark.
    """
    with explaining_write_errors(path):
        _check_replaceable(path, is_earlier or _is_marked)
        with scratch_folder(private_folder(path.parent)) as scratch:
            temporary = scratch / path.name
            temporary.touch(mode=0o600)
            yield temporary
            if not is_earlier:
                marked = (int(temporary.stat().st_mtime) - 1) * 10**9 + _MARK
                os.utime(temporary, ns=(marked, marked))
            temporary.replace(path)


def _is_marked(path: Path) -> bool:
    return path.stat().st_mtime_ns % 10**9 == _MARK


def _check_replaceable(path: Path, is_own: Callable[[Path], bool]) -> None:
    if path.is_dir():
        raise NeatError(f"{path} is a folder. Name a file in it.")
    # The store must not even be opened: closing it again would drop this process's locks on it.
    if path.resolve().name in STORE_FILES or (path.exists() and not path.is_file()):
        raise NeatError(f"{path} is not a file to write to. Choose another name.")
    if path.exists() and path.stat().st_size and not _overwriting.get() and not is_own(path):
        raise NeatError(
            f"{path} exists, and is not an unchanged file of this kind that NEAT wrote. "
            "Choose another name, or add --force to replace it."
        )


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
