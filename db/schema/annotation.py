"""What people said about posts. History is kept: a change adds a row or stamps `removed_at`."""

import sqlalchemy as sa

from db.schema.base import created_at, metadata, refers_to, row_id

# Everybody who is credited with work, with or without an account.
annotators = sa.Table(
    "annotators",
    metadata,
    row_id(),
    sa.Column("name", sa.Text, nullable=False, unique=True),
)

targets = sa.Table(
    "targets",
    metadata,
    row_id(),
    sa.Column("name", sa.Text, nullable=False, unique=True),  # in commands and column names
    sa.Column("title", sa.Text, nullable=False),  # on screen
    sa.Column("built_in", sa.Text),  # "adr" or "coping", kept through renames
    sa.Column("guideline", sa.Text),  # NULL: the built-in guideline, if any
    sa.Column("retired", sa.Boolean, nullable=False, default=False),
    refers_to("imports", "import_id", nullable=True),
    sqlite_autoincrement=True,
)

# An annotator's current answer is their latest row for the post and target.
labels = sa.Table(
    "labels",
    metadata,
    row_id(),
    refers_to("posts", "post_id"),
    refers_to("targets", "target_id"),
    refers_to("annotators", "annotator_id"),
    sa.Column("answer", sa.Text),  # NULL withdraws the earlier answer
    sa.Column("picked_by", sa.Text),  # why the queue offered it; only "audit" is unbiased
    sa.Column("request", sa.Text, index=True),  # the client's token, which makes a save idempotent
    sa.Column("seconds", sa.Float),
    created_at(),
    refers_to("imports", "import_id", nullable=True, index=True),
    sa.CheckConstraint("answer IN ('yes', 'no', 'unsure', 'skip')", name="answer"),
    sa.Index(None, "post_id", "target_id", "annotator_id"),
    sa.Index(None, "annotator_id"),
    sqlite_autoincrement=True,
)

# A reviewer's ruling on a disagreement. The latest row counts, and the answers stay.
decisions = sa.Table(
    "decisions",
    metadata,
    row_id(),
    refers_to("posts", "post_id", index=True),
    refers_to("targets", "target_id"),
    refers_to("annotators", "annotator_id"),
    sa.Column("answer", sa.Text),  # NULL withdraws the earlier decision
    sa.Column("note", sa.Text, nullable=False, default=""),
    created_at(),
    refers_to("imports", "import_id", nullable=True, index=True),
    sa.CheckConstraint("answer IN ('yes', 'no', 'unsure')", name="answer"),
    sqlite_autoincrement=True,
)

spans = sa.Table(
    "spans",
    metadata,
    row_id(),
    refers_to("posts", "post_id", index=True),
    refers_to("annotators", "annotator_id"),
    sa.Column("start", sa.Integer, nullable=False),
    sa.Column("end", sa.Integer, nullable=False),
    # effect, drug, coping_helped, coping_not_helped, or an imported label of another kind
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("concept", sa.Text),  # where the annotator chose or accepted one
    # A rejected suggestion says that nothing of this kind is here: it is not a marked span.
    sa.Column("origin", sa.Text, nullable=False, default="drawn"),
    created_at(),
    sa.Column("removed_at", sa.Float, index=True),
    refers_to("imports", "import_id", nullable=True, index=True),
    sa.CheckConstraint("origin IN ('drawn', 'accepted', 'rejected')", name="origin"),
    sa.CheckConstraint('0 <= start AND start < "end"', name="extent"),
    sqlite_autoincrement=True,
)

# From an effect to its drug, or from a coping strategy to its effect, also across posts.
links = sa.Table(
    "links",
    metadata,
    row_id(),
    refers_to("spans", "from_span_id", index=True),
    refers_to("spans", "to_span_id", index=True),
    refers_to("annotators", "annotator_id"),
    created_at(),
    sa.Column("removed_at", sa.Float, index=True),
    refers_to("imports", "import_id", nullable=True, index=True),
    sqlite_autoincrement=True,
)

# A person's current note on a post is their latest row for it.
notes = sa.Table(
    "notes",
    metadata,
    row_id(),
    refers_to("posts", "post_id", index=True),
    refers_to("annotators", "annotator_id"),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("flagged", sa.Boolean, nullable=False),  # for discussion
    created_at(),
    sa.Column("resolved_at", sa.Float),  # an admin closed the flag; `events` says who
    sqlite_autoincrement=True,
)

# Posts that the queue has handed to somebody, so that it does not hand them to too many.
claims = sa.Table(
    "claims",
    metadata,
    refers_to("posts", "post_id", primary_key=True),
    refers_to("annotators", "annotator_id", primary_key=True),
    sa.Column("expires_at", sa.Float, nullable=False),
)

# Later imports that hold the same piece of work. One of them inherits it if its own is undone.
holdings_of = {
    table: sa.Table(
        f"{table.name.removesuffix('s')}_holdings",
        metadata,
        refers_to(table.name, "row_id", primary_key=True),
        refers_to("imports", "import_id", primary_key=True, index=True),
    )
    for table in (labels, decisions, links, spans)
}
