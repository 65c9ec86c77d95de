"""What the team has said about posts, as the standard to score readers by."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from db.labelling.checks import check_rows
from neat.evidence.checks.answers import Answer
from neat.evidence.statements import Kind, what_is_said
from neat.text.mention_record import Reading
from neat.text.span_scores import Tally, exact_tally, overlap_tally
from neat.text.vocabulary import Vocabulary
from neat.workflows.checks.stored import existing_check
from neat.workflows.evidence.counting import denied_posts, side_effect_answers
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project
from neat.workflows.reading.span_marks import TeamSpans


class Case(NamedTuple):
    """Something that people settled, the posts that it rests on, and how readings of them fare."""

    posts: Sequence[Any]
    tallies: Callable[[Sequence[Reading]], Mapping[str, Tally]]  # by measure


def team_cases(project: Project) -> dict[str, list[Case]]:
    """By the kind of work that settled them."""
    marked: dict[int, Any] = dict.fromkeys(denied_posts(project), ())
    marked |= TeamSpans(project).effect_spans()
    cases = {
        "Marked posts": [_marked(*each) for each in marked.items()] if any(marked.values()) else [],
        "Answered posts": [_answered(*each) for each in side_effect_answers(project).items()],
        "Checked members": list(_checked_members(project)),
    }
    return {title: of_kind for title, of_kind in cases.items() if of_kind}


def checked_posts(project: Project) -> list[int]:
    return [post for cases in team_cases(project).values() for case in cases for post in case.posts]


def _marked(post_id: int, spans: Sequence[tuple[int, int]]) -> Case:
    def tallies(readings: Sequence[Reading]) -> dict[str, Tally]:
        found = [(each.start, each.end) for each in readings[0].mentions if each.is_report]
        return {"side effects": overlap_tally(found, spans)}

    return Case([post_id], tallies)


def _answered(post_id: int, has_report: bool) -> Case:
    def tallies(readings: Sequence[Reading]) -> dict[str, Tally]:
        found = any(mention.is_report for mention in readings[0].mentions)
        return {"posts with a report": _yes_or_no(found, has_report)}

    return Case([post_id], tallies)


def _checked_members(project: Project) -> Iterator[Case]:
    with project.store.read() as connection:
        drugs = sorted({row.drug for row in check_rows(connection)})
    vocabulary = project_vocabulary(project)
    for drug in drugs:
        check, names = existing_check(project, drug), {drug, *vocabulary.drugs_in_class(drug)}
        for member in check.members:
            if answer := check.settled(member):
                yield Case(member.posts, partial(_member_tallies, answer, names, vocabulary))


def _member_tallies(
    answer: Answer, drugs: set[str], vocabulary: Vocabulary, readings: Sequence[Reading]
) -> dict[str, Tally]:
    said = (what_is_said(reading, (), vocabulary, denied=False) for reading in readings)
    topics = [topic for each in said for topic in each.topics if topic.drug in drugs]
    effects = [topic.effect for topic in topics if topic.kind == Kind.REPORTS]
    takes = any(topic.kind == Kind.TAKES for topic in topics)
    return {
        "side effects": exact_tally(effects, list(answer.effects)),
        "takes": _yes_or_no(takes, answer.takes),
    }


def _yes_or_no(found: bool, true: bool) -> Tally:
    return Tally(found, found and true, true, found and true)
