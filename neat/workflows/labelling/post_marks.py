"""Adds labels, spans, notes, mentions and scores to the thread view's cards.

Whatever a person may not see is left out here, so that it never reaches their browser.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
from sqlalchemy import Connection

from db.labelling.labels import current_answers, current_decisions, current_notes
from db.labelling.spans import live_links, live_spans
from db.search import mentions_in
from neat.annotation.consensus import settle
from neat.annotation.highlights import highlights
from neat.text.mention_record import Mention
from neat.workflows.annotating import own_answers
from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.labelling.blinding import may_see
from neat.workflows.labels import Target, list_targets
from neat.workflows.project import Project
from neat.workflows.scores import load_scores

Card = dict[str, Any]


def own_work(project: Project, cards: dict[int, Card]) -> None:
    name = project.actor.name
    with project.store.read() as connection:
        for post_id, own in own_answers(connection, name, cards).items():
            cards[post_id]["own"] = own
        _add_marks(connection, cards, lambda row: row.annotator == name)


def visible_work(project: Project, cards: dict[int, Card]) -> None:
    name, visible = project.actor.name, _visible(project, cards)
    with project.store.read() as connection:
        _add_marks(connection, cards, lambda row: row.annotator == name or row.post_id in visible)
    for target in list_targets(project):
        _add_labels(project, cards, target)


def _visible(project: Project, cards: dict[int, Card], target_id: int | None = None) -> set[int]:
    post_ids = np.fromiter(cards, np.int64)
    return set(post_ids[may_see(project, post_ids, target_id)].tolist())


def _add_marks(
    connection: Connection, cards: dict[int, Card], shown: Callable[[Any], bool]
) -> None:
    for field, read in (("spans", live_spans), ("links", live_links), ("notes", current_notes)):
        for row in filter(shown, read(connection, cards)):
            cards[row.post_id].setdefault(field, []).append(row._asdict())


def _add_labels(project: Project, cards: dict[int, Card], target: Target) -> None:
    answers: dict[int, dict[str, str]] = defaultdict(dict)
    with project.store.read() as connection:
        for row in current_answers(connection, target_id=target.id, post_ids=cards):
            answers[row.post_id][row.annotator] = row.answer
        rows = current_decisions(connection, target_id=target.id, post_ids=cards)
    decisions, visible = {row.post_id: row for row in rows}, _visible(project, cards, target.id)
    for post_id in answers.keys() | decisions.keys():
        label: dict[str, Any] = {"target": target.name, "title": target.title}
        if post_id in visible:
            decision = decisions.get(post_id)
            outcome = settle(list(answers[post_id].values()), decision and decision.answer)
            label |= {"answers": answers[post_id], "outcome": outcome}
            label |= {"decision": decision._asdict()} if decision else {}
        cards[post_id].setdefault("labels", []).append(label)


def machine_marks(project: Project, cards: dict[int, Card], *, labelling: bool) -> None:
    """Models learn from people at once, so they would give away work that is still concealed."""
    name, post_ids = project.actor.name, np.fromiter(cards, np.int64)
    with project.store.read() as connection:
        marked = {row.post_id for row in live_spans(connection, cards) if row.annotator != name}
    _add_mentions(project, cards, marked if labelling else marked - _visible(project, cards))
    table = answer_table(project)
    by_others = table.rows["person"] != table.person(name)
    for target in list_targets(project):
        answered = np.isin(post_ids, table.rows["post"][by_others & table.standing(target.id)])
        if not labelling:
            answered &= ~may_see(project, post_ids, target.id)
        _add_scores(project, cards, target, post_ids[~answered])


def _add_mentions(project: Project, cards: dict[int, Card], withheld: set[int]) -> None:
    with project.derived.read() as connection:
        rows = mentions_in(connection, cards.keys() - withheld)
    for post_id, found in groupby(rows, lambda row: row.post_id):
        cards[post_id]["mentions"] = highlights([Mention(*row[1:]) for row in found])


def _add_scores(
    project: Project, cards: dict[int, Card], target: Target, post_ids: np.ndarray
) -> None:
    scores = load_scores(project, target.id)
    if scores is None:
        return
    for post_id, value in zip(post_ids.tolist(), scores.values[post_ids].tolist(), strict=True):
        if not np.isnan(value):
            score = {"value": value, "predicted": value >= scores.threshold}
            about = {"target": target.name, "title": target.title}
            cards[post_id].setdefault("scores", []).append(about | score)
