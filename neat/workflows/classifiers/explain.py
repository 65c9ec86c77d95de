"""What pages ask about the model in use: the sentence behind a score, and the learning curve.

Both are computed in the resident worker, so only it pays for the imports inside the functions.
"""

import numpy as np

from neat.workflows.classifiers.models import classifiers, labels_of, relevance_lock
from neat.workflows.jobs.resident import call_resident
from neat.workflows.labels import get_target
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.relevance_report import HeldOut


def telling_sentence(project: Project, target: str, post_id: int) -> tuple[int, int] | None:
    """The start and end of the sentence with the reader's likeliest finding for the target.

    Failing that, of the one that the fast model scores highest on its own. None for a post without
    words of its own, and while one of the paper's models is in use.
    """
    return call_resident(project, f"{__name__}:_telling_sentence", target, post_id)


def _telling_sentence(project: Project, name: str, post_id: int) -> tuple[int, int] | None:
    from neat.relevance.sentence_scores import strongest_sentence
    from neat.workflows.classifiers.inputs import likeliest_finding
    from neat.workflows.classifiers.retraining import FORMAT, restore_fast

    target = get_target(project, name)
    model = classifiers(project, target).current()
    if model is None or model.card.get("format") != FORMAT:
        return None
    text, finding = post_texts(project, [post_id])[0], likeliest_finding(project, target, post_id)
    return strongest_sentence(restore_fast(model), text, finding)


def learning_curve(project: Project, target: str) -> dict[int, HeldOut]:
    """The current model's labels as scored by models that learned from fewer, by how many.

    Every point is measured on the same labels, and the last is the current model's own result.
    It is empty for the paper's models.
    """
    return call_resident(project, f"{__name__}:_learning_curve", target)


def _learning_curve(project: Project, name: str) -> dict[int, HeldOut]:
    from neat.relevance.evaluation.cross_validation import scores_with_fewer_labels
    from neat.workflows.classifiers.inputs import StoredPosts
    from neat.workflows.classifiers.retraining import unseen_logits

    target = get_target(project, name)
    with relevance_lock(project):
        model, posts = classifiers(project, target).current(), StoredPosts(project, target)
        if model is None or model.card["held_out"] is None:
            return {}
        labels, own = labels_of(model), model.arrays()["held_out"]
        tuned = unseen_logits(posts, labels, model.card["fine_tuned"])
        curve = scores_with_fewer_labels(
            posts, labels.post_ids, labels.positive, target.built_in, labels.audit, tuned
        )
    return {
        size: HeldOut(labels.post_ids, labels.positive, scores, labels.audit).only(np.isfinite(own))
        for size, scores in (curve | {len(labels): own}).items()
    }
