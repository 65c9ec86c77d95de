"""Marking spans, and looking at what was read."""

from db.derived.mentions import mentions
from db.labelling.labels import annotator_id
from db.schema.annotation import spans
from neat.workflows.posts import post_texts


def stored(project, kind="effect", *columns):
    query = mentions.select().where(mentions.c.kind == kind).order_by("post_id", "start")
    with project.derived.read() as connection:
        rows = connection.execute(query).mappings().all()
    return [tuple(row[name] for name in columns or ("concept", "drug")) for row in rows]


def insert(project, table, **values):
    with project.store.write() as connection:
        row = table.insert().values(annotator_id=annotator_id(connection, "ann"), **values)
        return connection.execute(row).inserted_primary_key[0]


def mark(project, post_id, words, label="effect", **values):
    start = post_texts(project, [post_id])[0].index(words)
    bounds = {"start": start, "end": start + len(words)}
    return insert(project, spans, post_id=post_id, label=label, **bounds, **values)
