"""Temporary folders for copies of a project's data. What a killed process leaves is removed."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".neat-unfinished-"
_ELSEWHERE = "also-in.txt"


@contextmanager
def scratch_folder(parent: Path, *, also_in: Path | None = None) -> Iterator[Path]:
    """A private folder in `parent`, for the length of the block.

    `also_in` is where the same work has another one, so that they are cleared away together.
    """
    from filelock import FileLock  # slow to import, and quick commands take no lock

    remove_abandoned(parent)
    folder = parent / f"{_PREFIX}{secrets.token_hex(6)}"
    lock = FileLock(f"{folder}.lock", mode=0o600, thread_local=False)
    with lock:
        try:
            folder.mkdir(mode=0o700)
            if also_in:
                (folder / _ELSEWHERE).write_bytes(bytes(also_in.resolve()))
            yield folder
        finally:
            _remove(folder)


def remove_abandoned(parent: Path) -> None:
    """The system frees a folder's lock when its process dies."""
    for folder in parent.glob(f"{_PREFIX}{'[0-9a-f]' * 12}"):
        from filelock import FileLock

        # It may be in use, which is a TimeoutError, or somebody else's.
        with suppress(OSError), FileLock(f"{folder}.lock", mode=0o600, timeout=0):
            note = folder / _ELSEWHERE
            elsewhere = os.fsdecode(note.read_bytes()) if note.exists() else None
            _remove(folder)
            if elsewhere:
                remove_abandoned(Path(elsewhere))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Windows, while the lock is held
        Path(f"{folder}.lock").unlink()
