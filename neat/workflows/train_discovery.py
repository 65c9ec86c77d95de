"""Trains the discovery model, and keeps its results, credibility and clusters up to date.

torch is imported only once there is something to train or score.
"""

import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from db import discovery as queries
from db.derived_store import read_state, write_state
from neat.discovery.expectations import drug_families
from neat.discovery.threads import commonest_effects, labels_of
from neat.discovery.variants import DEFAULT, TRAINABLE, check_model
from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.workflows.discovery.forum import Forum
from neat.workflows.discovery_results import (
    FAMILY,
    FORMAT,
    STAGE,
    DiscoveryStatus,
    discovery_inputs,
    discovery_status,
)
from neat.workflows.evidence.counting import refresh_counts, update_counts
from neat.workflows.project import Project, Role
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.storage.model_store import ModelStore, SavedModel

GROWTH_TO_RETRAIN = 1.5


@dataclass(frozen=True)
class ModelChoice:
    model: str = DEFAULT
    seed: int = 0
    glove: str | None = None


def train_discovery(
    project: Project,
    model: str = DEFAULT,
    *,
    seed: int = 0,
    glove: str | Path | None = None,
    progress: Progress = silent,
) -> DiscoveryStatus:
    """Train a model, make it current and rescore. Later analyses keep to this kind of model.

    `glove` is a file of word vectors for the paper's variants, in place of the sentence encoder's.
    """
    project.require(Role.ADMIN)
    check_model(model, TRAINABLE)
    recipe = ModelChoice(model, seed, str(Path(glove).resolve()) if glove else None)
    update_mentions(project, progress)
    update_counts(project, progress)
    with project.lock(STAGE, progress):
        inputs, forum = _inputs(project), Forum(project)
        if obstacle := forum.obstacle:
            raise NeatError(obstacle)
        _score(forum, _train(forum, recipe, progress), inputs, progress)
    return discovery_status(project)


def update_discovery(project: Project, progress: Progress = silent) -> None:
    """Score what is new. Train only if there is no model, or it no longer fits the project."""
    update_counts(project, progress)
    with project.lock(STAGE, progress):
        inputs, saved = _inputs(project), ModelStore(project, FAMILY).current()
        with project.derived.read() as connection:
            state = read_state(connection, STAGE) or {}
        if state.get("inputs") == inputs and state["version"] == (saved and saved.version):
            return
        forum = Forum(project)
        if forum.obstacle:
            saved = None
        elif saved is None or _is_outgrown(saved, forum):
            saved = _train(forum, _recipe_of(saved), progress)
        _score(forum, saved, inputs, progress)


def _is_outgrown(saved: SavedModel, forum: Forum) -> bool:
    card = saved.card
    if card.get("format") != FORMAT:
        return True
    # What was learnt from removed posts should not outlive them.
    lost_posts = forum.index.present[: card["post_ids"]].sum() < card["posts"]
    grown = len(forum.labelled) >= GROWTH_TO_RETRAIN * card["drug_threads"]
    return bool(lost_posts or grown or card["reference"] != forum.reference.fingerprint)


def _recipe_of(saved: SavedModel | None) -> ModelChoice:
    recipe = ModelChoice(**saved.card["recipe"]) if saved else ModelChoice()
    # An analysis should not fail because a file was moved, or the project was.
    return recipe if recipe.glove and Path(recipe.glove).is_file() else replace(recipe, glove=None)


def _train(forum: Forum, recipe: ModelChoice, progress: Progress) -> SavedModel:
    from neat.discovery.models import fit_model, model_arrays, model_card
    from neat.discovery.network.word_vectors import glove_vectors
    from neat.discovery.settings import Settings

    threads = forum.threads(forum.sample(forum.labelled, recipe.seed), progress)
    effects = commonest_effects(threads)
    vectors = glove_vectors(Path(recipe.glove)) if recipe.glove else None
    settings = Settings(seed=recipe.seed, word_vectors=vectors, progress=progress)
    model = fit_model(recipe.model, threads, effects, settings)
    card = {
        **model_card(model),
        "format": FORMAT,
        "recipe": asdict(recipe),
        "families": drug_families(threads, effects, forum.family_of, forum.builder.listed),
        "prior": labels_of(threads, effects).mean(axis=0),
        "reference": forum.reference.fingerprint,
        "reference_name": forum.reference.name,
        "training_threads": len(threads),
        "drug_threads": len(forum.labelled),
        "posts": len(forum.index.ids),
        "post_ids": len(forum.index),
    }
    return ModelStore(forum.project, FAMILY).save(plain(card), model_arrays(model))


def _score(forum: Forum, saved: SavedModel | None, inputs: list[str], progress: Progress) -> None:
    """Without a model, members are still rated and clustered."""
    from neat.workflows.discovery.members import member_findings

    weights, network, version = {}, None, saved.version if saved else None
    if saved:
        from neat.discovery.models import NeuralModel, restore_model
        from neat.workflows.discovery.scoring import score_threads

        model = restore_model(saved.card, saved.arrays(), forum.experience)
        score_threads(forum, model, saved.version, progress)
        weights = model.learnt_weights()
        if isinstance(model, NeuralModel) and model.network.variant.attention:
            network = model
    progress("Rating and clustering members", 0, 0)
    members, statements, clusters = member_findings(forum, weights, network)
    # Screens keep what they have read for as long as the stamp stays the same.
    state = {
        "inputs": inputs,
        "version": version,
        "obstacle": forum.obstacle,
        "stamp": uuid.uuid4().hex,
    }
    with forum.project.derived.write() as connection:
        if saved is None:
            queries.clear_threads(connection)
        queries.replace_members(connection, members, statements)
        write_state(connection, f"{STAGE}-clusters", plain(clusters))
        write_state(connection, STAGE, state)
    store = ModelStore(forum.project, FAMILY)
    for older in set(store.versions()) - {version}:
        store.delete(older)


def _inputs(project: Project) -> list[str]:
    """People's labels can withdraw a report, which only the counts know."""
    return [*discovery_inputs(project), refresh_counts(project)]
