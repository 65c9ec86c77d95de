"""Why a member has their credibility: their threads, and the effects they report."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from db import discovery as queries
from neat.discovery.members.shrinkage import credibility_interval
from neat.intervals import Estimate, wilson
from neat.workflows.discovery.explanations import drugs_by_thread, listed_for_any
from neat.workflows.discovery_results import MemberResult, member_results
from neat.workflows.knowledge import project_reference
from neat.workflows.posts import Member, load_members
from neat.workflows.project import Project
from neat.workflows.search import thread_titles
from neat.workflows.storage.post_index import post_index

LATEST_POSTS = 1000
THREADS_AT_EACH_END = 25


class ReportedEffect(NamedTuple):
    effect: str
    posts: int
    drugs: list[str]  # that it is attributed to, or else those of its threads
    listed: bool | None  # for any of them; None if the reference has none of them


class ThreadAgreement(NamedTuple):
    thread_id: int
    title: str
    drugs: list[str]
    agreement: float  # above 0 raises their credibility, below 0 lowers it


@dataclass(frozen=True)
class MemberProfile:
    member: Member
    result: MemberResult | None
    interval: Estimate | None  # of the default model's credibility
    effects: list[ReportedEffect]  # in their latest posts
    threads: list[ThreadAgreement]  # best first; only both ends if there are many

    @property
    def listed_share(self) -> Estimate | None:
        judged = [found.listed for found in self.effects if found.listed is not None]
        return wilson(sum(judged), len(judged))


def member_profile(project: Project, member_id: int) -> MemberProfile | None:
    """None if there is no such member."""
    members = load_members(project, [member_id])
    if not members:
        return None
    result = member_results(project, [member_id]).get(member_id)
    with project.derived.read() as connection:
        own = queries.agreements_of(connection, member_id)
        everyone = np.array(queries.agreement_sample(connection))
    interval, threads = None, []
    if own and result and result.credibility:
        interval = credibility_interval(result.credibility, len(own), float(everyone.std()))
        threads = _threads(project, own, float(everyone.mean()))
    return MemberProfile(members[0], result, interval, _effects(project, member_id), threads)


def _threads(project: Project, own: dict[int, float], average: float) -> list[ThreadAgreement]:
    ids = sorted(own, key=own.__getitem__, reverse=True)
    del ids[THREADS_AT_EACH_END:-THREADS_AT_EACH_END]
    titles, drugs = thread_titles(project, ids), drugs_by_thread(project, ids)
    return [ThreadAgreement(t, titles.get(t, ""), sorted(drugs[t]), own[t] - average) for t in ids]


def _effects(project: Project, member_id: int) -> list[ReportedEffect]:
    index, reference = post_index(project), project_reference(project)
    latest = np.flatnonzero(index.member == member_id)[-LATEST_POSTS:]
    with project.derived.read() as connection:
        rows = queries.mention_rows(connection, latest)
    reports = [row for row in rows if row.kind == "effect" and row.status == "experienced"]
    unattributed = {int(index.thread[row.post_id]) for row in reports if not row.drug}
    thread_drugs = drugs_by_thread(project, list(unattributed))
    posts: dict[str, set[int]] = defaultdict(set)
    drugs: dict[str, set[str]] = defaultdict(set)
    for row in reports:
        posts[row.concept].add(row.post_id)
        drugs[row.concept] |= {row.drug} if row.drug else thread_drugs[index.thread[row.post_id]]
    found = []
    for effect in sorted(posts, key=lambda effect: (-len(posts[effect]), effect)):
        listed = listed_for_any(reference, drugs[effect], effect)
        found.append(ReportedEffect(effect, len(posts[effect]), sorted(drugs[effect]), listed))
    return found
