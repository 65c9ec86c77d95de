"""The reader that a project uses: the shipped one, or one tuned on its own labels."""

import hashlib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from neat.text.reader.weights import Weights, shipped_weights
from neat.text.vocabulary import BUILT_IN, Vocabulary
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role
from neat.workflows.storage.model_store import ModelStore, SavedModel, load_result

if TYPE_CHECKING:  # pages import this module, and must not wait for these
    from neat.text.lexicon.names import Lexicon
    from neat.text.reader.model import Reader

FAMILY = RESULT = "reader"
FEWEST_POSTS = 30  # with marked side effects, to tune on
# Raise it with any change to the code that reads posts. Data files speak for themselves.
READING_VERSION = 8


@dataclass(frozen=True)
class ReaderSetup:
    """All that decides a post's reading, apart from its thread. It can be sent to a worker."""

    fingerprint: str
    vocabulary: Vocabulary = field(compare=False)
    weights: Weights = field(compare=False)


def reader_setup(project: Project) -> ReaderSetup:
    vocabulary, weights = project_vocabulary(project), current_weights(project)
    parts = READING_VERSION, _data_digest(), vocabulary.fingerprint, weights.version
    return ReaderSetup(hashlib.sha256(repr(parts).encode()).hexdigest()[:16], vocabulary, weights)


def current_weights(project: Project) -> Weights:
    if (tuned := tuned_reader(project)) is None:
        return shipped_weights()
    version = tuned.card["version"]
    # Tuning leaves these as they are, and they must fit this release's decoding.
    card = tuned.card | {part: shipped_weights().card[part] for part in ("calibration", "suspects")}
    return project.memory.get("reader", version, lambda: Weights(version, card, tuned.arrays()))


def tuned_reader(project: Project) -> SavedModel | None:
    return ModelStore(project, FAMILY).current()


def remove_tuned_reader(project: Project) -> None:
    """Go back to the shipped reader from the next analysis on. The team's spans stay."""
    project.require(Role.ADMIN)
    models = ModelStore(project, FAMILY)
    for version in models.versions():
        models.delete(version)


def project_lexicon(project: Project) -> "Lexicon":
    return lexicon_for(project_vocabulary(project))


@lru_cache(maxsize=1)
def reader_for(setup: ReaderSetup) -> "Reader":
    from neat.text.reader.model import Reader

    return Reader(lexicon_for(setup.vocabulary), setup.weights)


@lru_cache(maxsize=2)
def lexicon_for(vocabulary: Vocabulary) -> "Lexicon":
    from neat.text.lexicon.names import Lexicon

    return Lexicon(vocabulary)


@cache
def _data_digest() -> str:
    files = sorted(path for path in BUILT_IN.iterdir() if path.is_file())
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def latest_evaluation(project: Project) -> dict[str, Any] | None:
    """What the last test of a tuned reader returned, as plain data."""
    return load_result(project, RESULT)


def score_table(evaluation: dict[str, Any]) -> list[dict[str, str]]:
    """An evaluation as rows of text."""
    return [
        {
            "Match": match,
            "Reader": name,
            **{measure.capitalize(): _shown(value) for measure, value in scores[match].items()},
        }
        for match in ("overlap", "exact")
        for name, scores in evaluation["models"].items()
    ]


def _shown(estimate: dict[str, float] | None) -> str:
    return "{value:.2f} ({low:.2f} to {high:.2f})".format(**estimate) if estimate else "undefined"
