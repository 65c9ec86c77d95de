"""Which imports hold a row, and the hashes that find names and forgotten words."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# An import that changed a post's thanks holds the post, and so does the one that added it.
THANKS_AS_HOLDINGS = """
INSERT INTO post_holdings
SELECT posts.id, said.import_id, json_patch('{}', json_object(
    'key', posts.key, 'thread', threads.key, 'parent_key', parent_key,
    'member', json(iif(members.id, json_array(members.key, members.name, NULL, NULL), NULL)),
    'created_at', posts.created_at, 'thanks', said.thanks, 'board', board, 'url', url,
    'condition', condition, 'rating', rating, 'title', nullif(substr(text, 1, title_length), '')
))
FROM (
    SELECT post_id, import_id, new AS thanks FROM thanks_changes
    UNION ALL
    SELECT post_id, imports.id, old
    FROM (SELECT post_id, min(import_id), old FROM thanks_changes GROUP BY post_id)
    JOIN imports ON post_id BETWEEN first_post_id AND last_post_id
) AS said
JOIN posts ON posts.id = said.post_id
JOIN threads ON threads.id = posts.thread_id
LEFT JOIN members ON members.id = posts.member_id
WHERE said.import_id <= (SELECT import_id FROM published)
ON CONFLICT DO NOTHING
"""


def upgrade() -> None:
    op.add_column("imports", sa.Column("unsettled", sa.JSON))
    op.add_column("imports", sa.Column("withdrawn", sa.Boolean))
    op.add_column("members", sa.Column("name_key", sa.Text))
    op.add_column("members", sa.Column("name_words", sa.Integer))
    op.add_column("posts", sa.Column("subject", sa.Text))
    op.add_column("posts", sa.Column("first_id", sa.Integer))
    op.create_table(
        "forgotten_words",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("words", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_forgotten_words"),
    )
    fields = sa.Column("fields", sa.JSON)
    _create_holdings("post_holdings", "post_id", "posts", fields, sqlite_with_rowid=False)
    _create_holdings("label_holdings", "row_id", "labels")
    _create_holdings("span_holdings", "row_id", "spans")
    op.execute(THANKS_AS_HOLDINGS)
    op.drop_table("thanks_changes")
    with op.batch_alter_table("thread_drugs", recreate="always") as tags:
        tags.drop_constraint("pk_thread_drugs")
        tags.create_primary_key("pk_thread_drugs", ["thread_id", "name", "import_id"])


def _create_holdings(name: str, column: str, held: str, *more: sa.Column, **options: Any) -> None:
    op.create_table(
        name,
        sa.Column(column, sa.Integer, nullable=False),
        sa.Column("import_id", sa.Integer, nullable=False),
        *more,
        *(
            sa.ForeignKeyConstraint([key], [f"{to}.id"], f"fk_{name}_{key}", ondelete="CASCADE")
            for key, to in ((column, held), ("import_id", "imports"))
        ),
        sa.PrimaryKeyConstraint(column, "import_id", name=f"pk_{name}"),
        **options,
    )
    op.create_index(f"ix_{name}_import_id", name, ["import_id"])
