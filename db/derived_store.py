"""Keeps derived.db in step with the code and with the posts."""

import zlib
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from db.database import Database, among, load_tables
from db.derived.base import stage_state
from db.settings import read_value, write_value


def ensure_tables(database: Database, metadata: sa.MetaData) -> None:
    """Create the tables of a disposable file, starting it afresh if their layout has changed."""
    layout = _fingerprint(metadata)
    with database.read() as connection:
        if connection.scalar(sa.text("PRAGMA user_version")) == layout:
            return
    with database.write() as connection:
        if connection.scalar(sa.text("PRAGMA user_version")) != layout:
            for name in sa.inspect(connection).get_table_names():
                sa.Table(name, sa.MetaData()).drop(connection)
            metadata.create_all(connection)
            connection.exec_driver_sql(f"PRAGMA user_version = {layout}")


def _fingerprint(metadata: sa.MetaData) -> int:
    tables = metadata.tables.values()
    indexes = (index for table in tables for index in table.indexes)
    statements: list[Any] = [*map(CreateTable, tables), *map(CreateIndex, indexes)]
    layout = sorted(str(statement.compile(dialect=sqlite.dialect())) for statement in statements)
    return zlib.crc32("".join(layout).encode()) >> 1


def read_state(connection: sa.Connection, stage: str) -> Any:
    return read_value(connection, stage, stage_state)


def write_state(connection: sa.Connection, stage: str, value: Any) -> None:
    write_value(connection, stage, value, stage_state)


def discard_rows(connection: sa.Connection, column: str, ids: Iterable[int]) -> None:
    """Delete what was derived from removed posts, threads or members; `column` says which."""
    removed = list(ids)
    for table in load_tables("db.derived").tables.values():
        if column in table.c:
            connection.execute(table.delete().where(among(table.c[column], removed)))
