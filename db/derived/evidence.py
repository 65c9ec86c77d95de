"""What each post says about each drug, laid out for counting distinct members.

Posts are in a column called `post`: the rows of a removed post go when its topics are recounted,
not with the rows of every table that has a `post_id`.
"""

import sqlalchemy as sa

from db.derived.base import metadata

# Something that can be said about a drug, such as "reports nausea" or "takes 0.5 mg".
topics = sa.Table(
    "topics",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("drug", sa.Text, nullable=False),
    sa.Column("effect", sa.Text, nullable=False),  # empty where the kind has none
    sa.Column("value", sa.Text, nullable=False),
    sa.Column("members", sa.Integer, nullable=False, default=0),  # in the whole forum
    sa.Column("posts", sa.Integer, nullable=False, default=0),
    sa.Column("outdated", sa.Boolean, nullable=False, default=True),  # the two totals are
    sa.UniqueConstraint("kind", "drug", "effect", "value"),
)

# A post says it. The key keeps a topic's rows together and in order of reporter, and the columns
# that a cohort filters on are repeated here, so that a count is one short scan.
statements = sa.Table(
    "statements",
    metadata,
    sa.Column("topic", sa.Integer, primary_key=True),
    sa.Column("reporter", sa.Integer, primary_key=True),
    sa.Column("post", sa.Integer, primary_key=True, index=True),
    sa.Column("probability", sa.Float),
    sa.Column("brand", sa.Text),
    sa.Column("source_id", sa.Integer, nullable=False),
    sa.Column("board", sa.Text),
    sa.Column("condition", sa.Text),
    sa.Column("created_at", sa.Integer),
    sqlite_with_rowid=False,
)

# The posts that have statements, as they were when they were counted.
counted_posts = sa.Table(
    "counted_posts",
    metadata,
    sa.Column("post", sa.Integer, primary_key=True),
    sa.Column("facts", sa.Integer, nullable=False),  # a checksum of its author, date, tags...
    sa.Column("denied", sa.Boolean, nullable=False),  # people labelled it as having no side effect
    sa.Column("text_digest", sa.Integer),  # NULL for a text too short to be called a copy
    sa.Column("long", sa.Boolean, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("created_at", sa.Integer),
    sa.Column("writer", sa.Integer, nullable=False),  # the member, or minus the thread
    sa.Column("reporter", sa.Integer, nullable=False),  # the writer of the text's first copy
    sa.Index("ix_counted_text", "text_digest", sqlite_where=sa.text("text_digest IS NOT NULL")),
    sa.Index("ix_counted_denied", "denied", sqlite_where=sa.text("denied = 1")),
)

posts_to_count = sa.Table(
    "posts_to_count", metadata, sa.Column("post", sa.Integer, primary_key=True)
)
