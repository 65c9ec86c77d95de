"""Who a name means, and what forgetting them would remove. Nothing changes here."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from db import erasure, search
from neat.corpus.privacy.pseudonyms import author_key
from neat.corpus.privacy.traces import hide_name, hide_quotes, name_among, quotable
from neat.errors import NeatError
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.labels import current_answers
from neat.workflows.posts import Member, load_members, text_batches
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class ForgetPlan:
    source_id: int
    keys: set[str]  # the hashes that later imports leave out
    post_ids: list[int]
    masked_texts: dict[int, str]  # other people's posts that name or quote the member


def find_member(project: Project, author: str, *, source: str | None = None) -> Member | None:
    """The member with this real name or pseudonym, or None if they are forgotten already."""
    project.require(Role.ADMIN)
    name = _as_imported(author)
    key = author_key(name, project.setting("pseudonym_key"))
    with project.store.read() as connection:
        member_ids = erasure.members_called(connection, name, key)
        gone_from = {place for place, gone in erasure.forgotten(connection) if gone == key}
    found = [m for m in load_members(project, member_ids) if source in (None, m.source)]
    if len(found) > 1:
        choices = ", ".join(f"{member.name} in {member.source}" for member in found)
        raise NeatError(
            f"Several members go by {name!r}, and they may be different people: {choices}. "
            "Name the source, or give one of these pseudonyms."
        )
    if not found and not (source in gone_from if source else gone_from):
        raise NeatError(
            f"There is no member {name!r}{f' in the source {source!r}' if source else ''}. Give "
            "the name as the forum's export spells it, capitals included, or the pseudonym."
        )
    return found[0] if found else None


def labels_on_posts_of(project: Project, member: Member) -> int:
    post_ids = np.flatnonzero(post_index(project).member == member.id)
    return len(current_answers(project, post_ids=post_ids))


def plan_forgetting(project: Project, member: Member, known_as: str = "") -> ForgetPlan:
    """`known_as` is their real name, if it is at hand. Otherwise their threads may reveal it."""
    with project.store.read() as connection:
        row = erasure.member_row(connection, member.id)
    if row is None:
        raise NeatError(f"{member.name} is no longer in the project.")
    index, secret = post_index(project), project.setting("pseudonym_key")
    own = index.member == member.id

    def is_theirs(name: str) -> bool:
        return author_key(name, secret) == row.key

    their_threads = np.isin(index.thread, index.thread[own])
    name = next(filter(is_theirs, [_as_imported(known_as), member.name]), None)
    name = name or name_among((text for _, text in _texts(project, their_threads)), is_theirs)
    return ForgetPlan(
        source_id=row.source_id,
        keys={row.key, author_key(member.name, secret)},  # our own exports show the pseudonym
        post_ids=np.flatnonzero(own).tolist(),
        masked_texts=_masked_texts(project, own, their_threads, name),
    )


def _masked_texts(
    project: Project, own: np.ndarray, their_threads: np.ndarray, name: str | None
) -> dict[int, str]:
    threads, vocabulary = post_index(project).thread, project_vocabulary(project)
    is_term = bool(name and (vocabulary.resolve_drug(name) or vocabulary.resolve_effect(name)))
    their_words: dict[int, str] = defaultdict(str)
    for post_id, text in _texts(project, own):
        their_words[threads[post_id]] += f"{quotable(text)}\n"
    suspects = their_threads | _naming(project, name) if name else their_threads
    changed = {}
    for post_id, text in _texts(project, suspects & ~own):
        hidden = hide_quotes(text, their_words[threads[post_id]])
        if name:
            nearby = bool(their_threads[post_id])
            hidden = hide_name(hidden, name, is_term=is_term, in_their_thread=nearby)
        if hidden != text:
            changed[post_id] = hidden
    return changed


def _naming(project: Project, name: str) -> np.ndarray:
    phrase = '"{}"'.format(name.replace('"', '""'))
    with project.store.read() as connection:
        post_ids = search.posts_matching(connection, phrase)
    return post_index(project).mask(post_ids)


def _texts(project: Project, chosen: np.ndarray) -> Iterator[tuple[int, str]]:
    for post_ids, texts in text_batches(project, np.flatnonzero(chosen)):
        yield from zip(post_ids.tolist(), texts, strict=True)


def _as_imported(author: str) -> str:
    return unicodedata.normalize("NFC", author.strip())
