"""The span tagger in use and its latest evaluation. Light enough for the web process."""

from typing import Any

from neat.workflows.project import Project, Role
from neat.workflows.storage.model_store import ModelStore, SavedModel, load_result

FAMILY = "spans"
RESULT = "spans"
FEWEST_POSTS = 30


def current_tagger(project: Project) -> SavedModel | None:
    return ModelStore(project, FAMILY).current()


def latest_evaluation(project: Project) -> dict[str, Any] | None:
    """What `evaluate_spans` last returned, as plain data."""
    return load_result(project, RESULT)


def remove_tagger(project: Project) -> None:
    """Go back to the vocabulary from the next analysis on. The team's spans stay."""
    project.require(Role.ADMIN)
    models = ModelStore(project, FAMILY)
    for version in models.versions():
        models.delete(version)


def score_table(evaluation: dict[str, Any]) -> list[dict[str, str]]:
    """An evaluation as rows of text."""
    return [
        {
            "Match": match,
            "Found by": name,
            **{measure.capitalize(): _shown(value) for measure, value in scores[match].items()},
        }
        for match in ("overlap", "exact")
        for name, scores in evaluation["models"].items()
    ]


def _shown(estimate: dict[str, float] | None) -> str:
    return "{value:.2f} ({low:.2f} to {high:.2f})".format(**estimate) if estimate else "undefined"
