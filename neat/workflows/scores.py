"""Every post's score for a target, from that target's current model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from neat.workflows.project import Project
from neat.workflows.storage.array_files import cached_arrays, save_arrays
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class Scores:
    values: np.ndarray  # float32 probabilities by post id; NaN for a post not scored yet
    threshold: float  # a post is predicted positive from this score on
    version: int  # of the model
    labels: int  # the project's labels that the model learned from
    info: dict[str, Any]  # whatever else the trainer noted


def _path(project: Project, target_id: int) -> Path:
    return project.cache / f"scores-{target_id}.safetensors"


def save_scores(
    project: Project,
    target_id: int,
    values: np.ndarray,
    *,
    threshold: float,
    version: int,
    labels: int,
    **info: Any,
) -> None:
    fields = {"threshold": float(threshold), "version": version, "labels": labels, "info": info}
    save_arrays(_path(project, target_id), {"values": values.astype(np.float32)}, **fields)


def load_scores(project: Project, target_id: int) -> Scores | None:
    """Scores as long as the post index, or None while the target has no model."""
    saved = cached_arrays(project, _path(project, target_id))
    if saved is None:
        return None
    values, size = saved.arrays["values"], len(post_index(project))
    if len(values) < size:
        values = np.pad(values, (0, size - len(values)), constant_values=np.nan)
    return Scores(values[:size], **saved.info)
