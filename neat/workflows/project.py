"""A project: one folder with its store, its derived data and its models."""

import atexit
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from db import jobs
from db.database import DATABASE_SUFFIXES, Database, load_tables
from db.derived_store import ensure_tables
from db.migrate import migrate, needs_migration, stored_format
from db.settings import read_value, record_event, write_value
from neat.errors import ForbiddenError, NeatError
from neat.progress import Progress, silent
from neat.workflows.storage.scratch import remove_abandoned, scratch_folder

STORE_NAME = "neat.db"
STORE_FILES = tuple(STORE_NAME + suffix for suffix in DATABASE_SUFFIXES)
DEFAULT_FOLDER = "neat-project"
_READ_ONLY_MARK = "copy-of-a-read-only-project"

Value = TypeVar("Value")


class Role(StrEnum):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    ADMIN = "admin"


@dataclass(frozen=True)
class Actor:
    name: str
    role: Role

    def may_act_as(self, role: Role) -> bool:
        return list(Role).index(self.role) >= list(Role).index(role)


# Whoever can open the folder: commands, notebooks, and the app before it has accounts.
OWNER = Actor("local", Role.ADMIN)


class Memory:
    """What is costly to compute, kept for one project in this process while its revision holds."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, revision: object, compute: Callable[[], Value]) -> Value:
        """The value kept under `name`, computed anew if it was kept for another revision.

        All users share it, so it must not depend on the actor, and nobody may modify it.
        """
        kept = self._kept.get(name)
        if kept is None or kept[0] != revision:
            kept = self._kept[name] = (revision, compute())
        return kept[1]

    def last(self, name: str) -> Any:
        """The value of whatever revision, or None: for a `compute` that updates it."""
        return self._kept.get(name, (None, None))[1]

    def clear(self) -> None:
        self._kept.clear()


class _Files:
    """The databases of one folder, shared by everyone who acts on it in this process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.read_only = (folder / _READ_ONLY_MARK).exists()
        self.store = Database(folder / STORE_NAME, error=NeatError, read_only=self.read_only)
        self.closing = ExitStack()
        self.opened = [self.store]
        self.memory = Memory()

    @cached_property
    def derived(self) -> Database:
        return self._disposable("derived", load_tables("db.derived"))

    @cached_property
    def jobs(self) -> Database:
        return self._disposable("jobs", jobs.metadata)

    def _disposable(self, name: str, tables: Any) -> Database:
        path = private_folder(self.folder / "derived") / f"{name}.db"
        database = Database(path, error=NeatError, on_discard=lambda: vars(self).pop(name, None))
        # Two processes that turn a new file to WAL at once would fail without waiting.
        is_new = not path.exists() or not path.stat().st_size
        try:
            with _file_lock(self.folder, "open") if is_new else nullcontext():
                ensure_tables(database, tables)
        except NeatError:
            if path.exists():
                raise
            with _file_lock(self.folder, "open"):
                ensure_tables(database, tables)  # it was damaged, and starts afresh
        self.opened.append(database)
        return database


@dataclass(frozen=True)
class Project:
    """The first argument of every workflow. Get one from `open_project`."""

    _files: _Files
    actor: Actor = OWNER

    @property
    def folder(self) -> Path:
        return self._files.folder

    @property
    def store(self) -> Database:
        """What people imported or typed."""
        return self._files.store

    @property
    def derived(self) -> Database:
        """What can be recomputed."""
        return self._files.derived

    @property
    def jobs(self) -> Database:
        return self._files.jobs

    @property
    def read_only(self) -> bool:
        """If so, `folder` is a temporary copy: nothing that is computed in it is kept."""
        return self._files.read_only

    @property
    def memory(self) -> Memory:
        return self._files.memory

    @property
    def cache(self) -> Path:
        """The folder for arrays that can be recomputed."""
        return private_folder(self.folder / "derived")

    def acting_as(self, actor: Actor) -> "Project":
        return replace(self, actor=actor)

    def require(self, role: Role) -> None:
        if not self.actor.may_act_as(role):
            raise ForbiddenError(
                f"This needs the {role} role, and yours is {self.actor.role}. Ask an admin."
            )

    def lock(self, work: str, progress: Progress = silent) -> AbstractContextManager[None]:
        """Keep other threads and processes from doing this work. It may be nested.

        Waiting is reported to `progress`, and the system frees the lock if its holder dies.
        """
        return _file_lock(self.folder, work, progress)

    def setting(self, name: str, default: Any = None) -> Any:
        with self.store.read() as connection:
            value = read_value(connection, name)
        return default if value is None else value

    def change_setting(self, name: str, value: Any) -> None:
        self.require(Role.ADMIN)
        with self.store.write() as connection:
            write_value(connection, name, value)
            record_event(connection, self.actor.name, "changed a setting", name=name, value=value)

    def close(self) -> None:
        """Release the files, before the folder is moved, replaced or deleted."""
        with _opening:
            for path in [path for path, files in _open_folders.items() if files is self._files]:
                del _open_folders[path]
        self.memory.clear()
        for database in self._files.opened:
            database.close()
        self._files.closing.close()


