"""Who may see other people's work on a post.

Annotators see it once they have answered the post themselves. So do admins, who often label too,
but they also see a post that waits for nobody. Viewers cannot label, and see everything.
"""

import numpy as np

from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.project import Project, Role
from neat.workflows.study import study_overlap


def may_see(project: Project, post_ids: np.ndarray, target_id: int | None = None) -> np.ndarray:
    """For each post, whether the answers to a target may be shown; without one, spans and notes."""
    if project.actor.role == Role.VIEWER:
        return np.ones(len(post_ids), dtype=bool)
    table = answer_table(project)
    posts, people = table.pairs(target_id)
    visible = np.isin(post_ids, posts[people == table.person(project.actor.name)])
    if project.actor.role == Role.ADMIN:
        overlap, asked = study_overlap(project), np.isin(posts, post_ids)
        visible |= overlap.needed(post_ids) == 1
        visible |= np.isin(post_ids, overlap.filled(posts[asked], people[asked]))
    return visible
