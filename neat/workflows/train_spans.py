"""Tuning the reader on the team's spans, links and answers, and measuring what that gains."""

from dataclasses import dataclass

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.text.mention_record import Marks, Mention, Reading
from neat.text.reader.corrections import with_marks
from neat.text.reader.examples import LabelledPost
from neat.workflows.labels import list_targets, training_labels
from neat.workflows.project import Project, Role
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.reading.readers import FEWEST_POSTS, remove_tuned_reader, tuned_reader
from neat.workflows.reading.scanning import decode_reading, posts_in_context, stored_rows
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.tuning import SpanEvaluation, evaluate_tuning, tune_if_better


@dataclass(frozen=True)
class SpanTraining:
    in_use: bool  # the project now reads with a tuned reader
    evaluation: SpanEvaluation | None = None


def evaluate_spans(
    project: Project, *, seed: int = 0, progress: Progress = silent
) -> SpanEvaluation:
    """A newly tuned reader beside the one in use, on threads that neither learned from."""
    project.require(Role.ANNOTATOR)
    return evaluate_tuning(project, _team_labels(project, progress), seed, progress)


def train_spans(project: Project, *, seed: int = 0, progress: Progress = silent) -> SpanTraining:
    """Tune the reader and read the posts again with it, unless the one in use does as well."""
    project.require(Role.ADMIN)
    evaluation = tune_if_better(project, _team_labels(project, progress), seed, progress)
    update_mentions(project, progress)
    return SpanTraining(tuned_reader(project) is not None, evaluation)


def use_shipped_reader(project: Project, *, progress: Progress = silent) -> SpanTraining:
    """Delete the tuned reader and read the posts again without it."""
    remove_tuned_reader(project)
    update_mentions(project, progress)
    return SpanTraining(in_use=False)


def _team_labels(project: Project, progress: Progress) -> dict[int, LabelledPost]:
    """A post with a side-effect span counts as fully marked, and one labelled "no" as empty.

    Whatever people said nothing about keeps the reader's own answer, so that it is not unlearned.
    """
    spans = TeamSpans(project)
    marked = spans.effect_spans()
    if len(marked) < FEWEST_POSTS:
        raise NeatError(
            f"Tuning the reader needs side effects marked in at least {FEWEST_POSTS} posts, and "
            f"this project has them in {len(marked)}. Mark more on Annotate, or import them."
        )
    update_mentions(project, progress)
    denied: dict[str | None, set[int]] = {"adr": set(), "coping": set()}
    for target in list_targets(project):
        labels = training_labels(project, target.id)
        denied[target.built_in] = set(labels.post_ids[~labels.positive].tolist())
    posts, labelled = posts_in_context(project, marked.keys() | denied["adr"]), {}
    for row in stored_rows(project, posts):
        post, marks = posts[row.post_id], spans.marks(row.post_id) or Marks()
        reading = with_marks(decode_reading(row.reading), post, marks)
        marks_coping = any(mention.kind == "coping" for mention in marks.marked)
        own_coping = not marks_coping and row.post_id not in denied["coping"]
        mentions = [each for each in reading.mentions if _stands(each, own_coping)]
        labelled[row.post_id] = LabelledPost(post, Reading(mentions, reading.exposures))
    return labelled


def _stands(mention: Mention, own_coping: bool) -> bool:
    if mention.confirmed:
        return True
    return own_coping if mention.kind == "coping" else not mention.is_report
