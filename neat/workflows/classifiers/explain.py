"""The sentence behind a post's score."""

from neat.workflows.classifiers.models import classifiers
from neat.workflows.jobs.resident import call_resident
from neat.workflows.labels import get_target
from neat.workflows.posts import post_texts
from neat.workflows.project import Project


def telling_sentence(project: Project, target: str, post_id: int) -> tuple[int, int] | None:
    """The start and end of the sentence that the fast model scores highest on its own.

    None for a post without words of its own, and while one of the paper's models is in use.
    """
    return call_resident(project, f"{__name__}:_telling_sentence", target, post_id)


def _telling_sentence(project: Project, target: str, post_id: int) -> tuple[int, int] | None:
    # Imported here, so that only the resident worker pays for them.
    from neat.relevance.sentence_scores import strongest_sentence
    from neat.workflows.classifiers.retraining import restore_fast

    model = classifiers(project, get_target(project, target)).current()
    if model is None or model.card["held_out"] is None:
        return None
    return strongest_sentence(restore_fast(model), post_texts(project, [post_id])[0])
