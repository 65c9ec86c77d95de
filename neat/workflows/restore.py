"""Restore a backup. It is unpacked and checked in full before the project folder changes."""

import json
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from db.accounts import end_sign_ins
from db.database import Database, is_intact, is_open_elsewhere
from db.migrate import known_formats, stored_format
from db.posts import corpus_counts
from db.settings import record_event
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.backup import FOLDERS, LAYOUT, MANIFEST
from neat.workflows.erasure.forget import forget_as_in
from neat.workflows.exports.output_files import PathLike, explaining_write_errors
from neat.workflows.project import (
    STORE_FILES,
    STORE_NAME,
    Project,
    open_project,
    private_folder,
    project_folder,
)
from neat.workflows.storage.scratch import scratch_folder

_SQLITE_MARK = b"SQLite format 3\0"


@dataclass(frozen=True)
class Restored:
    folder: Path
    posts: int
    forgotten_again: int  # members whom the replaced project had erased since the backup
    replaced: Path | None  # where the replaced project is kept


class _UnusableError(Exception):
    """Says what is wrong with the backup."""


def restore_project(
    path: PathLike,
    folder: str | Path | None = None,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> Restored:
    """Restore into the project folder. `path` may also be a store that an upgrade set aside."""
    backup, home = Path(path).expanduser(), project_folder(folder)
    if not backup.is_file():
        raise NeatError(f"There is no file {backup}. Name one that `neat backup` wrote.")
    _check_free(home, replace)
    with (
        explaining_write_errors(home),
        _removed_if_left_empty(home),
        scratch_folder(private_folder(home)) as staged,
    ):
        try:
            progress("Unpacking the backup", 0, 0)
            _unpack(backup, staged)
            progress("Checking the backup", 0, 0)
            _verify(staged / STORE_NAME)
        except _UnusableError as error:
            raise NeatError(f"{backup} {error} Nothing was restored.") from error
        with closing(open_project(staged)) as project:
            posts, forgotten_again = _prepare(project, home / STORE_NAME, progress)
        _check_free(home, replace)
        return Restored(home, posts, forgotten_again, _move_in(staged, home))


@contextmanager
def _removed_if_left_empty(folder: Path) -> Iterator[None]:
    is_new = not folder.exists()
    try:
        yield
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _parts_in(home: Path) -> list[Path]:
    return [path for name in (*STORE_FILES, *FOLDERS, "derived") if (path := home / name).exists()]


def _check_free(home: Path, replace: bool) -> None:
    if _parts_in(home) and not replace:
        raise NeatError(
            f"{home} already holds a project, or parts of one. Restore into another folder with "
            "--project, or add --replace to set that project aside."
        )
    if (home / STORE_NAME).exists() and is_open_elsewhere(home / STORE_NAME):
        raise NeatError(f"{home} is in use. Stop the app and close the project, then restore.")


def _unpack(backup: Path, staged: Path) -> None:
    with backup.open("rb") as file:
        is_store = file.read(len(_SQLITE_MARK)) == _SQLITE_MARK
    if is_store:
        shutil.copyfile(backup, staged / STORE_NAME)
        with suppress(FileNotFoundError):  # the latest changes may still be in its log
            shutil.copyfile(f"{backup}-wal", staged / f"{STORE_NAME}-wal")
    else:
        try:
            with zipfile.ZipFile(backup) as archive:
                archive.extractall(staged, _contents(archive, staged))  # checks every checksum
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise _UnusableError("is damaged, cut short or no backup. Try another copy.") from error
    for entry in staged.rglob("*"):
        entry.chmod(0o700 if entry.is_dir() else 0o600)


def _contents(archive: zipfile.ZipFile, staged: Path) -> list[zipfile.ZipInfo]:
    if not {MANIFEST, STORE_NAME} <= set(archive.namelist()):
        raise _UnusableError("is not a backup that `neat backup` wrote.")
    manifest = json.loads(archive.read(MANIFEST))
    if not isinstance(manifest, dict) or manifest.get("layout") != LAYOUT:
        raise _UnusableError("is from a newer NEAT. Upgrade NEAT.")
    entries = [entry for entry in archive.infolist() if entry.filename != MANIFEST]
    for entry in entries:
        parts = PureWindowsPath(entry.filename).parts  # splits at \ and /
        if entry.filename != STORE_NAME and (".." in parts or not set(parts[:1]) & set(FOLDERS)):
            raise _UnusableError(f"holds {entry.filename!r}, which is no part of a backup.")
    needed, free = sum(entry.file_size for entry in entries), shutil.disk_usage(staged).free
    if needed > free:
        raise _UnusableError(
            f"needs {needed // 10**6 + 1:,} MB, and the disk has {free // 10**6:,} MB free."
        )
    return entries


def _verify(store: Path) -> None:
    def damaged(_: str) -> Exception:
        return _UnusableError("holds a store that is damaged or not NEAT's. Try another copy.")

    with closing(Database(store, error=damaged)) as database:
        found = stored_format(database)
        if found is not None and found not in known_formats():
            raise _UnusableError("is from a newer NEAT. Upgrade NEAT.")
        if found is None or not is_intact(database):
            raise damaged("")


def _prepare(project: Project, replaced_store: Path, progress: Progress) -> tuple[int, int]:
    """What was revoked or erased since the backup must not come back with it."""
    with project.store.write() as connection:
        end_sign_ins(connection)
        record_event(connection, project.actor.name, "restored a backup")
    forgotten_again = 0
    if replaced_store.exists() and replaced_store.stat().st_size:
        # A store that cannot be read is the usual reason to restore.
        with (
            suppress(_UnusableError),
            closing(Database(replaced_store, error=_UnusableError)) as replaced,
        ):
            if stored_format(replaced) in known_formats():
                forgotten_again = forget_as_in(project, replaced, progress)
    with project.store.read() as connection:
        return corpus_counts(connection)["posts"], forgotten_again


def _move_in(staged: Path, home: Path) -> Path | None:
    """The store leaves first and arrives last, so a stop in between leaves no mixed project."""
    aside = None
    if old := _parts_in(home):
        prefix = time.strftime("before-restore-%Y-%m-%d-")
        aside = Path(tempfile.mkdtemp(dir=home, prefix=prefix))
        for path in old:
            path.rename(aside / path.name)
    for name in (*FOLDERS, *reversed(STORE_FILES)):
        if (staged / name).exists():
            (staged / name).rename(home / name)
    return aside