_open_folders: dict[Path, _Files] = {}
_opening = threading.Lock()


@atexit.register
def _close_all() -> None:
    """Closing moves what is still in the write-ahead log into neat.db."""
    for files in list(_open_folders.values()):
        Project(files).close()


def project_folder(folder: str | Path | None = None) -> Path:
    """The given folder, else NEAT_PROJECT, else ./neat-project."""
    return Path(folder or os.environ.get("NEAT_PROJECT") or DEFAULT_FOLDER).expanduser().resolve()


def open_project(folder: str | Path | None = None, *, create: bool = False) -> Project:
    """Open a project as its owner, upgrading its format if it is from an older NEAT."""
    path = project_folder(folder)
    with _opening:
        exists = (path / STORE_NAME).exists()
        if not exists and not create:
            remove_abandoned(path)  # by a restore that was killed
            raise NeatError(
                f"There is no project in {path}. Start one with `neat import FILE`, "
                "or name another folder with --project or NEAT_PROJECT."
            )
        if not exists or path not in _open_folders:
            _open_folders[path] = _open_files(path, exists)
        return Project(_open_folders[path])


def _open_files(folder: Path, exists: bool) -> _Files:
    if folder.is_file():
        raise NeatError(f"{folder} is a file, but a project is a folder. Choose another name.")
    if exists and not (os.access(folder, os.W_OK) and os.access(folder / STORE_NAME, os.W_OK)):
        return _open_a_copy(folder)
    if not exists and not any(private_folder(folder).iterdir()):
        folder.chmod(0o700)
    remove_abandoned(folder)
    files = _Files(folder)
    if not exists or not files.store.path.stat().st_size or needs_migration(files.store):
        with _file_lock(folder, "open"):
            _refuse_emptied(files.store)
            migrate(files.store)
    return files


def _refuse_emptied(store: Database) -> None:
    """A new project in its place would hide the loss, and SQLite would delete the log."""
    log, folder = Path(f"{store.path}-wal"), store.path.parent
    is_blank = not store.path.exists() or not store.path.stat().st_size
    remains = [log] if is_blank and log.exists() and log.stat().st_size else []
    remains += [*folder.glob("derived/*.db"), *folder.glob("derived/post_index.*")]
    remains += folder.glob("models/*/current.json")
    if remains and (is_blank or stored_format(store) is None):
        raise NeatError(
            f"{store.path} is empty or missing, but {remains[0].relative_to(folder)} beside it "
            "shows that there was a project. If this is a copy, copy the whole folder again. "
            "Otherwise bring a backup back with: neat restore FILE --replace. "
            "For a new project, choose another folder."
        )


def _open_a_copy(folder: Path) -> _Files:
    """Even reading needs locks, caches and the current format, so it happens in a private copy."""
    with ExitStack() as closing:
        place = closing.enter_context(scratch_folder(Path(tempfile.gettempdir())))
        for part in (STORE_NAME, f"{STORE_NAME}-wal", "derived", "models", "results", "vocabulary"):
            for path in [folder / part, *(folder / part).rglob("[!.]*")]:
                if path.is_file() and not path.name.endswith("-shm"):
                    copy = place / path.relative_to(folder)
                    shutil.copyfile(path, private_folder(copy.parent) / copy.name)
        (place / _READ_ONLY_MARK).touch()
        files = _open_files(place, exists=True)
        files.closing = closing.pop_all()
    return files


def private_folder(path: Path) -> Path:
    """Create `path` if needed, for its owner only."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def _file_lock(folder: Path, work: str, progress: Progress = silent) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and quick commands take no lock

    path = private_folder(folder / "locks") / f"{work}.lock"
    lock = FileLock(path, mode=0o600, is_singleton=True)
    while True:
        try:
            held = lock.acquire(timeout=1)
            break
        except Timeout:
            progress(f"Waiting for other work to finish ({work})", 0, 0)
    with held:
        yield
