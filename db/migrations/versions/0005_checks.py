"""Checks of a drug, their members and people's answers."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _create(
        "checks",
        {},
        sa.Column("drug", sa.Text, nullable=False),
        sa.Column("seed", sa.Integer, nullable=False),
        sa.Column("people", sa.Integer, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("reader", sa.Text, nullable=False),
        sa.Column("inputs", sa.Text, nullable=False),
        sa.Column("drawn_at", sa.Float, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
    )
    _create(
        "check_members",
        {"check_id": "checks", "member_id": "members", "thread_id": "threads"},
        sa.Column("check_id", sa.Integer, nullable=False),
        sa.Column("member_id", sa.Integer),
        sa.Column("thread_id", sa.Integer),
        sa.Column("position", sa.Integer),
        sa.Column("stratum", sa.Integer, nullable=False),
        sa.Column("lot", sa.Float, nullable=False),
        sa.Column("levels", sa.JSON, nullable=False),
        sa.Column("posts", sa.JSON, nullable=False),
    )
    _create(
        "check_answers",
        {"check_member_id": "check_members", "annotator_id": "annotators"},
        sa.Column("check_member_id", sa.Integer, nullable=False),
        sa.Column("annotator_id", sa.Integer, nullable=False),
        sa.Column("takes", sa.Boolean, nullable=False),
        sa.Column("effects", sa.JSON, nullable=False),
        sa.Column("ruling", sa.Boolean, nullable=False),
        sa.Column("request", sa.Text),
        sa.Column("created_at", sa.Float, nullable=False),
    )
    for table, *columns in (
        ("check_members", "member_id"),
        ("check_members", "thread_id"),
        ("check_members", "check_id", "position"),
        ("check_answers", "check_member_id"),
    ):
        op.create_index("_".join(("ix", table, *columns)), table, columns)


def _create(name: str, references: dict[str, str], *columns: sa.Column) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer, nullable=False),
        *columns,
        *(
            sa.ForeignKeyConstraint([key], [f"{to}.id"], f"fk_{name}_{key}", ondelete="CASCADE")
            for key, to in references.items()
        ),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        sqlite_autoincrement=True,
    )
