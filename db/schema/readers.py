"""Second readers and their readings. These cost money, so they are kept with people's work."""

import sqlalchemy as sa

from db.schema.base import created_at, metadata, refers_to, row_id

readers = sa.Table(
    "readers",
    metadata,
    row_id(),
    sa.Column("name", sa.Text, unique=True),  # NULL while it is being imported or removed
    sa.Column("server", sa.JSON(none_as_null=True)),  # NULL for a file; never holds a key
    sa.Column("consented_host", sa.Text),  # beyond this machine, to which posts may be sent
    sa.Column("in_use", sa.Boolean, nullable=False, default=False),
    created_at(),
    sqlite_autoincrement=True,
)

# One for each post that a reader was asked about. Asking again gives the row a new, higher id.
second_readings = sa.Table(
    "second_readings",
    metadata,
    row_id(),
    refers_to("readers", "reader_id", index=True),
    refers_to("posts", "post_id", nullable=True, index=True),
    sa.Column("sample", sa.Text),  # in place of a post, one of the built-in samples
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("findings", sa.Text),  # JSON, if the post was read
    sa.Column("dropped", sa.Integer, nullable=False, default=0),  # quotes that the post lacks
    sa.Column("prompt_version", sa.Text),
    sa.Column("prompt_tokens", sa.Integer),
    sa.Column("completion_tokens", sa.Integer),
    sa.Column("seconds", sa.Float),
    created_at(),
    sa.UniqueConstraint("reader_id", "post_id"),
    sa.UniqueConstraint("reader_id", "sample"),
    sqlite_autoincrement=True,
)
