"""A thread's predicted side effects, and the posts and words behind each."""

from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from db import discovery as queries
from neat.discovery.highlights import Highlight
from neat.discovery.words import WordList, WordReader
from neat.text.references.table import Reference
from neat.workflows.discovery_results import member_results, scoring_model, thread_predictions
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.posts import Post, load_posts
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

WORDS = 8
POSTS = 5


class PredictedEffect(NamedTuple):
    effect: str
    probability: float
    prior: float  # the same for every thread: what a model that reads nothing would say
    listed: bool | None  # for one of the thread's drugs; None if the reference has none of them
    reported: bool  # by somebody in the thread


class SupportingPost(NamedTuple):
    post: Post
    credibility: float | None
    reports_it: bool
    highlights: list[Highlight]


class Explanation(NamedTuple):
    words: list[str]  # strongest first
    posts: list[SupportingPost]


def predicted_effects(project: Project, thread_id: int) -> list[PredictedEffect]:
    """Likeliest first. Empty for a thread that names no drug."""
    found = thread_predictions(project, [thread_id])
    if found is None:
        return []
    with project.derived.read() as connection:
        rows = queries.mention_rows(connection, post_index(project).thread_posts(thread_id))
    reported = {row.concept for row in rows if row.kind == "effect" and row.status == "experienced"}
    reference, drugs = project_reference(project), drugs_by_thread(project, [thread_id])[thread_id]
    return [
        PredictedEffect(
            effect := found.effects[column],
            float(found.probabilities[0, column]),
            float(found.prior[column]),
            listed_for_any(reference, drugs, effect),
            effect in reported,
        )
        for column in np.argsort(-found.probabilities[0], kind="stable")
        if found.predicted[0, column]
    ]


def listed_for_any(reference: Reference, drugs: set[str], effect: str) -> bool | None:
    """None if the reference has none of the drugs."""
    known = [drug for drug in drugs if reference.effects_of(drug)]
    return any(reference.listed_as(drug, effect) for drug in known) if known else None


def drugs_by_thread(project: Project, thread_ids: list[int]) -> dict[int, set[str]]:
    """The drugs that each thread names or is tagged with."""
    index, resolve = post_index(project), project_vocabulary(project).drugs_named_by
    drugs: dict[int, set[str]] = {thread: set() for thread in thread_ids}
    posts = [post for thread in thread_ids for post in index.thread_posts(thread).tolist()]
    with project.derived.read() as connection:
        for row in queries.mention_rows(connection, posts):
            if row.kind == "drug":
                drugs[int(index.thread[row.post_id])].add(row.concept)
    with project.store.read() as connection:
        for thread, name in queries.tags_of(connection, thread_ids):
            drugs[thread].update(resolve(name))
    return drugs


def explain_prediction(project: Project, thread_id: int, effect: str) -> Explanation:
    """The words that raise this effect most, weighted by their authors' credibility."""
    saved = scoring_model(project)
    if saved is None or effect not in saved.card["effects"]:
        return Explanation([], [])
    with safe_open(saved.path, framework="numpy") as arrays:
        known = WordList.from_array(arrays.get_tensor("words"))
        shifts = arrays.get_slice("word_effects")[saved.card["effects"].index(effect)]
    posts = load_posts(project, post_index(project).thread_posts(thread_id))
    authors = member_results(project, {post.member_id or 0 for post in posts})
    credibility = [(a := authors.get(post.member_id or 0)) and a.credibility for post in posts]
    reader = WordReader()
    read = [reader.read(post.text) for post in posts]
    weights = np.repeat([weight or 1.0 for weight in credibility], [len(w) for w, _ in read])
    counts = np.bincount(known.numbers(words for words, _ in read), weights, len(known))
    totals = np.log1p(counts) * shifts
    best = [number for number in np.argsort(-totals)[:WORDS] if totals[number] > 0]
    strength = {known.words[number - 1]: float(totals[number] / totals.max()) for number in best}
    reports = _reports_of(project, posts, effect)
    supporting = [
        SupportingPost(
            post, weight, post.id in reports, reports.get(post.id, []) + _marks(*words, strength)
        )
        for post, weight, words in zip(posts, credibility, read, strict=True)
    ]
    ranked = sorted((post for post in supporting if post.highlights), key=_support, reverse=True)
    return Explanation(list(strength), ranked[:POSTS])


def _marks(words: list[str], bounds: np.ndarray, strength: dict[str, float]) -> list[Highlight]:
    return [
        Highlight(start, end, strength[word])
        for word, (start, end) in zip(words, bounds.tolist(), strict=True)
        if word in strength
    ]


def _reports_of(project: Project, posts: list[Post], effect: str) -> dict[int, list[Highlight]]:
    found: dict[int, list[Highlight]] = {}
    with project.derived.read() as connection:
        for row in queries.mention_rows(connection, (post.id for post in posts)):
            if (row.kind, row.concept, row.status) == ("effect", effect, "experienced"):
                found.setdefault(row.post_id, []).append(Highlight(row.start, row.end, 1.0))
    return found


def _support(post: SupportingPost) -> tuple[bool, float]:
    return post.reports_it, (post.credibility or 1) * sum({h.strength for h in post.highlights})
