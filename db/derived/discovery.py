"""Members' credibility and clusters, and what the discovery model makes of threads and posts."""

import sqlalchemy as sa

from db.derived.base import metadata

member_results = sa.Table(
    "member_results",
    metadata,
    sa.Column("member_id", sa.Integer, primary_key=True),
    sa.Column("credibility", sa.Float),  # 1 is average; NULL for a member who is not rated
    sa.Column("low", sa.Float),
    sa.Column("high", sa.Float),
    sa.Column("statements", sa.Integer),
    sa.Column("learnt_weight", sa.Float),
    sa.Column("cluster", sa.Integer, index=True),
    sa.Column("x", sa.Float),
    sa.Column("y", sa.Float),
)

# What credibility rests on, with the fields of a `CheckedStatement`.
member_statements = sa.Table(
    "member_statements",
    metadata,
    sa.Column("member_id", sa.Integer, nullable=False, index=True),
    sa.Column("drug", sa.Text, nullable=False),
    sa.Column("effect", sa.Text, nullable=False),
    sa.Column("post_id", sa.Integer, nullable=False),
    sa.Column("start", sa.Integer, nullable=False),
    sa.Column("end", sa.Integer, nullable=False),
    sa.Column("listed", sa.Boolean),
    sa.Column("others", sa.Integer, nullable=False),
    sa.Column("accounts", sa.Integer, nullable=False),
    sa.Column("support", sa.Float, nullable=False),
    sa.Column("weight", sa.Float, nullable=False),
    sa.Column("moved", sa.Float, nullable=False),
)

thread_results = sa.Table(
    "thread_results",
    metadata,
    sa.Column("thread_id", sa.Integer, primary_key=True),
    sa.Column("signature", sa.Integer, nullable=False),  # of the posts and mentions that were read
    sa.Column("version", sa.Integer, nullable=False),  # of the model, whose card names the effects
    sa.Column("predicted", sa.Integer, nullable=False),  # this many of the likeliest effects
    sa.Column("probabilities", sa.LargeBinary),  # a byte an effect; NULL when no drug is named
)

post_attention = sa.Table(
    "post_attention",
    metadata,
    sa.Column("post_id", sa.Integer, primary_key=True),
    sa.Column("highlights", sa.LargeBinary, nullable=False),
)
