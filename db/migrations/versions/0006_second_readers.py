"""Second readers and their readings."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "readers",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("server", sa.JSON),
        sa.Column("consented_host", sa.Text),
        sa.Column("in_use", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_readers"),
        sa.UniqueConstraint("name", name="uq_readers_name"),
        sqlite_autoincrement=True,
    )
    name, references = "second_readings", {"reader_id": "readers", "post_id": "posts"}
    op.create_table(
        name,
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("reader_id", sa.Integer, nullable=False),
        sa.Column("post_id", sa.Integer),
        sa.Column("sample", sa.Text),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("findings", sa.Text),
        sa.Column("dropped", sa.Integer, nullable=False),
        sa.Column("prompt_version", sa.Text),
        sa.Column("prompt_tokens", sa.Integer),
        sa.Column("completion_tokens", sa.Integer),
        sa.Column("seconds", sa.Float),
        sa.Column("created_at", sa.Float, nullable=False),
        *(
            sa.ForeignKeyConstraint([key], [f"{to}.id"], f"fk_{name}_{key}", ondelete="CASCADE")
            for key, to in references.items()
        ),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        *(
            sa.UniqueConstraint("reader_id", key, name=f"uq_{name}_reader_id_{key}")
            for key in ("post_id", "sample")
        ),
        sqlite_autoincrement=True,
    )
    for key in references:
        op.create_index(f"ix_{name}_{key}", name, [key])
