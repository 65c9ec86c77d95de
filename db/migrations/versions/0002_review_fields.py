"""What a drug review says beside its text: the condition treated, and the rating."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("posts", sa.Column("condition", sa.Text))
    op.add_column("posts", sa.Column("rating", sa.Float))
