"""Reads the discovery model's results. Nothing here imports torch, so pages may use it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from db import discovery as queries
from db.derived_store import read_state
from neat.discovery.expectations import MARGIN
from neat.discovery.highlights import WeightedSpan, unpack
from neat.workflows.jobs.evaluations import load_evaluation
from neat.workflows.knowledge import project_reference
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from neat.workflows.storage.model_store import ModelStore, SavedModel
from neat.workflows.storage.post_index import post_index

FAMILY = STAGE = "discovery"
FORMAT = 2  # older models are trained again, and their evaluations are no longer shown
THREADS_PER_DRUG = 5000


@dataclass(frozen=True)
class DiscoveryStatus:
    """`notes` says what the project lacks and what therefore does not apply."""

    model: str | None  # None until there are results
    notes: list[str]
    obstacle: str | None = None  # why there can be no model
    reference: str | None = None
    training_threads: int = 0
    effects: int = 0
    clusters: int = 0
    epochs: int = 0
    trained_at: float | None = None


class MemberResult(NamedTuple):
    member_id: int
    credibility: float | None  # 1 is average; None for a member who is not rated
    low: float | None
    high: float | None
    statements: int  # that the credibility rests on
    learnt_weight: float | None  # the paper's measure, from the model in use
    cluster: int | None
    x: float | None
    y: float | None


class Predictions(NamedTuple):
    effects: list[str]
    prior: np.ndarray  # each effect's share of the training threads, which reads no text
    thread_ids: np.ndarray
    probabilities: np.ndarray  # threads by effects
    predicted: np.ndarray  # the same shape: likely, and clearly likelier than the prior


def discovery_inputs(project: Project) -> list[str]:
    """Changes whenever the posts, their mentions or the reference do."""
    reference = project_reference(project).fingerprint
    return [post_index(project).revision, mention_state(project).token, reference]


def discovery_state(project: Project, part: str = "") -> dict[str, Any]:
    with project.derived.read() as connection:
        return read_state(connection, f"{STAGE}-{part}" if part else STAGE) or {}


def scoring_model(project: Project) -> SavedModel | None:
    """The model behind the last complete set of results."""
    state = discovery_state(project)
    if not state or state["obstacle"]:
        return None
    return ModelStore(project, FAMILY).get(state["version"])


def discovery_status(project: Project) -> DiscoveryStatus:
    saved, state = scoring_model(project), discovery_state(project)
    if not state:
        return DiscoveryStatus(None, [])
    clusters = len(cluster_names(project))
    if saved is None:
        notes = [state["obstacle"]] if state["obstacle"] else []
        return DiscoveryStatus(None, notes, state["obstacle"], clusters=clusters)
    card = saved.card
    return DiscoveryStatus(
        model=card["recipe"]["model"],
        notes=_notes(project, card, clusters),
        reference=card["reference_name"],
        training_threads=card["training_threads"],
        effects=len(card["effects"]),
        clusters=clusters,
        epochs=card["epochs"],
        trained_at=card["created_at"],
    )


def _notes(project: Project, card: dict[str, Any], clusters: int) -> list[str]:
    index = post_index(project)
    variant = card.get("variant")  # of the paper's network
    authors = len(index.member_totals.posts) > 1
    notes = {
        "The posts have no authors, so there is no credibility and there are no clusters.": (
            not authors
        ),
        "The members form no clear clusters by the drugs that they take.": authors and not clusters,
        "No post has a reply, so each post is read on its own.": index.thread_sizes.max() == 1,
        "This model learns no weights for members.": variant and not variant["credibility"],
        "This model has no attention, so it highlights no words.": variant
        and not variant["attention"],
        "The default model needs no word vectors, so the GloVe file is not used.": (
            not variant and card["recipe"]["glove"]
        ),
    }
    return [note for note, applies in notes.items() if applies]


def cluster_names(project: Project) -> dict[int, str]:
    """By cluster number, which starts at 1 with the largest."""
    clusters = discovery_state(project, "clusters").get("clusters", [])
    return {cluster["number"]: cluster["name"] for cluster in clusters}


def member_results(
    project: Project, member_ids: Iterable[int] | None = None
) -> dict[int, MemberResult]:
    with project.derived.read() as connection:
        return {row[0]: MemberResult(*row) for row in queries.member_rows(connection, member_ids)}


def post_attention(project: Project, post_ids: Iterable[int]) -> dict[int, list[WeightedSpan]]:
    """What the network attends to. Posts in which nothing stands out are left out."""
    with project.derived.read() as connection:
        packed = queries.attention_rows(connection, post_ids)
    return {post_id: unpack(spans) for post_id, spans in packed.items()}


def thread_predictions(project: Project, thread_ids: Iterable[int]) -> Predictions | None:
    """For those of the threads that name a drug, or an even sample when there are very many.

    None when there are no results for any of them.
    """
    wanted = list(thread_ids)
    saved = scoring_model(project)
    with project.derived.read() as connection:
        rows = queries.prediction_rows(connection, wanted[:: 1 + len(wanted) // THREADS_PER_DRUG])
    rows = [row for row in rows if saved and row.version == saved.version]
    if saved is None or not rows:
        return None
    ids, _, _, counts, packed = zip(*rows, strict=True)
    stored = np.frombuffer(b"".join(packed), dtype=np.uint8).reshape(len(rows), -1)
    # NumPy's stable sort of small integers is a radix sort, ten times as fast as that of floats.
    order = np.argsort(~stored, axis=1, kind="stable").astype(np.uint16)
    ranks = order.argsort(axis=1, kind="stable")
    probabilities, prior = stored / 255, np.array(saved.card["prior"])
    predicted = (ranks < np.array(counts)[:, None]) & (probabilities >= prior + MARGIN)
    return Predictions(saved.card["effects"], prior, np.array(ids), probabilities, predicted)


def evaluation_name(name: str) -> str:
    return f"{STAGE}-{FORMAT}-{name}"


def latest_evaluation(project: Project, name: str) -> dict[str, Any] | None:
    """The last run of drug, thread, ablation, extraction or credibility, as JSON values.

    Its `current` is false if the posts, the mentions or the reference have changed since.
    """
    return load_evaluation(project, evaluation_name(name), discovery_inputs(project))
