"""One SQLite file: connections, transactions, copies and readable errors."""

import importlib
import json
import pkgutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

BUSY_SECONDS = 60
POLL_SECONDS = 0.0015
CHECKPOINT_SECONDS = 1
OLDEST_SQLITE = (3, 35)  # for RETURNING
DATABASE_SUFFIXES = ("", "-wal", "-shm")  # a database is up to three files

Rows = Sequence[sa.Row[*tuple[Any, ...]]]

_DAMAGED = "{path} is damaged or is not a NEAT file. Restore a backup with: neat restore FILE"
_DISCARDED = "{path} was damaged and has been discarded. Nothing is lost: run `neat analyze`."
_EXPLANATIONS = {
    sqlite3.SQLITE_FULL: "The disk that holds {path} is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "{path} could not be read or written. Check for a full or failing disk.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: "{path} is read-only. Check its owner and permissions.",
    sqlite3.SQLITE_CANTOPEN: "{path} cannot be opened. Check its owner and permissions.",
    sqlite3.SQLITE_BUSY: "Another program keeps {path} locked. Close it and try again.",
}


class Database:
    """A WAL-mode SQLite file. Failures that a user can fix are raised as `error(message)`.

    A file with `on_discard` holds only what can be recomputed, and is deleted if it is damaged.
    """

    def __init__(
        self,
        path: Path,
        *,
        error: Callable[[str], Exception],
        on_discard: Callable[[], object] | None = None,
        read_only: bool = False,
    ) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise error(
                f"NEAT needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
                "Install NEAT with a newer Python, such as one from python.org, uv or conda."
            )
        self.path = path
        self.error = error
        self._on_discard = on_discard
        self._read_only = read_only
        self._next_checkpoint: threading.Timer | None = None
        # Polling for SQLite's lock is unfair, so threads queue here instead.
        self._write_turn = threading.Lock()
        self._engine = sa.create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=sa.QueuePool,
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,  # keeps post text out of logs
        )

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.touch(mode=0o600)  # the WAL files inherit this mode
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
            "PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 67108864;"
            f"PRAGMA synchronous = {'NORMAL' if self._on_discard else 'FULL'};"
        )
        return connection

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """A connection outside any transaction, for pragmas and VACUUM."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except (sa.exc.DBAPIError, sqlite3.Error) as failure:
            code = getattr(getattr(failure, "orig", failure), "sqlite_errorcode", 0)
            explanation = _EXPLANATIONS.get(code & 0xFF)
            if explanation == _DAMAGED and self._on_discard:
                self._engine.dispose()
                for suffix in reversed(DATABASE_SUFFIXES):
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                self._on_discard()
                explanation = _DISCARDED
            if explanation:
                raise self.error(explanation.format(path=self.path)) from failure
            raise

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A consistent snapshot. Readers never wait for writers."""
        with self.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, committed on success. Keep it short, and never nest it."""
        if self._read_only:
            raise self.error("The project is read-only. Check its owner and permissions.")
        with self._write_turn, self.connect() as connection:
            connection.begin()
            _take_write_lock(driver(connection))
            yield connection
            connection.commit()
            if not self._on_discard and not self._next_checkpoint:
                self._checkpoint_soon()

    def give_back_space(self) -> None:
        """Shrink the file by its free pages, in short transactions that need no room themselves."""
        with self.connect() as connection:
            shrinks = connection.exec_driver_sql("PRAGMA auto_vacuum").scalar()
            while shrinks and connection.exec_driver_sql("PRAGMA freelist_count").scalar():
                with self._write_turn:
                    driver(connection).executescript(
                        "PRAGMA incremental_vacuum(200); PRAGMA wal_checkpoint(PASSIVE);"
                    )
                let_others_write()
            # Emptying the log keeps writers waiting for as long as it waits for readers.
            driver(connection).executescript(
                "PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE);"
                f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000};"
            )

    def _checkpoint_soon(self) -> None:
        """People copy neat.db alone, so no commit may stay in the log for long."""

        def run() -> None:
            with self._write_turn:
                if self._next_checkpoint is timer:  # else the file has been closed
                    self._next_checkpoint = None
                    if not self._checkpoint():
                        self._checkpoint_soon()

        timer = self._next_checkpoint = threading.Timer(CHECKPOINT_SECONDS, run)
        timer.daemon = True
        timer.start()

    def _checkpoint(self) -> bool:
        """Copy the log into the file, waiting for nobody. False if a reader held some of it up."""
        with suppress(sa.exc.DBAPIError, sqlite3.Error, OSError), self._engine.connect() as file:
            busy, logged, copied = file.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
            return not busy and logged == copied
        return True  # on a full disk the log stays, and is as safe as before

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, also while others are writing."""
        target.touch(mode=0o600)
        with self.connect() as connection, closing(sqlite3.connect(target)) as copy:
            driver(connection).backup(copy)

    def close(self) -> None:
        with self._write_turn:
            if self._next_checkpoint:
                self._next_checkpoint = None
                self._checkpoint()  # SQLite does so itself only if no other program has it open
        self._engine.dispose()


def _take_write_lock(connection: sqlite3.Connection) -> None:
    """SQLite's own handler would look only every 100 ms, and miss the pauses of long work."""
    deadline = time.monotonic() + BUSY_SECONDS
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        while True:
            try:
                connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as failure:
                is_busy = failure.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")


def let_others_write() -> None:
    """Call it between the transactions of long work. Other processes poll for the lock."""
    time.sleep(5 * POLL_SECONDS)


def commit_and_go_on(connection: sa.Connection) -> None:
    """Within `write`: commit the work so far, and give other processes their turn."""
    driver(connection).execute("COMMIT")
    let_others_write()
    _take_write_lock(driver(connection))


def driver(connection: sa.Connection) -> sqlite3.Connection:
    """The sqlite3 connection underneath, for bulk reads where row objects cost too much."""
    raw = connection.connection.driver_connection
    assert raw is not None
    return raw


def among(column: sa.ColumnElement[Any], values: Iterable[int | str]) -> sa.ColumnElement[bool]:
    """`column IN values` as one parameter, so that SQLite's limit on variables never applies."""
    listed = sa.func.json_each(json.dumps(list(values), default=int)).table_valued("value")
    return column.in_(sa.select(listed.c.value))


def insert_rows(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[tuple[Any, ...]],
    *,
    ignore_known: bool = False,
) -> None:
    """Bulk-insert tuples that list every column in the table's order."""
    marks = ", ".join("?" * len(table.columns))
    on_conflict = " ON CONFLICT DO NOTHING" if ignore_known else ""
    driver(connection).executemany(f"INSERT INTO {table.name} VALUES ({marks}){on_conflict}", rows)


def load_tables(package: str) -> sa.MetaData:
    """Import every module of `package` and return the metadata of its `base` module."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
    return importlib.import_module(f"{package}.base").metadata


def write_snapshot(database: Database, target: Path) -> None:
    """One moment's rows, while others go on writing. Unlike a copy, it holds nothing deleted."""
    target.touch(mode=0o600)
    with database.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(target),))


def is_intact(database: Database) -> bool:
    with database.read() as connection:
        whole = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"
        return whole and not connection.exec_driver_sql("PRAGMA foreign_key_check").first()


def is_open_elsewhere(path: Path) -> bool:
    """Whether any program has the file open. In WAL mode, even an idle one holds a shared lock."""
    try:
        with closing(sqlite3.connect(path, timeout=0.5, isolation_level=None)) as probe:
            probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK;")
    except sqlite3.Error as failure:
        return failure.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False
