"""Finding posts by their words, their mentions or their author's cluster."""

from collections.abc import Iterable

import numpy as np
import sqlalchemy as sa

from db.database import Rows, among
from db.derived.discovery import member_results
from db.derived.mentions import mentions
from db.id_arrays import id_array
from db.schema.corpus import post_search


def _matching(expression: str) -> sa.ColumnElement[bool]:
    return sa.literal_column("post_search").op("MATCH", is_comparison=True)(expression)


def posts_matching(connection: sa.Connection, expression: str) -> np.ndarray:
    """Ids for an FTS5 expression, those of an unfinished import included."""
    return id_array(connection, sa.select(post_search.c.rowid).where(_matching(expression)))


def posts_by_rank(connection: sa.Connection, expression: str) -> np.ndarray:
    """The same ids, best BM25 match first. It costs about ten times as much."""
    query = sa.select(post_search.c.rowid).where(_matching(expression))
    return np.array(connection.scalars(query.order_by(post_search.c.rank)).all(), dtype=np.int64)


def posts_mentioning(connection: sa.Connection, **equal: str | None) -> np.ndarray:
    """Ids of posts with a mention whose columns have the given values; None means any."""
    conditions = [mentions.c[name] == value for name, value in equal.items() if value is not None]
    return id_array(connection, sa.select(mentions.c.post_id).where(*conditions))


def mentioned_concepts(connection: sa.Connection, kind: str) -> list[str]:
    """Distinct concepts in alphabetical order, by one index seek each rather than a scan."""
    first = sa.select(sa.func.min(mentions.c.concept).label("concept"))
    first = first.where(mentions.c.kind == kind)
    found = first.cte(recursive=True)
    following = first.where(mentions.c.concept > found.c.concept).scalar_subquery()
    found = found.union_all(sa.select(following).where(found.c.concept.is_not(None)))
    return [concept for concept in connection.scalars(sa.select(found)) if concept is not None]


def cluster_members(connection: sa.Connection, cluster: int) -> np.ndarray:
    query = sa.select(member_results.c.member_id).where(member_results.c.cluster == cluster)
    return id_array(connection, query)


def mention_extents(
    connection: sa.Connection, post_ids: Iterable[int], concepts: Iterable[str]
) -> Rows:
    """Post id, start and end of the mentions of these concepts in these posts."""
    query = sa.select(mentions.c.post_id, mentions.c.start, mentions.c.end)
    wanted = among(mentions.c.post_id, post_ids), among(mentions.c.concept, concepts)
    return connection.execute(query.where(*wanted)).all()


def mentions_in(connection: sa.Connection, post_ids: Iterable[int]) -> Rows:
    query = sa.select(mentions).where(among(mentions.c.post_id, post_ids))
    return connection.execute(query.order_by(mentions.c.post_id, mentions.c.start)).all()
