"""What a project holds. It imports little, so that `neat status` answers at once."""

from dataclasses import dataclass

from db.labelling.labels import answer_counts, target_rows
from db.posts import corpus_counts, source_names
from neat.workflows.project import Project


@dataclass(frozen=True)
class ProjectStatus:
    posts: int
    threads: int
    members: int
    labels: int  # standing yes, no and unsure answers, of all annotators and targets
    sources: list[str]
    targets: dict[str, dict[str, int]]  # the answers of each target in use
    synthetic: bool


def project_status(project: Project) -> ProjectStatus:
    with project.store.read() as connection:
        counts = corpus_counts(connection)
        sources = list(source_names(connection).values())
        answers = {(target, answer): n for target, answer, n in answer_counts(connection)}
        targets = {
            row.name: {
                answer: answers.get((row.id, answer), 0) for answer in ("yes", "no", "unsure")
            }
            for row in target_rows(connection)
            if not row.retired
        }
    return ProjectStatus(
        **counts,
        labels=sum(answers.values()),
        sources=sources,
        targets=targets,
        synthetic=is_synthetic(project),
    )


def is_synthetic(project: Project) -> bool:
    """Whether the project holds the demo forum."""
    return project.setting("synthetic", False)
