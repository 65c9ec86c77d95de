"""Tunes the built-in reader on what a second reader has read."""

from typing import TYPE_CHECKING

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.evidence.counting import catch_up, denied_posts
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import FEWEST_POSTS
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.selection import in_drawn_order
from neat.workflows.second_reading.stored import SecondReader

if TYPE_CHECKING:  # pages import this module, and these import torch
    from neat.text.reader.examples import LabelledPost
    from neat.workflows.reading.tuning import SpanEvaluation

MOST_POSTS = 5000


def teach_built_in(
    project: Project,
    name: str,
    *,
    most_posts: int = MOST_POSTS,
    test_only: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> "SpanEvaluation":
    """Tune the built-in reader on this one's readings, and read all posts again with it.

    That happens only if it then agrees better with its teacher on threads that it has not seen.
    """
    from neat.workflows.reading.find_mentions import update_mentions
    from neat.workflows.reading.tuning import evaluate_tuning, tune_if_better

    project.require(Role.ADMIN)
    reader = stored.find_reader(project, name)
    catch_up(project, progress)
    lessons = _lessons(project, reader, most_posts)
    reporting = sum(any(m.is_report for m in each.reading.mentions) for each in lessons.values())
    if reporting < FEWEST_POSTS:
        raise NeatError(
            f"Teaching needs side effects in at least {FEWEST_POSTS} posts, and {name} found them "
            f"in {reporting} of {len(lessons):,}. Let it read more posts first."
        )
    teach = evaluate_tuning if test_only else tune_if_better
    evaluation = teach(project, lessons, seed, progress, teacher=name)
    update_mentions(project, progress)
    catch_up(project, progress)
    return evaluation


def _lessons(project: Project, reader: SecondReader, most: int) -> dict[int, "LabelledPost"]:
    """People's marks and their "no" win here too."""
    from neat.text.mention_record import Reading
    from neat.text.reader.corrections import with_marks
    from neat.text.reader.examples import LabelledPost
    from neat.workflows.reading.scanning import posts_in_context, stored_rows
    from neat.workflows.reading.span_marks import TeamSpans
    from neat.workflows.second_reading.readings import second_readings

    post_ids = in_drawn_order(stored.asked_posts(project, reader, read_only=True))[:most].tolist()
    posts, spans = posts_in_context(project, post_ids), TeamSpans(project)
    denied, lessons = denied_posts(project), {}
    for post_id, reading in second_readings(project, reader, stored_rows(project, posts)).items():
        if marks := spans.marks(post_id):
            reading = with_marks(reading, posts[post_id], marks)
        if post_id in denied:
            kept = [each for each in reading.mentions if each.confirmed or not each.is_report]
            reading = Reading(kept, reading.exposures)
        lessons[post_id] = LabelledPost(posts[post_id], reading, detailed=bool(reader.server))
    return lessons
