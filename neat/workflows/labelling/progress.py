"""How far a person has come, what they answered, and what the models made of it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neat.annotation.stopping import StoppingAdvice, stopping_advice
from neat.annotation.strategies import PickedBy, Strategy
from neat.text.search_query import search_words
from neat.text.snippets import word_extents
from neat.workflows.annotating import check_answer, own_answers
from neat.workflows.classifiers.models import is_pinned
from neat.workflows.jobs.resident import upkeep_failures
from neat.workflows.labelling.answer_table import ANSWERS, SKIP, answer_table
from neat.workflows.labels import Target, label_revision, training_labels
from neat.workflows.posts import post_texts
from neat.workflows.project import OWNER, Project
from neat.workflows.queue import QueueOptions, asked_targets, likely_for, sought_target
from neat.workflows.scores import load_scores
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.storage.post_index import post_index
from neat.workflows.study import guideline_of

PACE_ANSWERS = 100
HISTORY_PAGE = 20
SNIPPET = 90


class ModelState(NamedTuple):
    title: str
    version: int | None  # None while the target has no model
    labels: int
    pinned: bool  # new labels do not retrain it


@dataclass(frozen=True)
class LabellingState:
    questions: list[Target]  # each with the guideline that applies
    answered: int  # posts, by the acting person
    today: int
    skipped: int
    seconds_a_post: float | None  # the median of their latest answers
    team_answered: int
    models: list[ModelState]
    failure: str | None  # of the latest retraining
    stopping: str | None


class HistoryEntry(NamedTuple):
    post_id: int
    snippet: str
    answers: dict[int, str]  # by target id
    earlier: dict[int, str]  # what a changed answer was before
    answered_at: float


def labelling_state(project: Project, options: QueueOptions, *, midnight: float) -> LabellingState:
    """`midnight` is when the person's day began, as Unix time."""
    table, targets = answer_table(project), asked_targets(project, options)
    own = table.by(project.actor.name)
    answers = own[own["answer"] != SKIP]
    seconds = answers["seconds"][~np.isnan(answers["seconds"])][-PACE_ANSWERS:]
    return LabellingState(
        questions=[target._replace(guideline=guideline_of(target)) for target in targets],
        answered=_posts(answers),
        today=_posts(answers[answers["created_at"] >= midnight]),
        skipped=_posts(own) - _posts(answers),
        seconds_a_post=float(np.median(seconds)) if len(seconds) else None,
        team_answered=len(np.unique_counts(table.pairs()[0]).values),
        models=[_model_state(project, target) for target in targets],
        failure=upkeep_failures(project).get("Retraining"),
        stopping=_stopping_message(project, options),
    )


def _posts(rows: np.ndarray) -> int:
    return len(np.unique(rows["post"]))


def _model_state(project: Project, target: Target) -> ModelState:
    scores = load_scores(project, target.id)
    version, labels = (scores.version, scores.labels) if scores else (None, 0)
    return ModelState(target.title, version, labels, is_pinned(project, target))


def _stopping_message(project: Project, options: QueueOptions) -> str | None:
    if options.strategy != Strategy.FIND:
        return None
    if options.narrowed:
        return "The stopping rule speaks of the whole project. Clear the filter to use it."
    return advice_on_stopping(project, sought_target(project, options)).message


def advice_on_stopping(project: Project, target: Target) -> StoppingAdvice:
    """Whether "find the most" has found enough, over everybody's settled labels."""
    return _advice(project.acting_as(OWNER), target, label_revision(project))


@lru_cache(maxsize=8)
def _advice(project: Project, target: Target, _revision: str) -> StoppingAdvice:
    labels, rows = training_labels(project, target.id), answer_table(project).rows
    fair = np.isin(rows["picked_by"], [likely_for(target).encode(), PickedBy.AUDIT.encode()])
    counted = np.isin(labels.post_ids, rows["post"][fair])
    return stopping_advice(
        labels.positive[counted],
        unread=max(0, int(np.count_nonzero(post_index(project).has_text)) - len(labels)),
        found_otherwise=int(labels.positive[~counted].sum()),
    )


def own_history(
    project: Project,
    *,
    answer: str | None = None,
    changed: bool = False,
    query: str = "",
    offset: int = 0,
) -> list[HistoryEntry]:
    """A page of the acting person's posts, latest first.

    Only those that got `answer`, that match `query`, or with an answer that they `changed`.
    """
    check_answer(answer)
    name = project.actor.name
    own = answer_table(project).by(name)[::-1]
    chosen = own if answer is None else own[own["answer"] == ANSWERS.index(answer)]
    if query.strip():
        chosen = chosen[np.isin(chosen["post"], select_posts(project, PostFilter(query)))]
    post_ids = list(dict.fromkeys(chosen["post"].tolist()))
    page = slice(offset, offset + HISTORY_PAGE)
    with project.store.read() as connection:
        given = own_answers(connection, name, post_ids if changed else post_ids[page])
    post_ids = [post for post in post_ids if not changed or given[post].earlier][page]
    words = search_words(query)
    return [
        HistoryEntry(
            post_id,
            _snippet(text, words),
            given[post_id].answers,
            given[post_id].earlier,
            float(own["created_at"][own["post"] == post_id][0]),
        )
        for post_id, text in zip(post_ids, post_texts(project, post_ids), strict=True)
    ]


def _snippet(text: str, words: list[str]) -> str:
    """The post's start, or else the words around the first that matches."""
    match = min(word_extents(text, words), default=(0, 0))[0]
    start = text.rfind(" ", 0, max(0, match - SNIPPET // 6)) + 1
    return ("… " if start else "") + text[start : start + SNIPPET]
