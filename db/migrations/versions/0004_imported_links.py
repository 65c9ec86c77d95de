"""Links and decisions can come with an import, and go with it."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("links", "decisions"):
        options = {"sqlite_autoincrement": True}
        with op.batch_alter_table(name, recreate="always", table_kwargs=options) as table:
            table.add_column(sa.Column("import_id", sa.Integer))
            table.create_foreign_key(
                f"fk_{name}_import_id", "imports", ["import_id"], ["id"], ondelete="CASCADE"
            )
            table.create_index(f"ix_{name}_import_id", ["import_id"])
        holdings = f"{name.removesuffix('s')}_holdings"
        op.create_table(
            holdings,
            sa.Column("row_id", sa.Integer, nullable=False),
            sa.Column("import_id", sa.Integer, nullable=False),
            *(
                sa.ForeignKeyConstraint(
                    [key], [f"{to}.id"], f"fk_{holdings}_{key}", ondelete="CASCADE"
                )
                for key, to in (("row_id", name), ("import_id", "imports"))
            ),
            sa.PrimaryKeyConstraint("row_id", "import_id", name=f"pk_{holdings}"),
        )
        op.create_index(f"ix_{holdings}_import_id", holdings, ["import_id"])
