"""What a fine-tuned encoder made of each post, kept because reading a post is slow."""

from pathlib import Path

import numpy as np

from neat.workflows.labels import Target
from neat.workflows.project import Project
from neat.workflows.storage.array_files import load_arrays, save_arrays


def load_tuned_logits(project: Project, target: Target, encoder: int, size: int) -> np.ndarray:
    """By post id, with NaN for posts that this version of the encoder has not read."""
    logits = np.full(size, np.nan, dtype=np.float32)
    saved = load_arrays(_path(project, target, encoder))
    if saved:
        known = saved.arrays["logits"][:size]
        logits[: len(known)] = known
    return logits


def save_tuned_logits(project: Project, target: Target, encoder: int, logits: np.ndarray) -> None:
    save_arrays(_path(project, target, encoder), {"logits": logits})


def delete_tuned_logits(project: Project, target: Target, encoder: int) -> None:
    _path(project, target, encoder).unlink(missing_ok=True)


def _path(project: Project, target: Target, encoder: int) -> Path:
    return project.cache / f"tuned-{target.id}-{encoder}.safetensors"
