"""Brings neat.db to the current format: backed up first, in one transaction."""

from pathlib import Path

import sqlalchemy as sa

from db.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"


def stored_format(database: Database) -> str | None:
    """The file's revision, or None for an empty file."""
    with database.read() as connection:
        tables = set(connection.scalars(sa.text("SELECT name FROM sqlite_master")))
        if not tables:
            return None
        if "alembic_version" not in tables:
            raise database.error(f"{database.path} is a database of another program.")
        return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def known_formats(migrations: Path = MIGRATIONS) -> list[str]:
    """Oldest first. Read from the file names, because importing Alembic slows every command."""
    return sorted(file.name[:4] for file in (migrations / "versions").glob("[0-9]*.py"))


def needs_migration(database: Database, migrations: Path = MIGRATIONS) -> bool:
    stored, known = stored_format(database), known_formats(migrations)
    if stored is not None and stored not in known:
        raise database.error(
            f"{database.path} has format {stored}, from a newer NEAT; this one reads up to "
            f"{known[-1]}. Upgrade NEAT. The project is unchanged."
        )
    return stored != known[-1]


def migrate(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Create or upgrade the store. The caller keeps other processes out meanwhile."""
    from alembic import command
    from alembic.config import Config

    if not needs_migration(database, migrations):
        return
    if stored := stored_format(database):
        database.copy_to(database.path.with_name(f"before-upgrade-from-{stored}.db"))
    with database.connect() as connection:
        # Altering a table rebuilds it, and dropping the old one must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.detach()  # never pooled again, so the pragma ends with it
        if not connection.exec_driver_sql("PRAGMA auto_vacuum").scalar():
            # From now on the file can shrink without being rewritten.
            connection.exec_driver_sql("PRAGMA auto_vacuum = INCREMENTAL")
            connection.exec_driver_sql("VACUUM")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations).replace("%", "%%"))
        command.upgrade(config, "head")
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise database.error(f"{database.path} has broken references and was left unchanged.")
        connection.commit()
