"""Checks of a drug: the members as the reader saw them at the draw, and people's answers."""

import sqlalchemy as sa

from db.schema.base import created_at, metadata, refers_to, row_id

# A drug's latest row is its check.
checks = sa.Table(
    "checks",
    metadata,
    row_id(),
    sa.Column("drug", sa.Text, nullable=False),
    sa.Column("seed", sa.Integer, nullable=False),
    sa.Column("people", sa.Integer, nullable=False),  # how many must answer for each member
    sa.Column("size", sa.Integer, nullable=False),  # of the sample
    sa.Column("reader", sa.Text, nullable=False),  # whose findings are checked
    sa.Column("inputs", sa.Text, nullable=False),  # of the latest draw: the posts and the reader
    sa.Column("drawn_at", sa.Float, nullable=False),
    created_at(),
    sqlite_autoincrement=True,
)

# Everybody who could be drawn. A thread stands for its posts without an author.
check_members = sa.Table(
    "check_members",
    metadata,
    row_id(),
    refers_to("checks", "check_id"),
    refers_to("members", "member_id", nullable=True, index=True),
    refers_to("threads", "thread_id", nullable=True, index=True),
    sa.Column("position", sa.Integer),  # in the order of checking; NULL once their posts changed
    sa.Column("stratum", sa.Integer, nullable=False),
    sa.Column("lot", sa.Float, nullable=False),  # the random number that orders a stratum
    sa.Column("levels", sa.JSON, nullable=False),  # effect -> how sure the reader was
    sa.Column("posts", sa.JSON, nullable=False),  # ids
    sa.Index(None, "check_id", "position"),
    sqlite_autoincrement=True,
)

# A person's current answer is their latest row for the member.
check_answers = sa.Table(
    "check_answers",
    metadata,
    row_id(),
    refers_to("check_members", "check_member_id", index=True),
    refers_to("annotators", "annotator_id"),
    sa.Column("takes", sa.Boolean, nullable=False),
    sa.Column("effects", sa.JSON, nullable=False),
    sa.Column("ruling", sa.Boolean, nullable=False),  # it settles a disagreement
    sa.Column("request", sa.Text),  # the client's token, which makes a save idempotent
    created_at(),
    sqlite_autoincrement=True,
)
