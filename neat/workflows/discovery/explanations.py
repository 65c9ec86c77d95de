"""What a thread's members report, and what NEAT expects beyond that, with its reason."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from db import discovery as queries
from neat.discovery.expectations import LEAST_FOR_UNNAMED, LEAST_LIKENESS, Family, likenesses
from neat.discovery.highlights import WeightedSpan
from neat.evidence.statements import Kind, writer_of
from neat.text.mention_record import NO_CONCEPT, Mention, Status
from neat.workflows.discovery_results import scoring_model, thread_predictions
from neat.workflows.evidence.counting import denied_posts
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

MOST_EXPECTED = 5
MOST_QUOTES = 3
LISTED_BY_MOST = 0.75


class ReportedEffect(NamedTuple):
    effect: str
    members: int
    drugs: list[str]  # the suspects
    spans: dict[int, list[WeightedSpan]]  # by post id


class ExpectedEffect(NamedTuple):
    effect: str
    probability: float  # that the reference lists it for a drug of the thread
    base_rate: float  # the same for any thread about a drug


class Expectation(NamedTuple):
    """The thread reads like those about a family of drugs, and these effects are listed for it."""

    family: Family
    likeness: float
    effects: list[ExpectedEffect]
    treated: list[str]  # the thread's phrases for what those drugs treat
    listed: list[str]  # its phrases that report an effect which they list


def reported_effects(project: Project, thread_id: int) -> list[ReportedEffect]:
    """The side effects that writers in the thread had themselves, most reported first."""
    index, denied, found = post_index(project), denied_posts(project), defaultdict(list)
    for post, mention in _effect_mentions(project, thread_id):
        counted = mention.confirmed or post not in denied
        if mention.is_report and mention.whose == "writer" and counted:
            found[mention.concept or ""].append((post, mention))
    reported = []
    for effect, reports in found.items():
        spans = defaultdict(list)
        for post, mention in reports:
            spans[post].append(WeightedSpan(mention.start, mention.end, 1.0))
        members = {writer_of(int(index.member[post]), thread_id) for post in spans}
        drugs = sorted({mention.drug for _, mention in reports if mention.drug})
        reported.append(ReportedEffect(effect, len(members), drugs, dict(spans)))
    return sorted(reported, key=lambda each: (each.effect in NO_CONCEPT, -each.members))


def thread_expectation(project: Project, thread_id: int) -> Expectation | None:
    """Effects that nobody in the thread reports, and that are far likelier than in other threads.

    None unless there are some, and the prediction is clearly like one family's list.
    """
    saved, found = scoring_model(project), thread_predictions(project, [thread_id])
    if saved is None or found is None or not saved.card["families"]:
        return None
    families, probabilities = (
        [Family(**each) for each in saved.card["families"]],
        found.probabilities[0],
    )
    alike = likenesses(probabilities, found.prior, families)
    family = families[int(alike.argmax())]
    if alike.max() < _least_likeness(project, thread_id, family):
        return None
    shares = zip(found.effects, family.shares, strict=True)
    lists = {effect for effect, share in shares if share >= LISTED_BY_MOST}
    drugs = list(filter(None, map(project_vocabulary(project).drugs.get, family.drugs)))
    # A label also lists whatever turned up in a trial. The vocabulary has what is characteristic.
    characteristic = {effect for drug in drugs for effect in drug.side_effects} or lists
    mentions = _effect_mentions(project, thread_id)
    wanted = (lists & characteristic) - {m.concept for _, m in mentions if m.is_report}
    effects = [
        ExpectedEffect(found.effects[n], float(probabilities[n]), float(found.prior[n]))
        for n in np.argsort(found.prior - probabilities, kind="stable")
        if found.predicted[0, n] and found.effects[n] in wanted
    ]
    if not effects:
        return None
    treats = {condition for drug in drugs[:2] for condition in drug.treats}
    treated = [(p, m) for p, m in mentions if m.concept in treats and m.status == Status.CONDITION]
    listed = [(p, m) for p, m in mentions if m.concept in lists and m.is_report]
    quotes = _quotes(project, treated), _quotes(project, listed)
    return Expectation(family, float(alike.max()), effects[:MOST_EXPECTED], *quotes)


def _least_likeness(project: Project, thread_id: int, family: Family) -> float:
    """A likeness to other drugs is no reason where the reference knows the thread's own."""
    with project.derived.read() as connection:
        posts = post_index(project).thread_posts(thread_id)
        drugs = set(queries.drugs_in(connection, Kind.DISCUSSES, posts))
    if drugs.intersection(family.drugs):
        return LEAST_LIKENESS
    return np.inf if any(map(project_reference(project).source_of, drugs)) else LEAST_FOR_UNNAMED


def _effect_mentions(project: Project, thread_id: int) -> list[tuple[int, Mention]]:
    with project.derived.read() as connection:
        rows = queries.mention_rows(connection, post_index(project).thread_posts(thread_id))
    return [(row[0], Mention(*row[1:])) for row in rows if row.kind == "effect"]


def _quotes(project: Project, mentions: list[tuple[int, Mention]]) -> list[str]:
    """The first phrase for each of the first few concepts."""
    first: dict[str | None, tuple[int, Mention]] = {}
    for post, mention in mentions:
        first.setdefault(mention.concept, (post, mention))
    chosen = list(first.values())[:MOST_QUOTES]
    texts = post_texts(project, [post for post, _ in chosen])
    return [text[m.start : m.end] for text, (_, m) in zip(texts, chosen, strict=True)]
