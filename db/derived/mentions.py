"""Drugs, side effects and coping strategies found in posts."""

import sqlalchemy as sa

from db.derived.base import metadata


def _mention_table(name: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("post_id", sa.Integer, nullable=False, index=True),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("end", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),  # drug, effect or coping
        sa.Column("concept", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("drug", sa.Text),  # the drug that an effect or a strategy is attributed to
        sa.Column("effect", sa.Text),  # the effect that a strategy is for
        sa.Column("outcome", sa.Text),  # whether a strategy helped
        sa.Column("confirmed", sa.Boolean, nullable=False),  # a person marked or accepted it
        sa.Column("probability", sa.Float),
        sa.Column("whose", sa.Text, nullable=False, default="writer"),
        sa.Column("wording", sa.Text),
        sa.Column("onset", sa.Text),
        sa.Column("passed", sa.Boolean, nullable=False, default=False),
        sa.Column("serious", sa.Boolean, nullable=False, default=False),
        sa.Index(f"ix_{name}_concept", "kind", "concept", "status", "drug", "post_id"),
        sa.Index(f"ix_{name}_drug", "drug", sqlite_where=sa.text("drug IS NOT NULL")),
    )


mentions = _mention_table("mentions")

# Unfinished work, which no screen reads. Its twin layout lets the two tables trade names.
staged_mentions = _mention_table("staged_mentions")

# The posts whose mentions take people's spans into account, and a digest of those spans.
corrected_posts = sa.Table(
    "corrected_posts",
    metadata,
    sa.Column("post_id", sa.Integer, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
)

exposures = sa.Table(
    "exposures",
    metadata,
    sa.Column("post_id", sa.Integer, nullable=False, index=True),
    sa.Column("drug", sa.Text, nullable=False, index=True),
    sa.Column("probability", sa.Float),
    sa.Column("stopped", sa.Boolean, nullable=False, default=False),
    sa.Column("dose", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("wording", sa.Text),
)
