"""Posts, their threads and members, and the imports that brought them."""

import sqlalchemy as sa

from db.schema.base import created_at, metadata, refers_to, row_id

# One row. Rows with a higher id than noted here belong to an unfinished import and are invisible.
# The ids only grow, so a visible id is never reused and arrays can be indexed by it.
published = sa.Table(
    "published",
    metadata,
    sa.Column("import_id", sa.Integer, nullable=False),
    sa.Column("post_id", sa.Integer, nullable=False),
    sa.Column("thread_id", sa.Integer, nullable=False),
    sa.Column("member_id", sa.Integer, nullable=False),
    sa.Column("revision", sa.Text, nullable=False),  # a new token whenever the posts change
)

imports = sa.Table(
    "imports",
    metadata,
    row_id(),
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("imported_by", sa.Text, nullable=False),
    created_at(),
    sa.Column("first_post_id", sa.Integer, nullable=False),
    sa.Column("last_post_id", sa.Integer),
    sa.Column("summary", sa.JSON),
    # Work that goes on in short transactions, and that whoever comes next finishes after a kill:
    sa.Column("unsettled", sa.JSON(none_as_null=True)),  # known posts and threads to update
    sa.Column("withdrawn", sa.Boolean),  # it is being taken back, and its posts are invisible
)

sources = sa.Table(
    "sources",
    metadata,
    row_id(),
    sa.Column("name", sa.Text, nullable=False, unique=True),
)

members = sa.Table(
    "members",
    metadata,
    row_id(),
    refers_to("sources", "source_id"),
    sa.Column("key", sa.Text, nullable=False),  # keyed hash of the author's name
    sa.Column("name", sa.Text, nullable=False),  # the pseudonym, unless names were kept
    sa.Column("thanks", sa.Integer),  # where the forum counts thanks per member, not per post
    sa.Column("name_key", sa.Text),  # keyed hash of the name's letters and digits, in lower case
    sa.Column("name_words", sa.Integer),
    sa.UniqueConstraint("source_id", "key"),
)

forgotten_members = sa.Table(
    "forgotten_members",
    metadata,
    refers_to("sources", "source_id", primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
)

# Keyed hashes of what forgotten members left in other posts, so that imports mask it again.
forgotten_words = sa.Table(
    "forgotten_words",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("words", sa.JSON, nullable=False),  # what to mask in a hashed text, if anything
)

threads = sa.Table(
    "threads",
    metadata,
    row_id(),
    refers_to("sources", "source_id"),
    sa.Column("key", sa.Text, nullable=False),  # the source's own id
    sa.UniqueConstraint("source_id", "key"),
)

thread_drugs = sa.Table(
    "thread_drugs",
    metadata,
    refers_to("threads", "thread_id", primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),  # as tagged, not yet resolved
    refers_to("imports", "import_id", primary_key=True),
)

posts = sa.Table(
    "posts",
    metadata,
    row_id(),
    refers_to("sources", "source_id"),
    sa.Column("key", sa.Text, nullable=False),  # the source's own id
    refers_to("threads", "thread_id", index=True),
    refers_to("members", "member_id", nullable=True, index=True),
    sa.Column("parent_key", sa.Text),
    sa.Column("created_at", sa.Integer),
    sa.Column("thanks", sa.Integer),
    sa.Column("board", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("title_length", sa.Integer, nullable=False),  # the text starts with the title
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("condition", sa.Text),  # what a review says the drug was taken for
    sa.Column("rating", sa.Float),  # of the drug, on the source's own scale
    sa.Column("subject", sa.Text),  # a title that it repeats, which is left out of its text
    sa.Column("first_id", sa.Integer),  # its place as imported, if a new text gave it a new id
    sa.UniqueConstraint("source_id", "key"),
)

# What each import says about a post that several hold. Other posts have no rows here: they belong
# to the import whose range of ids they lie in.
post_holdings = sa.Table(
    "post_holdings",
    metadata,
    refers_to("posts", "post_id", primary_key=True),
    refers_to("imports", "import_id", primary_key=True, index=True),
    sa.Column("fields", sa.JSON(none_as_null=True)),  # NULL: just what the post's row says
    sqlite_with_rowid=False,
)

# Members' new thanks: applied when their import is published, reverted if it is undone.
member_thanks_changes = sa.Table(
    "member_thanks_changes",
    metadata,
    refers_to("imports", "import_id", primary_key=True),
    refers_to("members", "member_id", primary_key=True, index=True),
    sa.Column("old", sa.Integer),
    sa.Column("new", sa.Integer),
)

# The FTS5 index over posts.text. It has no triggers: whoever adds or deletes posts updates it.
post_search = sa.table("post_search", sa.column("rowid"), sa.column("text"), sa.column("rank"))
