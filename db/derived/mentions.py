"""What was read in each post: drugs, side effects, coping strategies and exposures."""

import sqlalchemy as sa

from db.derived.base import metadata

# After `post_id`, these two have the fields of a `Mention` and of an `Exposure`. They hold what
# counts: a reading, under the project's vocabulary and with people's marks laid over it.
mentions = sa.Table(
    "mentions",
    metadata,
    sa.Column("post_id", sa.Integer, nullable=False, index=True),
    sa.Column("start", sa.Integer, nullable=False),
    sa.Column("end", sa.Integer, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("concept", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("drug", sa.Text),
    sa.Column("effect", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("confirmed", sa.Boolean, nullable=False),
    sa.Column("probability", sa.Float),
    sa.Column("whose", sa.Text, nullable=False, default="writer"),
    sa.Column("wording", sa.Text),
    sa.Column("onset", sa.Text),
    sa.Column("passed", sa.Boolean, nullable=False, default=False),
    sa.Column("serious", sa.Boolean, nullable=False, default=False),
    sa.Index("ix_mentions_concept", "kind", "concept", "status", "drug", "post_id"),
    sa.Index("ix_mentions_drug", "drug", sqlite_where=sa.text("drug IS NOT NULL")),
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

# The reader's own answer for each post, kept so that a correction needs no second reading.
readings = sa.Table(
    "readings",
    metadata,
    sa.Column("post_id", sa.Integer, primary_key=True),
    sa.Column("context", sa.LargeBinary, nullable=False),  # names other posts by id
    sa.Column("digest", sa.Integer, nullable=False),  # of all that the answer depends on
    sa.Column("priority", sa.Float),  # while the post waits for the network
    sa.Column("reading", sa.LargeBinary, nullable=False),
    sa.Column("report_chance", sa.Float),  # of its likeliest report: 0 if skipped, NULL if unread
    sa.Column("coping_chance", sa.Float),
    sa.Index("ix_readings_waiting", "priority", sqlite_where=sa.text("priority IS NOT NULL")),
)

# A thread is scanned again when its signature changes: its posts, their order, or the vocabulary.
scanned_threads = sa.Table(
    "scanned_threads",
    metadata,
    sa.Column("thread_id", sa.Integer, primary_key=True),
    sa.Column("signature", sa.Integer, nullable=False),
)

# The posts whose mentions take people's spans into account, and a digest of those spans.
corrected_posts = sa.Table(
    "corrected_posts",
    metadata,
    sa.Column("post_id", sa.Integer, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
)
