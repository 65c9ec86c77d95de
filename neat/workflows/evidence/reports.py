"""The project's mentions as `Reports`, read from the table once and kept until it changes."""

from pathlib import Path
from typing import Any

import numpy as np

from db import evidence as queries
from db.derived_store import read_state
from db.mentions import corrected_digests
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.effects import Tally
from neat.evidence.packing import About, Packed
from neat.evidence.reports import Reports, reporter_ids
from neat.progress import Progress, silent
from neat.text.vocabulary import Vocabulary
from neat.workflows.discovery_results import discovery_state
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.labels import label_revision, list_targets, training_labels
from neat.workflows.posts import tagged_drugs
from neat.workflows.project import Project
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.state import PUBLISHED, MentionState, mention_state
from neat.workflows.storage.array_files import ArrayFile, cached_arrays, save_arrays
from neat.workflows.storage.post_index import PostIndex, post_index


def project_tally(project: Project, minimum: int = MINIMUM_REPORTS) -> Tally:
    weights = project.memory.get(
        "weights", discovery_state(project), lambda: _member_weights(project)
    )
    return Tally(project_reports(project), project_reference(project), weights, minimum)


def project_reports(project: Project) -> Reports:
    """People's word wins: a post they labelled as having no side effect reports none, except in
    a span that somebody marked."""
    index = post_index(project)
    saved = _packed_mentions(project, index)
    denied = project.memory.get("denied", label_revision(project), lambda: _denied_posts(project))
    return project.memory.get(
        "reports",
        (saved.info["basis"], saved.info["token"], denied.tobytes()),
        lambda: _packed(saved).reports(
            reporter_ids(index.member, index.thread), index.mask(denied)
        ),
    )


def update_reports(project: Project, progress: Progress = silent) -> None:
    """An analysis stage, so that the first look at a drug does not have to read the table."""
    _packed_mentions(project, post_index(project))


def staleness(project: Project) -> str | None:
    """Why the counts are missing or behind, if they are."""
    state, ids = mention_state(project), post_index(project).ids
    if waiting := len(ids) - int(np.searchsorted(ids, state.last_post, side="right")):
        return f"Not yet analysed, and so not counted: {waiting:,} of {len(ids):,} posts."
    if len(ids) and state.vocabulary != project_vocabulary(project).fingerprint:
        return "The vocabulary has changed since the posts were analysed."
    return None


def has_unapplied_spans(project: Project) -> bool:
    """Whether people have changed spans since. While the app runs, it applies them at once."""
    marked = TeamSpans(project).digests()
    with project.derived.read() as connection:
        return marked != corrected_digests(connection)


def _packed_mentions(project: Project, index: PostIndex) -> ArrayFile:
    """After a span correction only the corrected posts are read again."""
    path, vocabulary = project.cache / "drug_reports.safetensors", project_vocabulary(project)
    with project.derived.read() as connection:
        state = MentionState(*read_state(connection, PUBLISHED) or ())
        basis = [index.revision, vocabulary.fingerprint, state.recipe, state.last_post]
        saved = cached_arrays(project, path)
        saved = saved if saved and saved.info.get("basis") == basis else None
        if saved and saved.info["token"] == state.token:
            return saved
        digests = corrected_digests(connection)
        if saved:
            earlier = {(post_id, digest) for post_id, digest in saved.info["digests"]}
            posts = [post_id for post_id, _ in earlier ^ digests.items()]
            packed = _packed(saved).without_mentions_in(posts)
        else:
            posts, packed = None, Packed.of_tags(_tagged_posts(project, index, vocabulary))
        packed = packed.with_mentions(
            queries.posts_about_drugs(connection, posts), queries.posts_reporting(connection, posts)
        )
    return _save(path, packed, basis=basis, token=state.token, digests=list(digests.items()))


def _save(path: Path, packed: Packed, **info: Any) -> ArrayFile:
    arrays = dict(vars(packed))
    info |= {"drugs": arrays.pop("drugs"), "effects": arrays.pop("effects")}
    save_arrays(path, arrays, **info)
    return ArrayFile(arrays, info)


def _packed(saved: ArrayFile) -> Packed:
    return Packed(saved.info["drugs"], saved.info["effects"], **saved.arrays)


def _tagged_posts(project: Project, index: PostIndex, vocabulary: Vocabulary) -> list[About]:
    """Every post of a thread that the export tags with a drug discusses that drug."""
    tags = tagged_drugs(project)
    drugs = {name: vocabulary.drugs_named_by(name) for name in set().union(*tags.values())}
    return [
        (drug, index.thread_posts(thread_id))
        for thread_id, names in tags.items()
        for drug in {drug for name in names for drug in drugs[name]}
    ]


def _denied_posts(project: Project) -> np.ndarray:
    """The posts whose settled label says that they report no side effect."""
    for target in list_targets(project):
        if target.built_in == "adr":
            labels = training_labels(project, target.id)
            return labels.post_ids[~labels.positive]
    return np.zeros(0, dtype=np.int64)


def _member_weights(project: Project) -> np.ndarray | None:
    """Credibility by member id, scaled so that the scored members average 1."""
    with project.derived.read() as connection:
        member_ids, credibility = queries.credibilities(connection)
    if not len(member_ids):
        return None
    weights = np.ones(member_ids.max() + 1)
    weights[member_ids] = credibility / credibility.mean()
    return weights
