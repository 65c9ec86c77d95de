"""Makes known posts what the imports that hold them say, in whatever order those came and went.

The latest import that gives a field counts. A text stays as it first came, unless it was blank or
an import corrects it. A title that a thread's posts repeat stays with the first of them.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sqlalchemy import Connection

from db import holdings, imports
from db.database import insert_rows
from db.holdings import StoredPost
from db.posts import MISSING
from db.schema import corpus
from neat.corpus.fields.post_texts import REPLY_PREFIX
from neat.corpus.privacy.pseudonyms import pseudonym
from neat.corpus.records import TITLE_BREAK
from neat.workflows.imports.known_posts import body_of, title_of
from neat.workflows.storage import thread_order

# What one import says about one post. Beside COLUMNS, it may give:
#   thread, or guessed_thread where its file names none
#   member: the key, the name if there is one yet, and the name's hash and number of words
#   title; body, only where it is not the stored one; corrects_text
#   drugs; replaces_drugs, the imports whose tags no longer count
Fields = dict[str, Any]

COLUMNS = ("key", "parent_key", "created_at", "thanks", "board", "url", "condition", "rating")
QUOTED = "> "


def stored_fields(post: StoredPost) -> Fields:
    fields = {name: getattr(post, name) for name in COLUMNS}
    fields["guessed_thread" if post.thread in (post.key, post.parent_key) else "thread"] = (
        post.thread
    )
    fields |= {"title": title_of(post), "member": post.member_key and list(post[-4:])}
    return {name: value for name, value in fields.items() if value is not None}


def settle_posts(connection: Connection, post_ids: list[int]) -> set[int]:
    """Call it in a write transaction while no import is staging. Returns the threads it changed."""
    held = holdings.holdings_of(connection, post_ids)
    posts = holdings.posts_by_id(connection, (i for i, said in held.items() if any(said.values())))
    tags = holdings.tags_by_import(connection, {post.thread_id for post in posts})
    members = imports.owners(connection, "member_id", post_ids)
    changed: set[int] = set()
    new_tags, old_tags = set(), set()
    for post in posts:
        as_stored = stored_fields(post)
        said = {batch: fields or dict(as_stored) for batch, fields in held[post.id].items()}
        for batch, fields in said.items():
            fields.setdefault("drugs", tags.get((post.thread_id, batch), []))
            fields.setdefault("body", body_of(post))
        post_id, thread_id = _apply(connection, post, list(said.values()))
        (settled,) = holdings.posts_by_id(connection, [post_id]) if post_id != post.id else [post]
        for fields in said.values():
            if fields["body"] == body_of(settled):
                del fields["body"]
        holdings.write_holdings(connection, [(post_id, *each) for each in said.items()])
        replaced = {batch for fields in said.values() for batch in fields.get("replaces_drugs", ())}
        old_tags |= {(thread_id, batch) for batch in replaced}
        new_tags |= {
            (thread_id, name, b) for b in said.keys() - replaced for name in said[b]["drugs"]
        }
        changed |= {post.thread_id, thread_id}
    holdings.delete_tags(connection, old_tags)
    imports.add_tags(connection, new_tags)
    imports.delete_emptied(connection, "member_id", members)
    imports.delete_emptied(connection, "thread_id", list(changed))
    return changed


def _apply(connection: Connection, post: StoredPost, said: list[Fields]) -> tuple[int, int]:
    """Returns the post's id and its thread's."""
    latest: Fields = {name: value for fields in said for name, value in fields.items()}
    values: Fields = {name: latest.get(name) for name in COLUMNS}
    thread = latest.get("thread") or latest["guessed_thread"]
    values["thread_id"] = post.thread_id
    if thread != post.thread:
        values["thread_id"] = _thread_id(connection, post.source_id, thread)
    member = latest.get("member")
    if (member and member[0]) != post.member_key:
        values["member_id"] = member and _member_id(connection, post.source_id, *member)
    holdings.change_post(connection, post.id, values)
    corrections = [fields for fields in said if fields.get("corrects_text")]
    title, body = (
        next(filter(None, (fields.get(name) for fields in corrections[-1:] or said)), "")
        for name in ("title", "body")
    )
    if (title, body) == (title_of(post) or "", body_of(post)):
        return post.id, values["thread_id"]
    post_id = _rewrite(connection, post, title, body, subject=None, asked=bool(corrections))
    return post_id, values["thread_id"]


def _thread_id(connection: Connection, source_id: int, key: str) -> int:
    thread_id, is_new = holdings.published_row(connection, corpus.threads, source_id, key)
    if is_new:
        insert_rows(connection, corpus.threads, [(thread_id, source_id, key)])
    return thread_id


def _member_id(
    connection: Connection, source_id: int, key: str, name: str | None, *spelling: Any
) -> int:
    member_id, is_new = holdings.published_row(connection, corpus.members, source_id, key)
    if is_new:
        row = (member_id, source_id, key, name or pseudonym(key, member_id), None, *spelling)
        insert_rows(connection, corpus.members, [row])
    return member_id


def _rewrite(
    connection: Connection,
    post: StoredPost,
    title: str,
    body: str,
    *,
    subject: str | None,
    asked: bool = False,
) -> int:
    """Returns the post's id. The text stays if people's work would not fit the new one."""
    text = TITLE_BREAK.join(filter(None, (title, body)))
    old_body, post_id = body_of(post), post.id
    if text != post.text:
        kept = old_body or post.text
        found = text.rfind(kept)
        shift = found - (len(post.text) - len(kept)) if found >= 0 else 0
        if extent := holdings.marked_extent(connection, post.id):
            old, new = (
                post.text[slice(*extent)],
                text[max(0, extent[0] + shift) : extent[1] + shift],
            )
            if old != new:
                return post.id
        if found < 0 and not asked and holdings.has_answers(connection, post.id):
            return post.id
        post_id = holdings.replace_text(connection, post, text, shift)
    holdings.change_post(connection, post_id, {"title_length": len(title), "subject": subject})
    return post_id


def settle_titles(connection: Connection, thread_ids: Iterable[int]) -> None:
    """A reply's "Re:" title is not its writer's own words. Without the opening post, it is shown
    as a quote, so that the thread keeps its topic."""
    claims = holdings.title_claims(connection, thread_ids)
    ids = np.array([claim.id for claim in claims], dtype=np.int64)
    threads = np.array([claim.thread_id for claim in claims], dtype=np.int64)
    dates = np.array([MISSING if c.created_at is None else c.created_at for c in claims], np.int64)
    rank = thread_order.ranks(connection, ids, threads, dates, by_title=False)
    in_order = [claims[row] for row in thread_order.reading_order(threads, dates, rank)]
    first: dict[tuple[int, str], int] = {}
    for claim in sorted(in_order, key=lambda claim: bool(REPLY_PREFIX.match(claim.title))):
        first.setdefault((claim.thread_id, REPLY_PREFIX.sub("", claim.title)), claim.id)
    showing = set(first.values())
    unsettled = [
        claim.id
        for claim in claims
        if (claim.id in showing) != bool(claim.title_length)
        or (claim.subject is None and REPLY_PREFIX.match(claim.title))
    ]
    for post in holdings.posts_by_id(connection, unsettled):
        title = title_of(post) or ""
        if post.id not in showing:
            _rewrite(connection, post, "", body_of(post), subject=title, asked=True)
        elif REPLY_PREFIX.match(title) and post.key != post.thread:
            _rewrite(connection, post, QUOTED + title, body_of(post), subject=title, asked=True)
        else:
            _rewrite(connection, post, title, body_of(post), subject=None, asked=True)
