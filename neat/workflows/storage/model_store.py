"""Saved models: arrays and a JSON card each, with one of them current."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.workflows.project import Project, private_folder
from neat.workflows.storage.array_files import load_arrays, read_json, save_arrays, write_json


@dataclass(frozen=True)
class SavedModel:
    version: int
    card: dict[str, Any]  # labels used, seed, settings, encoder, metrics and `created_at`
    path: Path

    def arrays(self) -> dict[str, np.ndarray]:
        saved = load_arrays(self.path)
        if saved is None:
            raise NeatError(f"The model file {self.path} is missing. Train the model again.")
        return saved.arrays


class ModelStore:
    """The versions of one family of models, such as "discovery" or "relevance-1"."""

    def __init__(self, project: Project, family: str) -> None:
        self._project = project
        self._family = family
        self._folder = project.folder / "models" / family

    def save(
        self, card: Mapping[str, Any], arrays: Mapping[str, np.ndarray], *, promote: bool = True
    ) -> SavedModel:
        private_folder(self._folder.parent)
        with self._project.lock(f"models-{self._family}"):
            version = max(self.versions(), default=0) + 1
            model = SavedModel(version, {**card, "created_at": time.time()}, self._weights(version))
            save_arrays(model.path, arrays)
            # The card comes last, so a version that is listed is whole.
            write_json(model.path.with_suffix(".json"), model.card)
            if promote:
                self.promote(version)
        return model

    def replace(
        self, model: SavedModel, card: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> SavedModel:
        """Convert a saved model. It keeps its version and its date."""
        card = {**card, "created_at": model.card["created_at"]}
        with self._project.lock(f"models-{self._family}"):
            save_arrays(model.path, arrays)
            write_json(model.path.with_suffix(".json"), card)
        return SavedModel(model.version, card, model.path)

    def versions(self) -> list[int]:
        return sorted(int(card.stem) for card in self._folder.glob("[0-9]*.json"))

    def get(self, version: int) -> SavedModel | None:
        card = read_json(self._weights(version).with_suffix(".json"))
        return None if card is None else SavedModel(version, card, self._weights(version))

    def current(self) -> SavedModel | None:
        version = read_json(self._folder / "current.json")
        return None if version is None else self.get(version)

    def history(self) -> list[SavedModel]:
        """Oldest first."""
        return [model for version in self.versions() if (model := self.get(version))]

    def promote(self, version: int) -> None:
        """Make a version current; also the way to go back to an older one."""
        if version not in self.versions():
            raise NeatError(f"There is no model {version}. The kept ones are {self.versions()}.")
        write_json(self._folder / "current.json", version)

    def delete(self, version: int) -> None:
        self._weights(version).with_suffix(".json").unlink(missing_ok=True)
        self._weights(version).unlink(missing_ok=True)

    def _weights(self, version: int) -> Path:
        return self._folder / f"{version:06}.safetensors"


def save_result(project: Project, name: str, result: Any) -> None:
    """Keep an evaluation's result for the screens. `name` must be safe as a file name."""
    write_json(project.folder / "results" / f"{name}.json", result)


def load_result(project: Project, name: str) -> Any:
    return read_json(project.folder / "results" / f"{name}.json")
