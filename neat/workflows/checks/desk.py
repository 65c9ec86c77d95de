"""The members' posts for people to read, and the saving of what they answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from db.evidence import mentions_in
from db.labelling.checks import DrawnMember
from neat.errors import NeatError
from neat.evidence.checks.answers import Answer
from neat.evidence.checks.sampling import Level
from neat.evidence.statements import coded_effect
from neat.text.mention_record import NO_CONCEPT, Status
from neat.workflows.checks.stored import (
    StoredCheck,
    changing_check,
    existing_check,
    store_answers,
    suggested_effects,
)
from neat.workflows.drug_posts import Backing
from neat.workflows.evidence.cohorts import find_cohort, find_drug
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.labelling.thread_view import outlines_of
from neat.workflows.posts import Post, load_posts
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index

NOTHING_TO_SETTLE = "The answers for this member do not differ, so there is nothing to settle."


class Highlight(NamedTuple):
    start: int
    end: int
    effect: str | None  # None for the drug's name


class ShownPost(NamedTuple):
    id: int
    thread_id: int
    author: str | None
    created_at: int | None
    board: str | None
    title_length: int
    text: str
    own: bool  # the others are there to explain the member's own
    highlights: list[Highlight]


@dataclass(frozen=True)
class MemberToCheck:
    id: int
    posts: list[ShownPost]
    suggested: list[str]  # effects to confirm or reject
    named: list[str]  # other effects that their posts name
    answer: Answer | None  # this person's so far, or the ruling
    answer_id: int  # 0 without one
    answers: dict[str, Answer]  # everybody's, but only for whoever settles them


@dataclass(frozen=True)
class Turn:
    member: MemberToCheck | None  # None when nothing is left for this person
    done: int
    left: int
    previous: int | None  # the member whom they answered before this one


def next_member(
    project: Project, drug: str, *, member_id: int | None = None, ruling: bool = False
) -> Turn:
    """The next member who waits for the acting person, or with `ruling` for a ruling."""
    project.require(Role.ADMIN if ruling else Role.ANNOTATOR)
    check, person = existing_check(project, find_drug(project, drug)), project.actor.name
    waiting = check.open_for(person, ruling=ruling)
    first_answers = {
        member.id: own[0].id
        for member in check.sample
        if (own := check.histories[member.id].by(person, ruling=ruling))
    }
    done = sorted(first_answers, key=first_answers.__getitem__)
    before = done[: done.index(member_id)] if member_id in done else done
    member = waiting[-1 if _is_helping(check, person) else 0] if waiting else None
    if member_id is not None:
        member = check.member(member_id)
    shown = _to_check(project, check, member, ruling) if member else None
    return Turn(shown, len(done), len(waiting), before[-1] if before else None)


def members_waiting(project: Project, drug: str, *, ruling: bool = False) -> int:
    """For the acting person, or with `ruling` for a ruling."""
    return len(existing_check(project, drug).open_for(project.actor.name, ruling=ruling))


def save_answer(
    project: Project,
    drug: str,
    member_id: int,
    *,
    takes: bool,
    effects: Sequence[str] = (),
    ruling: bool = False,
    replaces: int | None = None,
    request: str | None = None,
) -> Turn:
    """Store whether the member takes the drug and all the effects that they report of it.

    `replaces` is the `answer_id` that the person saw. A repeated `request` is stored once.
    """
    project.require(Role.ADMIN if ruling else Role.ANNOTATOR)
    person = project.actor.name
    with changing_check(project, find_drug(project, drug)) as (connection, check):
        answer, history = check.coded(takes, effects), check.histories[check.member(member_id).id]
        own = history.by(person, ruling=ruling)
        is_repeated = request is not None and any(each.request == request for each in own)
        if not is_repeated and not (own and own[-1].answer == answer):
            if ruling and not history.differs:
                raise NeatError(NOTHING_TO_SETTLE)
            if replaces not in (None, own[-1].id if own else 0):
                raise NeatError(
                    "This member was answered in another tab meanwhile, and that answer stays. "
                    "Reload the page to go on."
                )
            store_answers(connection, person, {member_id: answer}, ruling=ruling, request=request)
    return next_member(project, drug, ruling=ruling)


def effect_words(project: Project) -> dict[str, str]:
    """What a person can type to add an effect, and the effect that each stands for."""
    project.require(Role.ANNOTATOR)
    vocabulary = project_vocabulary(project)
    return {**vocabulary.words("effect"), **{e: e for e in (*vocabulary.effects, *NO_CONCEPT)}}


def posts_to_read(project: Project, member: DrawnMember) -> list[Post]:
    """Thread by thread: each of their posts, after the opening post and the one it answers."""
    index = post_index(project)
    own = [post_id for post_id in member.posts if post_id < len(index) and index.present[post_id]]
    threads: dict[int, dict[int, int]] = defaultdict(dict)
    for post_id, outline in outlines_of(project, own).items():
        place, opening = outline.places[post_id], outline.order[0]
        before = place.parent or outline.order[max(0, place.position - 1)]
        threads[opening] |= {p: outline.places[p].position for p in (opening, before, post_id)}
    return load_posts(
        project, (p for at in threads.values() for p in sorted(at, key=at.__getitem__))
    )


def checked_posts(
    project: Project, drug: str, effect: str, by_model: bool | None, by_people: bool
) -> Backing:
    """The posts of the checked members whom each side counts for the effect, or does not."""
    stored, vocabulary = existing_check(project, drug), project_vocabulary(project)
    members = [
        member
        for member, answer in zip(stored.members, stored.counted, strict=False)
        if (effect in answer.effects) == by_people
        and by_model in (None, member.levels.get(effect, Level.NOTHING) >= Level.LIKELY)
    ]

    def names_it(mention: Any) -> bool:
        return mention.kind == "effect" and coded_effect(mention.concept, vocabulary) == effect

    with project.derived.read() as connection:
        found = mentions_in(connection, [post for member in members for post in member.posts])
    naming = {mention.post_id for mention in found if names_it(mention)}
    pairs = [
        (post, member.reporter)
        for member in members
        for post in sorted(naming.intersection(member.posts)) or member.posts
    ]
    posts, reporters = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return Backing(posts, reporters, names_it).only(np.isin(posts, post_index(project).ids))


def _is_helping(check: StoredCheck, person: str) -> bool:
    """Where one answer is enough, a second person works from the end, so that none is doubled."""
    first = next((each.given[0].person for each in check.histories.values() if each.given), person)
    return check.row.people == 1 and first != person


def _to_check(
    project: Project, check: StoredCheck, member: DrawnMember, ruling: bool
) -> MemberToCheck:
    history, highlights = check.histories[member.id], _highlights(project, check.drug, member)
    if ruling and not history.differs:
        raise NeatError(NOTHING_TO_SETTLE)
    own, suggested = history.by(project.actor.name, ruling=ruling), suggested_effects(member)
    return MemberToCheck(
        id=member.id or 0,
        posts=[
            ShownPost(
                *(post.id, post.thread_id, post.author, post.created_at, post.board),
                *(post.title_length, post.text, post.id in member.posts, highlights[post.id]),
            )
            for post in posts_to_read(project, member)
        ],
        suggested=suggested,
        named=sorted(member.levels.keys() - {*suggested, *NO_CONCEPT}),
        answer=own[-1].answer if own else None,
        answer_id=own[-1].id if own else 0,
        answers=history.latest if ruling else {},
    )


def _highlights(project: Project, drug: str, member: DrawnMember) -> dict[int, list[Highlight]]:
    drugs, vocabulary = find_cohort(project, drug).drugs, project_vocabulary(project)
    found = defaultdict(list)
    with project.derived.read() as connection:
        for each in mentions_in(connection, member.posts):
            is_effect = each.kind == "effect" and each.status != Status.QUOTED
            if is_effect or (each.kind == "drug" and each.concept in drugs):
                effect = coded_effect(each.concept, vocabulary) if is_effect else None
                found[each.post_id].append(Highlight(each.start, each.end, effect))
    return found
