"""What the evidence counts, row by row: who takes which drug, and who reports what."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from neat.corpus.writers.table import Table
from neat.evidence.checks.answers import Answer
from neat.evidence.statements import Kind
from neat.evidence.tables import table_with_terms
from neat.progress import Progress
from neat.workflows.checks.results import settled_answers
from neat.workflows.evidence.counting import catch_up
from neat.workflows.evidence.tally import Statement, Tally
from neat.workflows.exports.rows import PostRows
from neat.workflows.knowledge import standard_terms
from neat.workflows.posts import load_members
from neat.workflows.project import Project

EXPOSURE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("source", "post_id", "author", "drug"), str),
    "stopped": bool,
    "probability": float,
    **dict.fromkeys(("brand", "dose", "outcome"), str),
}
CASE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("source", "author", "drug", "effect"), str),
    "probability": float,
    **dict.fromkeys(("confirmed", "rejected", "passed", "stopped", "serious"), bool),
    **dict.fromkeys(("dose", "onset"), str),
    "posts": int,
    **dict.fromkeys(("thread_id", "post_id"), str),
}


def exposure_table(project: Project, progress: Progress) -> Table:
    catch_up(project, progress)
    tally, posts = Tally(project), PostRows(project, masked=True)
    taken = _grouped(tally.statements(Kind.TAKES), lambda said: said.post_id)
    stopped, *details = (
        _grouped(tally.statements(kind), lambda said: (said.post_id, said.drug))
        for kind in (Kind.STOPPED, Kind.BRAND, Kind.DOSE, Kind.OUTCOME)
    )

    def rows() -> Iterator[list[Any]]:
        for post_id, cells in _cells(posts, taken, ("source", "post_id", "author"), progress):
            for said in sorted(taken[post_id]):
                key = post_id, said.drug
                values = (_values(detail.get(key, ())) for detail in details)
                yield [*cells, said.drug, key in stopped, said.probability, *values]

    return Table.of_rows(EXPOSURE_COLUMNS, rows())


def case_table(project: Project, progress: Progress) -> Table:
    """Each case names its likeliest post."""
    catch_up(project, progress)
    tally, posts = Tally(project), PostRows(project, masked=True)
    kinds = Kind.CONFIRMED, Kind.PASSED, Kind.STOPPED_FOR, Kind.SERIOUS, Kind.AT_DOSE, Kind.ONSET
    cases, marked, *flags, doses, onsets = (
        _grouped(tally.statements(kind), _case) for kind in (Kind.REPORTS, *kinds)
    )

    def standing(said: Statement) -> tuple[bool, float, int]:
        """A copy by somebody else must not stand for the member's case."""
        own = said.reporter < 0 or posts.index.member[said.post_id] == said.reporter
        return own, said.probability or 0, -said.post_id

    best = _grouped((max(said, key=standing) for said in cases.values()), lambda s: s.post_id)
    checked = settled_answers(project)
    authors = {member.id: member.name for member in load_members(project)}

    def rows() -> Iterator[list[Any]]:
        shown = _cells(posts, best, ("source", "thread_id", "post_id"), progress)
        for post_id, (source, *ids) in shown:
            for said in sorted(best[post_id]):
                case = _case(said)
                yield [
                    *(source, authors.get(said.reporter), said.drug, said.effect, said.probability),
                    *_confirmed_and_rejected(
                        case in marked, checked.get((said.reporter, said.drug)), said.effect
                    ),
                    *(case in flag for flag in flags),
                    *(_values(detail.get(case, ())) for detail in (doses, onsets)),
                    *(len(cases[case]), *ids),
                ]

    return table_with_terms(CASE_COLUMNS, rows(), standard_terms(project))


def _confirmed_and_rejected(marked: bool, answer: Answer | None, effect: str) -> tuple[bool, bool]:
    """A check has read all of a member's posts, so its answer comes before a mark in one."""
    return (effect in answer.effects, effect not in answer.effects) if answer else (marked, False)


def _case(said: Statement) -> tuple[int, str, str]:
    return said.reporter, said.drug, said.effect


def _grouped(
    statements: Iterable[Statement], key: Callable[[Statement], Any]
) -> dict[Any, list[Statement]]:
    groups = defaultdict(list)
    for said in statements:
        groups[key(said)].append(said)
    return dict(groups)


def _values(statements: Iterable[Statement]) -> str | None:
    return "; ".join(sorted({said.value for said in statements})) or None


def _cells(
    posts: PostRows, post_ids: Iterable[int], columns: tuple[str, ...], progress: Progress
) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each post's id, with its cells as every export shows them."""
    for ids, post in posts.batches(np.array(sorted(post_ids), dtype=np.int64), progress):
        cells = zip(*(post[column] for column in columns), strict=True)
        yield from zip(ids.tolist(), cells, strict=True)
