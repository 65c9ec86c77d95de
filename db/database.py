"""One SQLite file: connections, transactions, copies and readable errors."""

import importlib
import json
import pkgutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

BUSY_SECONDS = 60

Rows = Sequence[sa.Row[*tuple[Any, ...]]]

_RESTORE = "Restore a backup with: neat restore FILE"
_RECOMPUTE = "It holds nothing that people typed: delete its folder and run: neat analyze"
_DAMAGED = "{path} is damaged or is not a NEAT file. {repair}"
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
    """A WAL-mode SQLite file. Failures that a user can fix are raised as `error(message)`."""

    def __init__(
        self, path: Path, *, error: Callable[[str], Exception], disposable: bool = False
    ) -> None:
        self.path = path
        self.error = error
        self._synchronous = "NORMAL" if disposable else "FULL"
        self._repair = _RECOMPUTE if disposable else _RESTORE
        # SQLite's busy handler sleeps and is unfair, so threads queue here instead.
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
            f"PRAGMA synchronous = {self._synchronous};"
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
            if explanation := _EXPLANATIONS.get(code & 0xFF):
                message = explanation.format(path=self.path, repair=self._repair)
                raise self.error(message) from failure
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
        with self._write_turn, self.connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, also while others are writing."""
        target.touch(mode=0o600)
        with self.connect() as connection, closing(sqlite3.connect(target)) as copy:
            driver(connection).backup(copy)

    def close(self) -> None:
        self._engine.dispose()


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
